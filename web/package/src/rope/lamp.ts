import { checkOptions, number, seconds } from "../arguments.js";
import { offer, Slot, type State, saved } from "../exchange.js";
import { lamp_from_json, lamp_to_json } from "../generated/rope.js";
import { type Placeable, type VectorInput, type VectorOutput, writePoint, writeVector } from "../shapes.js";
import { check, exchange, gravityOf, vector, wasm } from "./module.js";
import { load, type Saved } from "./saved.js";

/** How to make a `Lamp`. */
export interface LampOptions {
  /** Where it hangs from; by default the origin. */
  pivot?: VectorInput;
  /** From the pivot to its mass; by default 1. */
  length?: number;
  /** In place of `length`: the whole length of a uniform rod or sign, whose mass is half way down. */
  rodLength?: number;
  /** An axis that it turns about alone, as a sign does. */
  hinge?: VectorInput;
  /** Where it starts; by default 0. */
  angle?: number;
  /** By default 1. */
  mass?: number;
  /** In m/s²; a number is straight down. By default 9.81. */
  gravity?: number | VectorInput;
  /** The pivot's friction, in 1/s; by default 0. */
  damping?: number;
  /** The air's drag, in 1/s; by default 0. */
  airDrag?: number;
  /** The air's velocity. */
  wind?: VectorInput;
}

const known = [
  "pivot",
  "length",
  "rodLength",
  "hinge",
  "angle",
  "mass",
  "gravity",
  "damping",
  "airDrag",
  "wind",
];
const slot = new Slot(exchange, wasm.lamp_slot);

/** A rigid body that hangs from a moving pivot: a lamp, a punching bag, or on a hinge a sign. */
export class Lamp {
  readonly #state: State;

  /** Throws if an option is out of range. */
  constructor(options: LampOptions = {}) {
    checkOptions(options, known);
    const { pivot = [0, 0], length = 1, rodLength, angle = 0 } = options;
    const isRod = rodLength !== undefined;
    if (isRod && options.length !== undefined)
      throw new TypeError("rodLength is in place of length: give one");
    const at = vector("pivot", pivot);
    this.#state = slot.open();
    check(
      wasm.lamp_new(
        at[0],
        at[1],
        at[2],
        isRod ? number("rodLength", rodLength) : number("length", length),
        Number(isRod),
      ),
    );
    if (options.hinge !== undefined) this.setHinge(options.hinge);
    if (options.mass !== undefined) this.setMass(options.mass);
    if (options.gravity !== undefined) this.setGravity(options.gravity);
    if (options.damping !== undefined) this.setDamping(options.damping);
    if (options.airDrag !== undefined) this.setAirDrag(options.airDrag);
    if (options.wind !== undefined) this.setWind(options.wind);
    this.reset(angle);
  }

  /** A lamp from a saved game. It throws if the data is damaged. */
  static fromJSON(saved: unknown): Lamp {
    const lamp = new Lamp();
    load("Lamp", saved, (data) => {
      slot.enter(lamp.#state);
      lamp_from_json(data);
    });
    return lamp;
  }

  /** Its settings and its motion, for a saved game. */
  toJSON(): Saved {
    slot.enter(this.#state);
    return lamp_to_json();
  }

  /** Its whole state, for rollback: as new bytes, or as the start of `out`. */
  save(out?: Uint8Array): Uint8Array {
    slot.enter(this.#state);
    return saved(exchange, wasm.lamp_save(), out);
  }

  /** Takes up a saved state, to the bit. It refuses bytes that are damaged or from another version. */
  restore(bytes: Uint8Array): void {
    offer(exchange, wasm.make_room, bytes);
    slot.enter(this.#state);
    check(wasm.lamp_restore());
  }

  /** Puts an object at the pivot and turns it. Model the object hanging straight down from its origin. */
  place(object: Placeable): void {
    slot.enter(this.#state);
    writePoint(object?.position, check(wasm.lamp_pivot()));
    if (object.quaternion) writeVector(object.quaternion, check(wasm.lamp_rotation()), 4);
  }

  /** Moves on by `dt` seconds. Time beyond a quarter of a second is dropped. */
  step(dt: number): void {
    slot.enter(this.#state);
    check(wasm.lamp_step(seconds(dt)));
  }

  /** Moves the pivot steadily to `pivot` over the next step. The body feels its acceleration. */
  movePivot(pivot: VectorInput): void {
    const a = vector("pivot", pivot);
    slot.enter(this.#state);
    check(wasm.lamp_move_pivot(a[0], a[1], a[2]));
  }

  /** Moves the pivot and the body, with no effect on the swing. */
  teleport(displacement: VectorInput): void {
    const a = vector("displacement", displacement);
    slot.enter(this.#state);
    check(wasm.lamp_teleport(a[0], a[1], a[2]));
  }

  /** Declares that the pivot is already moving, so that a lamp made on a train gets no jerk. */
  setPivotVelocity(velocity: VectorInput): void {
    const a = vector("velocity", velocity);
    slot.enter(this.#state);
    check(wasm.lamp_set_pivot_velocity(a[0], a[1], a[2]));
  }

  /** Hits the centre of mass with an impulse, in N·s. */
  applyImpulse(impulse: VectorInput): void {
    const a = vector("impulse", impulse);
    slot.enter(this.#state);
    check(wasm.lamp_apply_impulse(a[0], a[1], a[2]));
  }

  /** Hits the body at `point`, which can twist it. */
  applyImpulseAt(impulse: VectorInput, point: VectorInput): void {
    const a = vector("impulse", impulse);
    const b = vector("point", point, 1);
    slot.enter(this.#state);
    check(wasm.lamp_apply_impulse_at(a[0], a[1], a[2], b[0], b[1], b[2]));
  }

  /** Puts it at rest, pointing as nearly at `target` as it can. */
  pointAt(target: VectorInput): void {
    const a = vector("target", target);
    slot.enter(this.#state);
    check(wasm.lamp_point_at(a[0], a[1], a[2]));
  }

  /** Puts it at rest at `angle` about its hinge, or with no hinge about z. */
  reset(angle: number): void {
    slot.enter(this.#state);
    check(wasm.lamp_reset(number("angle", angle)));
  }

  /** Lets it turn about `axis` alone. */
  setHinge(axis: VectorInput): void {
    const a = vector("axis", axis);
    slot.enter(this.#state);
    check(wasm.lamp_set_hinge(a[0], a[1], a[2]));
  }

  /** Sets the distance from the pivot to the centre of mass. */
  setLength(length: number): void {
    slot.enter(this.#state);
    check(wasm.lamp_set_length(number("length", length)));
  }

  /** Sets the mass, which scales energy and the effect of hits alone. */
  setMass(mass: number): void {
    slot.enter(this.#state);
    check(wasm.lamp_set_mass(number("mass", mass)));
  }

  /** Sets the radii of gyration about the centre of mass, for swinging and for twisting. */
  setGyration(swing: number, twist: number): void {
    slot.enter(this.#state);
    check(wasm.lamp_set_gyration(number("swing", swing), number("twist", twist)));
  }

  /** Sets gravity, in m/s². A number is straight down. */
  setGravity(gravity: number | VectorInput): void {
    const a = gravityOf(gravity);
    slot.enter(this.#state);
    check(wasm.lamp_set_gravity(a[0], a[1], a[2]));
  }

  /** Sets the pivot's friction, in 1/s. */
  setDamping(damping: number): void {
    slot.enter(this.#state);
    check(wasm.lamp_set_damping(number("damping", damping)));
  }

  /** Sets the air's drag, in 1/s, through which the wind acts. */
  setAirDrag(airDrag: number): void {
    slot.enter(this.#state);
    check(wasm.lamp_set_air_drag(number("airDrag", airDrag)));
  }

  /** Sets the air's velocity. */
  setWind(wind: VectorInput): void {
    const a = vector("wind", wind);
    slot.enter(this.#state);
    check(wasm.lamp_set_wind(a[0], a[1], a[2]));
  }

  /** Keeps `angle` between two stops. With no hinge the stop is a cone, and only `max` counts. */
  setLimits(min: number, max: number, restitution: number): void {
    slot.enter(this.#state);
    check(wasm.lamp_set_limits(number("min", min), number("max", max), number("restitution", restitution)));
  }

  /** Lets it swing every way again. */
  clearHinge(): void {
    slot.enter(this.#state);
    check(wasm.lamp_clear_hinge());
  }

  /** Removes the limits. */
  clearLimits(): void {
    slot.enter(this.#state);
    check(wasm.lamp_clear_limits());
  }

  /** Fills `out` with where the centre of mass is. */
  readPosition<T extends VectorOutput>(out: T): T {
    slot.enter(this.#state);
    return writePoint(out, check(wasm.lamp_position()));
  }

  /** Fills `out` with the velocity of the centre of mass. */
  readVelocity<T extends VectorOutput>(out: T): T {
    slot.enter(this.#state);
    return writePoint(out, check(wasm.lamp_velocity()));
  }

  /** Fills `out` with the angular velocity. */
  readAngularVelocity<T extends VectorOutput>(out: T): T {
    slot.enter(this.#state);
    return writePoint(out, check(wasm.lamp_angular_velocity()));
  }

  /** The angle about the hinge, not wrapped; with no hinge, the angle away from straight down. */
  get angle(): number {
    slot.enter(this.#state);
    return check(wasm.lamp_status())[0];
  }

  /** Kinetic plus potential energy relative to the pivot, in joules. */
  get energy(): number {
    slot.enter(this.#state);
    return check(wasm.lamp_status())[1];
  }

  /** The distance from the pivot to the centre of mass. */
  get length(): number {
    slot.enter(this.#state);
    return check(wasm.lamp_status())[2];
  }
}
