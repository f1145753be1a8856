import { checkOptions, number } from "../arguments.js";
import { Scene as Handle } from "../generated/study.js";
import { borrow } from "./module.js";
import { Table } from "./table.js";

/** A set-up, as plain data. Whatever is left out takes its default. */
export interface SceneOptions {
  /** The name of a system in the catalogue, or the text of a `.model` file. */
  readonly system: string;
  /** A preset to start from. */
  readonly preset?: string;
  /** Values in SI units and radians, or text with a unit: `{ angle: "60deg" }`. */
  readonly settings?: Readonly<Record<string, number | string>>;
  /** In seconds; by default 10, or the model's or the preset's. */
  readonly duration?: number;
  /** Rows a second; by default 60. It never changes the motion. */
  readonly rate?: number;
  /** One of `methods`; by default `auto`. */
  readonly method?: string;
  /** The step of a fixed-step method; by default 1/240 s. */
  readonly step?: number;
  /** The adaptive method's tolerance; by default 1e-12. */
  readonly tolerance?: number;
}

/** A valid set-up with every value filled in. */
export interface Scene extends Omit<SceneOptions, "preset"> {
  readonly settings: Readonly<Record<string, number>>;
  readonly duration: number;
  readonly rate: number;
  readonly method: string;
}

/** Uses the scene that the options describe. @internal */
export function withScene<T>(options: SceneOptions, use: (handle: Handle) => T): T {
  checkOptions(options, ["system", "preset", "settings", "duration", "rate", "method", "step", "tolerance"]);
  const optional = (name: "duration" | "rate" | "step" | "tolerance"): number | undefined =>
    options[name] === undefined ? undefined : number(name, options[name]);
  return borrow(
    () => new Handle(String(options.system)),
    (handle) => {
      if (options.preset !== undefined) handle.apply_preset(String(options.preset));
      const settings = options.settings ?? {};
      const values = Object.entries(settings).map(([name, value]) =>
        typeof value === "string" ? handle.parse(name, value) : number(name, value),
      );
      handle.set(Object.keys(settings), new Float64Array(values));
      handle.set_timing(optional("duration"), optional("rate"));
      handle.set_integrator(String(options.method ?? "auto"), optional("step"), optional("tolerance"));
      return use(handle);
    },
  );
}

/** @internal */
export function describe(handle: Handle): Scene {
  const [system, settings, duration, rate, method, step, tolerance] = JSON.parse(handle.describe());
  return {
    system,
    settings: Object.fromEntries(settings),
    duration,
    rate,
    method,
    ...(step ? { step } : { tolerance }),
  };
}

/** Checks a set-up and fills in its defaults. Throws an error that names any fault. */
export function resolve(scene: SceneOptions): Scene {
  return withScene(scene, describe);
}

/** The motion at t = k/rate, from 0 to the duration inclusive, with the command line's bits. */
export function run(scene: SceneOptions): Table {
  return withScene(scene, (handle) => new Table(JSON.parse(handle.columns()), handle.run()));
}

/** The scene as a file for the command line or the laboratory. */
export function toToml(scene: SceneOptions): string {
  return withScene(scene, (handle) => handle.to_toml());
}

/** Opens a scene file. */
export function fromToml(file: string | Uint8Array): Scene {
  const bytes = file instanceof Uint8Array ? file : new TextEncoder().encode(file);
  return borrow(() => Handle.from_toml(bytes), describe);
}

/** The scene as the part of a laboratory link after `#`. */
export function toLink(scene: SceneOptions): string {
  return withScene(scene, (handle) => handle.to_link());
}

/** Opens the part of a laboratory link after `#`. */
export function fromLink(link: string): Scene {
  return borrow(() => Handle.from_link(String(link)), describe);
}

/** A spring's tuning in every vocabulary, by the command line's names. */
export interface Tuned {
  /** A time that never comes is infinite. */
  readonly words: Readonly<Record<string, number>>;
  /** A duration and a `linear()` easing, if it settles soon enough to have them. */
  readonly css: string | undefined;
}

/** As `huygens tune`: converts the spring's settings, given in any one vocabulary. */
export function tune(settings: SceneOptions["settings"]): Tuned {
  const [words, css] = JSON.parse(withScene({ system: "spring", settings }, (handle) => handle.tune()));
  const entry = ([name, value]: [string, number | null]): [string, number] => [
    name,
    value ?? Number.POSITIVE_INFINITY,
  ];
  return { words: Object.fromEntries(words.map(entry)), css: css.Ok };
}
