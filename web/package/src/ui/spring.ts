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

/** All that a step touches is in one flat list, which a script engine keeps unboxed and together.
 * It begins with c/m, k/m and the square of the tolerance; then the last step, the offset that it
 * gives a unit velocity, and the share of the offset that it takes. */
const DRAG = 0;
const SPRING = 1;
const TOLERANCE = 2;
const DT = 3;
const RESPONSE = 4;
const LOST = 5;
const FIRST = 6;
/** Each number then has its offset from its target, and these. */
const VELOCITY = 1;
const TARGET = 2;
const WIDEST = 3;
const STRIDE = 4;
type State = number[] & Record<0 | 1 | 2 | 3 | 4 | 5 | 6, number>;

const nobody: readonly never[] = [];

/**
 * A damped spring that moves the same at every frame rate. While it has a listener it runs by
 * itself, and jumps if the user has asked for reduced motion. With none, `step` it.
 */
export class Spring<V extends Value = number> {
  /** @internal */ declare _names: string[] | undefined;
  /** @internal */ declare _state: State;
  /** @internal */ _listeners: readonly ((position: Whole<V>) => void)[] = nobody;
  /** @internal */ declare _time: number;
  /** @internal */ _run = (now: number): void => {
    if (!runners.has(this._run) || now <= this._time) return;
    const dt = (now - this._time) / 1000;
    this._time = now;
    this.step(dt);
  };

  constructor({ position = 0 as V, velocity, target, restTolerance, ...tuning }: SpringOptions<V> = {}) {
    this._names = typeof position === "object" ? Object.keys(position) : undefined;
    const tolerance = restTolerance === undefined ? -0.5 : restTolerance * restTolerance;
    this._state = [0, 0, tolerance, 0, 0, 0].concat(...(this._names ?? [0]).map(() => [0, 0, 0, 0])) as State;
    this.setTuning(tuning);
    this.jumpTo(position as Value as Some<V>);
    if (target !== undefined) this.setTarget(target);
    if (velocity !== undefined) this.setVelocity(velocity);
  }

  /** Where it is. */
  get position(): Whole<V> {
    const state = this._state;
    if (!this._names) return ((state[FIRST + TARGET] as number) + state[FIRST]) as Whole<V>;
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
      (it, at, state) =>
        at < FIRST || (at - FIRST) % STRIDE || !(state[at + VELOCITY] || (state[SPRING] && it)),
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
    [this._state[DRAG], this._state[SPRING]] = rates(tuning);
    this._state[DT] = 0;
    this._wake();
  }

  /** Calls `listener` whenever it moves, until the function that this returns is called. */
  onChange(listener: (position: Whole<V>) => void): () => void {
    this._listeners = [...this._listeners, listener];
    this._wake();
    return () => {
      this._listeners = this._listeners.filter((it) => it !== listener);
      if (this._listeners.length === 0) runners.delete(this._run);
    };
  }

  /** Runs it until it is at rest. */
  whenAtRest(): Promise<void> {
    return new Promise((resolve) => {
      const check = (): void => {
        if (!this.isAtRest) return;
        this._listeners = this._listeners.filter((it) => it !== check);
        resolve();
      };
      this.onChange(check);
      check();
    });
  }

  /** Moves on by `dt` seconds, however many. A negative `dt` does nothing. */
  step(dt: number): void {
    if (!Number.isFinite(dt)) throw new RangeError(`dt cannot be ${dt}`);
    const state = this._state;
    const drag = state[DRAG];
    const spring = state[SPRING];
    if (dt <= 0 || spring > 1e200) return;
    if (dt !== state[DT]) prepare(state, dt);
    const response = state[RESPONSE];
    const lost = state[LOST];
    for (let at = FIRST; at < state.length; at += STRIDE) {
      const offset = state[at] as number;
      const velocity = state[at + VELOCITY] as number;
      const y = offset + (velocity * response - offset * lost);
      const v = velocity - (offset * spring * response + velocity * (lost + drag * response));
      // The square of the furthest that it can still go.
      const reach = spring ? y * y + (v * v) / spring : (v * v) / (drag * drag);
      const widest = Math.max(state[at + WIDEST] as number, offset * offset, reach);
      const rests = reach <= (state[TOLERANCE] < 0 ? 1.6e-7 * widest : state[TOLERANCE]) && reach < Infinity;
      state[at] = rests && spring ? 0 : y;
      state[at + VELOCITY] = rests ? 0 : v;
      state[at + WIDEST] = rests ? 0 : widest;
    }
    if (this._listeners.length > 0) this._tell();
  }

  /** @internal */
  _read(part: (at: number) => number): Whole<V> {
    return (
      this._names
        ? Object.fromEntries(this._names.map((name, i) => [name, part(FIRST + STRIDE * i)]))
        : part(FIRST)
    ) as Whole<V>;
  }

  /** Checks all of a value, then writes each of its numbers. @internal */
  _write(value: Some<V>, write: (state: number[], at: number, to: number) => void): void {
    const parts: [string, unknown][] =
      this._names && typeof value === "object" ? Object.entries(value) : [["a value", value]];
    const place = (name: string): number => FIRST + STRIDE * (this._names?.indexOf(name) ?? 0);
    for (const [name, to] of parts) {
      if (place(name) < FIRST) throw new TypeError(`${name} is not one of ${this._names}`);
      if (!Number.isFinite(to)) throw new RangeError(`${name} cannot be ${to}`);
    }
    for (const [name, to] of parts) write(this._state, place(name), to as number);
    this._wake();
  }

  /** @internal */
  _wake(): void {
    if (this.isAtRest) return;
    if (this._state[SPRING] > 1e200 || (this._listeners.length > 0 && isMotionless()))
      this.jumpTo(this.target as Some<V>);
    else if (this._listeners.length > 0 && !runners.has(this._run)) {
      this._time = performance.now();
      runners.add(this._run);
      requestFrame();
    }
  }

  /** @internal */
  _tell(): void {
    if (this.isAtRest) runners.delete(this._run);
    for (const listener of this._listeners) listener(this.position);
  }
}

/**
 * The closed form for a step, by its Taylor series for a short one and then doubling. It needs no
 * `Math.exp`, whose last digits differ between engines.
 */
function prepare(state: State, dt: number): void {
  let h = dt;
  while (h * (state[DRAG] + h * state[SPRING]) > 0.6) h /= 2;
  const drag = state[DRAG] * h;
  const spring = state[SPRING] * h * h;
  // Every power of the equation's matrix A is p + q·A. This is Horner's rule in A², scaled by 16!.
  let p = 16;
  let q = 1;
  let factor = 240;
  for (let n = 14; n > 0; n -= 2) {
    const next = factor * n - spring * p + spring * drag * q;
    q = factor - drag * p + (drag * drag - spring) * q;
    p = next;
    factor *= n * (n - 1);
  }
  let response = (p - drag * q) * (h / factor);
  let lost = q * (spring / factor);
  for (; h < dt; h *= 2) {
    const before = response;
    response *= 2 - 2 * lost - state[DRAG] * before;
    lost = lost * (2 - lost) + state[SPRING] * before * before;
  }
  state[DT] = dt;
  state[RESPONSE] = response;
  state[LOST] = lost;
}
