/** A Three.js object's place in the world, rather than in its parent. */

import type { Placeable } from "./shapes.js";

interface Parts {
  x: number;
  y: number;
  z: number;
  w?: number;
}

/** As much of a `THREE.Object3D` as is needed. */
export interface Nested<V, Q> {
  readonly position: V;
  readonly quaternion: Q;
  readonly parent: { worldToLocal(point: V): V; getWorldQuaternion(out: Q): Q } | null;
  getWorldPosition(out: V): V;
  getWorldQuaternion(out: Q): Q;
}

/** Axes that read `buffer` afresh from x on, and pass it on once a whole vector has been written. */
function view(buffer: Parts, axes: (keyof Parts)[], read: () => void, write: () => void): Parts {
  const accessor = (axis: keyof Parts): PropertyDescriptor => ({
    get() {
      if (axis === "x") read();
      return buffer[axis];
    },
    set(value: number) {
      if (axis === "x") read();
      buffer[axis] = value;
      if (axes.length === 3 ? axis !== "x" : axis === "w") write();
    },
  });
  return Object.defineProperties({}, Object.fromEntries(axes.map((axis) => [axis, accessor(axis)]))) as Parts;
}

/** A stand-in for `object`, for any `follow` or `place` to use its place in the world. Make it once. */
export function inWorld<
  V extends Parts & { clone(): V; copy(other: V): V },
  Q extends Parts & { clone(): Q; copy(other: Q): Q; invert(): Q; multiply(other: Q): Q },
>(object: Nested<V, Q>): Placeable {
  const [point, turn] = [object.position.clone(), object.quaternion.clone()];
  const setPoint = (): void => {
    object.position.copy(point);
    object.parent?.worldToLocal(object.position);
  };
  const setTurn = (): void => {
    if (object.parent) object.parent.getWorldQuaternion(object.quaternion).invert().multiply(turn);
    else object.quaternion.copy(turn);
  };
  return {
    position: view(point, ["x", "y", "z"], () => object.getWorldPosition(point), setPoint),
    quaternion: view(turn, ["x", "y", "z", "w"], () => object.getWorldQuaternion(turn), setTurn),
  };
}
