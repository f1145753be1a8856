/** React hooks on `huygens/ui`. None of them renders on each frame. */

import { useEffect, useLayoutEffect, useRef, useState } from "react";
import {
  type AnimateOptions,
  animate,
  type DragOptions,
  drag,
  Spring,
  type Styles,
  type TuningOptions,
  type Value,
} from "./ui.js";

/** What to give to an element as its `ref`. */
export type Attach = (element: HTMLElement | SVGElement | null) => void;

const useBeforePaint = typeof document === "undefined" ? useEffect : useLayoutEffect;

/** The value as of the last render. */
function useLatest<T>(value: T): { current: T } {
  const latest = useRef(value);
  useBeforePaint(() => {
    latest.current = value;
  });
  return latest;
}

/** Puts an element at `styles` when it appears, and springs it there when they change. */
function useStyles(element: HTMLElement | SVGElement | null, styles: Styles, options: AnimateOptions): void {
  const [latest, placed] = [useLatest({ styles, options }), useRef<unknown>(null)];
  useBeforePaint(() => {
    if (element)
      animate(
        element,
        latest.current.styles,
        placed.current === element ? latest.current.options : { duration: 0 },
      );
    placed.current = element;
  }, [element, JSON.stringify(styles)]);
}

/** A spring that follows `target`, and calls `onChange` as it moves: write to a canvas or a ref there. */
export function useSpring<V extends Value>(
  target: V,
  tuning: TuningOptions = {},
  onChange?: (position: Spring<V>["position"]) => void,
): Spring<V> {
  const [spring] = useState(() => new Spring<V>({ ...tuning, position: target }));
  const latest = useLatest(onChange);
  useBeforePaint(() => {
    latest.current?.(spring.position);
    return spring.onChange((position) => latest.current?.(position));
  }, [spring]);
  useBeforePaint(() => spring.setTuning(tuning), [JSON.stringify(tuning)]);
  useBeforePaint(() => spring.setTarget(target as never), [JSON.stringify(target)]);
  return spring;
}

/** A `ref` whose element springs to `styles` whenever they change. */
export function useAnimate(styles: Styles, options: AnimateOptions = {}): Attach {
  const [element, attach] = useState<HTMLElement | SVGElement | null>(null);
  useStyles(element, styles, options);
  return attach;
}

/** A `ref` whose element can be dragged and flung. It also springs to `at` whenever that changes. */
export function useDrag({ at = {}, ...options }: DragOptions & { at?: Styles }): Attach {
  const [element, attach] = useState<HTMLElement | SVGElement | null>(null);
  const [latest, { axis, snap, min, max, onRelease, ...tuning }] = [useLatest(options), options];
  useBeforePaint(() => (element ? drag(element, () => latest.current) : undefined), [element, axis]);
  useStyles(element, at, tuning);
  return attach;
}
