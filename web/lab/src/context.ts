/** What the parts of a page share. */

import type { Experiment } from "./experiment.js";

/** A page, for as long as it is shown. */
export interface Showing {
  /** Is aborted when the page is put away. */
  readonly signal: AbortSignal;
  /** Calls `draw` on each frame in which anything has changed, until `signal` is aborted. */
  onFrame(draw: (seconds: number) => void, signal?: AbortSignal): void;
}

/** A page with an experiment on it. */
export interface Page extends Showing {
  readonly experiment: Experiment;
  /** Puts another experiment on the page, as a new place in the history. */
  visit(experiment: Experiment): void;
  /** Opens a scene or a model. */
  openFile(file: File): void;
}

/** A controller that is also aborted with `signal`. */
export function within(signal: AbortSignal): AbortController {
  const controller = new AbortController();
  signal.addEventListener("abort", () => controller.abort(), { signal: controller.signal });
  return controller;
}
