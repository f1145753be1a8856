/** What every pendulum shares: a pivot, a bob to place, and a choice of integrator. */

import { number } from "../arguments.js";
import type { Results, Slot, State } from "../exchange.js";
import { check } from "../motion.js";
import {
  newParts,
  type Placeable,
  readVector,
  type VectorInput,
  type VectorOutput,
  writePoint,
} from "../shapes.js";

/** How to integrate. `auto` is the closed form where there is one, and `adaptive` elsewhere. */
export type Method = "auto" | "adaptive" | "rk4" | "verlet" | "semi-implicit-euler" | "euler";

/** The choice of integrator. */
export interface MethodOptions {
  /** By default `auto`. */
  method?: Method;
  /** The step of a fixed-step method, in seconds; by default 1/240. */
  step?: number;
  /** The adaptive method's tolerance; by default 1e-12. */
  tolerance?: number;
}

/** What any pendulum can be given. */
export interface PlanarOptions {
  /** In m/s²; by default 9.81. */
  gravity?: number;
  /** Where it hangs from; by default the origin. It is copied. */
  pivot?: VectorInput;
}

const methods = ["adaptive", "rk4", "verlet", "semi-implicit-euler", "euler"];
const parts = newParts();

/** Gives the options' method to `set`, unless they leave the choice open. @internal */
export function applyMethod(options: MethodOptions, set: (index: number, fineness: number) => number): void {
  const { method = "auto", step, tolerance } = options;
  const index = method === "auto" ? 0 : methods.indexOf(method);
  if (index < 0) throw new RangeError(`method must be one of auto, ${methods.join(", ")}`);
  if (index === 0 && step !== undefined) throw new TypeError("step needs a fixed-step method, such as rk4");
  if (index > 0 && tolerance !== undefined) throw new TypeError("tolerance needs the adaptive method");
  if (index > 0) check(set(index, number("step", step ?? 1 / 240)));
  else if (method !== "auto" || tolerance !== undefined)
    check(set(0, number("tolerance", tolerance ?? 1e-12)));
}

/** A pendulum that swings in the x–y plane, with y up and angles from straight down towards +x. */
export abstract class Planar {
  /** Where it hangs from. It only shifts what `place` gives; for a pivot that pulls, use a `Lamp`. */
  readonly pivot: { x: number; y: number; z: number } = { x: 0, y: 0, z: 0 };
  readonly #slot: Slot;
  readonly #state: State;

  /** @internal */
  protected constructor(slot: Slot, options: PlanarOptions) {
    if (options.pivot !== undefined) {
      if (!readVector("pivot", options.pivot, parts, 2, 3).every(Number.isFinite)) {
        throw new RangeError("pivot must be finite");
      }
      writePoint(this.pivot, parts);
    }
    this.#slot = slot;
    this.#state = slot.open();
  }

  /** Where the bob is, relative to the pivot. */
  bobPosition(): { x: number; y: number; z: number };
  /** Fills `out` with where the bob is, relative to the pivot. */
  bobPosition<T extends VectorOutput>(out: T): T;
  bobPosition(out: VectorOutput = { x: 0, y: 0, z: 0 }): VectorOutput {
    return this.write(this.bob(), out, false);
  }

  /** Sets an object's position to the pivot plus the bob's. */
  place(object: Placeable): void {
    this.write(this.bob(), object?.position, true);
  }

  /** @internal */
  protected abstract bob(): Results;

  /** Makes this the pendulum that wasm acts on. @internal */
  protected enter(): void {
    this.#slot.enter(this.#state);
  }

  /** Fills `out` with a point of the plane. @internal */
  protected write<T extends VectorOutput>(point: Results, out: T, fromOrigin: boolean): T {
    parts[0] = point[0] + (fromOrigin ? this.pivot.x : 0);
    parts[1] = point[1] + (fromOrigin ? this.pivot.y : 0);
    parts[2] = fromOrigin ? this.pivot.z : 0;
    return writePoint(out, parts);
  }
}
