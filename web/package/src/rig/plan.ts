import { checkOptions, count, number } from "../arguments.js";
import type { Results } from "../exchange.js";
import { Plan } from "../generated/rope.js";
import { check, flatten, vector } from "../rope/module.js";
import type { Points, VectorInput } from "../shapes.js";

/** What is to differ from a strand's usual make. */
export interface StrandOptions {
  /** By default just enough to reach. If it does not fit, building moves the knots. */
  length?: number;
  /** Its whole mass. By default a rope has 0.1 kg a metre, a rod 1 kg, and a rope over pulleys none. */
  mass?: number;
  /** For a rope with no pulleys; by default 8. */
  links?: number;
  /** The pulleys that a rope runs through, in turn. It has a straight link from each to the next. */
  over?: readonly number[];
  /** EA, in newtons for each unit of stretch, in place of its rig's. */
  stiffness?: number;
  /** In place of its rig's. */
  dampingRatio?: number;
}

/** How to make a net. */
export interface NetOptions {
  /** The ends of its first row, and then of its last. They are pinned. */
  corners: Points;
  /** Its knots each way; by default 10. */
  rows?: number;
  columns?: number;
  /** How much longer each cord is than its gap, as a fraction; by default 0.05. */
  slack?: number;
  /** The mass that its knots share; by default 2. */
  mass?: number;
}

/** How to make a bridge of two ropes and planks. */
export interface BridgeOptions {
  /** The left and the right anchor at one end, and then at the other. */
  corners: Points;
  /** By default 20. */
  planks?: number;
  /** How much longer the ropes are than their gap, as a fraction; by default 0.03. */
  slack?: number;
  /** The mass that its planks share; by default 2 kg each. */
  mass?: number;
}

/** The numbers from one result up to the next. @internal */
export function range(ends: Results): number[] {
  return Array.from({ length: ends[1] - ends[0] }, (_, index) => ends[0] + index);
}

/** @internal */
export function numbers(name: string, list: readonly number[]): Uint32Array {
  if (!Array.isArray(list)) throw new TypeError(`${name} must be an array of numbers`);
  return Uint32Array.from(list, (it) => count(name, it));
}

function describeCorners(corners: Points): void {
  const parts = flatten("corners", corners);
  if (parts.length !== 12) throw new RangeError("corners must be four points");
  check(true).set(parts);
}

/** The knots and strands from which a `Rig` is built. Each call returns the number of what it adds. */
export class RigPlan {
  /** @internal */
  readonly plan = new Plan();

  /** Adds a knot that carries a mass. */
  knot(position: VectorInput, mass = 0): number {
    const a = vector("position", position);
    return check(this.plan.knot(a[0], a[1], a[2], number("mass", mass)))[0];
  }

  /** Adds a pinned knot. */
  anchor(position: VectorInput): number {
    return this.pin(this.knot(position));
  }

  /** Adds a knot that is also an ideal pulley. It hangs free unless it is pinned. */
  pulley(position: VectorInput, mass = 0): number {
    const a = vector("position", position);
    return check(this.plan.pulley(a[0], a[1], a[2], number("mass", mass)))[0];
  }

  /** Adds a knot that is also a smooth ball, which the rig's links and other balls cannot enter. */
  ball(centre: VectorInput, radius: number, mass: number): number {
    const a = vector("centre", centre);
    return check(this.plan.ball(a[0], a[1], a[2], number("radius", radius), number("mass", mass)))[0];
  }

  /** Pins a knot where it is, and returns it. */
  pin(knot: number): number {
    check(this.plan.pin(count("knot", knot)));
    return knot;
  }

  /** Adds a rope between two knots. */
  rope(start: number, end: number, options: StrandOptions = {}): number {
    return this.#add(false, start, end, options);
  }

  /** Adds a rigid, uniform rod between two knots. */
  rod(start: number, end: number, options: Omit<StrandOptions, "links" | "over"> = {}): number {
    return this.#add(true, start, end, options);
  }

  /** Adds a net, and returns its knots row by row. */
  net(options: NetOptions): number[] {
    checkOptions(options, ["corners", "rows", "columns", "slack", "mass"]);
    const { corners, rows = 10, columns = 10, slack = 0.05, mass = 2 } = options;
    describeCorners(corners);
    return range(
      check(
        this.plan.net(
          count("rows", rows),
          count("columns", columns),
          number("slack", slack),
          number("mass", mass),
        ),
      ),
    );
  }

  /** Adds a bridge, and returns its planks, which are strands. */
  bridge(options: BridgeOptions): number[] {
    checkOptions(options, ["corners", "planks", "slack", "mass"]);
    const { corners, planks = 20, slack = 0.03, mass = 2 * planks } = options;
    describeCorners(corners);
    return range(
      check(this.plan.bridge(count("planks", planks), number("slack", slack), number("mass", mass))),
    );
  }

  #add(isRod: boolean, start: number, end: number, options: StrandOptions): number {
    checkOptions(options, ["length", "mass", "links", "over", "stiffness", "dampingRatio"]);
    const given = (name: Exclude<keyof StrandOptions, "over">, read = number): number | undefined =>
      options[name] === undefined ? undefined : read(name, options[name]);
    const [a, b, over] = [count("start", start), count("end", end), numbers("over", options.over ?? [])];
    return check(
      this.plan.add(
        isRod,
        a,
        b,
        over,
        given("length"),
        given("links", count),
        given("mass"),
        given("stiffness"),
        given("dampingRatio"),
      ),
    )[0];
  }
}
