import { checkOptions, number, seconds } from "../arguments.js";
import { type Results, Slot } from "../exchange.js";
import { check, exchange, wasm } from "../motion.js";
import type { VectorOutput } from "../shapes.js";
import { applyMethod, type MethodOptions, Planar, type PlanarOptions } from "./planar.js";

const slot = new Slot(exchange, wasm.double_slot);

/** How to make a `DoublePendulum`. */
export interface DoublePendulumOptions extends PlanarOptions, MethodOptions {
  /** The upper bob's mass; by default 1. */
  mass1?: number;
  /** The lower bob's mass; by default 1. */
  mass2?: number;
  /** The upper arm's length; by default 1. */
  length1?: number;
  /** The lower arm's length; by default 1. */
  length2?: number;
  /** The upper arm's angle from straight down; by default 0. */
  angle1?: number;
  /** The lower arm's angle from straight down; by default 0. */
  angle2?: number;
  /** How fast the upper arm starts; by default 0. */
  angularVelocity1?: number;
  /** How fast the lower arm starts; by default 0. */
  angularVelocity2?: number;
}

const known = [
  "mass1",
  "mass2",
  "length1",
  "length2",
  "angle1",
  "angle2",
  "angularVelocity1",
  "angularVelocity2",
  "gravity",
  "pivot",
  "method",
  "step",
  "tolerance",
];

/** Two point masses on light rods, integrated to 1e-12. Its bob is the lower one. */
export class DoublePendulum extends Planar {
  /** Throws if an option is out of range. */
  constructor(options: DoublePendulumOptions = {}) {
    checkOptions(options, known);
    super(slot, options);
    const { mass1 = 1, mass2 = 1, length1 = 1, length2 = 1 } = options;
    const { angle1 = 0, angle2 = 0, angularVelocity1 = 0, angularVelocity2 = 0 } = options;
    check(
      wasm.double_new(
        number("mass1", mass1),
        number("mass2", mass2),
        number("length1", length1),
        number("length2", length2),
      ),
    );
    if (options.gravity !== undefined) this.setGravity(options.gravity);
    this.setState(angle1, angle2, angularVelocity1, angularVelocity2);
    applyMethod(options, wasm.double_set_method);
  }

  /** Moves on by `dt` seconds. The frame rate has no effect on the motion. */
  step(dt: number): void {
    this.enter();
    check(wasm.double_step(seconds(dt)));
  }

  /** Starts again at time zero, at rest at these angles. */
  reset(angle1: number, angle2: number): void {
    this.enter();
    check(wasm.double_reset(number("angle1", angle1), number("angle2", angle2)));
  }

  /** Sets the angles and the angular velocities. */
  setState(angle1: number, angle2: number, angularVelocity1: number, angularVelocity2: number): void {
    this.enter();
    check(
      wasm.double_set_state(
        number("angle1", angle1),
        number("angle2", angle2),
        number("angularVelocity1", angularVelocity1),
        number("angularVelocity2", angularVelocity2),
      ),
    );
  }

  /** Sets gravity, in m/s². */
  setGravity(gravity: number): void {
    this.enter();
    check(wasm.double_set_gravity(number("gravity", gravity)));
  }

  /** The upper arm's angle, not wrapped. */
  get angle1(): number {
    this.enter();
    return check(wasm.double_state())[0];
  }

  /** The lower arm's angle, not wrapped. */
  get angle2(): number {
    this.enter();
    return check(wasm.double_state())[1];
  }

  /** The upper arm's angular velocity. */
  get angularVelocity1(): number {
    this.enter();
    return check(wasm.double_state())[2];
  }

  /** The lower arm's angular velocity. */
  get angularVelocity2(): number {
    this.enter();
    return check(wasm.double_state())[3];
  }

  /** Seconds since it was made or reset. */
  get elapsed(): number {
    this.enter();
    return check(wasm.double_state())[4];
  }

  /** Kinetic plus potential energy, in joules; 0 at rest. */
  get energy(): number {
    this.enter();
    return check(wasm.double_state())[5];
  }

  /** Fills `out` with where the upper bob is, relative to the pivot. */
  jointPosition<T extends VectorOutput>(out: T): T {
    this.enter();
    return this.write(check(wasm.double_bob(0)), out, false);
  }

  /** @internal */
  protected bob(): Results {
    this.enter();
    return check(wasm.double_bob(1));
  }
}
