import { checkOptions, count, number, optional } from "../arguments.js";
import { Chain } from "../generated/rope.js";
import { type Points, type VectorInput, type VectorOutput, writePoint } from "../shapes.js";
import { type Collider, describe } from "./colliders.js";
import { check, flatten, vector } from "./module.js";
import { type Conditions, conditions, Network, type WinchOptions } from "./network.js";

/** How to make a `Rope`. */
export interface RopeOptions extends Conditions {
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
  /** The mass of a metre, in place of `ropeMass`. Rope that is paid out then weighs more. */
  linearDensity?: number;
  /** The mass on its last point; by default 0. */
  endMass?: number;
  /** EI, in N·m², for a cable; by default 0. */
  bendStiffness?: number;
  /** The points of a line whose shape a cable rests in; by default it rests straight. */
  restShape?: Points;
}

/** How to make a `Rope` that starts threaded. */
export interface PathOptions extends Omit<RopeOptions, "start" | "end" | "length"> {
  /** The points of a line to lay it along. It is pinned at the first. */
  path: Points;
}

const known = [
  "start",
  "end",
  "path",
  "links",
  "length",
  "ropeMass",
  "linearDensity",
  "endMass",
  "bendStiffness",
  "restShape",
  ...conditions,
];

function lay(options: RopeOptions | PathOptions): Chain | undefined {
  checkOptions(options, known);
  if (options.ropeMass !== undefined && options.linearDensity !== undefined)
    throw new TypeError("linearDensity is in place of ropeMass: give only one");
  const [links, ends] = [count("links", options.links ?? 20), options as Partial<RopeOptions>];
  const length = ends.length === undefined ? undefined : number("length", ends.length);
  if ("path" in options) {
    if (ends.start ?? ends.end ?? ends.length)
      throw new TypeError("path is in place of start, end and length");
    return Chain.along(flatten("path", options.path), links);
  }
  const [a, b] = [vector("start", options.start), vector("end", options.end, 1)];
  return Chain.make(a[0], a[1], a[2], b[0], b[1], b[2], links, length);
}

/**
 * A rope, chain, cable or bridge that goes slack, and stretches only if it is given a stiffness. Its points are
 * numbered from 0 to `links`. It moves in fixed ticks, so the frame rate has no effect on the motion.
 */
export class Rope extends Network {
  /** A straight rope at rest, free at its end; or with a `length`, a bridge. */
  constructor(options: RopeOptions | PathOptions) {
    super(lay(options), options);
    if (options.ropeMass !== undefined) this.setRopeMass(options.ropeMass);
    if (options.linearDensity !== undefined) this.setLinearDensity(options.linearDensity);
    if (options.endMass !== undefined) this.setEndMass(options.endMass);
    if (options.bendStiffness !== undefined) this.setBendStiffness(options.bendStiffness);
    if (options.restShape !== undefined) this.setRestShape(options.restShape);
    if ((options as RopeOptions).length !== undefined) check(this.handle.settle());
  }

  /** A rope from a saved game, in this level. It throws if the data is damaged. */
  static fromJSON(saved: unknown, options: Pick<Conditions, "colliders"> = {}): Rope {
    checkOptions(options, ["colliders"]);
    return Network.loaded(new Rope({ start: [0, 0], end: [1, 0], links: 1, ...options }), saved);
  }

  /** Sets EI, in N·m²: the moment that bends it to a radius of a metre, whatever its number of links. */
  setBendStiffness(bendStiffness: number): void {
    check(this.#chain.set_bend_stiffness(number("bendStiffness", bendStiffness)));
  }

  /** Has it rest in the shape of a line through `path`, or with no points straight. It turns with the first clamp. */
  setRestShape(path: Points): void {
    check(this.#chain.set_rest_shape(flatten("path", path)));
  }

  /** A pin that also holds it along `direction`, from its start towards its end. `pin` moves it. */
  clamp(point: number, direction: VectorInput): void {
    const a = vector("direction", direction);
    check(this.#chain.clamp(count("point", point), a[0], a[1], a[2]));
  }

  /** Adds a collider that it has to itself, and returns its number. */
  addCollider(collider: Collider): number {
    return this.#put(-1, collider);
  }

  /** Moves a collider steadily to where `to` is over the next step, pushing the rope before it. */
  moveCollider(collider: number, to: Collider): void {
    this.#put(count("collider", collider), to);
  }

  /** As `pin`, but going only as far as the other pins allow, and stalling if it is caught. It suits a mouse or a hand. */
  drag(point: number, position: VectorInput, options: Pick<WinchOptions, "maxForce"> = {}): void {
    checkOptions(options, ["maxForce"]);
    const a = vector("position", position);
    check(this.#chain.drag(count("point", point), a[0], a[1], a[2], optional("maxForce", options.maxForce)));
  }

  /** Winds it in or out to `length`, at up to `speed` m/s, doing work on what hangs from it. */
  reel(length: number, speed: number, options: WinchOptions = {}): void {
    checkOptions(options, ["maxForce", "acceleration"]);
    const [force, acceleration] = [
      optional("maxForce", options.maxForce),
      optional("acceleration", options.acceleration),
    ];
    check(this.#chain.reel(number("length", length), number("speed", speed), force, acceleration));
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

  /** Sets the mass of a metre of it, in place of its whole mass. */
  setLinearDensity(linearDensity: number): void {
    check(this.#chain.set_linear_density(number("linearDensity", linearDensity)));
  }

  /** Sets the mass on the first point. */
  setStartMass(startMass: number): void {
    check(this.#chain.set_start_mass(number("startMass", startMass)));
  }

  /** Sets the mass on the last point. */
  setEndMass(endMass: number): void {
    check(this.#chain.set_end_mass(number("endMass", endMass)));
  }

  /** Puts a mass `distance` metres along it, and returns the load's number. */
  addLoad(mass: number, distance: number): number {
    return check(this.#chain.add_load(number("mass", mass), number("distance", distance)))[0];
  }

  /** Walks a load steadily to `distance` over the next step. */
  moveLoad(load: number, distance: number): void {
    check(this.#chain.move_load(count("load", load), number("distance", distance)));
  }

  /** Removes every load. */
  clearLoads(): void {
    check(this.#chain.clear_loads());
  }

  /** Removes every collider. */
  clearColliders(): void {
    check(this.#chain.clear_colliders());
  }

  /** Fills `out` with the place `distance` metres along it. */
  readPointAt<T extends VectorOutput>(distance: number, out: T): T {
    return writePoint(out, check(this.#chain.point_at(number("distance", distance))));
  }

  /** How far it hangs below the line between its ends. */
  get sag(): number {
    return check(this.#chain.sag())[0];
  }

  /** The length, as far as it has been reeled. */
  get length(): number {
    return check(this.#chain.length())[0];
  }

  get #chain(): Chain {
    return this.handle as Chain;
  }

  #put(index: number, solid: Collider): number {
    const chain = this.#chain;
    if ((describe(solid)[0] as number) > 3)
      throw new TypeError("a hull or a mesh must go in new Colliders()");
    return check(chain.put_collider(index))[0];
  }
}
