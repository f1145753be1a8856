/** rapier's shapes, as a level's solids. */

import type { Collider, Shape } from "../rope/colliders.js";
import { heightfield, voxels } from "./grids.js";
import { add, carry, dot, length, type Pose, place, rotate, UPRIGHT, ZERO } from "./pose.js";
import type { Quaternion, RapierCollider, Vector } from "./types.js";

/** The fields of every kind of shape. Each has only some, and which they are tells its kind. */
interface Fields {
  radius?: number;
  halfHeight?: number;
  borderRadius?: number;
  halfExtents?: Vector;
  normal?: Vector;
  a?: Vector;
  b?: Vector;
  c?: Vector;
  vertices?: Float32Array;
  indices?: Uint32Array | null;
  heights?: Float32Array;
  nrows: number;
  ncols: number;
  scale: Vector;
  data?: Float32Array | Int32Array;
  voxelSize: Vector;
  shapes?: Fields[];
  positions: Vector[];
  rotations: Quaternion[];
  type: number;
}

/** A collider's solids, and how far they reach from its origin. */
export interface Solids {
  solids: (Collider | Shape)[];
  reach: number;
}

/** Those of rapier's `ShapeType` that have the same fields as another. */
const [CAPSULE, POLYLINE, TRIMESH, CONE, ROUND_CONE] = [2, 4, 6, 11, 15];
/** The sides of the prism that stands for a cylinder, and the steps round any other curved shape. */
const SIDES = 32;

const ring = (radius: number, y: number): Vector[] =>
  Array.from({ length: SIDES }, (_, side) => {
    const angle = (2 * Math.PI * side) / SIDES;
    return { x: radius * Math.cos(angle), y, z: radius * Math.sin(angle) };
  });

const vertex = (parts: ArrayLike<number>, index: number): Vector => ({
  x: parts[3 * index] as number,
  y: parts[3 * index + 1] as number,
  z: parts[3 * index + 2] as number,
});

/** The sizes that rapier can change without telling the collider's `shape`. */
export function sizesOf(collider: RapierCollider): number[] {
  const shape = collider.shape as Fields;
  const half = shape.halfExtents && collider.halfExtents();
  return [
    shape.radius === undefined ? 0 : collider.radius(),
    shape.halfHeight === undefined ? 0 : collider.halfHeight(),
    shape.borderRadius === undefined ? 0 : collider.roundRadius(),
    half?.x ?? 0,
    half?.y ?? 0,
    half?.z ?? 0,
  ];
}

export function solidsOf(collider: RapierCollider, sizes: readonly number[]): Solids {
  const [radius = 0, halfHeight = 0, borderRadius = 0] = sizes;
  const live = Object.entries({ radius, halfHeight, borderRadius, halfExtents: vertex(sizes, 1) });
  const shape = { ...collider.shape, ...Object.fromEntries(live.filter(([name]) => name in collider.shape)) };
  const found: Solids = { solids: [], reach: 0 };
  gather(shape as Fields, { position: ZERO, rotation: UPRIGHT }, found);
  return found;
}

/** The corners of a convex shape, without its rounded border. */
function cornersOf({ type, radius, halfHeight = 0, halfExtents, vertices, a, b, c }: Fields): Vector[] {
  if (vertices) return Array.from({ length: vertices.length / 3 }, (_, index) => vertex(vertices, index));
  if (a && b && c) return [a, b, c];
  if (halfExtents) {
    const { x, y, z } = halfExtents;
    return [x, -x].flatMap((x) => [y, -y].flatMap((y) => [z, -z].map((z) => ({ x, y, z }))));
  }
  if (radius === undefined) throw new RangeError(`rapier's shape type ${type} is not known: update huygens`);
  const top = type === CONE || type === ROUND_CONE ? [{ ...ZERO, y: halfHeight }] : ring(radius, halfHeight);
  return [...ring(radius, -halfHeight), ...top];
}

/** The furthest points of a rounded shape, in many directions. */
function rounded(corners: Vector[], border: number): Vector[] {
  const tilts = Array.from({ length: SIDES / 2 }, (_, up) => (2 * Math.PI * (up + 0.5)) / SIDES);
  return tilts
    .flatMap((tilt) => ring(Math.sin(tilt), Math.cos(tilt)))
    .map((out) =>
      add(
        corners.reduce((a, b) => (dot(b, out) > dot(a, out) ? b : a)),
        out,
        border,
      ),
    );
}

function gather(shape: Fields, pose: Pose, found: Solids): void {
  const { type, radius = 0, halfHeight, borderRadius, halfExtents, normal, vertices, a, b, c } = shape;
  const posed = { centre: pose.position, rotation: pose.rotation };
  const put = (solid: Collider | Shape, reach: number): void => {
    found.solids.push(solid);
    found.reach = Math.max(found.reach, length(pose.position) + reach);
  };
  const capsule = (start: Vector, end: Vector): void =>
    put(
      { start: place(pose, start), end: place(pose, end), radius },
      Math.max(length(start), length(end)) + radius,
    );
  const mesh = (vertices: ArrayLike<number>, indices: ArrayLike<number>): void => {
    let reach = 0;
    for (let i = 0; i < vertices.length / 3; i++) reach = Math.max(reach, length(vertex(vertices, i)));
    if (indices.length > 0) put({ ...posed, vertices, indices }, reach);
  };

  if (shape.shapes) {
    for (const [index, part] of shape.shapes.entries()) {
      const local = { position: shape.positions[index] ?? ZERO, rotation: shape.rotations[index] ?? UPRIGHT };
      gather(part, carry(pose, local), found);
    }
  } else if (normal) put({ point: pose.position, normal: rotate(pose.rotation, normal) }, Infinity);
  else if (shape.heights) mesh(...heightfield(shape.heights, shape.nrows, shape.ncols, shape.scale));
  else if (shape.data) mesh(...voxels(shape.data, shape.voxelSize));
  else if (vertices && type === TRIMESH) mesh(vertices, shape.indices ?? []);
  else if (vertices && type === POLYLINE) {
    const strip = Array.from({ length: 2 * (vertices.length / 3 - 1) }, (_, end) => (end + 1) >> 1);
    const ends = Array.from(shape.indices?.length ? shape.indices : strip, (it) => vertex(vertices, it));
    for (let i = 0; i + 1 < ends.length; i += 2) capsule(ends[i] as Vector, ends[i + 1] as Vector);
  } else if (a && b && !c) capsule(a, b);
  else if (a && b && c && !borderRadius)
    mesh(
      [a, b, c].flatMap(({ x, y, z }) => [x, y, z]),
      [0, 1, 2],
    );
  else if (type === CAPSULE) capsule({ ...ZERO, y: -(halfHeight ?? 0) }, { ...ZERO, y: halfHeight ?? 0 });
  else if ("radius" in shape && halfHeight === undefined) put({ centre: pose.position, radius }, radius);
  else if (halfExtents && !borderRadius) {
    // rapier allows a box with no thickness.
    const half = [halfExtents.x, halfExtents.y, halfExtents.z].map((it) => Math.max(it, 1e-6));
    put({ ...posed, halfExtents: half }, length(halfExtents));
  } else {
    const points = borderRadius ? rounded(cornersOf(shape), borderRadius) : cornersOf(shape);
    put(
      { ...posed, points },
      points.reduce((most, it) => Math.max(most, length(it)), 0),
    );
  }
}
