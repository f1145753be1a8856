/** From metres to pixels, gliding to keep the motion in view. */

import type { Drawing } from "huygens/study";
import type { Range } from "../chart.js";
import type { Experiment } from "../experiment.js";
import type { Point, Surface } from "../surface.js";

const NOWHERE: Range = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];

export class Camera {
  /** Pixels a metre. */
  scale = 1;
  #origin: Point = [0, 0];
  /** The view's centre, and the logarithm of the metres in a pixel. */
  #aim: number[] | undefined;

  /** Where bodies have been beyond the drawing's own view, since the set-up last changed. */
  #strays: { epoch: number; xs: Range; ys: Range } | undefined;

  /** The drawing's view, widened to hold its bodies. */
  #frame({ epoch }: Experiment, { view, bodies }: Drawing): Drawing["view"] {
    const [left, bottom, right, top] = view;
    const size = Math.max(right - left, top - bottom);
    const widened = (axis: 0 | 1, [least, most]: Range, [low, high]: Range): Range => {
      const places = bodies.map(({ position }) => position[axis]);
      // Some room ahead of a stray keeps it in sight while the view catches up.
      const ahead = places.filter((it) => it < least - 0.04 * size || it > most + 0.04 * size);
      const wanted = ahead.map((it) => it + 0.1 * (it - (least + most) / 2));
      return [Math.min(low, ...wanted), Math.max(high, ...wanted)];
    };
    const { xs, ys } = this.#strays?.epoch === epoch ? this.#strays : { xs: NOWHERE, ys: NOWHERE };
    this.#strays = { epoch, xs: widened(0, [left, right], xs), ys: widened(1, [bottom, top], ys) };
    const {
      xs: [x0, x1],
      ys: [y0, y1],
    } = this.#strays;
    return [Math.min(left, x0), Math.min(bottom, y0), Math.max(right, x1), Math.max(top, y1)];
  }

  /** Moves towards framing a drawing, and returns whether it has further to go. */
  follow({ width, height, em }: Surface, experiment: Experiment, drawing: Drawing, seconds: number): boolean {
    const [left, bottom, right, top] = this.#frame(experiment, drawing);
    const margin = Math.min(3.6 * em, 0.2 * Math.min(width, height));
    const metres = Math.max(
      (right - left) / Math.max(width - margin, 1),
      (top - bottom) / Math.max(height - margin, 1),
    );
    const wanted = [(left + right) / 2, (bottom + top) / 2, Math.log(metres)];
    if (!wanted.every((part) => Math.abs(part) < 1e200) || width === 0) return false;
    const isCalm = matchMedia("(prefers-reduced-motion: reduce)").matches;
    const lag = isCalm ? 0 : Math.exp(-seconds / 0.15);
    const gaps = wanted.map((part, i) => ((this.#aim?.[i] ?? part) - part) * lag);
    this.#aim = wanted.map((part, i) => part + (gaps[i] ?? 0));
    const [x = 0, y = 0, zoom = 0] = this.#aim;
    this.scale = Math.exp(-zoom);
    this.#origin = [width / 2 - x * this.scale, height / 2 + y * this.scale];
    return gaps.some((gap) => Math.abs(gap) > 1e-4);
  }

  across(x: number): number {
    return this.#origin[0] + x * this.scale;
  }

  down(y: number): number {
    return this.#origin[1] - y * this.scale;
  }

  place([x, y]: Point): Point {
    return [this.across(x), this.down(y)];
  }

  /** The point in metres that is at a pixel. */
  pointAt([across, down]: Point): Point {
    return [(across - this.#origin[0]) / this.scale, (this.#origin[1] - down) / this.scale];
  }
}
