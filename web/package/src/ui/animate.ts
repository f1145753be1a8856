/** Springs on an element's style. */

import { isMotionless } from "./frame.js";
import { Spring } from "./spring.js";
import type { TuningOptions } from "./tuning.js";

/** `x` and `y` in pixels, `rotate` in degrees, `scale`, `opacity`, or any CSS property that is a number or a length. */
export type Styles = Readonly<Record<string, number>>;

/** A tuning, and how to run it. */
export interface AnimateOptions extends TuningOptions {
  /** Velocities to start with, in units a second, in place of those that it has. */
  velocity?: Styles;
  /** Hands the move to the browser, so that it stays smooth while the page is busy. */
  compositor?: boolean;
}

type Styled = HTMLElement | SVGElement;
type Numbers = Record<string, number>;

/** One CSS property of an element. */
interface Track {
  spring: Spring<Numbers>;
  /** Stops whatever is running the spring, and brings it up to date. */
  halt(): void;
  css(numbers: Numbers): string;
  /** Those who wait for it to rest, through any interruptions. */
  waiting: (() => void)[];
}

/** The compositor's samples a second, and the most of them. */
const RATE = 120;
const MOST_SAMPLES = 3600;
const tracks = /* @__PURE__ */ new WeakMap<Styled, Record<string, Track>>();

const propertyOf = (name: string): string =>
  name === "x" || name === "y"
    ? "translate"
    : name.startsWith("--")
      ? name
      : name.replace(/[A-Z]/g, "-$&").toLowerCase();

function trackOf(element: Styled, name: string): Track {
  const [all, property] = [tracks.get(element) ?? {}, propertyOf(name)];
  tracks.set(element, all);
  if (all[property]) return all[property];
  const computed = getComputedStyle(element).getPropertyValue(property);
  const isPlain =
    /^(--|scale|opacity)/.test(property) ||
    (globalThis.CSS?.supports(property, "2") && !computed.endsWith("px"));
  const unit = property === "rotate" ? "deg" : isPlain ? "" : "px";
  if (globalThis.CSS?.supports(property, `2${unit}`) === false)
    throw new TypeError(`${name} is not a CSS property that takes a number`);
  const usual = +/^(scale|opacity)$/.test(property);
  const [first = usual, second = 0] = computed.split(" ").map(Number.parseFloat).filter(Number.isFinite);
  const spring = new Spring<Numbers>({
    position: property === "translate" ? { x: first, y: second } : { [name]: first },
  });
  const css = (numbers: Numbers): string =>
    Object.values(numbers)
      .map((it) => it + unit)
      .join(" ");
  all[property] = { spring, css, halt() {}, waiting: [] };
  return all[property];
}

/** Stops one of an element's moves where it is, and gives that place. @internal */
export function grab(element: Styled, name: string): number {
  const { spring, halt } = trackOf(element, name);
  halt();
  return spring.position[name] as number;
}

/**
 * Springs an element's style to `styles`, and resolves when those are at rest. Calling it again in
 * mid-move keeps the velocity. It leaves the `transform` property to you.
 */
export function animate(element: Styled, styles: Styles, options: AnimateOptions = {}): Promise<void> {
  const { velocity = {}, compositor, ...tuning } = options;
  // This refuses what is wrong before anything has changed.
  new Spring({ ...tuning, position: { ...velocity, ...styles }, velocity });
  const names = Object.keys({ ...styles, ...velocity });
  const moved = new Map(names.map((name) => [trackOf(element, name), propertyOf(name)]));
  const rests = [...moved].map(([track, property]) => {
    const { spring, css, waiting } = track;
    const own = (all: Styles): Numbers =>
      Object.fromEntries(Object.entries(all).filter(([name]) => propertyOf(name) === property));
    const show = (position: Numbers): void => {
      element.style.setProperty(property, css(position));
      if (spring.isAtRest) for (const resolve of waiting.splice(0)) resolve();
    };
    const rest = new Promise<void>((resolve) => waiting.push(resolve));
    track.halt();
    spring.setTuning({});
    spring.setTarget(own(styles));
    spring.setVelocity(own(velocity));
    spring.setTuning(tuning);
    const playing =
      compositor && !spring.isAtRest && !isMotionless() && compose(element, property, track, tuning, show);
    track.halt = playing || spring.onChange(show);
    show(spring.position);
    return rest;
  });
  return Promise.all(rests).then(() => {});
}

/** Has the browser play the move, unless it is too long, and returns the way to halt that. */
function compose(
  element: Styled,
  property: string,
  { spring, css }: Track,
  tuning: TuningOptions,
  show: (position: Numbers) => void,
): (() => void) | false {
  const { position, velocity, target } = spring;
  const [future, samples] = [new Spring({ ...tuning, position, velocity, target }), [position]];
  while (!future.isAtRest) {
    future.step(1 / RATE);
    if (samples.push(future.position) > MOST_SAMPLES) return false;
  }
  const key = property.startsWith("--")
    ? property
    : property.replace(/-(.)/g, (_, letter) => letter.toUpperCase());
  const end = future.position;
  const shares = Object.keys(end)
    .filter((name) => end[name] !== position[name] || velocity[name])
    .map((name) =>
      samples.map(
        (it) =>
          ((it[name] as number) - (position[name] as number)) /
          ((end[name] as number) - (position[name] as number)),
      ),
    );
  // One easing serves if every number is always the same share of its way. A sideways fling is not.
  const [first = []] = shares;
  const isStraight = shares.every((all) =>
    all.every((share, i) => Math.abs(share - (first[i] as number)) < 1e-3),
  );
  const animation = element.animate(
    { [key]: (isStraight ? [position, end] : samples).map(css) },
    {
      duration: (1000 * (samples.length - 1)) / RATE,
      easing: isStraight ? `linear(${first})` : "linear",
      fill: "forwards",
    },
  );
  const halt = (): void => {
    if (animation.playState === "finished") spring.jumpTo(end);
    else spring.step(Number(animation.currentTime) / 1000);
    element.style.setProperty(property, css(spring.position));
    animation.cancel();
  };
  animation.onfinish = () => {
    if (animation.playState !== "finished") return;
    halt();
    show(end);
  };
  return halt;
}
