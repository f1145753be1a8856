/** What a rope and a rig have alike. */

import { bits, checkOptions, count, number, seconds } from "../arguments.js";
import { alive, offer, type Results, saved } from "../exchange.js";
import { Chain, type Rigging } from "../generated/rope.js";
import { type PointsOutput, type VectorInput, type VectorOutput, writePoint } from "../shapes.js";
import { type BodyOptions, type BodyState, describeBody } from "./body.js";
import { type Colliders, levelOf, quaternionOf } from "./colliders.js";
import { check, copyOut, exchange, gravityOf, vector, wasm } from "./module.js";
import { load, type Saved } from "./saved.js";

/** Collision groups, a bit for each. Two things touch if each is in a group that the other touches. */
export interface Groups {
  /** Those that it is in. */
  readonly memberships: number;
  /** Those that it touches. */
  readonly filter: number;
}

/** The limits of a winch. */
export interface WinchOptions {
  /**
   * The tension at which it stalls, in newtons. By default 100 times the weight of the rope and all that it
   * carries, but over 20 kN no more than 5 times.
   */
  maxForce?: number;
  /** How quickly it speeds up and brakes; by default 3 m/s². */
  acceleration?: number;
}

/** What a rope or a rig is made of, and what it moves in. */
export interface Conditions {
  /** In m/s²; a number is straight down. By default 9.81. */
  gravity?: number | VectorInput;
  /** The drag on it and its loads, in 1/s; by default 0. */
  damping?: number;
  /** The air's drag on its ropes, in newtons a metre at 1 m/s; by default 0. */
  airDrag?: number;
  /** The air's velocity. */
  wind?: VectorInput;
  /** How far it keeps from colliders; by default 0. In a world, one with a radius also touches ropes and bodies. */
  radius?: number;
  /** EA: the tension in newtons for each unit of stretch. By default it hardly stretches. */
  stiffness?: number;
  /** Of its lengthwise bounce, with what it carries. By default 2; at 0 a bungee bounces for ever. */
  dampingRatio?: number;
  /** Against ropes; by default 0.5. Against a collider, it is the collider's that counts. */
  friction?: number;
  /** By default it is in every group, and touches all. */
  groups?: Groups;
  /** The tension above which a link breaks; by default none does. */
  breakingTension?: number;
  /** The level that it lives in. */
  colliders?: Colliders;
}

/** @internal */
export const conditions = [
  "gravity",
  "damping",
  "airDrag",
  "wind",
  "radius",
  "stiffness",
  "dampingRatio",
  "friction",
  "groups",
  "breakingTension",
  "colliders",
];

/** What a rope or a rig needs of the world that it is in. @internal */
export interface Home {
  colliders: Colliders;
  /** The engine's number for a body, if there is an engine. */
  idOf(body: object): number | undefined;
  remove(): void;
}

/** The bindings that both have. @internal */
type Handle = Chain | Rigging;

/** A call's results, unless it was asked about something that is not there. @internal */
export function found(name: string, results: Results): Results {
  if (Number.isNaN(results[0])) throw new RangeError(`${name} must be the number of one that it has`);
  return results;
}

/** Points joined by links. It moves in fixed ticks, so the frame rate has no effect on the motion. */
export abstract class Network {
  #handle: Handle | undefined;
  readonly #colliders: Colliders | undefined;
  #home: Home | undefined;

  /** @internal */
  protected constructor(handle: Handle | undefined, options: Conditions) {
    check(handle !== undefined);
    this.#handle = handle;
    this.#colliders = levelOf(options.colliders);
    if (options.gravity !== undefined) this.setGravity(options.gravity);
    if (options.damping !== undefined) this.setDamping(options.damping);
    if (options.airDrag !== undefined) this.setAirDrag(options.airDrag);
    if (options.wind !== undefined) this.setWind(options.wind);
    if (options.radius !== undefined) this.setRadius(options.radius);
    if (options.stiffness !== undefined) this.setStiffness(options.stiffness);
    if (options.dampingRatio !== undefined) this.setDampingRatio(options.dampingRatio);
    if (options.friction !== undefined) this.setFriction(options.friction);
    if (options.groups !== undefined) this.setGroups(options.groups);
    if (options.breakingTension !== undefined) this.setBreakingTension(options.breakingTension);
  }

  /** The number of links. A rope's last point has this number. */
  get links(): number {
    return this.handle.links();
  }

  /** Fills `out` with x, y and z of every point, smoothed between ticks: a line's position attribute. */
  readPoints<T extends PointsOutput>(out: T): T {
    return copyOut(this.handle.points(), 3 * this.handle.point_count(), out);
  }

  /** Whether a link is cut or broken, and so should not be drawn. */
  isCut(link: number): boolean {
    return this.handle.is_cut(count("link", link));
  }

  /** Whether a point is pinned or being dragged. */
  isPinned(point: number): boolean {
    return this.handle.is_pinned(count("point", point));
  }

  /** Moves on by `dt` seconds. Time beyond a quarter of a second is dropped. In a world, step that instead. */
  step(dt: number): void {
    this.#requireAlone("cannot step itself: step the world, or remove it from the world first");
    const level = this.#colliders?.level;
    check(level ? this.handle.step_in(seconds(dt), level) : this.handle.step(seconds(dt)));
  }

  /** Brings it to rest with its loads, in its level or its world's, leaving out wind. A rope's cuts are mended. */
  settle(): void {
    const level = (this.#home?.colliders ?? this.#colliders)?.level;
    check(level ? this.handle.settle_in(level) : this.handle.settle());
  }

  /** Wakes it, if it is asleep. */
  wake(): void {
    check(this.handle.wake());
  }

  /** Moves it and its pins, keeping its shape and its velocity. */
  teleport(displacement: VectorInput): void {
    const a = vector("displacement", displacement);
    check(this.handle.teleport(a[0], a[1], a[2]));
  }

  /** Holds a point, and moves it steadily to `position` over the next step. */
  pin(point: number, position: VectorInput): void {
    const a = vector("position", position);
    check(this.handle.pin(count("point", point), a[0], a[1], a[2]));
  }

  /** Lets a point go from its pin, clamp or body, at the velocity that it was being moved with. */
  release(point: number): void {
    check(this.handle.release(count("point", point)));
  }

  /** Sets a point's velocity. */
  setVelocity(point: number, velocity: VectorInput): void {
    const a = vector("velocity", velocity);
    check(this.handle.set_velocity(count("point", point), a[0], a[1], a[2]));
  }

  /** Hits a point with an impulse, in N·s. */
  applyImpulse(point: number, impulse: VectorInput): void {
    const a = vector("impulse", impulse);
    check(this.handle.apply_impulse(count("point", point), a[0], a[1], a[2]));
  }

  /** Cuts a link. Every point keeps its number. */
  cut(link: number): void {
    check(this.handle.cut(count("link", link)));
  }

  /** Sets the drag on the rope and its loads, in 1/s. */
  setDamping(damping: number): void {
    check(this.handle.set_damping(number("damping", damping)));
  }

  /** Sets the air's drag on the rope, in newtons a metre at 1 m/s. */
  setAirDrag(airDrag: number): void {
    check(this.handle.set_air_drag(number("airDrag", airDrag)));
  }

  /** Sets the tension for each unit of stretch; a plain rope's starts at 1e7 N. */
  setStiffness(stiffness: number): void {
    check(this.handle.set_stiffness(number("stiffness", stiffness)));
  }

  /** Sets the damping ratio of its lengthwise bounce. */
  setDampingRatio(dampingRatio: number): void {
    check(this.handle.set_damping_ratio(number("dampingRatio", dampingRatio)));
  }

  /** Sets its friction against ropes. Two that differ have their geometric mean. */
  setFriction(friction: number): void {
    check(this.handle.set_friction(number("friction", friction)));
  }

  /** Sets the groups that it is in, and those that it touches. */
  setGroups(groups: Groups): void {
    if (typeof groups !== "object" || groups === null || Array.isArray(groups))
      throw new TypeError("groups must be { memberships, filter }, with a bit for each group");
    checkOptions(groups, ["memberships", "filter"]);
    check(this.handle.set_groups(bits("memberships", groups.memberships), bits("filter", groups.filter)));
  }

  /** Sets how far it keeps from colliders. */
  setRadius(radius: number): void {
    check(this.handle.set_radius(number("radius", radius)));
  }

  /** Sets the tension above which a link breaks; `Infinity` for never. */
  setBreakingTension(breakingTension: number): void {
    check(this.handle.set_breaking_tension(number("breakingTension", breakingTension)));
  }

  /** Sets the speed below which it sleeps; 0 for never. */
  setSleepSpeed(sleepSpeed: number): void {
    check(this.handle.set_sleep_speed(number("sleepSpeed", sleepSpeed)));
  }

  /** Sets gravity, in m/s². A number is straight down. In a world with an engine, the engine's counts. */
  setGravity(gravity: number | VectorInput): void {
    const a = gravityOf(gravity);
    check(this.handle.set_gravity(a[0], a[1], a[2]));
  }

  /** Sets the air's velocity, which acts through the damping and the air drag. */
  setWind(wind: VectorInput): void {
    const a = vector("wind", wind);
    check(this.handle.set_wind(a[0], a[1], a[2]));
  }

  /** Sets the length of a tick, 1/120 s at first, and the most ticks a frame. */
  setClock(step: number, maxSteps: number): void {
    this.#requireAlone("runs on the world's clock: remove it from the world to give it its own");
    check(this.handle.set_clock(number("step", step), count("maxSteps", maxSteps)));
  }

  /** Sets a load's mass. At 0 it has stepped off. */
  setLoadMass(load: number, mass: number): void {
    check(this.handle.set_load_mass(count("load", load), number("mass", mass)));
  }

  /** Removes a load. The others keep their numbers. */
  removeLoad(load: number): void {
    check(this.handle.remove_load(count("load", load)));
  }

  /** Fills `out` with one point to draw. */
  readPoint<T extends VectorOutput>(point: number, out: T): T {
    return writePoint(out, found("point", check(this.handle.point(count("point", point)))));
  }

  /** Fills `out` with a point at the last tick, not interpolated. */
  readPosition<T extends VectorOutput>(point: number, out: T): T {
    return writePoint(out, found("point", check(this.handle.position(count("point", point)))));
  }

  /** Fills `out` with a point's velocity. */
  readVelocity<T extends VectorOutput>(point: number, out: T): T {
    return writePoint(out, found("point", check(this.handle.velocity(count("point", point)))));
  }

  /** Fills `out` with the force of its links on what holds a point. To pull an engine's body, `tie` it. */
  readForceOn<T extends VectorOutput>(point: number, out: T): T {
    return writePoint(out, found("point", check(this.handle.force_on(count("point", point)))));
  }

  /** Fills `out` with where a load is. */
  readLoadPosition<T extends VectorOutput>(load: number, out: T): T {
    return writePoint(out, found("load", check(this.handle.load_position(count("load", load)))));
  }

  /** The number of the point that is nearest to `position`. */
  nearestPoint(position: VectorInput): number {
    const a = vector("position", position);
    return check(this.handle.nearest_point(a[0], a[1], a[2]))[0];
  }

  /** A link's tension, in newtons; negative in one that pushes. */
  tension(link: number): number {
    return found("link", check(this.handle.tension(count("link", link))))[0];
  }

  /** How much longer it is than its length, as a fraction; for a rig, its worst strand. */
  get stretch(): number {
    return check(this.handle.stretch())[0];
  }

  /** Kinetic plus potential energy; for a rope, 0 when it hangs limp and at rest. */
  get energy(): number {
    return check(this.handle.energy())[0];
  }

  /** How many ticks it has run. */
  get ticks(): number {
    return check(this.handle.status())[0];
  }

  /** Whether it has come to rest, and costs next to nothing. */
  get isAsleep(): boolean {
    return check(this.handle.status())[1] === 1;
  }

  /** Whether no link is cut or broken. */
  get isWhole(): boolean {
    return check(this.handle.status())[2] === 1;
  }

  /** Whether a winch or a drag is held back by its greatest force. */
  get isStalled(): boolean {
    return check(this.handle.status())[3] === 1;
  }

  /** Its whole state, for rollback: as new bytes, or as the start of `out`. */
  save(out?: Uint8Array): Uint8Array {
    return saved(exchange, this.handle.save(), out);
  }

  /** Takes up a saved state, to the bit. It refuses bytes that are damaged or from another version. */
  restore(bytes: Uint8Array): void {
    offer(exchange, wasm.make_room, bytes);
    check(this.handle.restore());
  }

  declare [Symbol.dispose]: () => void;

  /** Its settings and its motion, for a saved game. The level and an engine's bodies are not in it. */
  toJSON(): Saved {
    return this.handle.json();
  }

  /** Becomes what was saved, and stays in its level and its world. If the data is damaged it throws, and is unchanged. */
  loadJSON(saved: unknown): void {
    if ((saved as { network?: { bodies?: unknown[] } } | null)?.network?.bodies?.length)
      this.#requireAlone("cannot load one with a body from addBody: remove it from the world first");
    load(this.handle instanceof Chain ? "Rope" : "Rig", saved, (data) => this.handle.load(data));
  }

  /** @internal */
  protected static loaded<T extends Network>(blank: T, saved: unknown): T {
    try {
      blank.loadJSON(saved);
      return blank;
    } catch (error) {
      blank.dispose();
      throw error;
    }
  }

  /** Frees its wasm memory now, rather than when it is collected. It leaves its world, and cannot be used again. */
  dispose(): void {
    this.#home?.remove();
    this.#handle?.free();
    this.#handle = undefined;
  }

  /**
   * Ties a point to a body of its world's engine, at `offset` in the body's own frame. `release` unties it,
   * and so does the body's removal.
   */
  tie(point: number, body: object, offset: VectorInput = [0, 0, 0]): void {
    const [handle, id] = [this.handle, this.#home?.idOf(body)];
    if (id === undefined)
      throw new Error("tie needs an engine: first add the rope or rig to a new World({ engine })");
    const a = vector("offset", offset);
    check(handle.tie(count("point", point), id, a[0], a[1], a[2]));
  }

  /**
   * Adds an engine's rigid body to one that is in no world, and returns its number. Each frame: `moveBody`, `step`, give
   * the body its `readImpulse`, and then step the engine by the same time. Gravity must be the engine's.
   */
  addBody(options: BodyOptions): number {
    this.#requireAlone("cannot have a body from addBody: tie it to the engine's body instead");
    checkOptions(options, ["mass", "inertia", "inertiaFrame", "substeps"]);
    const substeps = options.substeps === undefined ? undefined : count("substeps", options.substeps);
    if (substeps === 0) throw new RangeError("substeps must be at least 1");
    const { inertia = 0 } = options;
    const a = vector("inertia", typeof inertia === "number" ? [inertia, inertia, inertia] : inertia);
    const [x = 0, y = 0, z = 0, w = 1] = quaternionOf(options.inertiaFrame ?? 0);
    const body = check(this.handle.add_body(number("mass", options.mass), a[0], a[1], a[2]))[0];
    const isTurned = this.handle.set_inertia_frame(body, x, y, z, w);
    if (!isTurned) this.handle.remove_body(body);
    check(isTurned);
    if (substeps !== undefined) check(this.handle.set_substeps(body, substeps));
    return body;
  }

  /** Ties a point to a body, at `offset` from its centre of mass in its own axes. `release` unties it. */
  attach(point: number, body: number, offset: VectorInput = [0, 0, 0]): void {
    const a = vector("offset", offset);
    check(this.handle.attach(count("point", point), count("body", body), a[0], a[1], a[2]));
  }

  /** Says where the engine now has a body, and how it is moving. */
  moveBody(body: number, state: BodyState): void {
    const handle = this.handle;
    describeBody(state);
    check(handle.move_body(count("body", body)));
  }

  /** Fills `out` with the push in N·s to give a body's centre of mass for the last step, and `angular` with the twist. */
  readImpulse<T extends VectorOutput>(body: number, out: T, angular?: VectorOutput): T {
    const both = found("body", check(this.handle.impulse_on(count("body", body))));
    writePoint(out, both);
    if (angular) writePoint(angular, both.copyWithin(0, 3, 6));
    return out;
  }

  /** Removes a body, and frees its points. The others keep their numbers. */
  removeBody(body: number): void {
    check(this.handle.remove_body(count("body", body)));
  }

  /** @internal */
  get handle(): Handle {
    return alive("rope or rig", this.#handle);
  }

  /** Moves into a world, if it can. @internal */
  enter(home: Home): void {
    this.#requireAlone("cannot be added again: remove it from that world first");
    if (this.handle.has_bodies())
      throw new Error(
        "a rope or rig with a body from addBody cannot join a world: removeBody, and tie it instead",
      );
    if ((this.#colliders ?? home.colliders) !== home.colliders)
      throw new Error(
        "this rope or rig has other colliders than the world: pass them to new World({ colliders })",
      );
    this.#home = home;
  }

  /** Moves out of its world, and lets go of the engine's bodies. @internal */
  leave(): void {
    this.#home = undefined;
    check(this.handle.untie());
  }

  #requireAlone(advice: string): void {
    if (this.#home) throw new Error(`a rope or rig in a world ${advice}`);
  }
}
