/** The moving system alone, in a small frame. */

import type { Page } from "../context.js";
import type { Experiment } from "../experiment.js";
import { Surface } from "../surface.js";
import { Camera } from "./camera.js";
import { paintDrawing, paintTraces } from "./paint.js";

/** A canvas, and how to paint on it an experiment that may not be ready yet. */
export function miniature(
  subject: () => Experiment | undefined,
  label: string,
  signal: AbortSignal,
): { canvas: HTMLCanvasElement; paint(seconds: number): void } {
  const [surface, camera] = [new Surface(label, "preview", signal, () => paint(1)), new Camera()];
  function paint(seconds: number): void {
    const experiment = subject();
    surface.clear("stage");
    if (!experiment) return;
    const { accurate } = experiment.player.drawings();
    camera.follow(surface, experiment, accurate, seconds);
    paintTraces(
      surface,
      camera,
      accurate,
      experiment,
      Math.min(Math.max(5, experiment.scene.duration / 4), 15),
    );
    paintDrawing(surface, camera, accurate);
  }
  return { canvas: surface.canvas, paint };
}

export function preview({ experiment, onFrame }: Page, signal: AbortSignal): HTMLElement {
  const { canvas, paint } = miniature(() => experiment, "The system on the stage", signal);
  onFrame(paint, signal);
  return canvas;
}
