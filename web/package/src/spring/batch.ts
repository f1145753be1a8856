import { count, number, seconds } from "../arguments.js";
import { alive, offer, saved } from "../exchange.js";
import { Batch, Quantity } from "../generated/motion.js";
import { check, exchange, wasm } from "../motion.js";
import { Tuning, type TuningOptions } from "./tuning.js";

const MAX_LENGTH = 10_000_000;

/**
 * Many scalar springs over a `Float32Array`, each with its own target and tuning. For vectors, use
 * a spring for each axis: a geometry's position attribute works as it is.
 */
export class SpringBatch {
  /** Where each spring is. Every step writes to it; change one with `setPosition`. */
  readonly positions: Float32Array;
  #handle: Batch | undefined;
  #source = new Float32Array(0);
  #inbox = new Float32Array(0);

  /** Springs at rest at each of `positions`, which it keeps and writes to; or that many at 0. */
  constructor(positions: Float32Array | number, tuning: TuningOptions | Tuning = {}) {
    const { mass, damping, stiffness } = new Tuning(tuning);
    const length = positions instanceof Float32Array ? positions.length : count("positions", positions);
    if (length > MAX_LENGTH) throw new RangeError(`positions must number at most ${MAX_LENGTH}`);
    this.positions = positions instanceof Float32Array ? positions : new Float32Array(length);
    this.#handle = new Batch(length);
    this.#post(this.positions);
    check(this.#batch.fill(mass, damping, stiffness));
  }

  /** How many springs there are. */
  get length(): number {
    return this.positions.length;
  }

  /** Whether every spring is still, at its target. */
  get isAtRest(): boolean {
    return this.#batch.is_at_rest();
  }

  /** A copy of every velocity. */
  get velocities(): Float32Array {
    return this.#view(this.#batch.address(Quantity.Velocity)).slice();
  }

  /** A copy of every target. */
  get targets(): Float32Array {
    return this.#view(this.#batch.address(Quantity.Target)).slice();
  }

  /** Moves every spring on by `dt` seconds. It is quickest while `dt` stays the same. */
  step(dt: number): void {
    check(this.#batch.step(seconds(dt)));
    // A view goes empty when the memory grows.
    if (this.#source.length < this.length) this.#source = this.#view(this.#batch.address(Quantity.Position));
    this.positions.set(this.#source);
  }

  /** Sets every target. */
  setTargets(targets: ArrayLike<number>): void {
    if (targets?.length !== this.length) throw new RangeError("targets must have one value a spring");
    this.#post(targets);
    check(this.#batch.take_targets());
  }

  /** Sets where one spring pulls. */
  setTarget(index: number, target: number): void {
    check(this.#batch.set(Quantity.Target, count("index", index), number("target", target)));
  }

  /** Moves one spring, keeping its velocity. */
  setPosition(index: number, position: number): void {
    check(this.#batch.set(Quantity.Position, count("index", index), number("position", position)));
    this.positions[index] = position;
  }

  /** Sets one spring's velocity. */
  setVelocity(index: number, velocity: number): void {
    check(this.#batch.set(Quantity.Velocity, count("index", index), number("velocity", velocity)));
  }

  /** Adds to one spring's velocity. */
  addVelocity(index: number, velocity: number): void {
    check(this.#batch.add_velocity(count("index", index), number("velocity", velocity)));
  }

  /** Sets one spring's tuning. */
  setTuning(index: number, tuning: TuningOptions | Tuning): void {
    const { mass, damping, stiffness } = new Tuning(tuning);
    check(this.#batch.set_tuning(count("index", index), mass, damping, stiffness));
  }

  /** Has a spring snap to its target once it is this near, and this slow; by default 1e-6. */
  setRestTolerance(tolerance: number): void {
    check(this.#batch.set_rest_tolerance(number("restTolerance", tolerance)));
  }

  /** Its whole state, for rollback: as new bytes, or as the start of `out`. */
  save(out?: Uint8Array): Uint8Array {
    return saved(exchange, this.#batch.save(), out);
  }

  /** Takes up a saved state, to the bit. It refuses bytes that are damaged or from another version. */
  restore(bytes: Uint8Array): void {
    offer(exchange, wasm.make_room, bytes);
    if (!check(this.#batch.restore())[0]) throw new RangeError("bytes must be of a batch of this length");
    this.#source = this.#view(this.#batch.address(Quantity.Position));
    this.positions.set(this.#source);
  }

  declare [Symbol.dispose]: () => void;

  /** Frees its wasm memory now, rather than when it is collected. It cannot be used again. */
  dispose(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }

  get #batch(): Batch {
    return alive("batch", this.#handle);
  }

  #view(address: number): Float32Array<ArrayBuffer> {
    return new Float32Array(wasm.memory.buffer, address, this.length);
  }

  #post(values: ArrayLike<number>): void {
    const address = this.#batch.inbox();
    if (this.#inbox.length < this.length) this.#inbox = this.#view(address);
    this.#inbox.set(values);
  }
}
