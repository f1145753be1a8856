import { checkOptions, count, number, seconds } from "../arguments.js";
import { capacity, fill, staging } from "../buffers.js";
import { Slot, type State } from "../exchange.js";
import { copyPoint, type PointsOutput, type VectorInput, type VectorOutput, writePoint } from "../shapes.js";
import { check, exchange, vector, wasm } from "./module.js";

/** How to make a `SpringyCurve`. */
export interface SpringyCurveOptions {
  /** One end. */
  start: VectorInput;
  /** The other. */
  end: VectorInput;
  /** How much line there is; by default it is straight. */
  length?: number;
  /** How fast it rings, in hertz; by default 3. */
  frequency?: number;
  /** 1 is critical, and less rings; by default 0.15. */
  dampingRatio?: number;
  /** Has it feel acceleration alone, and so stay straight when it is carried steadily. */
  inertial?: boolean;
}

const known = ["start", "end", "length", "frequency", "dampingRatio", "inertial"];
const slot = new Slot(exchange, wasm.curve_slot);

/** A Bézier curve whose control points ride on springs. It lags, sags and twangs, and pulls on nothing. */
export class SpringyCurve {
  readonly #state: State;

  /** Throws if an option is out of range. */
  constructor(options: SpringyCurveOptions) {
    checkOptions(options, known);
    const [a, b] = [vector("start", options.start), vector("end", options.end, 1)];
    this.#state = slot.open();
    check(wasm.curve_new(a[0], a[1], a[2], b[0], b[1], b[2]));
    this.setTuning({ frequency: options.frequency ?? 3, dampingRatio: options.dampingRatio ?? 0.15 });
    if (options.length !== undefined) this.setLength(options.length);
    check(wasm.curve_set_inertial(Number(options.inertial === true)));
    this.settle();
  }

  /** Fills `out` with x, y and z of as many evenly spaced points as it holds. */
  readPoints<T extends PointsOutput>(out: T): T {
    const points = capacity("out", out);
    const numbers = staging(points);
    slot.enter(this.#state);
    for (let i = 0; i < points; i++)
      copyPoint(check(wasm.curve_point_at(i / Math.max(points - 1, 1))), numbers, i);
    return fill("out", out, numbers, 0, 3 * points);
  }

  /** Moves on by `dt` seconds, however many. */
  step(dt: number): void {
    slot.enter(this.#state);
    check(wasm.curve_step(seconds(dt)));
  }

  /** Moves the ends. The middle follows over the next steps. */
  setEnds(start: VectorInput, end: VectorInput): void {
    const a = vector("start", start);
    const b = vector("end", end, 1);
    slot.enter(this.#state);
    check(wasm.curve_set_ends(a[0], a[1], a[2], b[0], b[1], b[2]));
  }

  /** Sets how much line there is. What is left over between the ends sags. */
  setLength(length: number): void {
    slot.enter(this.#state);
    check(wasm.curve_set_length(number("length", length)));
  }

  /** Sets how it rings. A `Tuning` will do. */
  setTuning({ frequency, dampingRatio }: { frequency: number; dampingRatio: number }): void {
    slot.enter(this.#state);
    check(wasm.curve_set_tuning(number("frequency", frequency), number("dampingRatio", dampingRatio)));
  }

  /** Pulls it aside at `place`, from 0 to 1 along it, and lets go. */
  pluck(place: number, displacement: VectorInput): void {
    const a = vector("displacement", displacement);
    slot.enter(this.#state);
    check(wasm.curve_pluck(number("place", place), a[0], a[1], a[2]));
  }

  /** Fires it from its start at `speed` m/s, bent into an S that reaches `wiggle` to either side. */
  shoot(speed: number, wiggle: VectorInput): void {
    const a = vector("wiggle", wiggle);
    slot.enter(this.#state);
    check(wasm.curve_shoot(number("speed", speed), a[0], a[1], a[2]));
  }

  /** Puts it at rest between its ends. */
  settle(): void {
    slot.enter(this.#state);
    check(wasm.curve_settle());
  }

  /** Moves the whole curve, with no effect on its motion. */
  teleport(displacement: VectorInput): void {
    const a = vector("displacement", displacement);
    slot.enter(this.#state);
    check(wasm.curve_teleport(a[0], a[1], a[2]));
  }

  /** Fills `out` with the point at `place`, from 0 at the start to 1 at the tip. */
  readPointAt<T extends VectorOutput>(place: number, out: T): T {
    slot.enter(this.#state);
    return writePoint(out, check(wasm.curve_point_at(number("place", place))));
  }

  /** Fills `out` with one of the four control points. */
  readControlPoint<T extends VectorOutput>(index: number, out: T): T {
    slot.enter(this.#state);
    return writePoint(out, check(wasm.curve_control_point(count("index", index))));
  }

  /** Whether the last shot has reached the end. */
  get hasArrived(): boolean {
    slot.enter(this.#state);
    return check(wasm.curve_status())[0] === 1;
  }

  /** Whether it will stay as it is until it is changed. */
  get isAtRest(): boolean {
    slot.enter(this.#state);
    return check(wasm.curve_status())[1] === 1;
  }
}
