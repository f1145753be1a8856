/**
 * Keeping a world's mirror in step with rapier's colliders.
 *
 * rapier does not say what has changed, and each question is a call into its wasm. So a collider is read
 * only if it is new, moving or near a rope. The rest take turns.
 */

import type { Mirror, Region } from "../rope/engine.js";
import { DYNAMIC, FIXED, nextPose } from "./bodies.js";
import { add, carry, length, UPRIGHT, ZERO } from "./pose.js";
import { type Solids, sizesOf, solidsOf } from "./shapes.js";
import type { RapierCollider, RapierWorld, Vector } from "./types.js";

/** How many of the far and still ones are read in a frame. */
const TURNS = 16;

interface Known extends Solids {
  readonly collider: RapierCollider;
  /** What its solids were made from. */
  shape: object | undefined;
  sizes: number[];
  position: Vector;
  /** Whether it is to be read wherever it is. */
  isDue: boolean;
}

function isIn({ centre, halfExtents }: Region, { position, reach }: Known): boolean {
  return (
    Math.abs(position.x - centre.x) <= halfExtents.x + reach &&
    Math.abs(position.y - centre.y) <= halfExtents.y + reach &&
    Math.abs(position.z - centre.z) <= halfExtents.z + reach
  );
}

/** rapier has 16 groups. One that is in all of those is in all 32. */
const widen = (groups: number): number => (groups === 0xffff ? 0xffffffff : groups);

export class Level {
  readonly #physics: RapierWorld;
  readonly #known = new Map<RapierCollider, Known>();
  /** The same, in rapier's order. */
  #list: Known[] = [];
  #turn = 0;

  constructor(physics: RapierWorld) {
    this.#physics = physics;
  }

  update(mirror: Mirror, dt: number): void {
    this.#enrol(mirror);
    const mark = (collider: RapierCollider): true => {
      const known = this.#known.get(collider);
      if (known) known.isDue = true;
      return true;
    };
    this.#physics.forEachActiveRigidBody((body) => {
      for (let index = body.numColliders(); index-- > 0; ) mark(body.collider(index));
    });
    // rapier knows what has been moved near a rope, and the last reading tells what was there before.
    const { regions } = mirror;
    for (const it of regions)
      this.#physics.collidersWithAabbIntersectingAabb(it.centre, it.halfExtents, mark);
    for (let turn = Math.min(TURNS, this.#list.length); turn > 0; turn--) {
      this.#turn = (this.#turn + 1) % this.#list.length;
      (this.#list[this.#turn] as Known).isDue = true;
    }
    for (const known of this.#list) {
      for (let i = 0; i < regions.length && !known.isDue; i++)
        known.isDue = isIn(regions[i] as Region, known);
      if (known.isDue) this.#read(known, mirror, dt);
    }
  }

  /** Finds the colliders that have been added or removed. */
  #enrol(mirror: Mirror): void {
    const old = this.#list;
    let [count, isSame] = [0, true];
    this.#physics.forEachCollider((collider) => {
      if (old[count++]?.collider !== collider) isSame = false;
    });
    if (isSame && count === old.length) return;

    const list: Known[] = [];
    this.#physics.forEachCollider((collider) => {
      const known = this.#known.get(collider);
      list.push(
        known ?? { collider, shape: undefined, sizes: [], solids: [], reach: 0, position: ZERO, isDue: true },
      );
    });
    this.#known.clear();
    for (const known of list) this.#known.set(known.collider, known);
    for (const { collider } of old) if (!this.#known.has(collider)) mirror.remove(collider.handle);
    this.#list = list;
  }

  #read(known: Known, mirror: Mirror, dt: number): void {
    const { collider } = known;
    const parent = collider.parent();
    const type = parent?.bodyType() ?? FIXED;
    // A collider's own pose lags a step behind a body that the game has moved.
    const frame = parent && nextPose(parent, dt);
    const local = frame
      ? {
          position: collider.translationWrtParent() ?? ZERO,
          rotation: collider.rotationWrtParent() ?? UPRIGHT,
        }
      : { position: collider.translation(), rotation: collider.rotation() };
    const { position, rotation } = frame ? carry(frame, local) : local;
    known.position = position;
    const isSoft = collider.isDeformable?.();
    // One that is not solid needs its reach too, to be read again when a rope is near.
    if (!isSoft) this.#shape(known);
    if (isSoft || collider.isSensor() || !collider.isEnabled() || parent?.isEnabled() === false) {
      mirror.remove(collider.handle);
      known.isDue = false;
      return;
    }

    const body = type === DYNAMIC ? parent : null;
    const arm = body ? length(add(local.position, body.localCom(), -1)) + known.reach : 0;
    const spin = body ? length(body.angvel()) : 0;
    const groups = collider.collisionGroups();
    mirror.set(collider.handle, {
      solids: known.solids,
      position,
      rotation,
      friction: collider.friction(),
      groups: { memberships: widen(groups >>> 16), filter: widen(groups & 0xffff) },
      body: body?.handle,
      speed: body ? length(body.linvel()) + (spin && spin * arm) : 0,
    });
    // One that has just stopped is read once more.
    known.isDue = type !== FIXED && !parent?.isSleeping();
  }

  #shape(known: Known): void {
    const [shape, sizes] = [known.collider.shape, sizesOf(known.collider)];
    if (shape === known.shape && sizes.every((it, index) => it === known.sizes[index])) return;
    const { solids, reach } = solidsOf(known.collider, sizes);
    [known.shape, known.sizes, known.solids, known.reach] = [shape, sizes, solids, reach];
  }
}
