/** From metres to pixels, gliding to keep the motion in view. */

import { Spring } from "huygens";
import type { Drawing } from "huygens/study";
import type { Point, Surface } from "../surface.js";

export class Camera {
  /** Pixels a metre. */
  scale = 1;
  #origin: Point = [0, 0];
  /** The view's centre, and the logarithm of its height in metres. */
  #glide: Spring<number[]> | undefined;

  /** Moves towards framing `view`, and returns whether it has further to go. */
  follow({ width, height, em }: Surface, [left, bottom, right, top]: Drawing["view"], seconds: number): boolean {
    const margin = 4.5 * em;
    const metres = Math.max((right - left) / Math.max(width - margin, 1), (top - bottom) / Math.max(height - margin, 1));
    const wanted = [(left + right) / 2, (bottom + top) / 2, Math.log(metres)];
    if (!wanted.every((part) => Math.abs(part) < 1e200) || width === 0) return false;
    this.#glide ??= new Spring({ smoothTime: 0.2, position: wanted, restTolerance: 1e-4 });
    if (seconds > 0) this.#glide.setTarget(wanted);
    this.#glide.step(matchMedia("(prefers-reduced-motion: reduce)").matches ? 100 * Math.sign(seconds) : seconds);
    const [x = 0, y = 0, zoom = 0] = this.#glide.position;
    this.scale = Math.exp(-zoom);
    this.#origin = [width / 2 - x * this.scale, height / 2 + y * this.scale];
    return !this.#glide.isAtRest;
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
