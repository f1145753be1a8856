/** A canvas that is sharp on any screen, and the theme's colours to draw on it with. */

import { element } from "./dom.js";

const inks = [
  "card",
  "stage",
  "ink",
  "muted",
  "line",
  "grid",
  "primary",
  "secondary",
  "ghost",
  "rival",
  "good",
] as const;
export type Ink = (typeof inks)[number];
export type Point = readonly [number, number];

let theme: { colours: Record<Ink, string>; em: number } | undefined;

/** Reading styles forces a layout, so it is done only after a change of size or scheme. */
function currentTheme(): NonNullable<typeof theme> {
  if (theme) return theme;
  const style = getComputedStyle(document.documentElement);
  const colours = Object.fromEntries(inks.map((ink) => [ink, style.getPropertyValue(`--${ink}`)]));
  theme = { colours: colours as Record<Ink, string>, em: Number.parseFloat(style.fontSize) };
  return theme;
}

export class Surface {
  readonly canvas: HTMLCanvasElement;
  readonly pen: CanvasRenderingContext2D;
  width = 0;
  height = 0;
  colours = currentTheme().colours;
  /** The page's font size, by which everything drawn is scaled. */
  em = currentTheme().em;

  /** `resized` is called when it needs drawing again, until `signal` is aborted. */
  constructor(label: string, kind: string, signal: AbortSignal, resized: () => void) {
    this.canvas = element("canvas", { class: kind, role: "img", "aria-label": label });
    this.pen = this.canvas.getContext("2d") as CanvasRenderingContext2D;
    const restyled = (): void => {
      theme = undefined;
      resized();
    };
    const observer = new ResizeObserver(() => {
      [this.width, this.height] = [this.canvas.clientWidth, this.canvas.clientHeight];
      restyled();
    });
    observer.observe(this.canvas);
    signal.addEventListener("abort", () => observer.disconnect());
    matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyled, { signal });
  }

  /** Wipes it, ready to be drawn on in CSS pixels. */
  clear(background: Ink): void {
    ({ colours: this.colours, em: this.em } = currentTheme());
    const { canvas, pen } = this;
    const [width, height] = [
      Math.round(this.width * devicePixelRatio),
      Math.round(this.height * devicePixelRatio),
    ];
    if (width > 0 && (canvas.width !== width || canvas.height !== height))
      [canvas.width, canvas.height] = [width, height];
    pen.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    pen.globalAlpha = 1;
    pen.fillStyle = this.colours[background];
    pen.fillRect(0, 0, this.width, this.height);
    pen.lineCap = "round";
    pen.lineJoin = "round";
    pen.font = `${0.76 * this.em}px system-ui, sans-serif`;
    pen.textBaseline = "middle";
  }

  /** Strokes the path that `trace` makes. */
  stroke(ink: Ink, width: number, trace: (pen: CanvasRenderingContext2D) => void, alpha = 1): void {
    const { pen } = this;
    pen.beginPath();
    trace(pen);
    pen.strokeStyle = this.colours[ink];
    pen.lineWidth = width;
    pen.globalAlpha = alpha;
    pen.stroke();
    pen.globalAlpha = 1;
  }

  line(ink: Ink, width: number, points: readonly Point[], alpha = 1): void {
    this.stroke(
      ink,
      width,
      (pen) => {
        for (const [x, y] of points) pen.lineTo(x, y);
      },
      alpha,
    );
  }

  disc(ink: Ink, [x, y]: Point, radius: number): void {
    this.pen.beginPath();
    this.pen.arc(x, y, radius, 0, 2 * Math.PI);
    this.pen.fillStyle = this.colours[ink];
    this.pen.fill();
  }

  text(text: string, [x, y]: Point, align: CanvasTextAlign = "left", ink: Ink = "muted"): void {
    this.pen.textAlign = align;
    this.pen.fillStyle = this.colours[ink];
    this.pen.fillText(text, x, y, this.width || undefined);
  }

  measure(text: string): number {
    return this.pen.measureText(text).width;
  }

  /** Where a pointer is on it. */
  locate(event: { clientX: number; clientY: number }): Point {
    const box = this.canvas.getBoundingClientRect();
    return [event.clientX - box.left, event.clientY - box.top];
  }
}
