import { isMotionless, requestFrame, runners } from "./frame.js";
import { rates, type TuningOptions } from "./tuning.js";

/** A number, or any named numbers, such as `{ x, y, scale }`. */
export type Value = number | Record<string, number>;
type Whole<V> = V extends number ? number : V;
type Some<V> = V extends number ? number : Partial<V>;

/** A spring's tuning, and how it starts. */
export interface SpringOptions<V = number> extends TuningOptions {
  /** Where it starts, which also decides what it moves; by default 0. */
  position?: V;
  /** How fast it starts, in units a second. */
  velocity?: Some<NoInfer<V>>;
  /** Where it pulls; by default where it starts. */
  target?: Some<NoInfer<V>>;
  /** The remaining motion below which it rests; by default 0.04 % of each number's move. */
  restTolerance?: number;
}

/** The places of a number's state in a flat list, and how many there are. */
const OFFSET = 0;
const VELOCITY = 1;
const TARGET = 2;
const WIDEST = 3;
const STRIDE = 4;

/**
 * A damped spring that moves the same at every frame rate. While it has a listener it runs by
 * itself, and jumps if the user has asked for reduced motion. With none, `step` it.
 */
export class Spring<V extends Value = number> {
  /** @internal */ declare _names: string[] | undefined;
  /** @internal */ declare _state: number[];
  /** @internal */ _listeners: Set<(position: Whole<V>) => void> = new Set();
  /** @internal */ _tolerance = -0.5;
  /** c/m and k/m. @internal */
  _drag = 0.5;
  /** @internal */ _spring = 0.5;
  /** The last step, the offset that it gives a unit velocity, and the share of the offset lost. @internal */
  _dt = 0.5;
  /** @internal */ _response = 0.5;
  /** @internal */ _lost = 0.5;
  /** @internal */ declare _time: number;
  /** @internal */ _run = (now: number): void => {
    if (!runners.has(this._run) || now <= this._time) return;
    const dt = (now - this._time) / 1000;
    this._time = now;
    this.step(dt);
  };

  constructor({ position = 0 as V, velocity, target, restTolerance, ...tuning }: SpringOptions<V> = {}) {
    this._names = typeof position === "object" ? Object.keys(position) : undefined;
    this._state = (this._names ?? [0]).flatMap(() => [0, 0, 0.5, 0]);
    this._tolerance = restTolerance === undefined ? -1 : restTolerance * restTolerance;
    this.setTuning(tuning);
    this.jumpTo(position as Value as Some<V>);
    if (target !== undefined) this.setTarget(target);
    if (velocity !== undefined) this.setVelocity(velocity);
  }

  /** Where it is. */
  get position(): Whole<V> {
    const state = this._state;
    if (!this._names) return ((state[TARGET] as number) + (state[OFFSET] as number)) as Whole<V>;
    return this._read((at) => (state[at + TARGET] as number) + (state[at] as number));
  }

  /** How fast it moves, in units a second. */
  get velocity(): Whole<V> {
    return this._read((at) => this._state[at + VELOCITY] as number);
  }

  /** Where it pulls. */
  get target(): Whole<V> {
    return this._read((at) => this._state[at + TARGET] as number);
  }

  /** Whether it has stopped. */
  get isAtRest(): boolean {
    return this._state.every(
      (_, at, state) => at % STRIDE || !(state[at + VELOCITY] || (this._spring && state[at])),
    );
  }

  /** Sets where it pulls, keeping its position and its velocity. */
  setTarget(target: Some<V>): void {
    this._write(target, (state, at, to) => {
      (state[at] as number) += (state[at + TARGET] as number) - to;
      state[at + TARGET] = to;
    });
  }

  /** Sets its velocity. */
  setVelocity(velocity: Some<V>): void {
    this._write(velocity, (state, at, to) => {
      state[at + VELOCITY] = to;
    });
  }

  /** Puts it at rest at `position`, and its target too. */
  jumpTo(position: Some<V>): void {
    this._write(position, (state, at, to) => state.splice(at, STRIDE, 0, 0, to, 0));
    this._tell();
  }

  /** Sets its tuning, with no jump. */
  setTuning(tuning: TuningOptions): void {
    [this._drag, this._spring] = rates(tuning);
    this._dt = 0;
    this._wake();
  }

  /** Calls `listener` whenever it moves, until the function that this returns is called. */
  onChange(listener: (position: Whole<V>) => void): () => void {
    this._listeners.add(listener);
    this._wake();
    return () => {
      if (this._listeners.delete(listener) && this._listeners.size === 0) runners.delete(this._run);
    };
  }

  /** Runs it until it is at rest. */
  whenAtRest(): Promise<void> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (!this.isAtRest) return;
        this._listeners.delete(check);
        resolve();
      };
      this.onChange(check);
      check();
    });
  }

  /** Moves on by `dt` seconds, however many. A negative `dt` does nothing. */
  step(dt: number): void {
    if (!Number.isFinite(dt)) throw new RangeError(`dt cannot be ${dt}`);
    if (dt <= 0 || this._spring > 1e200) return;
    if (dt !== this._dt) this._prepare(dt);
    const { _state: state, _drag: drag, _spring: spring, _response: response, _lost: lost } = this;
    for (let at = 0; at < state.length; at += STRIDE) {
      const offset = state[at] as number;
      const velocity = state[at + VELOCITY] as number;
      const y = offset + (velocity * response - offset * lost);
      const v = velocity - (offset * spring * response + velocity * (lost + drag * response));
      // The square of the furthest that it can still go.
      const reach = spring ? y * y + (v * v) / spring : (v * v) / (drag * drag);
      const widest = Math.max(state[at + WIDEST] as number, offset * offset, reach);
      const rests = reach <= (this._tolerance < 0 ? 1.6e-7 * widest : this._tolerance) && reach < Infinity;
      state[at] = rests && spring ? 0 : y;
      state[at + VELOCITY] = rests ? 0 : v;
      state[at + WIDEST] = rests ? 0 : widest;
    }
    if (this._listeners.size > 0) this._tell();
  }

  /**
   * The closed form, by its Taylor series for a short step and then doubling. It needs no `Math.exp`,
   * whose last digits differ between engines. @internal
   */
  _prepare(dt: number): void {
    const { _drag: drag, _spring: spring } = this;
    let h = dt;
    while (h * (drag + h * spring) > 0.5) h /= 2;
    let p = 0;
    let q = 0;
    // Every power of the equation's matrix A is p + q·A. This is Horner's rule, scaled by 16!.
    for (let n = 16, factor = 1; n > 0; factor *= n--) {
      const next = factor - spring * h * h * q;
      q = p - drag * h * q;
      p = next;
    }
    let response = ((p - drag * h * q) * h) / 20922789888000;
    let lost = (spring * h * h * q) / 20922789888000;
    for (; h < dt; h *= 2) {
      const before = response;
      response *= 2 - 2 * lost - drag * before;
      lost = lost * (2 - lost) + spring * before * before;
    }
    this._dt = dt;
    this._response = response;
    this._lost = lost;
  }

  /** @internal */
  _read(part: (at: number) => number): Whole<V> {
    return (
      this._names ? Object.fromEntries(this._names.map((name, i) => [name, part(STRIDE * i)])) : part(0)
    ) as Whole<V>;
  }

  /** Checks all of a value, then writes each of its numbers. @internal */
  _write(value: Some<V>, write: (state: number[], at: number, to: number) => void): void {
    const parts: [string, unknown][] =
      this._names && typeof value === "object" ? Object.entries(value) : [["a value", value]];
    const place = (name: string): number => STRIDE * (this._names?.indexOf(name) ?? 0);
    for (const [name, to] of parts) {
      if (place(name) < 0) throw new TypeError(`${name} is not one of ${this._names}`);
      if (!Number.isFinite(to)) throw new RangeError(`${name} cannot be ${to}`);
    }
    for (const [name, to] of parts) write(this._state, place(name), to as number);
    this._wake();
  }

  /** @internal */
  _wake(): void {
    if (this.isAtRest) return;
    if (this._spring > 1e200 || (this._listeners.size > 0 && isMotionless()))
      this.jumpTo(this.target as Some<V>);
    else if (this._listeners.size > 0 && !runners.has(this._run)) {
      this._time = performance.now();
      runners.add(this._run);
      requestFrame();
    }
  }

  /** @internal */
  _tell(): void {
    if (this.isAtRest) runners.delete(this._run);
    for (const listener of [...this._listeners]) listener(this.position);
  }
}
