import { checkOptions, number, seconds } from "../arguments.js";
import { type Results, Slot } from "../exchange.js";
import { check, exchange, wasm } from "../motion.js";
import type { VectorOutput } from "../shapes.js";
import { Planar, type PlanarOptions } from "./planar.js";

const slot = new Slot(exchange, wasm.cycloidal_slot);

/** How to make a `CycloidalPendulum`. */
export interface CycloidalPendulumOptions extends PlanarOptions {
  /** The string's length, in metres; by default 1. */
  length?: number;
  /** The string's angle at the start, at most π/2; by default 0. */
  angle?: number;
  /** The bob's mass; by default 1. */
  mass?: number;
}

const known = ["length", "angle", "mass", "gravity", "pivot"];

/** A bob whose string wraps on cycloidal cheeks, so that every swing takes the same time. */
export class CycloidalPendulum extends Planar {
  /** Throws if an option is out of range. */
  constructor(options: CycloidalPendulumOptions = {}) {
    checkOptions(options, known);
    super(slot, options);
    const { length = 1, angle = 0, mass = 1 } = options;
    check(wasm.cycloidal_new(number("length", length), number("angle", angle)));
    check(wasm.cycloidal_set_mass(number("mass", mass)));
    if (options.gravity !== undefined) this.setGravity(options.gravity);
  }

  /** Moves on by `dt` seconds. The frame rate has no effect on the motion. */
  step(dt: number): void {
    this.enter();
    check(wasm.cycloidal_step(seconds(dt)));
  }

  /** Starts again at time zero, at rest at `angle`. */
  reset(angle = 0): void {
    this.enter();
    check(wasm.cycloidal_reset(number("angle", angle)));
  }

  /** Hits the bob along its path, per unit mass. Throws if that would swing the string past 90°. */
  applyImpulse(impulse: number): void {
    this.enter();
    check(wasm.cycloidal_apply_impulse(number("impulse", impulse)));
  }

  /** Sets gravity, in m/s². */
  setGravity(gravity: number): void {
    this.enter();
    check(wasm.cycloidal_set_gravity(number("gravity", gravity)));
  }

  /** The angle of the free part of the string. */
  get angle(): number {
    this.enter();
    return check(wasm.cycloidal_state())[0];
  }

  /** Seconds since it was made or reset. */
  get elapsed(): number {
    this.enter();
    return check(wasm.cycloidal_state())[1];
  }

  /** Kinetic plus potential energy, in joules; 0 at rest. */
  get energy(): number {
    this.enter();
    return check(wasm.cycloidal_state())[2];
  }

  /** The pull in the string, in newtons. */
  get tension(): number {
    this.enter();
    return check(wasm.cycloidal_state())[3];
  }

  /** The period of every swing. */
  get period(): number {
    this.enter();
    return check(wasm.cycloidal_state())[4];
  }

  /** Fills `out` with where the string leaves the cheek, relative to the pivot. */
  contactPosition<T extends VectorOutput>(out: T): T {
    this.enter();
    return this.write(check(wasm.cycloidal_contact()), out, false);
  }

  /** @internal */
  protected bob(): Results {
    this.enter();
    return check(wasm.cycloidal_bob());
  }
}
