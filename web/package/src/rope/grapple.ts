import { checkOptions, number, seconds } from "../arguments.js";
import { capacity, fill, staging } from "../buffers.js";
import { offer, Slot, type State, saved } from "../exchange.js";
import { grapple_from_json, grapple_to_json, grapples_constrain, grapples_step } from "../generated/rope.js";
import {
  copyPoint,
  type Placeable,
  type PointsOutput,
  type VectorInput,
  type VectorOutput,
  writePoint,
} from "../shapes.js";
import { Colliders, levelOf } from "./colliders.js";
import { check, exchange, gravityOf, vector, wasm } from "./module.js";
import { setAnswerer } from "./question.js";
import { load, type Saved } from "./saved.js";

type Point = { x: number; y: number; z: number };

/** The thin triangle that the free part of the line has just swept. It is only good during the query. */
export interface Sweep {
  /** What the line swings about: the last corner, or the anchor. */
  readonly pivot: Readonly<Point>;
  /** Where the body was. */
  readonly from: Readonly<Point>;
  /** Where the body is. */
  readonly to: Readonly<Point>;
  /** Where the line met the edge from `start` to `end`, if it did. */
  catchesEdge(start: VectorInput, end: VectorInput): Readonly<Point> | undefined;
  /** For a game in the x–y plane: whether the line passed over `corner`. */
  catches(corner: VectorInput): boolean;
}

/** Answers with the corner that the line caught on, if any, by a ray cast or by trying corners. */
export type CornerQuery = (sweep: Sweep) => VectorInput | undefined | null;

/** How to make a `Grapple`. */
export interface GrappleOptions {
  /** Where the hook is. */
  anchor: VectorInput;
  /** Where the body is. The line starts just long enough. */
  position: VectorInput;
  /** The body's velocity; by default it is still. */
  velocity?: VectorInput;
  /** In m/s²; a number is straight down. By default 9.81. */
  gravity?: number | VectorInput;
  /** The drag, in 1/s; by default 0. */
  damping?: number;
  /** Finds the corners that the line wraps round. It unwraps by itself. */
  corner?: CornerQuery;
  /** In place of `corner`: the level that the line wraps round, and that the body slides on. */
  colliders?: Colliders;
  /** The body's mass; by default 1. */
  mass?: number;
  /** How far the body keeps from the colliders; by default 1 mm. */
  radius?: number;
  /** The tension above which the line breaks; by default it never does. */
  breakingTension?: number;
  /** The most speed that the body keeps; by default there is no limit. */
  topSpeed?: number;
}

const known = [
  "anchor",
  "position",
  "velocity",
  "gravity",
  "damping",
  "corner",
  "colliders",
  "mass",
  "radius",
  "breakingTension",
  "topSpeed",
];
let openAir: Colliders | undefined;
const slot = new Slot(exchange, wasm.grapple_slot);

const newPoint = (): Point => ({ x: 0, y: 0, z: 0 });
const [corners, caught] = [[newPoint(), newPoint(), newPoint()] as const, newPoint()];
const sweep: Sweep = {
  pivot: corners[0],
  from: corners[1],
  to: corners[2],
  catchesEdge(start, end) {
    const a = vector("start", start);
    const b = vector("end", end, 1);
    return wasm.sweep_catches_edge(a[0], a[1], a[2], b[0], b[1], b[2])
      ? writePoint(caught, check(true))
      : undefined;
  },
  catches(corner) {
    const at = vector("corner", corner);
    return wasm.sweep_catches_edge(at[0], at[1], this.to.z - 1, at[0], at[1], this.to.z + 1) !== 0;
  },
};

/** The grapple that is moving, its query, and what that has thrown, which must not unwind through wasm. */
const asker: { state?: State; query?: CornerQuery; thrown?: unknown } = {};

setAnswerer(() => {
  const { state, query } = asker;
  if (!state || !query) return true;
  try {
    const all = check(wasm.sweep_points());
    for (let i = 0; i < 3; i++) {
      const point = corners[i as 0];
      point.x = all[(3 * i) as 0];
      point.y = all[(3 * i + 1) as 0];
      point.z = all[(3 * i + 2) as 0];
    }
    const corner = query(sweep);
    if (!corner) return true;
    const at = vector("corner", corner);
    wasm.sweep_answer(at[0], at[1], at[2]);
    return true;
  } catch (thrown) {
    asker.thrown = thrown;
    return false;
  } finally {
    asker.state = state;
    asker.query = query;
    slot.enter(state);
  }
});

/** A player on a grappling hook. Either `step` it, or pass your own controller's velocity to `constrain`. */
export class Grapple {
  readonly #state: State;
  readonly #colliders: Colliders | undefined;
  readonly #alone = [this];
  readonly #query: CornerQuery | undefined;

  /** Hooks a moving body to an anchor, with no jump. */
  constructor(options: GrappleOptions) {
    checkOptions(options, known);
    const [a, b] = [vector("anchor", options.anchor), vector("position", options.position, 1)];
    const c = vector("velocity", options.velocity ?? [0, 0], 2);
    if (options.corner && options.colliders) throw new TypeError("colliders is in place of corner: give one");
    this.#colliders = levelOf(options.colliders);
    this.#query = options.corner;
    this.#state = slot.open();
    check(wasm.grapple_attach(a[0], a[1], a[2], b[0], b[1], b[2], c[0], c[1], c[2]));
    if (options.gravity !== undefined) this.setGravity(options.gravity);
    if (options.damping !== undefined) this.setDamping(options.damping);
    if (options.mass !== undefined) this.setMass(options.mass);
    if (options.radius !== undefined) this.setRadius(options.radius);
    if (options.breakingTension !== undefined) this.setBreakingTension(options.breakingTension);
    if (options.topSpeed !== undefined) this.setTopSpeed(options.topSpeed);
  }

  /** Moves up to four hooks on one body, which is the first hook's, in that hook's level. */
  static stepTogether(hooks: readonly Grapple[], dt: number): void {
    check(grapples_step(seconds(dt), Grapple.#join(hooks).level));
    Grapple.#leave(hooks);
  }

  /** As `constrain`, for up to four hooks on one body. */
  static constrainTogether(
    hooks: readonly Grapple[],
    position: VectorInput,
    velocity: VectorInput & VectorOutput,
    dt: number,
  ): void {
    const a = vector("position", position);
    const b = vector("velocity", velocity, 1);
    const { level } = Grapple.#join(hooks);
    writePoint(velocity, check(grapples_constrain(a[0], a[1], a[2], b[0], b[1], b[2], seconds(dt), level)));
    Grapple.#leave(hooks);
  }

  static #join(hooks: readonly Grapple[]): Colliders {
    const first = hooks?.[0];
    if (!(first instanceof Grapple && hooks.length <= 4))
      throw new RangeError("hooks must be 1 to 4 grapples");
    for (let i = 0; i < hooks.length; i++) {
      const hook = hooks[i] as Grapple;
      if (hook.#query) throw new TypeError("hooks that move together take colliders, not corner");
      slot.enter(hook.#state);
      wasm.grapple_join(i);
    }
    openAir ??= new Colliders();
    return first.#colliders ?? openAir;
  }

  static #leave(hooks: readonly Grapple[]): void {
    for (let i = 0; i < hooks.length; i++) {
      slot.enter((hooks[i] as Grapple).#state);
      wasm.grapple_leave(i);
    }
  }

  /** Another hook on the same body, with this one's settings. Step the two together, or keep only the new one. */
  attachAnother(anchor: VectorInput): Grapple {
    const world = this.#colliders ? { colliders: this.#colliders } : this.#query && { corner: this.#query };
    const other = new Grapple({ anchor, position: anchor, ...world });
    slot.enter(this.#state);
    wasm.grapple_join(0);
    Grapple.#leave(other.#alone);
    const a = vector("anchor", anchor);
    check(wasm.grapple_attach_another(a[0], a[1], a[2]));
    return other;
  }

  /** Moves on by `dt` seconds. Time beyond a quarter of a second is dropped. */
  step(dt: number): void {
    if (this.#colliders) {
      Grapple.stepTogether(this.#alone, dt);
      return;
    }
    this.#prepare();
    check(rethrow(wasm.grapple_step(seconds(dt))));
  }

  /**
   * For your own character controller: changes the `velocity` that the body at `position` is about
   * to be moved with for `dt`, so that the line holds. Gravity and pumping are left to you.
   */
  constrain(position: VectorInput, velocity: VectorInput & VectorOutput, dt: number): void {
    if (this.#colliders) {
      Grapple.constrainTogether(this.#alone, position, velocity, dt);
      return;
    }
    const a = vector("position", position);
    const b = vector("velocity", velocity, 1);
    this.#prepare();
    writePoint(
      velocity,
      check(rethrow(wasm.grapple_constrain(a[0], a[1], a[2], b[0], b[1], b[2], seconds(dt)))),
    );
  }

  /** Fills `position` and `velocity` with those to fly on with, once you let go. */
  release(position: VectorOutput, velocity: VectorOutput): void {
    slot.enter(this.#state);
    const both = check(wasm.grapple_release());
    writePoint(position, both);
    writePoint(velocity, both.copyWithin(0, 3, 6));
  }

  /** Sets an object's position to the body's. */
  place(object: Placeable): void {
    this.readPosition(object?.position);
  }

  /** Fills `out` with x, y and z of the anchor, each corner and then the body, which repeats to the end. */
  readPoints<T extends PointsOutput>(out: T): T {
    const points = capacity("out", out);
    const numbers = staging(points);
    slot.enter(this.#state);
    for (let i = 0; i < points; i++) copyPoint(check(wasm.grapple_point(i)), numbers, i);
    return fill("out", out, numbers, 0, 3 * points);
  }

  /** Winds the line in or out to `length`, at `speed` m/s, keeping angular momentum. */
  reel(length: number, speed: number): void {
    slot.enter(this.#state);
    check(wasm.grapple_reel(number("length", length), number("speed", speed)));
  }

  /** Sets the player's own push, in m/s². Only the part across the line counts. */
  setPump(acceleration: VectorInput): void {
    const a = vector("acceleration", acceleration);
    slot.enter(this.#state);
    check(wasm.grapple_set_pump(a[0], a[1], a[2]));
  }

  /** Adds to the body's velocity: a kick, a hit, a jump. */
  addVelocity(velocity: VectorInput): void {
    const a = vector("velocity", velocity);
    slot.enter(this.#state);
    check(wasm.grapple_add_velocity(a[0], a[1], a[2]));
  }

  /** Sets the body's position and velocity, as after a collision. */
  setState(position: VectorInput, velocity: VectorInput): void {
    const a = vector("position", position);
    const b = vector("velocity", velocity, 1);
    slot.enter(this.#state);
    check(wasm.grapple_set_state(a[0], a[1], a[2], b[0], b[1], b[2]));
  }

  /** Moves the anchor steadily to `anchor` over the next step. */
  moveAnchor(anchor: VectorInput): void {
    const a = vector("anchor", anchor);
    slot.enter(this.#state);
    check(wasm.grapple_move_anchor(a[0], a[1], a[2]));
  }

  /** Moves the anchor, the corners and the body. */
  teleport(displacement: VectorInput): void {
    const a = vector("displacement", displacement);
    slot.enter(this.#state);
    check(wasm.grapple_teleport(a[0], a[1], a[2]));
  }

  /** Sets the line's length at once, and stops the reel. A body out of reach is put where the line ends. */
  setLength(length: number): void {
    slot.enter(this.#state);
    check(wasm.grapple_set_length(number("length", length)));
  }

  /** Sets gravity, in m/s². A number is straight down. */
  setGravity(gravity: number | VectorInput): void {
    const a = gravityOf(gravity);
    slot.enter(this.#state);
    check(wasm.grapple_set_gravity(a[0], a[1], a[2]));
  }

  /** Sets the drag, in 1/s. */
  setDamping(damping: number): void {
    slot.enter(this.#state);
    check(wasm.grapple_set_damping(number("damping", damping)));
  }

  /** Sets the body's mass. */
  setMass(mass: number): void {
    slot.enter(this.#state);
    check(wasm.grapple_set_mass(number("mass", mass)));
  }

  /** Sets how far the body keeps from the colliders. */
  setRadius(radius: number): void {
    slot.enter(this.#state);
    check(wasm.grapple_set_radius(number("radius", radius)));
  }

  /** Sets the tension above which the line breaks; `Infinity` for never. */
  setBreakingTension(breakingTension: number): void {
    slot.enter(this.#state);
    check(wasm.grapple_set_breaking_tension(number("breakingTension", breakingTension)));
  }

  /** Sets the most speed that the body keeps; `Infinity` for no limit. */
  setTopSpeed(topSpeed: number): void {
    slot.enter(this.#state);
    check(wasm.grapple_set_top_speed(number("topSpeed", topSpeed)));
  }

  /** Cuts the line. The body flies on, and still meets the colliders. */
  cut(): void {
    slot.enter(this.#state);
    check(wasm.grapple_cut());
  }

  /** A grapple from a saved game, in a level whose solids were added in the same order. It throws if the data is damaged. */
  static fromJSON(saved: unknown, world: Pick<GrappleOptions, "colliders" | "corner"> = {}): Grapple {
    checkOptions(world, ["colliders", "corner"]);
    const grapple = new Grapple({ anchor: [0, 0], position: [0, 0], ...world });
    load("Grapple", saved, (data) => {
      slot.enter(grapple.#state);
      grapple_from_json(data);
    });
    return grapple;
  }

  /** Its settings, its motion and its corners, for a saved game. */
  toJSON(): Saved {
    slot.enter(this.#state);
    return grapple_to_json();
  }

  /** Its whole state, for rollback: as new bytes, or as the start of `out`. */
  save(out?: Uint8Array): Uint8Array {
    slot.enter(this.#state);
    return saved(exchange, wasm.grapple_save(), out);
  }

  /** Takes up a saved state, to the bit. It refuses bytes that are damaged or from another version. */
  restore(bytes: Uint8Array): void {
    offer(exchange, wasm.make_room, bytes);
    slot.enter(this.#state);
    check(wasm.grapple_restore());
  }

  /** Fills `out` with where the body is. */
  readPosition<T extends VectorOutput>(out: T): T {
    slot.enter(this.#state);
    return writePoint(out, check(wasm.grapple_position()));
  }

  /** Fills `out` with the body's velocity. */
  readVelocity<T extends VectorOutput>(out: T): T {
    slot.enter(this.#state);
    return writePoint(out, check(wasm.grapple_velocity()));
  }

  /** The whole line's length, as far as it has been reeled. */
  get length(): number {
    slot.enter(this.#state);
    return check(wasm.grapple_status())[0];
  }

  /** The length beyond the last corner. */
  get freeLength(): number {
    slot.enter(this.#state);
    return check(wasm.grapple_status())[1];
  }

  /** The tension, in newtons. Until the body is given a mass, that is for each kilogram. */
  get tension(): number {
    slot.enter(this.#state);
    return check(wasm.grapple_status())[2];
  }

  /** Whether the line has broken or been cut. */
  get isBroken(): boolean {
    slot.enter(this.#state);
    return check(wasm.grapple_status())[5] === 1;
  }

  /** Whether the line is pulling, or its reel has stalled. */
  get isTaut(): boolean {
    slot.enter(this.#state);
    return check(wasm.grapple_status())[3] === 1;
  }

  /** How many corners the line is wrapped round, up to 16. */
  get cornerCount(): number {
    slot.enter(this.#state);
    return check(wasm.grapple_status())[4];
  }

  #prepare(): void {
    slot.enter(this.#state);
    asker.state = this.#state;
    asker.query = this.#query;
  }
}

function rethrow(succeeded: number): number {
  const { thrown } = asker;
  asker.thrown = undefined;
  if (thrown !== undefined) throw thrown;
  return succeeded;
}
