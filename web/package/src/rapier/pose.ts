/** Vectors and poses, as rapier writes them. */

import type { Quaternion, Vector } from "./types.js";

export interface Pose {
  position: Vector;
  rotation: Quaternion;
}

export const ZERO: Vector = { x: 0, y: 0, z: 0 };
export const UPRIGHT: Quaternion = { ...ZERO, w: 1 };

export const length = (a: Vector): number => Math.sqrt(dot(a, a));
export const dot = (a: Vector, b: Vector): number => a.x * b.x + a.y * b.y + a.z * b.z;
export const isSame = (a: Vector, b: Vector): boolean => a.x === b.x && a.y === b.y && a.z === b.z;

/** As rapier will hold it. */
export const round = ({ x, y, z }: Vector): Vector => ({
  x: Math.fround(x),
  y: Math.fround(y),
  z: Math.fround(z),
});

/** a + share·b. */
export function add(a: Vector, b: Vector, share = 1): Vector {
  return { x: a.x + share * b.x, y: a.y + share * b.y, z: a.z + share * b.z };
}

function cross(a: Vector, b: Vector): Vector {
  return { x: a.y * b.z - a.z * b.y, y: a.z * b.x - a.x * b.z, z: a.x * b.y - a.y * b.x };
}

export function rotate(turn: Quaternion, a: Vector): Vector {
  return add(a, cross(turn, add(cross(turn, a), a, turn.w)), 2);
}

/** The turn b, and then a. */
export function multiply(a: Quaternion, b: Quaternion): Quaternion {
  const { x, y, z } = add(add(cross(a, b), a, b.w), b, a.w);
  return { x, y, z, w: a.w * b.w - dot(a, b) };
}

/** Where a point of a frame is in the world. */
export function place(frame: Pose, point: Vector): Vector {
  return add(frame.position, rotate(frame.rotation, point));
}

/** Where a pose within a frame is in the world. */
export function carry(frame: Pose, local: Pose): Pose {
  return { position: place(frame, local.position), rotation: multiply(frame.rotation, local.rotation) };
}

/** The turn that an angular velocity makes in `dt`. */
export function turnBy(spin: Vector, dt: number): Quaternion {
  const rate = length(spin);
  const half = (rate * dt) / 2;
  return rate === 0 ? UPRIGHT : { ...add(ZERO, spin, Math.sin(half) / rate), w: Math.cos(half) };
}

/** The angular velocity that turns `from` to `to` in `dt`, the short way. */
export function spinBetween(from: Quaternion, to: Quaternion, dt: number): Vector {
  const turn = multiply(to, { ...from, w: -from.w });
  const sine = length(turn);
  const angle = 2 * Math.atan2(sine, Math.abs(turn.w));
  return sine === 0 ? ZERO : add(ZERO, turn, (turn.w < 0 ? -angle : angle) / (sine * dt));
}
