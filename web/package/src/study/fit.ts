import { checkOptions, number } from "../arguments.js";
import * as bindings from "../generated/study.js";
import { call } from "./module.js";
import { fromLink, type Scene } from "./scene.js";

/** How to read and fit a file. All of it is worked out unless it is given. */
export interface FitOptions {
  /** The column of times: its heading, a word of it, or its number from 1. */
  readonly time?: string;
  /** The column of values, likewise. */
  readonly value?: string;
  /** `s`, `ms`, `us`, `ns`, `min`, or a frame rate such as `30fps`. */
  readonly timeUnit?: string;
  /** For a pendulum `deg` or `rad`, or `deg/s` or `rad/s` from a gyroscope. */
  readonly unit?: string;
  /** Leaves out the rows before this many seconds. */
  readonly from?: number;
  /** Leaves out the rows after this many seconds. */
  readonly to?: number;
  /** A pendulum's length in metres, from which gravity is found. */
  readonly length?: number;
  /** Gravity, from which a pendulum's length is found; by default 9.81. */
  readonly gravity?: number;
  /** Leaves out the rows that lie far from the model. */
  readonly robust?: boolean;
}

/** A fitted quantity. */
export interface Figure {
  readonly value: number;
  /** Its standard error, unless it was stated rather than fitted. */
  readonly error: number | null;
  readonly unit: string;
}

/** A model fitted to a file. */
export interface Fit {
  /** The results by the command line's names, with `period` first and `residual` last. */
  readonly figures: Readonly<Record<string, Figure>>;
  /** The friction terms that the data call for. */
  readonly supportedFriction: readonly string[];
  /** Which columns and units were taken, and how many rows were skipped. */
  readonly source: string;
  /** Reasons to doubt the result. */
  readonly warnings: readonly string[];
  /** The time of each row, in seconds. */
  readonly times: readonly number[];
  /** The measured values, in the file's unit. */
  readonly values: readonly number[];
  /** The fitted values, in the file's unit. */
  readonly model: readonly number[];
  /** A scene that replays the fit. Its time 0 is the first of `times`. */
  readonly scene: Scene;
  /** The scene's column that was measured, and the measured values as that column has them. */
  readonly overlay: { readonly column: string; readonly values: readonly number[] };
}

/** Fits a table of text in any usual form, with no starting guess. Throws if it holds no such motion. */
export function fit(model: "spring" | "pendulum", file: string | Uint8Array, options: FitOptions = {}): Fit {
  checkOptions(options, ["time", "value", "timeUnit", "unit", "from", "to", "length", "gravity", "robust"]);
  const bytes = file instanceof Uint8Array ? file : new TextEncoder().encode(file);
  const [time, value, timeUnit, unit] = [options.time, options.value, options.timeUnit, options.unit].map(
    (text) => text?.toString(),
  );
  const [from, to, length, gravity] = (["from", "to", "length", "gravity"] as const).map((name) =>
    options[name] === undefined ? undefined : number(name, options[name]),
  );
  const json = call(() =>
    bindings.fit(
      bytes,
      String(model),
      time,
      value,
      timeUnit,
      unit,
      from,
      to,
      length,
      gravity,
      Boolean(options.robust),
    ),
  );
  const [figures, [source, warnings, supportedFriction], [times, values, fitted], [column, overlaid], link] =
    JSON.parse(json);
  const entry = ([name, value, error, unit]: [string, number, number | null, string]): [string, Figure] => [
    name,
    { value, error, unit },
  ];
  return {
    figures: Object.fromEntries(figures.map(entry)),
    supportedFriction,
    source,
    warnings,
    times,
    values,
    model: fitted,
    scene: fromLink(link),
    overlay: { column, values: overlaid },
  };
}
