/** A Poincaré section that fills in as it is watched. */

import { type Column, Section } from "huygens/study";
import { Chart, extent } from "../chart.js";
import { element } from "../dom.js";
import type { Experiment } from "../experiment.js";
import { Surface } from "../surface.js";

const MOST_POINTS = 20_000;
/** Milliseconds of each tick that go to finding points, so that the stage stays smooth. */
const BUDGET = 6;

/** The starting values that begin a motion at a point of a section. */
export function stateOf(columns: readonly Column[], point: ArrayLike<number>): Record<string, number> {
  return Object.fromEntries(columns.map(({ name }, i) => [name, point[i] ?? 0]).slice(1));
}

/** Throws if the system has no section. */
export function sectionView(experiment: Experiment, signal: AbortSignal): HTMLElement {
  const { system, settings } = experiment.scene;
  const section = new Section({ system, settings });
  const [across, up] = section.plane.map((place) => section.columns[place]) as [Column, Column];
  const points: Float64Array[] = [];
  const status = element("p", { class: "note" });
  let chart: Chart | undefined;
  let picked = -1;

  const draw = (): void => {
    const [xs = [], ys = []] = section.plane.map((place) => points.map((point) => point[place] ?? 0));
    chart = new Chart(surface, across, extent(xs), up, extent(ys));
    chart.dots("secondary", xs, ys, points.length < 500 ? 3.5 : 1.5);
    if (picked >= 0) chart.mark([xs[picked] ?? 0, ys[picked] ?? 0]);
  };
  const pick = (index: number): void => {
    const point = points[index];
    if (!point) return;
    picked = index;
    experiment.launch({ ...settings, ...stateOf(section.columns, point) });
    draw();
  };
  const label = "Poincaré section. Arrow keys start the pendulum at each crossing in turn.";
  const surface = new Surface(label, "large section", signal, draw);
  surface.canvas.tabIndex = 0;
  surface.canvas.addEventListener("click", (event) => {
    const [[x, y], [right, above]] = [surface.locate(event), section.plane];
    if (!chart?.holds([x, y])) return;
    const misses = points.map((point) =>
      chart ? Math.hypot(chart.across(point[right] ?? 0) - x, chart.up(point[above] ?? 0) - y) : 0,
    );
    pick(misses.indexOf(Math.min(...misses)));
  });
  surface.canvas.addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (move) pick(Math.max(0, picked + move));
  });

  const timer = setInterval(() => {
    const [until, most] = [performance.now() + BUDGET, Math.min(MOST_POINTS, 1.05 * points.length + 5)];
    try {
      while (points.length < most && performance.now() < until) points.push(section.take(1).values);
      status.textContent = `${points.length} crossings. Click one to start the pendulum there.`;
      if (points.length >= MOST_POINTS) clearInterval(timer);
    } catch (error) {
      status.textContent = `${points.length} crossings; ${(error as Error).message}.`;
      clearInterval(timer);
    }
    draw();
  }, 60);
  signal.addEventListener("abort", () => clearInterval(timer));
  return element("div", { class: "stack" }, surface.canvas, status);
}
