/** Command lines that make what the page shows. */

import type { Range } from "./chart.js";
import type { Experiment } from "./experiment.js";

/** The stem of the names of an experiment's files. */
export function stemOf({ system, isOwn }: Experiment): string {
  const words = system.title.toLowerCase().match(/[a-z0-9]+/g);
  return isOwn ? (words?.join("-").slice(0, 40) ?? "model") : system.name;
}

/** A word as a shell must have it. */
export function quoted(word: string): string {
  return /^[\w.,=+/-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`;
}

/** The system, and the settings that differ from its defaults, less some that are given otherwise. */
export function setUpOf(
  experiment: Experiment,
  settings = experiment.scene.settings,
  less: string[] = [],
): string[] {
  const changed = experiment.system.settings
    .filter(({ name, default: usual }) => settings[name] !== usual && !less.includes(name))
    .map(({ name }) => `${name}=${settings[name]}`);
  return [experiment.isOwn ? `${stemOf(experiment)}.model` : experiment.system.name, ...changed];
}

export function sweep(name: string, [low, high]: Range): string {
  return `${name}=${low}..${high}`;
}

export function commandOf(...words: (string | number)[]): string {
  const line = ["huygens", ...words.map(String)].map(quoted).join(" ");
  return String(words[1]).endsWith(".model") ? `${line}  # after Save model` : line;
}
