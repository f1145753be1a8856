import { system as describe, type Facts, facts, type System } from "../generated/study.js";
import { ask } from "./module.js";

const all: Facts = ask(facts);

/** Every system, from the simplest on. */
export const catalogue: readonly System[] = all.systems;

/** The name of every integration method. */
export const methods: readonly string[] = all.methods;

/** Surface gravity by name, in m/s². */
export const planets: Readonly<Record<string, number>> = all.planets;

/** @internal */
export const sampleRate = all.sampleRate;

/** A large model is slow to describe, and is often asked about again. */
let latest: System | undefined;

/** The system with this name, or with this text as its model. Throws an error that names any fault. */
export function system(name: string): System {
  const known = catalogue.find((entry) => entry.name === name);
  if (known) return known;
  if (!latest || latest.text !== name) latest = ask(() => describe(String(name)));
  return latest as System;
}
