/** The moving system alone, in a small frame. */

import type { Page } from "../page.js";
import { Surface } from "../surface.js";
import { Camera } from "./camera.js";
import { paintDrawing, paintTraces } from "./paint.js";

export function preview({ experiment, onFrame }: Page, signal: AbortSignal): HTMLElement {
  const surface = new Surface("The pendulum on the stage", "preview", signal, () => paint(1e-3));
  const camera = new Camera();
  function paint(seconds: number): void {
    const { accurate } = experiment.player.drawings();
    camera.follow(surface, accurate.view, seconds);
    surface.clear("stage");
    paintTraces(surface, camera, accurate, experiment);
    paintDrawing(surface, camera, accurate);
  }
  onFrame(paint, signal);
  return surface.canvas;
}
