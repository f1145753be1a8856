import { checkOptions, number, seconds } from "../arguments.js";
import { type Results, Slot } from "../exchange.js";
import { check, exchange, wasm } from "../motion.js";
import { applyMethod, type MethodOptions, Planar, type PlanarOptions } from "./planar.js";

const slot = new Slot(exchange, wasm.single_slot);

/** How to make a `Pendulum`. */
export interface PendulumOptions extends PlanarOptions, MethodOptions {
  /** From the pivot to the bob, in metres; by default 1. */
  length?: number;
  /** Where it starts, in radians; by default 0. Any angle will do. */
  angle?: number;
  /** How fast it starts, in rad/s; by default 0. */
  angularVelocity?: number;
  /** The bob's mass, which scales energy and tension alone; by default 1. */
  mass?: number;
  /** b in the drag −b·θ′, in 1/s; by default 0.2. */
  damping?: number;
  /** q in the air drag −q·θ′|θ′|; by default 0. */
  quadraticDamping?: number;
  /** The pivot's friction, in rad/s²; by default 0. */
  dryFriction?: number;
  /** F in the drive F·cos Ωt, in rad/s²; by default 0. */
  driveAmplitude?: number;
  /** Ω in the drive, in rad/s; by default 0. */
  driveFrequency?: number;
}

const known = [
  "length",
  "angle",
  "angularVelocity",
  "mass",
  "damping",
  "quadraticDamping",
  "dryFriction",
  "driveAmplitude",
  "driveFrequency",
  "gravity",
  "pivot",
  "method",
  "step",
  "tolerance",
];

/**
 * A point mass on a light rod, with friction and an optional drive. With neither it follows the
 * closed form, and otherwise it is integrated to 1e-12. A call that throws changes nothing.
 */
export class Pendulum extends Planar {
  #length: number;

  /** Throws if an option is out of range. */
  constructor(options: PendulumOptions = {}) {
    checkOptions(options, known);
    super(slot, options);
    const { length = 1, angle = 0, angularVelocity = 0, mass = 1, damping = 0.2 } = options;
    const { quadraticDamping = 0, dryFriction = 0, driveAmplitude = 0, driveFrequency = 0 } = options;
    check(wasm.single_new(number("length", length), number("angle", angle)));
    this.#length = length;
    if (options.gravity !== undefined) this.setGravity(options.gravity);
    this.setMass(mass);
    this.setDamping(damping);
    this.setQuadraticDamping(quadraticDamping);
    this.setDryFriction(dryFriction);
    this.setDrive(driveAmplitude, driveFrequency);
    this.setState(angle, angularVelocity);
    applyMethod(options, wasm.single_set_method);
  }

  /** Moves on by `dt` seconds. The frame rate has no effect on the motion. */
  step(dt: number): void {
    this.enter();
    check(wasm.single_step(seconds(dt)));
  }

  /** Starts again at time zero, at rest at `angle`. */
  reset(angle = 0): void {
    this.enter();
    check(wasm.single_reset(number("angle", angle)));
  }

  /** Hits the bob along its path, by an impulse per unit mass: angularVelocity += impulse / length. */
  applyImpulse(impulse: number): void {
    this.enter();
    check(wasm.single_apply_impulse(number("impulse", impulse)));
  }

  /** Sets the angle and the angular velocity. */
  setState(angle: number, angularVelocity: number): void {
    this.enter();
    check(wasm.single_set_state(number("angle", angle), number("angularVelocity", angularVelocity)));
  }

  /** The angle from straight down, not wrapped. */
  get angle(): number {
    this.enter();
    return check(wasm.single_state())[0];
  }

  /** The angular velocity, in rad/s. */
  get angularVelocity(): number {
    this.enter();
    return check(wasm.single_state())[1];
  }

  /** Seconds since it was made or reset. */
  get elapsed(): number {
    this.enter();
    return check(wasm.single_state())[2];
  }

  /** Kinetic plus potential energy, in joules; 0 at rest. */
  get energy(): number {
    this.enter();
    return check(wasm.single_derived())[0];
  }

  /** The pull in the rod, in newtons; negative where a string would go slack. */
  get tension(): number {
    this.enter();
    return check(wasm.single_derived())[1];
  }

  /** The angle that the small-angle model gives from the same start and the same hits. */
  get smallAngle(): number {
    this.enter();
    return check(wasm.single_derived())[2];
  }

  /** The decay envelope e^(−bt/2). */
  get envelope(): number {
    this.enter();
    return check(wasm.single_derived())[3];
  }

  /** The period of small swings, T₀ = 2π√(L/g). */
  get smallAnglePeriod(): number {
    this.enter();
    return check(wasm.single_periods(0))[0];
  }

  /** The series T₀(1 + θ²/16 + 11θ⁴/3072): 0.08 % low at 70°, and 50 % low at 179°. */
  seriesPeriod(amplitude: number): number {
    this.enter();
    return check(wasm.single_periods(number("amplitude", amplitude)))[1];
  }

  /** The exact period of a frictionless swing to `amplitude`. */
  exactPeriod(amplitude: number): number {
    this.enter();
    return check(wasm.single_periods(number("amplitude", amplitude)))[2];
  }

  /** The rod's length, in metres. */
  get length(): number {
    return this.#length;
  }

  /** Sets the rod's length, keeping the angle and the angular velocity. */
  setLength(length: number): void {
    this.enter();
    check(wasm.single_set_length(number("length", length)));
    this.#length = length;
  }

  /** Sets gravity, in m/s². */
  setGravity(gravity: number): void {
    this.enter();
    check(wasm.single_set_gravity(number("gravity", gravity)));
  }

  /** Sets the bob's mass. */
  setMass(mass: number): void {
    this.enter();
    check(wasm.single_set_mass(number("mass", mass)));
  }

  /** Sets b, in 1/s. */
  setDamping(damping: number): void {
    this.enter();
    check(wasm.single_set_damping(number("damping", damping)));
  }

  /** Sets q, in 1/rad. */
  setQuadraticDamping(quadraticDamping: number): void {
    this.enter();
    check(wasm.single_set_quadratic_damping(number("quadraticDamping", quadraticDamping)));
  }

  /** Sets the pivot's friction, in rad/s². */
  setDryFriction(dryFriction: number): void {
    this.enter();
    check(wasm.single_set_dry_friction(number("dryFriction", dryFriction)));
  }

  /** Sets the drive F·cos Ωt, with F in rad/s² and Ω in rad/s. */
  setDrive(driveAmplitude: number, driveFrequency: number): void {
    this.enter();
    check(
      wasm.single_set_drive(
        number("driveAmplitude", driveAmplitude),
        number("driveFrequency", driveFrequency),
      ),
    );
  }

  /** @internal */
  protected bob(): Results {
    this.enter();
    return check(wasm.single_bob());
  }
}
