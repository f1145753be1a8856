/** Axes on a surface, and lines within them. */

import type { Column } from "huygens/study";
import type { Ink, Point, Surface } from "./surface.js";
import { labelOf, rounded, shown } from "./words.js";

export type Range = readonly [number, number];

/** The range of the finite values, with a margin, and never empty. */
export function extent(values: readonly number[], margin = 0.06): Range {
  let [low, high] = [Number.POSITIVE_INFINITY, Number.NEGATIVE_INFINITY];
  for (const value of values) {
    if (value < low) low = value;
    if (value > high) high = value;
  }
  if (!Number.isFinite(high - low)) return [-1, 1];
  const size = Math.max(Math.abs(low), Math.abs(high));
  const pad = high - low > 1e-6 * size + 1e-12 ? margin * (high - low) : 0.05 * size + 1e-3;
  return [low - pad, high + pad];
}

/** The round number, 1, 2 or 5 times a power of ten, that is next above `least`. */
export function roundStep(least: number): number {
  const power = 10 ** Math.floor(Math.log10(least));
  return power * ([1, 2, 5].find((factor) => factor * power >= least) ?? 10);
}

function ticks([low, high]: Range, count: number): number[] {
  const step = roundStep((high - low) / Math.max(count, 2.5));
  const first = Math.ceil(low / step);
  const length = Math.min(30, Math.floor(high / step) - first + 1) || 0;
  return Array.from({ length }, (_, i) => rounded((first + i) * step, 12));
}

function tickText(value: number): string {
  const size = Math.abs(value);
  return (size >= 1e6 || (size > 0 && size < 1e-4) ? value.toExponential() : String(value)).replace("-", "−");
}

/** A frame whose values are in SI units, and whose labels are as people read them. */
export class Chart {
  readonly surface: Surface;
  readonly x: Range;
  readonly y: Range;
  readonly left: number;
  readonly right: number;
  readonly top: number;
  readonly bottom: number;

  /** Wipes the surface and draws the axes. */
  constructor(surface: Surface, across: Column, x: Range, up: Column, y: Range) {
    surface.clear("card");
    const { em } = surface;
    [this.surface, this.x, this.y] = [surface, x, y];
    [this.left, this.right, this.top, this.bottom] = [
      3.2 * em,
      surface.width - 0.7 * em,
      1.3 * em,
      surface.height - 2.2 * em,
    ];
    const [xScale, yScale] = [shown(across).scale, shown(up).scale];
    for (const value of ticks([x[0] * xScale, x[1] * xScale], (this.right - this.left) / (3.4 * em))) {
      const at = this.across(value / xScale);
      surface.line(value === 0 ? "line" : "grid", 1, [
        [at, this.top],
        [at, this.bottom],
      ]);
      surface.text(tickText(value), [at, this.bottom + 0.65 * em], "center");
    }
    for (const value of ticks([y[0] * yScale, y[1] * yScale], (this.bottom - this.top) / (1.6 * em))) {
      const at = this.up(value / yScale);
      surface.line(value === 0 ? "line" : "grid", 1, [
        [this.left, at],
        [this.right, at],
      ]);
      surface.text(tickText(value), [this.left - 0.35 * em, at], "right");
    }
    surface.stroke("line", 1, (pen) => pen.rect(...this.box));
    surface.text(labelOf(across), [(this.left + this.right) / 2, surface.height - 0.55 * em], "center");
    surface.text(labelOf(up), [0, 0.5 * em]);
  }

  get box(): [number, number, number, number] {
    return [this.left, this.top, this.right - this.left, this.bottom - this.top];
  }

  across(x: number): number {
    return this.left + ((this.right - this.left) * (x - this.x[0])) / (this.x[1] - this.x[0]);
  }

  up(y: number): number {
    return this.bottom - ((this.bottom - this.top) * (y - this.y[0])) / (this.y[1] - this.y[0]);
  }

  /** Whether a place on the surface is within the frame. */
  holds([across, up]: Point): boolean {
    return across >= this.left && across <= this.right && up >= this.top && up <= this.bottom;
  }

  /** The values at a place on the surface. */
  valuesAt([across, up]: Point): Point {
    const [x, y] = [
      (across - this.left) / (this.right - this.left),
      (this.bottom - up) / (this.bottom - this.top),
    ];
    return [this.x[0] + x * (this.x[1] - this.x[0]), this.y[0] + y * (this.y[1] - this.y[0])];
  }

  /** Draws within the frame alone. */
  within(draw: (pen: CanvasRenderingContext2D) => void): void {
    const { pen } = this.surface;
    pen.save();
    pen.beginPath();
    pen.rect(...this.box);
    pen.clip();
    draw(pen);
    pen.restore();
  }

  line(ink: Ink, xs: ArrayLike<number>, ys: ArrayLike<number>, width = 1.75, alpha = 1): void {
    const trace = (pen: CanvasRenderingContext2D): void => {
      // A call to the pen costs far more than the arithmetic, so points too near to tell are skipped.
      let lastX = Number.POSITIVE_INFINITY;
      let lastY = 0;
      for (let i = 0; i < xs.length; i++) {
        const x = this.across(xs[i] as number);
        const y = this.up(ys[i] as number);
        if (Math.abs(x - lastX) + Math.abs(y - lastY) < 2.5 && i < xs.length - 1) continue;
        pen.lineTo(x, y);
        lastX = x;
        lastY = y;
      }
    };
    this.within(() => this.surface.stroke(ink, width, trace, alpha));
  }

  dots(ink: Ink, xs: ArrayLike<number>, ys: ArrayLike<number>, size: number): void {
    this.within((pen) => {
      pen.fillStyle = this.surface.colours[ink];
      for (let i = 0; i < xs.length; i++) {
        pen.fillRect(
          this.across(xs[i] as number) - size / 2,
          this.up(ys[i] as number) - size / 2,
          size,
          size,
        );
      }
    });
  }

  /** Rings a point, so that it shows on any colour. */
  mark([x, y]: Point): void {
    const ring = (pen: CanvasRenderingContext2D): void =>
      pen.arc(this.across(x), this.up(y), 7, 0, 2 * Math.PI);
    this.within(() => {
      this.surface.stroke("card", 5, ring);
      this.surface.stroke("ink", 2, ring);
    });
  }

  /** Names the inks, along the top right. */
  legend(keys: (readonly [Ink, string])[]): void {
    const { surface } = this;
    let at = this.right;
    for (const [ink, name] of keys.toReversed()) {
      surface.text(name, [at, 0.5 * surface.em], "right");
      at -= surface.pen.measureText(name).width + 0.4 * surface.em;
      surface.disc(ink, [at, 0.5 * surface.em], 0.22 * surface.em);
      at -= 0.65 * surface.em;
    }
  }
}
