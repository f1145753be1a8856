/** The part of a scene graph that bones read and turn, laid out as the bindings' bones.rs has it. */

import { vector } from "../rope/module.js";
import type { VectorInput } from "../shapes.js";
import type { ChainOptions, Joint } from "./options.js";

const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
/** The numbers in a bone: its translation, rotation and scale. */
const SIZE = 10;

export function isJoint(it: unknown): it is Joint {
  return typeof it === "object" && it !== null && "quaternion" in it && "matrixWorld" in it;
}

function descendants(root: Joint): Joint[] {
  const children = (root.children ?? []).filter((it) => "isBone" in it || !("isBone" in root));
  return [root, ...children.flatMap(descendants)];
}

/** A chain's bones, each after its parent. */
export function bonesOf({ root, bones }: ChainOptions): readonly Joint[] {
  if (bones === undefined && isJoint(root)) return descendants(root);
  if (bones === undefined || root !== undefined)
    throw new TypeError("a chain must have either a root, which is a joint, or bones");
  const isSound = (bone: Joint, i: number): boolean =>
    isJoint(bone) && (i === 0 || bones.slice(0, i).includes(bone.parent as Joint));
  if (!Array.isArray(bones) || bones.length === 0 || !bones.every(isSound))
    throw new TypeError(
      "bones must be an array in which each is the child of the one before, or of an earlier one",
    );
  return bones;
}

/** What a skeleton hangs from, or else the highest thing above it in its scene. */
export function bodyOf(root: Joint): Joint | null {
  const line: Joint[] = [];
  for (let at = root.parent; at && !("isScene" in at); at = at.parent) line.push(at);
  const top = line.findLastIndex((it) => "isBone" in it);
  return (top >= 0 ? line[top + 1] : undefined) ?? line.at(-1) ?? root.parent;
}

/** A bone, or a tip that the scene has no joint for. */
interface Entry {
  readonly joint?: Joint;
  readonly tip?: readonly number[];
  /** The number of its parent among the bones, or for a root the complement of that among the parents. */
  readonly place: number;
  isTurned: boolean;
}

/** One that a chain hangs from is whatever its `root` is now a child of. */
interface Parent {
  readonly node: Joint | null;
  readonly root?: Joint;
}

export class Graph {
  readonly entries: Entry[] = [];
  readonly #parents: Parent[] = [];
  /** The parents and all that is above them, from the top down, and what each was a child of. */
  readonly #nodes: Joint[] = [];
  readonly #above: (Joint | null)[] = [];

  constructor(body: Joint | null) {
    this.#parents.push({ node: body });
    this.#reach(body);
  }

  /** Where the bones start, in the numbers. */
  get first(): number {
    return 16 * this.#parents.length;
  }

  /** The number of a parent. */
  parent(name: string, node: Joint): number {
    if (!isJoint(node)) throw new TypeError(`${name} must be a joint; put fixed solids in colliders`);
    const known = this.#parents.findIndex((it) => !it.root && it.node === node);
    if (known >= 0) return known;
    this.#reach(node);
    return this.#parents.push({ node }) - 1;
  }

  /** Adds a chain, and gives for each of its entries but the root the bone that it is the end of. */
  addChain(bones: readonly Joint[], tipOf: (bone: Joint) => VectorInput | undefined): Joint[] {
    const ends: Joint[] = [];
    const numbers = new Map<Joint | null, number>();
    const add = (entry: Omit<Entry, "isTurned">): number => {
      const parent = this.entries[entry.place];
      if (parent?.joint) {
        parent.isTurned = true;
        ends.push(parent.joint);
      }
      return this.entries.push({ ...entry, isTurned: false }) - 1;
    };
    for (const joint of bones) {
      if (this.entries.some((it) => it.joint === joint))
        throw new TypeError("a bone must be in only one chain");
      const place = add({ joint, place: numbers.get(joint.parent) ?? ~this.#hang(joint) });
      numbers.set(joint, place);
      const tip = bones.some((it) => it.parent === joint) ? undefined : tipOf(joint);
      if (tip !== undefined) add({ tip: [...vector("tip", tip).subarray(0, 3), 0, 0, 0, 1, 1, 1, 1], place });
    }
    return ends;
  }

  /** The numbers of the present pose, with the tips. */
  firstPose(): Float64Array {
    const pose = new Float64Array(this.first + SIZE * this.entries.length);
    for (const [i, { tip }] of this.entries.entries()) if (tip) pose.set(tip, this.first + SIZE * i);
    this.read(pose, 0);
    return pose;
  }

  /** Writes each parent's matrix and each bone into `out`, from `first` on. */
  read(out: Float64Array, first: number): void {
    const nodes = this.#nodes;
    for (let i = 0; i < nodes.length; i++) {
      const node = nodes[i] as Joint;
      node.updateWorldMatrix(node.parent !== this.#above[i], false, true);
    }
    let at = first;
    for (let i = 0; i < this.#parents.length; i++) {
      const { node, root } = this.#parents[i] as Parent;
      const now = root ? root.parent : node;
      if (now !== node) now?.updateWorldMatrix(true, false, true);
      const elements = now?.matrixWorld.elements ?? IDENTITY;
      for (let part = 0; part < 16; part++) out[at++] = elements[part] as number;
    }
    for (let i = 0; i < this.entries.length; i++, at += SIZE) {
      const { joint } = this.entries[i] as Entry;
      if (!joint) continue;
      const { position, quaternion, scale } = joint;
      out[at] = position.x;
      out[at + 1] = position.y;
      out[at + 2] = position.z;
      out[at + 3] = quaternion.x;
      out[at + 4] = quaternion.y;
      out[at + 5] = quaternion.z;
      out[at + 6] = quaternion.w;
      out[at + 7] = scale.x;
      out[at + 8] = scale.y;
      out[at + 9] = scale.z;
    }
  }

  /** Gives each bone its rotation in `pose`, which starts at `first`. */
  turn(pose: Float64Array, first: number): void {
    for (let i = 0, at = first + this.first + 3; i < this.entries.length; i++, at += SIZE) {
      const { joint, isTurned } = this.entries[i] as Entry;
      if (!joint || !isTurned) continue;
      const quaternion: Joint["quaternion"] & Partial<Record<`_${"x" | "y" | "z" | "w"}`, number>> =
        joint.quaternion;
      if (quaternion._w === undefined) {
        quaternion.set(
          pose[at] as number,
          pose[at + 1] as number,
          pose[at + 2] as number,
          pose[at + 3] as number,
        );
      } else {
        // Three.js's `set` copies the sway into the Euler angles, and setting one of those would then keep it.
        quaternion._x = pose[at] as number;
        quaternion._y = pose[at + 1] as number;
        quaternion._z = pose[at + 2] as number;
        quaternion._w = pose[at + 3] as number;
      }
      if (joint.matrixAutoUpdate === false) joint.updateMatrix?.();
    }
  }

  #hang(root: Joint): number {
    const node = root.parent;
    const known = this.#parents.findIndex((it) => it.root && it.node === node);
    if (known >= 0) return known;
    this.#reach(node);
    return this.#parents.push({ node, root }) - 1;
  }

  #reach(node: Joint | null): void {
    if (!node || this.#nodes.includes(node)) return;
    this.#reach(node.parent);
    this.#nodes.push(node);
    this.#above.push(node.parent);
  }
}
