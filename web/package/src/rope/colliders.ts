import { checkOptions, count, number } from "../arguments.js";
import { type Attribute, isAttribute } from "../buffers.js";
import { alive } from "../exchange.js";
import { Level } from "../generated/rope.js";
import {
  newParts,
  type Parts,
  type Points,
  readVector,
  type VectorInput,
  type VectorOutput,
  writePoint,
} from "../shapes.js";
import { check, flatten, vector } from "./module.js";

/** A solid that a rope cannot enter: a plane, a sphere, a capsule or a box. Its friction is 0.5 by default. */
export type Collider = { readonly friction?: number } & (
  | { readonly point: VectorInput; readonly normal: VectorInput }
  | { readonly centre: VectorInput; readonly radius: number }
  | { readonly start: VectorInput; readonly end: VectorInput; readonly radius: number }
  | { readonly centre: VectorInput; readonly halfExtents: VectorInput; readonly rotation?: Rotation }
);

/** A quaternion, or for a game in the x–y plane an angle. */
export type Rotation = VectorInput | number;

/** The convex hull of `points`, or a mesh of triangles, with its origin at `centre`. */
export type Shape = {
  readonly friction?: number;
  readonly centre?: VectorInput;
  readonly rotation?: Rotation;
} & (
  | { readonly points: Points }
  | { readonly vertices: Points; readonly indices?: ArrayLike<number> | Attribute | null | undefined }
);

/** What is to change in a collider. The rest stays. */
export interface ColliderChange {
  readonly centre?: VectorInput;
  readonly rotation?: Rotation;
  readonly friction?: number;
  readonly radius?: number;
  readonly halfExtents?: VectorInput;
  readonly start?: VectorInput;
  readonly end?: VectorInput;
  readonly point?: VectorInput;
  readonly normal?: VectorInput;
}

/** For each kind, in the bindings' order: the option that tells it, its two vectors, and its other options. */
const kinds = [
  ["normal", "point", "normal", []],
  ["radius", "centre", undefined, ["radius"]],
  ["end", "start", "end", ["radius"]],
  ["halfExtents", "centre", "halfExtents", ["rotation"]],
  ["points", "centre", undefined, ["rotation"]],
  ["vertices", "centre", undefined, ["rotation"]],
] as const;
const changeable = kinds.map(([, first, second, rest]) => [
  first,
  ...(second ? [second] : []),
  ...rest,
  "friction",
]);
const [BOX, HULL, SIZE] = [3, 4, 13];
const quaternion = newParts();

/** A rotation as x, y, z and w, which it holds until the next. @internal */
export function quaternionOf(rotation: Rotation): Parts {
  if (typeof rotation !== "number") return readVector("rotation", rotation, quaternion, 4);
  quaternion.fill(0);
  quaternion[2] = Math.sin(rotation / 2);
  quaternion[3] = Math.cos(rotation / 2);
  return quaternion;
}

/** Leaves a new collider's description for the next call, as level.rs reads it. @internal */
export function describe(solid: Collider | Shape): Float64Array {
  const kind =
    typeof solid === "object" && solid !== null ? kinds.findLastIndex(([key]) => key in solid) : -1;
  if (kind >= 0 && "center" in solid && !("centre" in solid))
    throw new TypeError("there is no option center: write centre");
  if (kind < 0) throw new TypeError(`a collider must have one of ${kinds.map(([key]) => key).join(", ")}`);
  const missing = kind >= HULL ? 0 : Number.NaN;
  const description = check(true).fill(missing);
  description[0] = kind;
  description.set([0.5, 0, 0, 0, 1], 8);
  return amend(description, solid);
}

function amend(description: Float64Array, change: ColliderChange): Float64Array {
  const [key, first, second] = kinds[description[0] as 0 | 1];
  const isNew = Number.isNaN(description[1]);
  if (isNew || change[first] !== undefined) {
    const parts = vector(first, change[first] as VectorInput);
    for (let i = 0; i < 3; i++) description[1 + i] = parts[i as 0];
  }
  if (second && (isNew || change[second] !== undefined)) {
    const parts = vector(second, change[second] as VectorInput);
    // A box in the x–y plane has no depth to give.
    const isFlat = description[0] === BOX && parts[2] === 0;
    for (let i = 0; i < 3; i++) description[4 + i] = i === 2 && isFlat ? 1e3 : parts[i as 0];
  }
  if (change.radius !== undefined || (isNew && key === "radius"))
    description[7] = number("radius", change.radius);
  if (change.friction !== undefined) description[8] = number("friction", change.friction);
  if (change.rotation !== undefined) description.set(quaternionOf(change.rotation), 9);
  return description;
}

/** Hands a solid to wasm, and gives its description. @internal */
export function addSolid(level: Pick<Level, "add" | "add_facets">, solid: Collider | Shape): Float64Array {
  const description = describe(solid).slice(0, SIZE);
  const kind = description[0] as number;
  checkOptions(solid, [
    ...(changeable[kind] ?? []),
    ...(kind > HULL ? ["vertices", "indices"] : kind > BOX ? ["points"] : []),
  ]);
  let isAdded: boolean;
  if ("vertices" in solid) {
    const vertices = flatten("vertices", solid.vertices);
    const { indices } = solid;
    const length = isAttribute(indices) ? indices.count : (indices?.length ?? vertices.length / 3);
    const checked = Uint32Array.from({ length }, (_, i) =>
      count("indices", isAttribute(indices) ? indices.getX(i) : indices ? indices[i] : i),
    );
    isAdded = level.add_facets(vertices, checked);
  } else isAdded = "points" in solid ? level.add_facets(flatten("points", solid.points)) : level.add();
  check(isAdded);
  return description;
}

/** A level's solids, which every rope and grapple that is given it shares. Only those near one cost it anything. */
export class Colliders {
  #handle: Level | undefined = new Level();
  readonly #descriptions = new Map<number, Float64Array>();

  /** How many colliders it has. */
  get size(): number {
    return this.#descriptions.size;
  }

  /** Adds a solid, and returns its number. A mesh is a shell with two sides, and need not be closed. */
  add(solid: Collider | Shape): number {
    const description = addSolid(this.level, solid);
    const id = check(true)[0];
    this.#descriptions.set(id, description);
    return id;
  }

  /** Moves and turns a collider steadily over the next step, pushing ropes before it. */
  move(collider: number, to: ColliderChange): void {
    const kept = this.#description(collider);
    const kind = kept[0] as number;
    checkOptions(to, changeable[kind] ?? []);
    const description = check(true);
    description.set(kept);
    amend(description, to);
    check(kind < HULL ? this.level.reshape(collider) : this.level.repose(collider));
    for (let i = 0; i < SIZE; i++) kept[i] = check(true)[i] as number;
  }

  /** As `move`, but at once, so that it pushes nothing on the way. */
  teleport(collider: number, to: ColliderChange): void {
    this.move(collider, to);
    check(this.level.teleport(collider));
  }

  /** Takes a collider away. Whatever rested on it falls. */
  remove(collider: number): void {
    this.#description(collider);
    check(this.level.remove(collider));
    this.#descriptions.delete(collider);
  }

  /**
   * Fills `out` with the push in N·s that ropes and grapples have given a collider since this was
   * last asked, and `angular` with the twist about its centre. Apply them to your engine's body.
   */
  takeImpulse<T extends VectorOutput>(collider: number, out: T, angular?: VectorOutput): T {
    this.#description(collider);
    const both = check(this.level.take_impulse(collider));
    writePoint(out, both);
    if (angular) writePoint(angular, both.copyWithin(0, 3, 6));
    return out;
  }

  declare [Symbol.dispose]: () => void;

  /** Frees its wasm memory now, rather than when it is collected. It cannot be used again. */
  dispose(): void {
    this.#handle?.free();
    this.#handle = undefined;
  }

  /** @internal */
  get isDisposed(): boolean {
    return this.#handle === undefined;
  }

  /** @internal */
  get level(): Level {
    return alive("set of colliders", this.#handle);
  }

  #description(collider: number): Float64Array {
    const description = this.#descriptions.get(collider);
    if (!description) throw new RangeError("collider must be a number from add, and not removed");
    return description;
  }
}

/** The `colliders` option. @internal */
export function levelOf(colliders: Colliders | undefined): Colliders | undefined {
  if (colliders === undefined || colliders instanceof Colliders) return colliders;
  throw new TypeError("colliders must be made by new Colliders()");
}
