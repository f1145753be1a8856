import { number } from "../arguments.js";
import { type Curve, Data, type Findings, type FitOptions, Fitter } from "../generated/study.js";
import { ask, json } from "./module.js";
import { type SceneOptions, setUp } from "./scene.js";

/** What data are of: a spring or a pendulum, which need no guess; a table of periods; or any system. */
export type FitSubject = "spring" | "pendulum" | "periods" | SceneOptions;

/** A file of text, a workbook or a zip archive; or columns under headings such as `angle (deg)`. */
export type FitData = string | Uint8Array | Readonly<Record<string, ArrayLike<number>>>;

function open(data: FitData): Data {
  if (typeof data === "string") return Data.read(new TextEncoder().encode(data));
  if (data instanceof Uint8Array) return Data.read(data);
  const entries = typeof data === "object" && data !== null ? Object.entries(data) : [];
  if (entries.length === 0) throw new TypeError("data must be text, a Uint8Array, or columns by heading");
  const columns = entries.map(([name, values]) => Array.from(values, (it) => number(`each ${name}`, it)));
  const lengths = Uint32Array.from(columns, (column) => column.length);
  return Data.from_columns(Object.keys(data), lengths, new Float64Array(columns.flat()));
}

function fitter(subject: FitSubject, options: FitOptions): Fitter {
  const given = json(options);
  return typeof subject === "string"
    ? Fitter.of_name(subject, given)
    : Fitter.of_system(setUp(subject), given);
}

/** As `huygens fit`. Throws if the data hold no such motion. */
export function fitData(subject: FitSubject, data: FitData, options: FitOptions = {}): Findings {
  return ask(() => fitter(subject, options).fit(open(data)));
}

/** The signals that `fitData` would take, with nothing fitted, to show why it refused them. */
export function previewData(subject: FitSubject, data: FitData, options: FitOptions = {}): Curve[] {
  return ask(() => fitter(subject, options).preview(open(data)));
}
