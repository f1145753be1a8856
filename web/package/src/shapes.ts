/** Vectors, quaternions and scene objects, known by their shape alone. */

import { number } from "./arguments.js";
import type { Attribute } from "./buffers.js";

/** A vector or quaternion to read: an array, or anything with `x` and `y`, as in Three.js. */
export type VectorInput =
  ArrayLike<number> | { readonly x: number; readonly y: number; readonly z?: number; readonly w?: number };

/** A vector or quaternion to fill: an array, or anything with `x` and `y`, as in Three.js. */
export type VectorOutput =
  number[] | Float32Array | Float64Array | { x: number; y: number; z?: number; w?: number };

/** Something in a scene, such as a `THREE.Object3D`. */
export interface Placeable {
  readonly position: VectorOutput;
  readonly quaternion?: VectorOutput;
}

const axes = ["x", "y", "z", "w"] as const;

/** How many parts a vector has. @internal */
export function sizeOf(name: string, vector: VectorInput): number {
  if (typeof vector !== "object" || vector === null) {
    throw new TypeError(`${name} must be an array, or have x and y`);
  }
  if ("x" in vector) return vector.w !== undefined ? 4 : vector.z !== undefined ? 3 : 2;
  return vector.length;
}

/** Copies a vector of `least` to `most` parts into `parts`, with zeros after. @internal */
export function readVector(
  name: string,
  vector: VectorInput,
  parts: Parts,
  least: number,
  most = least,
): Parts {
  const size = sizeOf(name, vector);
  if (!(size >= least && size <= most)) {
    throw new TypeError(`${name} must have ${least === most ? least : `${least} to ${most}`} parts`);
  }
  for (let i = 0; i < 4; i++) {
    parts[i] = i >= size ? 0 : number(name, "x" in vector ? vector[axes[i as 0]] : vector[i]);
  }
  return parts;
}

/** Fills `out` with the first `size` of `parts`. @internal */
export function writeVector<T extends VectorOutput>(out: T, parts: Parts, size: number): T {
  sizeOf("out", out);
  if ("x" in out) {
    out.x = parts[0];
    out.y = parts[1];
    if (size > 2) out.z = parts[2];
    if (size > 3) out.w = parts[3];
  } else {
    for (let i = 0; i < size; i++) out[i] = parts[i as 0];
  }
  return out;
}

/** Fills `out` with x and y, and with z if it has room. @internal */
export function writePoint<T extends VectorOutput>(out: T, parts: Parts): T {
  return writeVector(out, parts, sizeOf("out", out) === 2 ? 2 : 3);
}

/** Writes x, y and z into a flat array, from `first` on. @internal */
export function copyVector(parts: Parts, out: Float32Array | Float64Array | number[], first: number): void {
  for (let axis = 0; axis < 3; axis++) out[first + axis] = parts[axis as 0];
}

/** Writes x, y and z as the point at `index` in a flat array. @internal */
export function copyPoint(parts: Parts, out: Float32Array | Float64Array | number[], index: number): void {
  copyVector(parts, out, 3 * index);
}

/** Room for a vector's parts, which is used again and again so that nothing is allocated. @internal */
export type Parts = Float64Array & Record<0 | 1 | 2 | 3, number>;

/** @internal */
export function newParts(): Parts {
  return new Float64Array(4) as Parts;
}

/** Many points: a list of vectors, x, y and z of each in turn, or a geometry's attribute. */
export type Points = readonly VectorInput[] | ArrayLike<number> | Attribute;

export type { PointsOutput } from "./buffers.js";
