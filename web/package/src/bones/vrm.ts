/**
 * A VRM's spring bones, as chains.
 *
 * Each frame, the format adds stiffness·dt along a joint's pose and gravityPower·dt to the place of its
 * tail, and takes dragForce of its velocity. At the 60 Hz that avatars are tuned at, those are the
 * accelerations 60·stiffness and 60·gravityPower, and a drag of 60·dragForce a second. A chain is given the
 * frequency at which a steady push moves its tip as far.
 */

import type { VectorInput } from "../shapes.js";
import type { BodyCapsule, BodyPlane, ChainOptions, Joint } from "./options.js";

type Point = { readonly x: number; readonly y: number; readonly z: number };

/** As much of three-vrm's `VRMSpringBoneJoint` as is needed. */
export interface SpringJoint {
  readonly bone: Joint;
  readonly child: Joint | null;
  readonly center: Joint | null;
  readonly initialLocalChildPosition: Point;
  readonly settings: {
    readonly hitRadius: number;
    readonly stiffness: number;
    readonly gravityPower: number;
    readonly gravityDir: Point;
    readonly dragForce: number;
  };
  readonly colliderGroups: readonly { readonly colliders: readonly (Joint & { readonly shape: object })[] }[];
}

/** As much of three-vrm's `VRM` as is needed. */
export interface Avatar {
  readonly scene: Joint;
  readonly springBoneManager?: {
    readonly joints: ReadonlySet<SpringJoint>;
    reset(): void;
    addJoint(joint: never): void;
    deleteJoint(joint: never): void;
  } | null;
}

interface ColliderShape {
  readonly offset?: VectorInput;
  readonly tail?: VectorInput;
  readonly normal?: VectorInput;
  readonly radius?: number;
  readonly inside?: boolean;
}

const RATE = 60;

function scaleOf(joint: Joint): number {
  joint.updateWorldMatrix(true, false, true);
  return Math.hypot(...Array.from(joint.matrixWorld.elements).slice(0, 3));
}

function partOf(collider: Joint & { readonly shape: ColliderShape }): BodyCapsule | BodyPlane {
  const { offset = [0, 0, 0], tail = offset, normal, radius = 0, inside = false } = collider.shape;
  // A loaded collider is at its node's origin, and many share one node.
  const { position: at, quaternion, scale, parent } = collider;
  const isAtOrigin =
    !(at.x || at.y || at.z) && [quaternion.w, scale.x, scale.y, scale.z].every((it) => it === 1);
  const start = isAtOrigin && parent ? parent : collider;
  if (normal) return { start, offset, normal };
  return { start, offset, endOffset: tail, radius: radius * scaleOf(collider), hollow: inside };
}

/** The frequency of the rod that yields as the softest line of these joints does, for a model of this scale. */
function frequencyOf(
  springs: readonly SpringJoint[],
  above: (it: SpringJoint) => SpringJoint | undefined,
  scale: number,
): number {
  const compliances = springs.map((last) => {
    let [compliance, beyond, count] = [0, 0, 0];
    for (let at: SpringJoint | undefined = last; at; at = above(at), count++) {
      const { x, y, z } = at.initialLocalChildPosition;
      beyond += (Math.hypot(x, y, z) * scaleOf(at.bone)) / scale;
      compliance += beyond / (RATE * Math.max(at.settings.stiffness, 0.01));
    }
    // A uniform push moves the tip by this many times push/ω²: 1 for one bone, and 1.55 for a cantilever.
    return compliance / (1.55 - 0.55 / count);
  });
  return Math.min(1 / Math.sqrt(Math.max(...compliances)) / (2 * Math.PI), 30);
}

/** Spring joints that hang from one another make one chain, with the bones between them. */
export function chainsOf(springs: readonly SpringJoint[], scene: Joint): ChainOptions[] {
  const byBone = new Map<Joint | null, SpringJoint>(springs.map((it) => [it.bone, it]));
  const nearest = (from: Joint | null): SpringJoint | undefined =>
    from ? (byBone.get(from) ?? nearest(from.parent)) : undefined;
  const above = (spring: SpringJoint): SpringJoint | undefined => nearest(spring.bone.parent);
  const rootOf = (spring: SpringJoint): SpringJoint => {
    const next = above(spring);
    return next ? rootOf(next) : spring;
  };
  const parts = new Map<Joint, BodyCapsule | BodyPlane>();
  const scale = scaleOf(scene);

  return springs
    .filter((it) => !above(it))
    .map((root) => {
      const own = springs.filter((it) => rootOf(it) === root);
      const bones = new Set([root.bone]);
      const reach = (bone: Joint | null): void => {
        if (!bone || bones.has(bone)) return;
        reach(bone.parent);
        bones.add(bone);
      };
      for (const { bone, child } of own) reach(child ?? bone);
      const mean = (of: (settings: SpringJoint["settings"]) => number): number =>
        own.reduce((sum, it) => sum + of(it.settings), 0) / own.length;
      const pull = (axis: keyof Point): number =>
        RATE * scale * mean((it) => it.gravityPower * it.gravityDir[axis]);
      const colliders = new Set(own.flatMap((it) => it.colliderGroups.flatMap((group) => group.colliders)));
      for (const collider of colliders) if (!parts.has(collider)) parts.set(collider, partOf(collider));
      return {
        bones: [...bones],
        tip: (bone) => byBone.get(bone)?.initialLocalChildPosition,
        radius: (bone) => (nearest(bone)?.settings.hitRadius ?? 0) * scale,
        frequency: frequencyOf(own, above, scale),
        gravity: [pull("x"), pull("y"), pull("z")],
        damping: RATE * mean((it) => it.dragForce),
        capsules: [...colliders].flatMap((it) => parts.get(it) ?? []),
        ...(root.center && { space: root.center }),
      };
    });
}
