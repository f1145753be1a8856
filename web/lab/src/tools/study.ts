/** What a tool is given. */

import type { Column, Scene, Setting } from "huygens/study";
import type { Experiment } from "../experiment.js";
import type { Pool } from "../pool.js";

export interface Study {
  readonly experiment: Experiment;
  /** The set-up that is studied. */
  readonly scene: Pick<Scene, "system" | "settings">;
  /** The settings that were chosen for its axes, and how long to follow each start. */
  readonly axes: readonly Setting[];
  readonly seconds: number;
  /** The stem of its files' names. */
  readonly name: string;
  readonly pool: Pool;
  readonly signal: AbortSignal;
  /** Plays the system with these settings, and leaves the result as it is. */
  launch(settings: Record<string, number>): void;
  /** A command of the command line on this set-up, with more words after it. */
  command(verb: string, ...more: (string | number)[]): string;
}

/** The starting values that begin a motion at a point of a section. */
export function stateOf(columns: readonly Column[], point: readonly number[]): Record<string, number> {
  return Object.fromEntries(columns.map(({ name }, i) => [name, point[i] ?? 0]).slice(1));
}
