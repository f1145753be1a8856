/** Reading rapier's rigid bodies. */

import type { EngineBody } from "../rope/engine.js";
import { add, multiply, type Pose, place, rotate, spinBetween, turnBy, UPRIGHT, ZERO } from "./pose.js";
import type { RapierBody, Vector } from "./types.js";

/** rapier's `RigidBodyType`. */
export const [DYNAMIC, FIXED, BY_POSITION, BY_VELOCITY] = [0, 1, 2, 3];

const poseOf = (body: RapierBody): Pose => ({ position: body.translation(), rotation: body.rotation() });

/** Where a kinematic body will be after a step of `dt`, and where any other is now. */
export function nextPose(body: RapierBody, dt: number): Pose {
  const type = body.bodyType();
  if (type === BY_POSITION) return { position: body.nextTranslation(), rotation: body.nextRotation() };
  const pose = poseOf(body);
  if (type !== BY_VELOCITY) return pose;
  const [centre, rotation] = [body.localCom(), multiply(turnBy(body.angvel(), dt), pose.rotation)];
  return {
    position: add(add(place(pose, centre), body.linvel(), dt), rotate(rotation, centre), -1),
    rotation,
  };
}

/** The principal moments and their frame. A body with a locked axis is taken to be upright. */
function inertiaOf(body: RapierBody): Pick<EngineBody, "inertia" | "inertiaFrame"> {
  const [inertia, inertiaFrame] = [body.principalInertia(), body.principalInertiaLocalFrame()];
  // rapier does not say which axes are locked, but they have no inverse inertia.
  const { m11, m22, m33 } = body.effectiveWorldInvInertia();
  if (m11 > 0 && m22 > 0 && m33 > 0) return { inertia, inertiaFrame };
  const about = (axis: keyof Vector, inverse: number): number => {
    const { x, y, z } = rotate({ ...inertiaFrame, w: -inertiaFrame.w }, { ...ZERO, [axis]: 1 });
    return inverse > 0 ? inertia.x * x * x + inertia.y * y * y + inertia.z * z * z : 0;
  };
  return { inertia: [about("x", m11), about("y", m22), about("z", m33)], inertiaFrame: UPRIGHT };
}

export function readBody(body: RapierBody, dt: number, takesForce: boolean): EngineBody {
  const type = body.bodyType();
  // A mass that was given to the body itself does not count until rapier's first step.
  if (type === DYNAMIC && body.mass() === 0) body.recomputeMassPropertiesFromColliders();
  const [pose, centre] = [poseOf(body), body.localCom()];
  const next = type === BY_POSITION ? nextPose(body, dt) : undefined;
  return {
    ...pose,
    velocity: next ? add(ZERO, add(place(next, centre), place(pose, centre), -1), 1 / dt) : body.linvel(),
    angularVelocity: next ? spinBetween(pose.rotation, next.rotation, dt) : body.angvel(),
    mass: type === DYNAMIC ? body.mass() : 0,
    centre,
    ...inertiaOf(body),
    gravityScale: body.gravityScale(),
    isAsleep: body.isSleeping(),
    takesForce,
  };
}
