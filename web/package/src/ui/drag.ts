/** Dragging and flinging. */

import { animate, grab } from "./animate.js";
import { type AxisName, coast, isForControl, listsOn } from "./contents.js";
import { clamp, nearestSnap } from "./fling.js";
import { handover } from "./handover.js";
import { type Numbers, probe, type Styled } from "./style.js";
import { rates, type TuningOptions } from "./tuning.js";

/** The pixels that a pointer must move before it is a drag, and not a click. */
const MOUSE_SLOP = 4;
const TOUCH_SLOP = 8;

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

type Point = Record<AxisName, number>;

/** Presses that have become drags. Of nested elements, only one may take each. */
const taken = /* @__PURE__ */ new WeakSet<Event>();

/** The options, checked and with their defaults. */
function resolve({ axis, snap = [], min, max, onRelease, ...tuning }: DragOptions) {
  min ??= snap.length ? Math.min(...snap) : -Infinity;
  max ??= snap.length ? Math.max(...snap) : Infinity;
  if (axis && axis !== "x" && axis !== "y") throw new RangeError(`axis cannot be ${axis}: give "x" or "y"`);
  if (!snap.every(Number.isFinite)) throw new RangeError(`snap cannot be ${snap}: give numbers of pixels`);
  if (!(min <= max)) throw new RangeError(`min cannot be ${min}: give one that is at most max, ${max}`);
  rates(tuning);
  return { axis, snap, min, max, onRelease, tuning };
}

/** Converts a step on the screen to a step in `x` and `y`, however the ancestors scale or turn it. */
function unproject(element: Styled): (step: Point) => Point {
  const origin = element.getBoundingClientRect();
  const image = (translate: string): Point => {
    const { x, y } = probe(element, { translate, composite: "add" }, () => element.getBoundingClientRect());
    return { x: (x - origin.x) / 100, y: (y - origin.y) / 100 };
  };
  const [u, v] = [image("100px"), image("0 100px")];
  const area = u.x * v.y - u.y * v.x || 1;
  return ({ x, y }) => ({ x: (x * v.y - y * v.x) / area, y: (y * u.x - x * u.y) / area });
}

/** Lets an element be dragged and flung, until the function that this returns is called. */
export function drag(
  element: HTMLElement | SVGElement,
  options: DragOptions | (() => DragOptions) = {},
): () => void {
  const read = () => resolve(typeof options === "function" ? options() : options);
  const [lifetime, { touchAction }, { axis }] = [new AbortController(), element.style, read()];
  element.style.touchAction = axis ? `pan-${axis === "x" ? "y" : "x"}` : "none";
  let release: ((event?: PointerEvent) => void) | undefined;
  let stopCoasting: (() => boolean) | undefined;
  let [isDragging, isClickSpent] = [false, false];

  const keepTouch = (event: Event): unknown => isDragging && event.cancelable && event.preventDefault();

  const press = (down: PointerEvent): void => {
    if (down.button !== 0 || release) return;
    const { axis, min, max } = read();
    const names = axis ? [axis] : (["x", "y"] as const);
    const whole = down.composedPath() as HTMLElement[];
    const path = whole.slice(0, whole.indexOf(element as HTMLElement) + 1).filter((it) => it.matches);
    if (isForControl(down, path, names)) return;

    const isMouse = down.pointerType === "mouse";
    const [start, toLocal] = [grab(element), unproject(element)];
    const corner = toLocal(element.getBoundingClientRect());
    const parts = names.map((name) => {
      // One that hangs from the top or the left of the window opens towards `max`.
      const open = corner[name] + max - start[name] < 1 ? max : min;
      const lists = isMouse ? [] : listsOn(path, name);
      const part = handover(start[name], min, max, open, lists);
      part._move(0, down.timeStamp / 1000);
      return { _name: name, _hasLists: lists.length > 0, _part: part };
    });
    let [last, moving] = [down, parts];

    const move = (event: PointerEvent): void => {
      const onScreen = { x: event.clientX - last.clientX, y: event.clientY - last.clientY };
      const step = toLocal(onScreen);
      if (!isDragging) {
        const along = parts.find((it) => it._name === (Math.abs(step.x) > Math.abs(step.y) ? "x" : "y"));
        const isFar = Math.hypot(onScreen.x, onScreen.y) >= (isMouse ? MOUSE_SLOP : TOUCH_SLOP);
        if (!along || !isFar || taken.has(down)) return;
        taken.add(down);
        isDragging = isClickSpent = true;
        element.setPointerCapture(event.pointerId);
        // Scrolling a list must not shake the element sideways.
        if (along._hasLists) moving = [along];
      }
      last = event;
      for (const { _name, _part } of moving) _part._move(step[_name], event.timeStamp / 1000);
      animate(element, Object.fromEntries(moving.map((it) => [it._name, it._part._position])), {
        duration: 0,
      });
    };

    const gesture = new AbortController();
    release = (up) => {
      const hasMoved = isDragging || start._wasMoving;
      gesture.abort();
      [release, isDragging] = [undefined, false];
      if (!hasMoved) return;
      // They may have changed since the press, as when a phone is turned.
      const { snap, min, max, onRelease, tuning } = read();
      const [target, velocity]: [Numbers, Numbers] = [{}, {}];
      for (const { _name: name, _part: part } of parts) {
        const speed = up ? part._tracker.velocity(up.timeStamp / 1000) : 0;
        if (part._list) stopCoasting = coast(part._list, speed);
        velocity[name] = part._list ? 0 : speed;
        target[name] = clamp(nearestSnap(part._position, velocity[name], snap), min, max);
      }
      animate(element, target, { ...tuning, velocity });
      onRelease?.(target);
    };

    const until = { signal: gesture.signal, capture: true, passive: false };
    const follow = (type: `pointer${"move" | "up" | "cancel"}`, act: (event: PointerEvent) => void): void =>
      element.ownerDocument.addEventListener(type, (it) => it.pointerId === down.pointerId && act(it), until);
    // A context menu can swallow the release.
    follow("pointermove", (event) => (event.buttons ? move(event) : release?.()));
    follow("pointerup", release);
    follow("pointercancel", () => release?.());
    // A touch stays with its target, even once a virtual list has taken that out of the page.
    path[0]?.addEventListener("touchmove", (event) => keepTouch(event), until);
    // The browser would carry off an image or a link, or select the text that the mouse passes.
    for (const type of isMouse ? ["dragstart", "selectstart"] : [])
      element.addEventListener(type, (event) => event.preventDefault(), until);
  };

  // A press that stops a coasting list is no click, and nor is a drag.
  const stopLists = (): void => {
    isClickSpent = stopCoasting?.() || isDragging;
    stopCoasting = undefined;
  };
  const dropClick = (event: Event): void => {
    // One from the keyboard or a script has no count of presses.
    if (!isClickSpent || !(event as MouseEvent).detail) return;
    event.preventDefault();
    event.stopImmediatePropagation();
  };

  const always = { signal: lifetime.signal, capture: true, passive: false };
  element.addEventListener("pointerdown", stopLists, always);
  element.addEventListener("pointerdown", press as EventListener, { ...always, capture: false });
  element.addEventListener("click", dropClick, always);
  // The browser waits for a touch's listeners only if there was one before it began.
  element.addEventListener("touchmove", keepTouch, always);
  return () => {
    lifetime.abort();
    release?.();
    stopCoasting?.();
    element.style.touchAction = touchAction;
  };
}
