/** What `Bones` are made from. */

import type { Colliders } from "../rope/colliders.js";
import type { VectorInput } from "../shapes.js";

/** As much of a `THREE.Bone`, or of any `THREE.Object3D`, as is needed. */
export interface Joint {
  readonly position: { readonly x: number; readonly y: number; readonly z: number };
  readonly scale: { readonly x: number; readonly y: number; readonly z: number };
  readonly quaternion: {
    readonly x: number;
    readonly y: number;
    readonly z: number;
    readonly w: number;
    set(x: number, y: number, z: number, w: number): unknown;
  };
  readonly parent: Joint | null;
  readonly children?: readonly Joint[];
  readonly matrixWorld: { readonly elements: ArrayLike<number> };
  readonly matrixAutoUpdate?: boolean;
  updateMatrix?(): void;
  updateWorldMatrix(parents: boolean, children: boolean, force?: boolean): void;
}

/** A part of the character's body: all that is within `radius` of a joint, or of the line to another. */
export interface BodyCapsule {
  readonly start: Joint;
  readonly end?: Joint;
  /** In metres at the character's present scale. It then grows with that. */
  readonly radius: number;
  /** Where it starts, in the axes of `start`. */
  readonly offset?: VectorInput;
  /** Where it ends, in the axes of `end`, or of `start` if there is none. */
  readonly endOffset?: VectorInput;
  /** Whether it keeps bones in, and not out. */
  readonly hollow?: boolean;
}

/** A part of the character's body: all that is behind a plane, which is given in a joint's axes. */
export interface BodyPlane {
  readonly start: Joint;
  readonly normal: VectorInput;
  readonly offset?: VectorInput;
}

/** How chains sway. A chain's own settings take the place of the character's. */
export interface SwayOptions {
  /** How fast it sways, in hertz; by default 2. */
  frequency?: number;
  /** 1 is critical, and less rings; by default 0.3. */
  dampingRatio?: number;
  /** In m/s²; a number is straight down. By default 0, since a pose usually has its droop already. */
  gravity?: number | VectorInput;
  /** The air's drag in 1/s, by which it streams behind a runner; by default 0. */
  damping?: number;
  /** The air's velocity, which acts through the damping. */
  wind?: VectorInput;
  /** How far each bone keeps from capsules and colliders, in metres at the present scale; by default 0. */
  radius?: number | ((bone: Joint) => number);
  /** Where a bone with no child in the chain ends, in its own axes. With none, that bone is not turned. */
  tip?: VectorInput | ((bone: Joint) => VectorInput | undefined);
  /** The parts of the body that it avoids, which follow their joints. */
  capsules?: readonly (BodyCapsule | BodyPlane)[];
  /** What it sways in the space of, and so feels no motion of. By default that is the world. */
  space?: Joint;
}

/** One chain, with its branches. Give `root` or `bones`. */
export interface ChainOptions extends SwayOptions {
  /** Its first bone. It takes every bone below that one. */
  root?: Joint;
  /** Its bones from the root on, each a child of an earlier one. */
  bones?: readonly Joint[];
}

/** How to make `Bones`: of one chain, or of `chains`. */
export interface BonesOptions extends ChainOptions {
  /** A whole character's chains. A joint alone is a chain's `root`. */
  chains?: readonly (Joint | ChainOptions)[];
  /**
   * What your game moves and scales; by default what the skeleton hangs from. If that moves in fixed
   * steps at a rate of its own, the bones feel the smooth motion behind them.
   */
  body?: Joint;
  /** The level that it lives in. */
  colliders?: Colliders;
}
