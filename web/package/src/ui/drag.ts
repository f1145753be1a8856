/** Dragging and flinging. */

import { animate, grab } from "./animate.js";
import type { TuningOptions } from "./tuning.js";

/** The seconds of a drag that its velocity is taken from, and that a fling is taken to coast for. */
const MEMORY = 0.1;
const COAST = 0.25;
/** The pixels that a pointer must move before it is a drag, and not a click. */
const SLOP = 4;
/** How many pixels a rubber band gives at most. */
const REACH = 120;

/** The velocity of a pointer, as the slope of a line through its last 100 ms. */
export class VelocityTracker {
  /** @internal */
  _samples: [number, number][] = [];

  /** Records where it was at a `time` in seconds. */
  add(position: number, time: number): void {
    this._samples = [...this._samples.filter(([then]) => time - then <= MEMORY), [time, position]];
  }

  /** In units a second, at a `time` in seconds. A pointer that has paused has none. */
  velocity(time: number): number {
    const recent = this._samples.filter(([then]) => time - then <= MEMORY);
    const mean = recent.reduce((sum, [then]) => sum + (then - time), 0) / recent.length;
    let [moment, spread] = [0, 0];
    for (const [then, position] of recent) {
      moment += (then - time - mean) * position;
      spread += (then - time - mean) ** 2;
    }
    return spread > 1e-9 ? moment / spread : 0;
  }
}

/** `position`, resisted beyond `min` and `max` so that it never gets further out than `reach`. */
export function rubberBand(position: number, min: number, max: number, reach: number = REACH): number {
  const inside = Math.min(Math.max(position, min), max);
  return inside + (position - inside) / (1 + Math.abs(position - inside) / reach);
}

/** The one of `snaps` that is nearest to where a fling would coast to, or with none that place. */
export function nearestSnap(position: number, velocity: number, snaps: readonly number[]): number {
  const end = position + COAST * velocity;
  return snaps.reduce((best, it) => (Math.abs(it - end) < Math.abs(best - end) ? it : best), snaps[0] ?? end);
}

/** Where an element may go, in pixels, and the tuning that takes it there. */
export interface DragOptions extends TuningOptions {
  /** The one way that it moves; by default both. */
  axis?: "x" | "y";
  /** Where it may rest. */
  snap?: readonly number[];
  /** Where the rubber band begins; by default at the outermost snap points. */
  min?: number;
  /** The same at the other end. */
  max?: number;
  /** Is told where it is heading, when it is let go. */
  onRelease?(target: { x?: number; y?: number }): void;
}

/** Lets an element be dragged and flung, until the function that this returns is called. */
export function drag(
  element: HTMLElement | SVGElement,
  options: DragOptions | (() => DragOptions) = {},
): () => void {
  const read = (): DragOptions => (typeof options === "function" ? options() : options);
  const [lifetime, { touchAction }, { axis }] = [new AbortController(), element.style, read()];
  element.style.touchAction = axis ? `pan-${axis === "x" ? "y" : "x"}` : "none";
  let gesture: AbortController | undefined;

  const begin = (down: PointerEvent): void => {
    if (down.button !== 0 || gesture) return;
    const { axis, snap = [], onRelease, min: low, max: high, ...tuning } = read();
    const [min, max] = [
      low ?? (snap.length ? Math.min(...snap) : -Infinity),
      high ?? (snap.length ? Math.max(...snap) : Infinity),
    ];
    const parts = (axis ? [axis] : (["x", "y"] as const)).map((name) => ({
      name,
      start: 0,
      now: 0,
      tracker: new VelocityTracker(),
    }));
    const each = (value: (part: (typeof parts)[0]) => number): Record<string, number> =>
      Object.fromEntries(parts.map((it) => [it.name, value(it)]));
    let isDragging = false;

    const move = (event: PointerEvent): void => {
      if (!isDragging) {
        if (parts.every(({ name }) => Math.abs(event[name] - down[name]) < SLOP)) return;
        isDragging = true;
        element.setPointerCapture(event.pointerId);
        for (const part of parts) {
          // One that is caught in the rubber band is where a longer pull would have put it.
          const at = grab(element, part.name);
          const out = at - Math.min(Math.max(at, min), max);
          part.start = at - out + out / Math.max(1 - Math.abs(out) / REACH, 0.01) - down[part.name];
        }
      }
      for (const part of parts) {
        part.now = rubberBand(part.start + event[part.name], min, max);
        part.tracker.add(part.now, event.timeStamp / 1000);
      }
      animate(
        element,
        each(({ now }) => now),
        { duration: 0 },
      );
    };
    const end = (event: PointerEvent): void => {
      gesture?.abort();
      gesture = undefined;
      if (!isDragging) return;
      const velocity = each(({ tracker }) =>
        event.type === "pointerup" ? tracker.velocity(event.timeStamp / 1000) : 0,
      );
      const target = each(({ name, now }) =>
        Math.min(Math.max(nearestSnap(now, velocity[name] as number, snap), min), max),
      );
      animate(element, target, { ...tuning, velocity });
      onRelease?.(target);
    };

    gesture = new AbortController();
    for (const [type, act] of [
      ["pointermove", move],
      ["pointerup", end],
      ["pointercancel", end],
    ] as const) {
      const listener = (event: PointerEvent): unknown => event.pointerId === down.pointerId && act(event);
      element.ownerDocument.addEventListener(type, listener, { signal: gesture.signal, capture: true });
    }
  };
  element.addEventListener("pointerdown", begin as EventListener, { signal: lifetime.signal });
  return () => {
    lifetime.abort();
    gesture?.abort();
    element.style.touchAction = touchAction;
  };
}
