import { checkOptions, count, number, seconds } from "../arguments.js";
import { alive, offer, type Results, saved } from "../exchange.js";
import { Chain } from "../generated/rope.js";
import {
  arrayOf,
  type Points,
  type PointsOutput,
  type VectorInput,
  type VectorOutput,
  writePoint,
} from "../shapes.js";
import { type Collider, type Colliders, describe, levelOf } from "./colliders.js";
import { check, exchange, flatten, gravityOf, vector, wasm } from "./module.js";

/** How to make a `Rope`. */
export interface RopeOptions {
  /** Its first point, which is pinned. */
  start: VectorInput;
  /** Its last point. */
  end: VectorInput;
  /** By default 20. */
  links?: number;
  /** Makes it a bridge: this long, pinned at both ends, and hanging at rest. */
  length?: number;
  /** The rope's own mass; by default 1. */
  ropeMass?: number;
  /** The mass on its last point; by default 0. */
  endMass?: number;
  /** In m/s²; a number is straight down. By default 9.81. */
  gravity?: number | VectorInput;
  /** The drag on the rope and its loads, in 1/s; by default 0. */
  damping?: number;
  /** The air's drag on the rope, in newtons a metre at 1 m/s; by default 0. */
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

/** How to make a `Rope` that starts threaded. */
export interface PathOptions extends Omit<RopeOptions, "start" | "end" | "length"> {
  /** The points of a line to lay it along. It is pinned at the first. */
  path: Points;
}

const known = [
  "start",
  "end",
  "links",
  "length",
  "ropeMass",
  "endMass",
  "gravity",
  "damping",
  "airDrag",
  "wind",
  "radius",
  "breakingTension",
  "colliders",
  "path",
];

function found(name: string, results: Results): Results {
  if (Number.isNaN(results[0])) throw new RangeError(`${name} must be the number of one that the rope has`);
  return results;
}

/**
 * A rope, chain or bridge that goes slack and does not stretch. Its points are numbered from 0 to
 * `links`. It moves in fixed ticks, so the frame rate has no effect on the motion.
 */
export class Rope {
  #handle: Chain | undefined;
  readonly #colliders: Colliders | undefined;
  #memory = new Float64Array(0);

  /** A straight rope at rest, free at its end; or with a `length`, a bridge. */
  constructor(options: RopeOptions | PathOptions) {
    checkOptions(options, known);
    const [links, ends] = [count("links", options.links ?? 20), options as Partial<RopeOptions>];
    const length = ends.length === undefined ? undefined : number("length", ends.length);
    this.#colliders = levelOf(options.colliders);
    if ("path" in options) {
      if (ends.start ?? ends.end ?? ends.length)
        throw new TypeError("path is in place of start, end and length");
      this.#handle = Chain.along(flatten("path", options.path), links);
    } else {
      const [a, b] = [vector("start", options.start), vector("end", options.end, 1)];
      this.#handle = Chain.make(a[0], a[1], a[2], b[0], b[1], b[2], links, length);
    }
    check(this.#handle !== undefined);
    if (options.ropeMass !== undefined) this.setRopeMass(options.ropeMass);
    if (options.endMass !== undefined) this.setEndMass(options.endMass);
    if (options.gravity !== undefined) this.setGravity(options.gravity);
    if (options.damping !== undefined) this.setDamping(options.damping);
    if (options.airDrag !== undefined) this.setAirDrag(options.airDrag);
    if (options.wind !== undefined) this.setWind(options.wind);
    if (options.radius !== undefined) this.setRadius(options.radius);
    if (options.breakingTension !== undefined) this.setBreakingTension(options.breakingTension);
    if (length !== undefined) this.settle();
  }

  /** The number of links, which is also the number of the last point. */
  get links(): number {
    return this.#chain.links();
  }

  /** Fills `out` with x, y and z of every point, smoothed between ticks: a line's position attribute. */
  readPoints<T extends PointsOutput>(out: T): T {
    const array = arrayOf(out);
    const [first, size] = [this.#chain.points() / 8, 3 * (this.links + 1)];
    if (!Array.isArray(array) && !(array.length >= size))
      throw new RangeError(`out must hold ${size} numbers`);
    // A view goes empty when the memory grows.
    if (this.#memory.length === 0) this.#memory = new Float64Array(wasm.memory.buffer);
    for (let i = 0; i < size; i++) array[i] = this.#memory[first + i] as number;
    return out;
  }

  /** Whether a link is cut or broken, and so should not be drawn. */
  isCut(link: number): boolean {
    return this.#chain.is_cut(count("link", link));
  }

  /** Whether a point is pinned or being dragged. */
  isPinned(point: number): boolean {
    return this.#chain.is_pinned(count("point", point));
  }

  /** Adds a collider that it has to itself, and returns its number. */
  addCollider(collider: Collider): number {
    return this.#put(-1, collider);
  }

  /** Moves a collider steadily to where `to` is over the next step, pushing the rope before it. */
  moveCollider(collider: number, to: Collider): void {
    this.#put(count("collider", collider), to);
  }

  /** Moves on by `dt` seconds. Time beyond a quarter of a second is dropped. */
  step(dt: number): void {
    const level = this.#colliders?.level;
    check(level ? this.#chain.step_in(seconds(dt), level) : this.#chain.step(seconds(dt)));
  }

  /** Mends any cuts, and hangs it at rest from its pins with its loads. */
  settle(): void {
    check(this.#chain.settle());
  }

  /** Moves the rope and its pins, keeping its shape and its velocity. */
  teleport(displacement: VectorInput): void {
    const a = vector("displacement", displacement);
    check(this.#chain.teleport(a[0], a[1], a[2]));
  }

  /** Holds a point, and moves it steadily to `position` over the next step. */
  pin(point: number, position: VectorInput): void {
    const a = vector("position", position);
    check(this.#chain.pin(count("point", point), a[0], a[1], a[2]));
  }

  /** As `pin`, but going only as far as the other pins allow. It suits a mouse or a hand. */
  drag(point: number, position: VectorInput): void {
    const a = vector("position", position);
    check(this.#chain.drag(count("point", point), a[0], a[1], a[2]));
  }

  /** Lets a point go, at the velocity that it was being moved with. */
  release(point: number): void {
    check(this.#chain.release(count("point", point)));
  }

  /** Sets a point's velocity. */
  setVelocity(point: number, velocity: VectorInput): void {
    const a = vector("velocity", velocity);
    check(this.#chain.set_velocity(count("point", point), a[0], a[1], a[2]));
  }

  /** Hits a point with an impulse, in N·s. */
  applyImpulse(point: number, impulse: VectorInput): void {
    const a = vector("impulse", impulse);
    check(this.#chain.apply_impulse(count("point", point), a[0], a[1], a[2]));
  }

  /** Winds it in or out to `length`, at `speed` m/s, doing work on what hangs from it. */
  reel(length: number, speed: number): void {
    check(this.#chain.reel(number("length", length), number("speed", speed)));
  }

  /** Cuts a link. Every point keeps its number. */
  cut(link: number): void {
    check(this.#chain.cut(count("link", link)));
  }

  /** Sets the length, without throwing what hangs from it. */
  setLength(length: number): void {
    check(this.#chain.set_length(number("length", length)));
  }

  /** Sets the number of links, keeping the shape and the motion. */
  setLinks(links: number): void {
    check(this.#chain.set_links(count("links", links)));
  }

  /** Sets the mass of the rope itself. */
  setRopeMass(ropeMass: number): void {
    check(this.#chain.set_rope_mass(number("ropeMass", ropeMass)));
  }

  /** Sets the mass on the first point. */
  setStartMass(startMass: number): void {
    check(this.#chain.set_start_mass(number("startMass", startMass)));
  }

  /** Sets the mass on the last point. */
  setEndMass(endMass: number): void {
    check(this.#chain.set_end_mass(number("endMass", endMass)));
  }

  /** Sets the drag on the rope and its loads, in 1/s. */
  setDamping(damping: number): void {
    check(this.#chain.set_damping(number("damping", damping)));
  }

  /** Sets the air's drag on the rope, in newtons a metre at 1 m/s. */
  setAirDrag(airDrag: number): void {
    check(this.#chain.set_air_drag(number("airDrag", airDrag)));
  }

  /** Sets the tension for each unit of stretch; it starts at 1e7 N. */
  setStiffness(stiffness: number): void {
    check(this.#chain.set_stiffness(number("stiffness", stiffness)));
  }

  /** Sets how far it keeps from colliders. */
  setRadius(radius: number): void {
    check(this.#chain.set_radius(number("radius", radius)));
  }

  /** Sets the tension above which a link breaks; `Infinity` for never. */
  setBreakingTension(breakingTension: number): void {
    check(this.#chain.set_breaking_tension(number("breakingTension", breakingTension)));
  }

  /** Sets the speed below which it sleeps; 0 for never. */
  setSleepSpeed(sleepSpeed: number): void {
    check(this.#chain.set_sleep_speed(number("sleepSpeed", sleepSpeed)));
  }

  /** Sets gravity, in m/s². A number is straight down. */
  setGravity(gravity: number | VectorInput): void {
    const a = gravityOf(gravity);
    check(this.#chain.set_gravity(a[0], a[1], a[2]));
  }

  /** Sets the air's velocity, which acts through the damping and the air drag. */
  setWind(wind: VectorInput): void {
    const a = vector("wind", wind);
    check(this.#chain.set_wind(a[0], a[1], a[2]));
  }

  /** Sets the length of a tick, 1/120 s at first, and the most ticks a frame. */
  setClock(step: number, maxSteps: number): void {
    check(this.#chain.set_clock(number("step", step), count("maxSteps", maxSteps)));
  }

  /** Puts a mass `distance` metres along it, and returns the load's number. */
  addLoad(mass: number, distance: number): number {
    return check(this.#chain.add_load(number("mass", mass), number("distance", distance)))[0];
  }

  /** Walks a load steadily to `distance` over the next step. */
  moveLoad(load: number, distance: number): void {
    check(this.#chain.move_load(count("load", load), number("distance", distance)));
  }

  /** Sets a load's mass. At 0 it has stepped off. */
  setLoadMass(load: number, mass: number): void {
    check(this.#chain.set_load_mass(count("load", load), number("mass", mass)));
  }

  /** Removes a load. The others keep their numbers. */
  removeLoad(load: number): void {
    check(this.#chain.remove_load(count("load", load)));
  }

  /** Removes every load. */
  clearLoads(): void {
    check(this.#chain.clear_loads());
  }

  /** Removes every collider. */
  clearColliders(): void {
    check(this.#chain.clear_colliders());
  }

  /** Fills `out` with one point to draw. */
  readPoint<T extends VectorOutput>(point: number, out: T): T {
    return writePoint(out, found("point", check(this.#chain.point(count("point", point)))));
  }

  /** Fills `out` with a point at the last tick, not interpolated. */
  readPosition<T extends VectorOutput>(point: number, out: T): T {
    return writePoint(out, found("point", check(this.#chain.position(count("point", point)))));
  }

  /** Fills `out` with a point's velocity. */
  readVelocity<T extends VectorOutput>(point: number, out: T): T {
    return writePoint(out, found("point", check(this.#chain.velocity(count("point", point)))));
  }

  /** Fills `out` with the rope's force on what holds a point, to apply to a body of your own. */
  readForceOn<T extends VectorOutput>(point: number, out: T): T {
    return writePoint(out, found("point", check(this.#chain.force_on(count("point", point)))));
  }

  /** Fills `out` with where a load is. */
  readLoadPosition<T extends VectorOutput>(load: number, out: T): T {
    return writePoint(out, found("load", check(this.#chain.load_position(count("load", load)))));
  }

  /** Fills `out` with the place `distance` metres along it. */
  readPointAt<T extends VectorOutput>(distance: number, out: T): T {
    return writePoint(out, check(this.#chain.point_at(number("distance", distance))));
  }

  /** The number of the point that is nearest to `position`. */
  nearestPoint(position: VectorInput): number {
    const a = vector("position", position);
    return check(this.#chain.nearest_point(a[0], a[1], a[2]))[0];
  }

  /** A link's tension, in newtons. */
  tension(link: number): number {
    return found("link", check(this.#chain.tension(count("link", link))))[0];
  }

  /** How much longer it is than its length, as a fraction. */
  get stretch(): number {
    return check(this.#chain.shape())[0];
  }

  /** How far it hangs below the line between its ends. */
  get sag(): number {
    return check(this.#chain.shape())[1];
  }

  /** Kinetic plus potential energy; 0 when it hangs at rest. */
  get energy(): number {
    return check(this.#chain.energy())[0];
  }

  /** The length, as far as it has been reeled. */
  get length(): number {
    return check(this.#chain.status())[0];
  }

  /** How many ticks it has run. */
  get ticks(): number {
    return check(this.#chain.status())[1];
  }

  /** Whether it has come to rest, and costs next to nothing. */
  get isAsleep(): boolean {
    return check(this.#chain.status())[2] === 1;
  }

  /** Whether no link is cut or broken. */
  get isWhole(): boolean {
    return check(this.#chain.status())[3] === 1;
  }

  /** Its whole state, for rollback: as new bytes, or as the start of `out`. */
  save(out?: Uint8Array): Uint8Array {
    return saved(exchange, this.#chain.save(), out);
  }

  /** Takes up a saved state, to the bit. It refuses bytes that are damaged or from another version. */
  restore(bytes: Uint8Array): void {
    offer(exchange, wasm.make_room, bytes);
    check(this.#chain.restore());
  }

  /** Frees its wasm memory now, rather than when it is collected. It cannot be used again. */
  dispose(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }

  get #chain(): Chain {
    return alive("rope", this.#handle);
  }

  #put(index: number, solid: Collider): number {
    const chain = this.#chain;
    if ((describe(solid)[0] as number) > 3)
      throw new TypeError("a hull or a mesh must go in new Colliders()");
    return check(chain.put_collider(index))[0];
  }
}
