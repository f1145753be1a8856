import { checkOptions, number } from "../arguments.js";
import type { Results } from "../exchange.js";
import { tuning_css } from "../generated/motion.js";
import { check, wasm } from "../motion.js";

/**
 * A spring's character, in any one vocabulary. `mass` goes with all of them, and is 1 by default.
 * A speed with nothing to say how bouncy it is gives critical damping.
 */
export interface TuningOptions {
  /** m. */
  mass?: number;
  /** c, with `stiffness`: react-spring's `friction`. */
  damping?: number;
  /** k: react-spring's `tension`. */
  stiffness?: number;
  /** The undamped frequency in hertz, with `dampingRatio`. */
  frequency?: number;
  /** 1 is critical, and less rings. With `frequency`, `duration`, `halfLife` or `stiffness`. */
  dampingRatio?: number;
  /** The undamped period in seconds, with `bounce`, as in SwiftUI. */
  duration?: number;
  /** Above −1 and at most 1; 0 is critical. */
  bounce?: number;
  /** As in Unity's `SmoothDamp`. */
  smoothTime?: number;
  /** As in Spring-It-On, with `dampingRatio`. */
  halfLife?: number;
  /** The seconds until a move stays within 0.001 of its size, with `overshoot`. */
  settleTime?: number;
  /** How far a move goes past its target, as a fraction of the move. */
  overshoot?: number;
}

/** How a spring returns to rest. */
export type Regime = "undamped" | "underdamped" | "critical" | "overdamped";

const regimes = ["undamped", "underdamped", "critical", "overdamped"] as const;

type Word = keyof TuningOptions;

/** The word for how fast, the word for how bouncy, and that word's value at critical damping. */
const vocabularies: [Word, Word?, number?][] = [
  ["stiffness", "damping"],
  ["frequency", "dampingRatio", 1],
  ["duration", "bounce", 0],
  ["smoothTime"],
  ["halfLife", "dampingRatio", 1],
  ["settleTime", "overshoot", 0],
  ["stiffness", "dampingRatio", 1],
  ["duration", "dampingRatio", 1],
];

/** @internal */
export const tuningWords = [...new Set(["mass", ...vocabularies.flat()])].filter(
  (word) => typeof word === "string",
) as Word[];

/** The mass, damping and stiffness of the tuning among `options`, whose other names are ignored. @internal */
export function resolveTuning(options: TuningOptions | Tuning, base?: Tuning): Results {
  if (options instanceof Tuning) {
    return check(wasm.tuning_from(0, options.stiffness, options.damping, options.mass));
  }
  const given = tuningWords.filter((word) => word !== "mass" && options[word] !== undefined);
  const index = vocabularies.findIndex(
    ([speed, bounce], index) =>
      given.every((word) => word === speed || word === bounce) &&
      (index > 0 || base || given.includes("damping")),
  );
  const [speed, bounce, critical = 0] = vocabularies[index] ?? [];
  if (!speed) throw new TypeError(`${given.join(" and ")} are from different tunings: use one vocabulary`);
  const read = (word: Word, usual: number): number =>
    options[word] === undefined ? (base?.[word] ?? usual) : number(word, options[word]);
  const [fast, bouncy] = [
    read(speed, given.includes(speed) ? 0 : Tuning.SMOOTH[speed]),
    bounce ? read(bounce, critical) : 0,
  ];
  return check(wasm.tuning_from(index, fast, bouncy, read("mass", 1)));
}

const presets: Tuning[] = [];

function preset(index: number): Tuning {
  presets[index] ??= Tuning.of(check(wasm.tuning_preset(index)));
  return presets[index];
}

/** A valid tuning, in every vocabulary at once. */
export class Tuning {
  /** 2 Hz, critically damped: no overshoot. It is the default. */
  static get SMOOTH(): Tuning {
    return preset(0);
  }

  /** 4 Hz at a damping ratio of 0.8: quick, and 1.5 % over. */
  static get SNAPPY(): Tuning {
    return preset(1);
  }

  /** 2.5 Hz at a damping ratio of 0.5: one clear bounce, 16 % over. */
  static get BOUNCY(): Tuning {
    return preset(2);
  }

  /** 3 Hz at a damping ratio of 0.15: jelly. */
  static get WOBBLY(): Tuning {
    return preset(3);
  }

  /** 0.75 Hz, critically damped: a lazy camera. */
  static get GENTLE(): Tuning {
    return preset(4);
  }

  /** m. */
  readonly mass: number;
  /** c. */
  readonly damping: number;
  /** k. */
  readonly stiffness: number;
  /** The natural frequency, in hertz. */
  readonly frequency: number;
  /** How fast it rings, in hertz; 0 if it doesn't. */
  readonly dampedFrequency: number;
  /** The damping as a fraction of critical damping. */
  readonly dampingRatio: number;
  /** The undamped period, in seconds. */
  readonly duration: number;
  /** SwiftUI's bounce. */
  readonly bounce: number;
  /** Unity's smooth time. It describes the whole tuning only at critical damping. */
  readonly smoothTime: number;
  /** Spring-It-On's half-life. */
  readonly halfLife: number;
  /** The seconds until a move stays within 0.001 of its size; infinite if it never does. */
  readonly settleTime: number;
  /** How far a move goes past its target, as a fraction of the move. */
  readonly overshoot: number;
  /** How it returns to rest. */
  readonly regime: Regime;

  /** What is left out comes from `base`, if given. Throws if a value is out of range, or vocabularies are mixed. */
  constructor(options: TuningOptions = {}, base?: Tuning) {
    if (!(options instanceof Tuning)) checkOptions(options, tuningWords);
    const physical = resolveTuning(options, base);
    const all = check(wasm.tuning_describe(physical[0], physical[1], physical[2]));
    this.mass = all[0];
    this.damping = all[1];
    this.stiffness = all[2];
    this.frequency = all[3];
    this.dampedFrequency = all[4];
    this.dampingRatio = all[5];
    this.duration = all[6];
    this.bounce = all[7];
    this.smoothTime = all[8];
    this.halfLife = all[9];
    this.settleTime = all[10];
    this.overshoot = all[11];
    this.regime = regimes[all[12] as 0];
    Object.freeze(this);
  }

  /** @internal */
  static of(all: Results): Tuning {
    return new Tuning({ mass: all[0], damping: all[1], stiffness: all[2] });
  }

  /** A duration and an easing within 0.002 of the spring's curve: `735ms linear(0, …, 1)`.
   * The move may start with a `velocity`: its speed towards the target, over the distance to it. */
  css(velocity = 0): string {
    const css = tuning_css(this.mass, this.damping, this.stiffness, number("velocity", velocity));
    check(css !== "");
    return css;
  }

  /** The same apart, as `element.animate` takes them: milliseconds, and `linear(…)`. */
  timing(velocity = 0): { duration: number; easing: string } {
    const [duration, easing = ""] = this.css(velocity).split("ms ");
    return { duration: Number(duration), easing };
  }

  /** The frequency and the damping ratio. */
  toString(): string {
    return `${this.frequency.toFixed(3)} Hz, damping ratio ${this.dampingRatio.toFixed(3)}`;
  }
}
