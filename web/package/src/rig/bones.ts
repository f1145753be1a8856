import { checkOptions, number, seconds } from "../arguments.js";
import { alive } from "../exchange.js";
import { Skeleton } from "../generated/rig.js";
import { Colliders, levelOf } from "../rope/colliders.js";
import { check, gravityOf, memory, vector } from "../rope/module.js";
import { copyVector, type VectorInput } from "../shapes.js";

/** As much of a `THREE.Bone`, or of any `THREE.Object3D`, as is needed. */
export interface Joint {
  readonly position: VectorInput;
  readonly scale: VectorInput;
  readonly quaternion: {
    readonly x: number;
    readonly y: number;
    readonly z: number;
    readonly w: number;
    set(x: number, y: number, z: number, w: number): unknown;
  };
  readonly parent: Joint | null;
  readonly matrixWorld: { readonly elements: ArrayLike<number> };
  updateWorldMatrix(parents: boolean, children: boolean): void;
}

/** A part of the character's body: all that is within `radius` of a joint, or of the line to another. */
export interface BodyCapsule {
  readonly start: Joint;
  readonly end?: Joint;
  readonly radius: number;
}

/** How to make `Bones`. */
export interface BonesOptions {
  /** From the root to the tip, each a child of the one before. The last is not turned, unless there is a `tip`. */
  bones: readonly Joint[];
  /** Where the last bone ends, in its own axes. */
  tip?: VectorInput;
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
  /** How far it keeps from capsules and colliders; by default 0. */
  radius?: number;
  /** The parts of the body that it avoids, which follow their joints. They are added to `colliders`. */
  capsules?: readonly BodyCapsule[];
  /** The level that it lives in. */
  colliders?: Colliders;
}

const known = [
  "bones",
  "tip",
  "frequency",
  "dampingRatio",
  "gravity",
  "damping",
  "wind",
  "radius",
  "capsules",
  "colliders",
];
const IDENTITY = [1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1];
/** The numbers in a bone: its translation, rotation and scale. */
const SIZE = 10;
const line = { start: [0, 0, 0], end: [0, 0, 0] };

function locate(joint: Joint, out: number[]): void {
  joint.updateWorldMatrix(true, false);
  for (let axis = 0; axis < 3; axis++) out[axis] = joint.matrixWorld.elements[12 + axis] as number;
}

/** Where a capsule now is, until this is next asked. */
function lineOf({ start, end = start }: BodyCapsule): typeof line {
  locate(start, line.start);
  locate(end, line.end);
  return line;
}

/** A tail, a braid or an antenna: bones that swing after the character's motion, and return to the animated pose. */
export class Bones {
  #handle: Skeleton | undefined;
  readonly #bones: readonly Joint[];
  readonly #turned: number;
  readonly #first: number;
  readonly #colliders: Colliders | undefined;
  readonly #capsules: (BodyCapsule & { readonly id: number })[] = [];

  /** At rest in the bones' present pose. */
  constructor(options: BonesOptions) {
    checkOptions(options, known);
    const { bones, tip, capsules = [] } = options;
    if (
      !Array.isArray(bones) ||
      !bones.every((bone, i) => bone?.quaternion && (i === 0 || bone.parent === bones[i - 1]))
    )
      throw new TypeError("bones must be an array in which each is the child of the one before");
    this.#bones = [...bones];
    this.#turned = bones.length - (tip ? 0 : 1);
    const pose = new Float64Array(16 + SIZE * (this.#turned + 1));
    this.#write(pose, 0);
    if (tip) pose.set([...vector("tip", tip).subarray(0, 3), 0, 0, 0, 1, 1, 1, 1], pose.length - SIZE);
    this.#handle = Skeleton.make(pose);
    check(this.#handle !== undefined);
    this.#first = this.#skeleton.address() / 8;

    this.setTuning({ frequency: options.frequency ?? 2, dampingRatio: options.dampingRatio ?? 0.3 });
    if (options.gravity !== undefined) this.setGravity(options.gravity);
    if (options.damping !== undefined) this.setDamping(options.damping);
    if (options.wind !== undefined) this.setWind(options.wind);
    if (options.radius !== undefined) check(this.#skeleton.set_radius(number("radius", options.radius)));
    const level = levelOf(options.colliders) ?? (capsules.length > 0 ? new Colliders() : undefined);
    this.#colliders = level;
    for (const capsule of capsules) {
      checkOptions(capsule, ["start", "end", "radius"]);
      if (!(capsule.start?.matrixWorld && (capsule.end ?? capsule.start).matrixWorld))
        throw new TypeError("a capsule's start and end must be joints; put fixed solids in colliders");
      if (level)
        this.#capsules.push({
          ...capsule,
          id: level.add({ ...lineOf(capsule), radius: capsule.radius, friction: 0 }),
        });
    }
  }

  /** Reads the pose, moves on by `dt` seconds, and turns the bones. Call it after the animation's update. */
  step(dt: number): void {
    const skeleton = this.#skeleton;
    const level = this.#colliders;
    this.#pose();
    for (let i = 0; i < this.#capsules.length; i++) {
      const capsule = this.#capsules[i] as BodyCapsule & { id: number };
      level?.move(capsule.id, lineOf(capsule));
    }
    check(level ? skeleton.step_in(seconds(dt), level.level) : skeleton.step(seconds(dt)));
    this.#turn();
  }

  /** Puts it at rest in its pose. Call it when the character has jumped to another place. */
  reset(): void {
    this.#pose();
    for (const capsule of this.#capsules) this.#colliders?.teleport(capsule.id, lineOf(capsule));
    check(this.#skeleton.reset());
    this.#turn();
  }

  /** Sets the frequency and the damping ratio of its slowest sway, whatever its number of bones. */
  setTuning(tuning: { frequency: number; dampingRatio: number }): void {
    checkOptions(tuning, ["frequency", "dampingRatio"]);
    check(
      this.#skeleton.set_tuning(
        number("frequency", tuning.frequency),
        number("dampingRatio", tuning.dampingRatio),
      ),
    );
  }

  /** Sets gravity, in m/s². A number is straight down. */
  setGravity(gravity: number | VectorInput): void {
    const a = gravityOf(gravity);
    check(this.#skeleton.set_gravity(a[0], a[1], a[2]));
  }

  /** Sets the air's drag, in 1/s. */
  setDamping(damping: number): void {
    check(this.#skeleton.set_damping(number("damping", damping)));
  }

  /** Sets the air's velocity, which acts through the damping. */
  setWind(wind: VectorInput): void {
    const a = vector("wind", wind);
    check(this.#skeleton.set_wind(a[0], a[1], a[2]));
  }

  /** Whether it has come to rest. */
  get isAsleep(): boolean {
    return check(this.#skeleton.is_asleep())[0] === 1;
  }

  /** Takes its capsules out of the level, and frees its wasm memory. It cannot be used again. */
  dispose(): void {
    for (const { id } of this.#capsules.splice(0)) this.#colliders?.remove(id);
    this.#handle?.free();
    this.#handle = undefined;
  }

  get #skeleton(): Skeleton {
    return alive("chain of bones", this.#handle);
  }

  /** Writes the parent's matrix and each bone, as bones.rs reads them. */
  #write(out: Float64Array, first: number): void {
    const parent = this.#bones[0]?.parent;
    parent?.updateWorldMatrix(true, false);
    out.set(parent?.matrixWorld.elements ?? IDENTITY, first);
    for (let i = 0; i < this.#bones.length; i++) {
      const { position, quaternion, scale } = this.#bones[i] as Joint;
      const at = first + 16 + SIZE * i;
      copyVector(vector("position", position), out, at);
      out[at + 3] = quaternion.x;
      out[at + 4] = quaternion.y;
      out[at + 5] = quaternion.z;
      out[at + 6] = quaternion.w;
      copyVector(vector("scale", scale), out, at + 7);
    }
  }

  #pose(): void {
    const skeleton = this.#skeleton;
    this.#write(memory(), this.#first);
    check(skeleton.pose());
  }

  #turn(): void {
    this.#skeleton.turn();
    const parts = memory();
    for (let i = 0; i < this.#turned; i++) {
      const at = this.#first + 19 + SIZE * i;
      this.#bones[i]?.quaternion.set(
        parts[at] as number,
        parts[at + 1] as number,
        parts[at + 2] as number,
        parts[at + 3] as number,
      );
    }
  }
}
