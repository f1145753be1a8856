import { checkOptions, number } from "../arguments.js";
import { Data, Request } from "../generated/study.js";
import { borrow } from "./module.js";
import { fromLink, type Scene, type SceneOptions, withScene } from "./scene.js";

/** What data are of: a spring or a pendulum, which need no guess; a table of periods; or any system. */
export type FitSubject = "spring" | "pendulum" | "periods" | SceneOptions;

/** A file of text, a workbook or a zip archive; or columns under headings such as `angle (deg)`. */
export type FitData = string | Uint8Array | Readonly<Record<string, ArrayLike<number>>>;

/** How to read and fit a file. All of it is worked out unless it is given. */
export interface FitOptions {
  /** The column of times: its heading, a word of it, or its number from 1. */
  readonly time?: string;
  /** The column of values, likewise; or two, as in `x,y`, for a tracked bob. */
  readonly value?: string;
  /** `s`, `ms`, `us`, `ns`, `min`, or a frame rate such as `30fps`. */
  readonly timeUnit?: string;
  /** The unit of the values, such as `deg`, `rad/s` or `cm`. */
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
  /** Says that nothing drives a swing that is not seen to die away. */
  readonly undriven?: boolean;
}

/** The same, with what a system or a table of periods takes. */
export interface FitRequest extends FitOptions {
  /** The settings of a system that are fitted, beside its start. Their values are the first guess. */
  readonly free?: readonly string[];
  /** For columns of a system, the columns of the data that measure them; by default their namesakes. */
  readonly match?: Readonly<Record<string, string>>;
  /** How many swings each timing in a table of periods is of. */
  readonly swings?: number;
}

/** A fitted quantity. */
export interface Figure {
  readonly value: number;
  /** Its standard error, unless it was stated rather than fitted. */
  readonly error: number | null;
  readonly unit: string;
}

/** A measured signal, and the model beside it. Its names come from the data, so escape them in markup. */
export interface Curve {
  /** What it is plotted against, such as `t (s)`. */
  readonly across: string;
  /** The heading of the values. */
  readonly name: string;
  /** Their unit, as the data have them. */
  readonly unit: string;
  /** The place of each row that was kept. */
  readonly x: readonly number[];
  /** The measured value there. */
  readonly data: readonly number[];
  /** The fitted value there; empty in a preview. */
  readonly fit: readonly number[];
  /** The places and values that were trimmed away. */
  readonly leftOut: readonly (readonly [number, number])[];
  /** The scene's column that this measures, and the data as that column has them. */
  readonly overlay: { readonly column: string; readonly values: readonly number[] } | null;
}

/** All that a fit found. */
export interface Findings {
  /** What was fitted, for a heading. */
  readonly title: string;
  /** The results by the command line's names, with those that were sought first. */
  readonly figures: Readonly<Record<string, Figure>>;
  /** The columns, units and rows that were taken: a line for each signal. */
  readonly read: readonly string[];
  /** What the fit decided by itself, such as which rows to keep. */
  readonly notes: readonly string[];
  /** Reasons to doubt the result. */
  readonly warnings: readonly string[];
  /** Groups of settings that the data cannot tell apart. One that stands alone has no effect. */
  readonly inseparable: readonly (readonly string[])[];
  /** For a spring or a pendulum, the friction terms that the data cannot do without. */
  readonly supportedFriction: readonly string[] | null;
  /** How many rows a robust fit left out. */
  readonly outliers: number;
  readonly curves: readonly Curve[];
  /** A scene that replays the fit, if one can, and the data's time at which it begins. */
  readonly replay: { readonly scene: Scene; readonly start: number } | null;
}

const texts = ["time", "value", "timeUnit", "unit"] as const;
const numbers = ["from", "to", "length", "gravity", "swings"] as const;

function open(data: FitData): Data {
  if (typeof data === "string") return Data.read(new TextEncoder().encode(data));
  if (data instanceof Uint8Array) return Data.read(data);
  const entries = typeof data === "object" && data !== null ? Object.entries(data) : [];
  if (entries.length === 0) throw new TypeError("data must be text, a Uint8Array, or columns by heading");
  const columns = entries.map(([name, values]) => Array.from(values, (it) => number(`each ${name}`, it)));
  const lengths = Uint32Array.from(columns, (column) => column.length);
  return Data.from_columns(Object.keys(data), lengths, new Float64Array(columns.flat()));
}

/** The JSON that one of a request's methods gives. */
function ask(method: "fit" | "preview", subject: FitSubject, data: FitData, options: FitRequest): string {
  checkOptions(options, [...texts, ...numbers, "robust", "undriven", "free", "match"]);
  const { free = [], match = {} } = options;
  if (!Array.isArray(free)) throw new TypeError("free must be an array of names");
  if (typeof match !== "object") throw new TypeError("match must be an object, such as { angle: 'θ' }");
  const make = (): Request =>
    typeof subject === "string" ? Request.named(subject) : withScene(subject, Request.of_scene);
  return borrow(make, (request) => {
    request.set_columns(...texts.map((name) => options[name]?.toString()));
    request.set_numbers(
      ...numbers.map((name) => (options[name] === undefined ? undefined : number(name, options[name]))),
    );
    request.set_flags(Boolean(options.robust), Boolean(options.undriven));
    request.set_unknowns(free.map(String), Object.keys(match), Object.values(match).map(String));
    return borrow(
      () => open(data),
      (table) => request[method](table),
    );
  });
}

type CurveParts = [
  string,
  string,
  string,
  number[],
  number[],
  number[],
  [number, number][],
  [string, number[]]?,
];

function curve([across, name, unit, x, data, fit, leftOut, overlay]: CurveParts): Curve {
  const overlaid = overlay ? { column: overlay[0], values: overlay[1] } : null;
  return { across, name, unit, x, data, fit, leftOut, overlay: overlaid };
}

/** As `huygens fit`. Throws if the data hold no such motion. */
export function fitData(subject: FitSubject, data: FitData, options: FitRequest = {}): Findings {
  const [
    figures,
    [title, read, notes, warnings],
    [inseparable, supportedFriction, outliers],
    curves,
    replay,
  ] = JSON.parse(ask("fit", subject, data, options));
  const entry = ([name, value, error, unit]: [string, number, number | null, string]): [string, Figure] => [
    name,
    { value, error, unit },
  ];
  return {
    title,
    figures: Object.fromEntries(figures.map(entry)),
    read,
    notes,
    warnings,
    inseparable,
    supportedFriction,
    outliers,
    curves: curves.map(curve),
    replay: replay && { scene: fromLink(replay[0]), start: replay[1] },
  };
}

/** The signals that `fitData` would take, with nothing fitted, to show why it refused them. */
export function previewData(subject: FitSubject, data: FitData, options: FitRequest = {}): Curve[] {
  return JSON.parse(ask("preview", subject, data, options)).map(curve);
}
