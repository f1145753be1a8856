import { system as describe, facts } from "../generated/study.js";
import { call } from "./module.js";

/** A quantity in a table of results. */
export interface Column {
  readonly name: string;
  /** Its SI unit; empty for a plain number. */
  readonly unit: string;
}

/** A parameter or a starting value. */
export interface Setting extends Column {
  readonly default: number;
  /** The ends of a slider. Any physical value is valid, inside or out. */
  readonly range: readonly [number, number];
  /** Whether it says where the motion starts. */
  readonly start: boolean;
  readonly help: string;
  /** The values that it may take. */
  readonly rule: "finite" | "positive" | "non-negative" | "count";
}

/** A set-up worth seeing. */
export interface Preset {
  readonly name: string;
  readonly help: string;
  /** How it differs from the defaults, as on the command line. */
  readonly settings: string;
  /** How many seconds show it well. */
  readonly duration: number;
}

/** All that there is to say about a system. */
export interface System {
  readonly name: string;
  readonly title: string;
  readonly summary: string;
  /** The model that it is derived from. A system with a solver of its own has none. */
  readonly text?: string | null;
  /** How many seconds a run lasts unless told. */
  readonly duration?: number;
  /** Its equations, as plain text. */
  readonly equations: readonly string[];
  /** Its equations, as TeX. */
  readonly tex: readonly string[];
  /** What to try with it. */
  readonly suggestions: string;
  readonly settings: readonly Setting[];
  /** Other ways to say some of those settings. */
  readonly dialect: readonly Setting[];
  /** The columns of a run: `t`, its own, and `energy` if it has one. */
  readonly columns: readonly Column[];
  readonly presets: readonly Preset[];
  /** The columns along the x and y axes of its phase portrait. */
  readonly portrait: readonly [string, string];
  /** How many near-identical twins show it best. */
  readonly twins: number;
  /** What it offers if it is one differential equation, as maps and sections need. */
  readonly smooth: {
    /** Whether it has an angle that can go over the top. */
    readonly flips: boolean;
    /** The settings for the amplitude and the frequency of its drive. */
    readonly drive: readonly [string, string] | null;
    /** The settings along x and y, and the measure, if its model chooses a map. */
    readonly map?: readonly [string, string, string] | null;
  } | null;
}

const all: [System[], string[], [string, number][], number] = JSON.parse(call(facts));

/** Every system, from the simplest on. */
export const catalogue: readonly System[] = all[0];

/** The name of every integration method. */
export const methods: readonly string[] = all[1];

/** Surface gravity by name, in m/s². */
export const planets: Readonly<Record<string, number>> = Object.fromEntries(all[2]);

/** @internal */
export const sampleRate = all[3];

/** A large model is slow to describe, and is often asked about again. */
let latest: System | undefined;

/** The system with this name, or with this text as its model. Throws an error that names any fault. */
export function system(name: string): System {
  const known = catalogue.find((entry) => entry.name === name);
  if (known) return known;
  if (!latest || latest.text !== name) latest = JSON.parse(call(() => describe(String(name))));
  return latest as System;
}
