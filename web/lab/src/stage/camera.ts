/** From metres to pixels, gliding to keep the motion in view. */

import type { Drawing } from "huygens/study";
import type { Point, Surface } from "../surface.js";

export class Camera {
  /** Pixels a metre. */
  scale = 1;
  #origin: Point = [0, 0];
  /** The view's centre, and the logarithm of the metres in a pixel. */
  #aim: number[] | undefined;

  /** Moves towards framing `view`, and returns whether it has further to go. */
  follow(
    { width, height, em }: Surface,
    [left, bottom, right, top]: Drawing["view"],
    seconds: number,
  ): boolean {
    const margin = 4.5 * em;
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
