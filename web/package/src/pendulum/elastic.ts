import { checkOptions, number, seconds } from "../arguments.js";
import { type Results, Slot } from "../exchange.js";
import { check, exchange, wasm } from "../motion.js";
import { newParts, readVector, type VectorInput } from "../shapes.js";
import { applyMethod, type MethodOptions, Planar, type PlanarOptions } from "./planar.js";

const slot = new Slot(exchange, wasm.elastic_slot);
const parts = newParts();

/** How to make a `ElasticPendulum`. */
export interface ElasticPendulumOptions extends PlanarOptions, MethodOptions {
  /** The bob's mass; by default 1. */
  mass?: number;
  /** The spring's unstretched length; by default 1. */
  restLength?: number;
  /** In N/m; by default 40. */
  stiffness?: number;
  /** Where it starts, in radians; by default 0. */
  angle?: number;
  /** The stretch at the start; by default that which holds the bob still. */
  extension?: number;
  /** How fast it swings at the start; by default 0. */
  angularVelocity?: number;
  /** How fast it stretches at the start; by default 0. */
  extensionRate?: number;
}

const known = [
  "mass",
  "restLength",
  "stiffness",
  "angle",
  "extension",
  "angularVelocity",
  "extensionRate",
  "gravity",
  "pivot",
  "method",
  "step",
  "tolerance",
];

/** A bob on a spring, free to bounce and swing. It is integrated to 1e-12. */
export class ElasticPendulum extends Planar {
  /** Throws if an option is out of range. */
  constructor(options: ElasticPendulumOptions = {}) {
    checkOptions(options, known);
    super(slot, options);
    const {
      mass = 1,
      restLength = 1,
      stiffness = 40,
      angle = 0,
      angularVelocity = 0,
      extensionRate = 0,
    } = options;
    check(
      wasm.elastic_new(
        number("mass", mass),
        number("restLength", restLength),
        number("stiffness", stiffness),
      ),
    );
    if (options.gravity !== undefined) this.setGravity(options.gravity);
    const { extension = (mass * (options.gravity ?? 9.81)) / stiffness } = options;
    this.setState(angle, extension, angularVelocity, extensionRate);
    applyMethod(options, wasm.elastic_set_method);
  }

  /** Moves on by `dt` seconds. The frame rate has no effect on the motion. */
  step(dt: number): void {
    this.enter();
    check(wasm.elastic_step(seconds(dt)));
  }

  /** Starts again at time zero, at rest at this angle and extension. */
  reset(angle: number, extension: number): void {
    this.enter();
    check(wasm.elastic_reset(number("angle", angle), number("extension", extension)));
  }

  /** Sets the angle, the extension and their rates. */
  setState(angle: number, extension: number, angularVelocity: number, extensionRate: number): void {
    this.enter();
    check(
      wasm.elastic_set_state(
        number("angle", angle),
        number("extension", extension),
        number("angularVelocity", angularVelocity),
        number("extensionRate", extensionRate),
      ),
    );
  }

  /** Adds to the bob's velocity in the x–y plane. */
  applyImpulse(impulse: VectorInput): void {
    readVector("impulse", impulse, parts, 2, 3);
    this.enter();
    check(wasm.elastic_apply_impulse(parts[0], parts[1]));
  }

  /** Sets gravity, in m/s². */
  setGravity(gravity: number): void {
    this.enter();
    check(wasm.elastic_set_gravity(number("gravity", gravity)));
  }

  /** The angle from straight down, not wrapped. */
  get angle(): number {
    this.enter();
    return check(wasm.elastic_state())[0];
  }

  /** The spring's length less its rest length. */
  get extension(): number {
    this.enter();
    return check(wasm.elastic_state())[1];
  }

  /** The angular velocity, in rad/s. */
  get angularVelocity(): number {
    this.enter();
    return check(wasm.elastic_state())[2];
  }

  /** How fast the spring lengthens, in m/s. */
  get extensionRate(): number {
    this.enter();
    return check(wasm.elastic_state())[3];
  }

  /** Seconds since it was made or reset. */
  get elapsed(): number {
    this.enter();
    return check(wasm.elastic_state())[4];
  }

  /** Kinetic plus potential energy, in joules; 0 at rest. */
  get energy(): number {
    this.enter();
    return check(wasm.elastic_state())[5];
  }

  /** The pull in the spring, in newtons. */
  get tension(): number {
    this.enter();
    return check(wasm.elastic_state())[6];
  }

  /** @internal */
  protected bob(): Results {
    this.enter();
    return check(wasm.elastic_bob());
  }
}
