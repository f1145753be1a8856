/** A physics engine's rigid bodies, as a rope or a rig is told of them. */

import { copyVector, type VectorInput } from "../shapes.js";
import { quaternionOf, type Rotation } from "./colliders.js";
import { check, vector } from "./module.js";

/** What a rigid body weighs. */
export interface BodyOptions {
  /** In kilograms. */
  mass: number;
  /** Its moments about its own axes through its centre of mass, or one for all. By default 0: it cannot turn. */
  inertia?: number | VectorInput;
  /** How the axes of those moments are turned from its own: rapier's `principalInertiaLocalFrame()`. */
  inertiaFrame?: Rotation;
  /** How many steps of symplectic Euler its engine takes in a frame. By default 4, as rapier does; most others take 1. */
  substeps?: number;
}

/** Where a rigid body is, and how it moves. */
export interface BodyState {
  /** Of its centre of mass. */
  readonly position: VectorInput;
  readonly rotation?: Rotation;
  readonly velocity: VectorInput;
  /** In the world's axes; a number is about z. */
  readonly angularVelocity?: number | VectorInput;
}

/** Leaves a body's state for the next call, as network.rs reads it. @internal */
export function describeBody(state: BodyState): void {
  if (typeof state !== "object" || state === null) throw new TypeError("state must be an object");
  const description = check(true).fill(0);
  const { angularVelocity = 0 } = state;
  copyVector(vector("position", state.position), description, 0);
  description.set(quaternionOf(state.rotation ?? 0), 3);
  copyVector(vector("velocity", state.velocity), description, 7);
  if (typeof angularVelocity === "number") description[12] = angularVelocity;
  else copyVector(vector("angularVelocity", angularVelocity), description, 10);
}
