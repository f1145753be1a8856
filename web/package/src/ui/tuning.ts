/** One word for how fast, and one for how bouncy. By default it is 2 Hz, and critically damped. */
export interface TuningOptions {
  /** m, with `stiffness` and `damping`; by default 1. */
  mass?: number;
  /** k: react-spring's `tension`. */
  stiffness?: number;
  /** The undamped frequency, in hertz. */
  frequency?: number;
  /** The undamped period in seconds, as in SwiftUI. At 0 it jumps. */
  duration?: number;
  /** As in Unity's `SmoothDamp`. */
  smoothTime?: number;
  /** As in Spring-It-On. */
  halfLife?: number;
  /** c: react-spring's `friction`. */
  damping?: number;
  /** 1 is critical, and less rings. */
  dampingRatio?: number;
  /** Above −1 and at most 1; 0 is critical. */
  bounce?: number;
}

const speeds = ["stiffness", "frequency", "duration", "smoothTime", "halfLife"];
const bounces = ["damping", "dampingRatio", "bounce"];

/** c/m and k/m, which is infinite for a jump. */
export function rates(tuning: TuningOptions): [number, number] {
  const given = Object.entries(tuning).filter(([, value]) => value !== undefined);
  for (const [word, value] of given) {
    const rivals = [["mass"], speeds, bounces].find((words) => words.includes(word));
    if (given.filter(([other]) => rivals?.includes(other)).length !== 1) {
      throw new TypeError(`${word} does not fit: give one of ${speeds}, and one of ${bounces}`);
    }
    if (
      !(
        Number.isFinite(value) &&
        (word === "bounce" ? value > -1 && value <= 1 : value > 0 || (!value && word !== "mass"))
      )
    ) {
      throw new RangeError(`${word} cannot be ${value}`);
    }
  }
  const { mass = 1, stiffness, frequency = 2, duration = 1 / frequency, smoothTime, halfLife } = tuning;
  const { damping, bounce = 0, dampingRatio = bounce < 0 ? 1 / (1 + bounce) : 1 - bounce } = tuning;
  const time =
    smoothTime ?? (halfLife === undefined ? duration / Math.PI : (halfLife * dampingRatio) / Math.LN2);
  const spring = stiffness === undefined ? 4 / (time * time) : stiffness / mass;
  return [damping === undefined ? 2 * dampingRatio * Math.sqrt(spring) : damping / mass, spring];
}
