/** What a rope and a rig have alike. */

import { checkOptions, count, number, seconds } from "../arguments.js";
import { alive, offer, type Results, saved } from "../exchange.js";
import type { Chain, Rigging } from "../generated/rope.js";
import { type PointsOutput, type VectorInput, type VectorOutput, writePoint } from "../shapes.js";
import { type BodyOptions, type BodyState, describeBody } from "./body.js";
import { type Colliders, levelOf, quaternionOf } from "./colliders.js";
import { check, copyOut, exchange, gravityOf, vector, wasm } from "./module.js";

/** What a rope or a rig moves in. */
export interface Conditions {
  /** In m/s²; a number is straight down. By default 9.81. */
  gravity?: number | VectorInput;
  /** The drag on it and its loads, in 1/s; by default 0. */
  damping?: number;
  /** The air's drag on its ropes, in newtons a metre at 1 m/s; by default 0. */
  airDrag?: number;
  /** The air's velocity. */
  wind?: VectorInput;
  /** How far it keeps from colliders; by default 0. */
  radius?: number;
  /** The tension above which a link breaks; by default none does. */
  breakingTension?: number;
  /** The level that it lives in. */
  colliders?: Colliders;
}

/** @internal */
export const conditions = ["gravity", "damping", "airDrag", "wind", "radius", "breakingTension", "colliders"];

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

  /** Moves on by `dt` seconds. Time beyond a quarter of a second is dropped. */
  step(dt: number): void {
    const level = this.#colliders?.level;
    check(level ? this.handle.step_in(seconds(dt), level) : this.handle.step(seconds(dt)));
  }

  /** Brings it to rest with its loads, leaving out wind and colliders. A rope's cuts are mended. */
  settle(): void {
    check(this.handle.settle());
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

  /** Sets gravity, in m/s². A number is straight down. */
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

  /** Fills `out` with the force of its links on what holds a point. To pull an engine's body, `attach` it. */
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

  /** Frees its wasm memory now, rather than when it is collected. It cannot be used again. */
  dispose(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }

  /**
   * Adds one of an engine's rigid bodies, and returns its number. Each frame: `moveBody`, `step`, give
   * the body its `readImpulse`, and then step the engine by the same time. Gravity must be the engine's.
   */
  addBody(options: BodyOptions): number {
    checkOptions(options, ["mass", "inertia", "inertiaFrame"]);
    const { inertia = 0 } = options;
    const a = vector("inertia", typeof inertia === "number" ? [inertia, inertia, inertia] : inertia);
    const [x = 0, y = 0, z = 0, w = 1] = quaternionOf(options.inertiaFrame ?? 0);
    const body = check(this.handle.add_body(number("mass", options.mass), a[0], a[1], a[2]))[0];
    const isTurned = this.handle.set_inertia_frame(body, x, y, z, w);
    if (!isTurned) this.handle.remove_body(body);
    check(isTurned);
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
}
