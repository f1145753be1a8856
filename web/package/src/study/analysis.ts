/** Maps and the tools for chaos. Each runs on the calling thread, so give long ones to a worker. */

import { checkOptions, number, count as whole } from "../arguments.js";
import * as bindings from "../generated/study.js";
import type { Column } from "./catalogue.js";
import { borrow, call } from "./module.js";
import { type SceneOptions, withScene } from "./scene.js";
import { Table } from "./table.js";

/** A range of one setting, and the number of samples along it. */
export interface Axis {
  readonly name: string;
  readonly range: readonly [number, number];
  readonly size: number;
}

/** What to map. */
export interface MapOptions {
  readonly x: Axis;
  readonly y: Axis;
  /** `flip-time`, `energy-error`, `lyapunov`, or a column for its last value; by default the model's choice. */
  readonly measure?: string;
  /** Only these cells, by their numbers. A cell's value does not depend on the others. */
  readonly cells?: ArrayLike<number>;
}

/** How to follow a system along one setting, ends included. */
export interface SweepOptions {
  readonly x: Axis;
  /** Periods to wait at each value; by default 200, and more until the motion has settled. */
  readonly skip?: number;
  /** Periods to keep at each value; by default 100. */
  readonly count?: number;
}

/** Where one start ends up, at one value of the setting. */
export interface Orbit {
  readonly x: number;
  /** Which start it came from, counting from 0. */
  readonly start: number;
  /** The rows of the section. */
  readonly points: readonly (readonly number[])[];
  /** After how many points it repeats, if it does within 64. */
  readonly period: number | null;
  /** Whether its points were still on their way to a steady motion. */
  readonly settling?: boolean;
}

/** A bifurcation diagram. */
export interface Bifurcation {
  /** The columns of an orbit's points. */
  readonly columns: readonly Column[];
  /** The places of the two columns that show it best. */
  readonly plane: readonly [number, number];
  readonly orbits: readonly Orbit[];
}

/** Lyapunov exponents in 1/s, largest first. */
export interface Spectrum {
  readonly exponents: readonly number[];
  /** Each one's standard error. */
  readonly uncertainties: readonly number[];
  /** The estimates on the way: rows of the time, then each exponent. */
  readonly convergence: readonly (readonly number[])[];
}

/** The steady amplitude at each value, as the setting rises and as it falls. */
export interface Resonance {
  readonly x: readonly number[];
  readonly up: readonly number[];
  readonly down: readonly number[];
  /** The values at which the motion never came to repeat, so that its amplitude is not a steady one. */
  readonly unsteady?: readonly number[];
}

/** The undamped small oscillations about the stable balance downhill from the start. */
export interface Modes {
  readonly coordinates: readonly string[];
  /** Each coordinate at the balance. */
  readonly balance: readonly number[];
  /** In Hz, lowest first. A free coordinate has 0. */
  readonly frequencies: readonly number[];
  /** For each mode, how far each coordinate swings, with the largest as 1. */
  readonly shapes: readonly (readonly number[])[];
  /** Each coordinate moves as shape·cos(ωt + phase). All are 0 unless a spin makes the mode go round. */
  readonly phases: readonly (readonly number[])[];
}

function withAxis<T>(scene: bindings.Scene, label: string, axis: Axis, use: (handle: bindings.Axis) => T): T {
  const [from, to] = [0, 1].map((end) => number(`${label}.range`, axis?.range?.[end])) as [number, number];
  return borrow(
    () => new bindings.Axis(scene, String(axis.name), from, to, whole(`${label}.size`, axis.size)),
    use,
  );
}

/** A measure at the centre of each cell, along x first. A cell that never flips is NaN. */
export function map(scene: SceneOptions, options: MapOptions): Float64Array {
  checkOptions(options, ["x", "y", "measure", "cells"]);
  const cells = options.cells && Uint32Array.from(options.cells, (cell) => whole("cells", cell));
  return withScene(scene, (handle) =>
    withAxis(handle, "x", options.x, (x) =>
      withAxis(handle, "y", options.y, (y) => bindings.map(handle, x, y, options.measure?.toString(), cells)),
    ),
  );
}

/** A motion cut once a drive period, or else where its first angle rises through 0. */
export class Section {
  /** `t`, then the state, with angles wrapped to (−π, π]. */
  readonly columns: readonly Column[];
  /** The places of the two columns that show it best. */
  readonly plane: readonly [number, number];
  readonly #handle: bindings.Section;

  /** Throws if the system has no section. */
  constructor(scene: SceneOptions) {
    this.#handle = withScene(scene, (handle) => new bindings.Section(handle));
    [this.columns, this.plane] = JSON.parse(this.#handle.describe());
  }

  /** Drops the points of a driven motion until it has settled. Returns false if it gives up waiting. */
  settle(): boolean {
    return call(() => this.#handle.settle());
  }

  /** The next `count` points after `skip`. Throws if the section is not crossed again. */
  take(count: number, skip = 0): Table {
    return new Table(
      this.columns,
      call(() => this.#handle.take(whole("skip", skip), whole("count", count))),
    );
  }
}

/** `count` points of a section after `skip`; by default 5000, after 100 and any more that it takes to settle. */
export function poincare(scene: SceneOptions, options: { skip?: number; count?: number } = {}): Table {
  checkOptions(options, ["skip", "count"]);
  const section = new Section(scene);
  if (options.skip === undefined) {
    section.take(100);
    section.settle();
  }
  return section.take(options.count ?? 5000, options.skip);
}

/** A section at each value of a setting. More `starts` than one show attractors that coexist. */
export function bifurcation(
  scene: SceneOptions,
  options: SweepOptions & { readonly starts?: number },
): Bifurcation {
  checkOptions(options, ["x", "skip", "count", "starts"]);
  const { count = 100, starts = 1 } = options;
  const skip = options.skip === undefined ? undefined : whole("skip", options.skip);
  const json = withScene(scene, (handle) =>
    withAxis(handle, "x", options.x, (x) =>
      bindings.bifurcation(handle, x, whole("starts", starts), skip, whole("count", count)),
    ),
  );
  const [columns, plane, orbits] = JSON.parse(json);
  return { columns, plane, orbits };
}

/** The spectrum of Lyapunov exponents over the scene's duration, by default 5000 s. */
export function lyapunov(scene: SceneOptions): Spectrum {
  return JSON.parse(withScene({ ...scene, duration: scene?.duration ?? 5000 }, bindings.lyapunov));
}

/** A driven system's steady amplitude, swept up and then down to show hysteresis. */
export function resonance(scene: SceneOptions, options: SweepOptions): Resonance {
  checkOptions(options, ["x", "skip", "count"]);
  const { skip = 200, count = 100 } = options;
  return JSON.parse(
    withScene(scene, (handle) =>
      withAxis(handle, "x", options.x, (x) =>
        bindings.resonance(handle, x, whole("skip", skip), whole("count", count)),
      ),
    ),
  );
}

/** A system's normal modes. Throws if it has no stable balance. */
export function modes(scene: SceneOptions): Modes {
  return JSON.parse(withScene(scene, bindings.modes));
}
