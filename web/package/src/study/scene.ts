import type { Options, Scene } from "../generated/study.js";
import * as bindings from "../generated/study.js";
import { ask, call, json } from "./module.js";
import { Table } from "./table.js";

/** A set-up, as plain data. Whatever is left out takes its default. */
export interface SceneOptions extends Options {
  /** The name of a system in the catalogue, or the text of a `.model` file. */
  system: string;
}

/** The set-up in wasm memory, which the call that takes it frees. @internal */
export function setUp(scene: SceneOptions): bindings.Setup {
  if (typeof scene?.system !== "string") throw new TypeError("a scene must be an object with a system");
  const { system, ...options } = scene;
  return new bindings.Setup(system, json(options));
}

/** Checks a set-up and fills in its defaults. Throws an error that names any fault. */
export function resolve(scene: SceneOptions): Scene {
  return ask(() => bindings.resolve(setUp(scene)));
}

/**
 * The motion at t = k/rate, from 0 to the duration inclusive, with the command line's bits. If a `when` line stops
 * it, the last row is at that moment.
 */
export function run(scene: SceneOptions, options: bindings.RunOptions = {}): Table {
  return new Table(call(() => bindings.run(setUp(scene), json(options))));
}

/** The scene as a file for the command line or the laboratory. */
export function toToml(scene: SceneOptions): string {
  return call(() => bindings.to_toml(setUp(scene)));
}

/** Opens a scene file. */
export function fromToml(file: string | Uint8Array): Scene {
  return ask(() => bindings.from_toml(file instanceof Uint8Array ? file : new TextEncoder().encode(file)));
}

/** The scene as the part of a laboratory link after `#`. */
export function toLink(scene: SceneOptions): string {
  return call(() => bindings.to_link(setUp(scene)));
}

/** Opens the part of a laboratory link after `#`. */
export function fromLink(link: string): Scene {
  return ask(() => bindings.from_link(String(link)));
}
