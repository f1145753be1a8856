// Whole characters, in Three.js and beside three-vrm.

import * as VRM from "@pixiv/three-vrm-springbone";
import { Bones } from "huygens/rope";
import * as THREE from "three";
import { expect, test } from "vitest";

const place = (it) => it.getWorldPosition(new THREE.Vector3());
const STRAIGHT = new THREE.Quaternion();

/** Bones under `parent`, the first at `start` and each of the rest at `offset` from the last. */
function line(parent, count, start, offset) {
  const bones = Array.from({ length: count }, () => new THREE.Bone());
  for (const [index, bone] of bones.entries()) {
    bone.position.set(...(index === 0 ? start : offset));
    (bones[index - 1] ?? parent).add(bone);
  }
  return bones;
}

function character() {
  const model = new THREE.Group();
  const [hips, head] = line(model, 2, [0, 1, 0], [0, 0.6, 0]);
  const tail = line(hips, 5, [0, 0, -0.1], [0, 0, -0.1]);
  return { scene: new THREE.Scene().add(model), model, hips, head, tail };
}

function play(bones, frames, move = () => {}, rate = 60) {
  for (let frame = 1; frame <= frames; frame++) {
    move(frame / rate);
    bones.step(1 / rate);
  }
}

test("one object sways every chain and branch, each with its own settings", () => {
  const { model, head, tail } = character();
  const fork = line(tail[1], 3, [0.05, 0, -0.1], [0, 0, -0.1]);
  const [hair] = line(head, 1, [0, 0.1, 0], []);
  tail[4].add(new THREE.Mesh());
  const bones = new Bones({ chains: [tail[0], { root: hair, tip: [0.2, 0, 0], gravity: 1 }], frequency: 1 });
  play(bones, 10, (t) => model.position.setX(t * t));
  expect([bones.chains, tail[4].quaternion.angleTo(STRAIGHT)]).toEqual([2, 0]);
  for (const bone of [tail[0], fork[0]]) expect(bone.quaternion.angleTo(STRAIGHT)).toBeGreaterThan(1e-3);
  play(bones, 900);
  // One bone is an oscillator, which gravity moves by g/ω².
  expect(hair.localToWorld(new THREE.Vector3(0.2, 0, 0)).y - 1.7).toBeCloseTo(-1 / (2 * Math.PI) ** 2, 3);
  expect([bones.isAsleep, fork[0].quaternion.angleTo(STRAIGHT)]).toEqual([true, expect.closeTo(0, 4)]);
  bones.setGravity(0, 1);
  expect(bones.isAsleep).toBe(false);
  expect(() => bones.setGravity(0, 2)).toThrow("chain must be one that it has");
});

test("a pose that is set by Euler angles is returned to", () => {
  const { model, tail } = character();
  const bones = new Bones({ bones: tail });
  play(bones, 480, (t) => {
    for (const bone of tail) bone.rotation.z = 0.2;
    model.position.x = Math.sin(9 * Math.min(t, 1));
  });
  const pose = new THREE.Quaternion().setFromEuler(new THREE.Euler(0, 0, 0.2));
  for (const bone of tail) expect(bone.quaternion.angleTo(pose)).toBeLessThan(1e-4);
});

test("bones whose matrices do not update themselves are seen to move", () => {
  const [manual, usual] = [false, true].map((matrixAutoUpdate) => {
    const { scene, model, hips, tail } = character();
    scene.updateMatrixWorld();
    for (const bone of [hips, ...tail]) bone.matrixAutoUpdate = matrixAutoUpdate;
    play(new Bones({ bones: tail }), 10, (t) => model.position.setX(t));
    scene.updateMatrixWorld();
    return tail[4].matrixWorld.elements;
  });
  expect(manual).toEqual(usual);
  expect(Math.abs(manual[12] - 1 / 6)).toBeGreaterThan(0.02);
});

test("hair stays outside a head as the character is scaled by 8", () => {
  const { model, head } = character();
  const hair = line(head, 7, [0, 0.13, 0], [0.05, 0, 0]);
  hair[3].position.x = 1e-7;
  const capsules = [{ start: head, radius: 0.12 }];
  const bones = new Bones({ root: hair[0], capsules, gravity: 9.81, frequency: 0.3, dampingRatio: 1 });
  for (const scale of [1, 8]) {
    model.scale.setScalar(scale);
    play(bones, 400);
    expect(Math.min(...hair.map((it) => place(it).distanceTo(place(head)))) / scale).toBeCloseTo(0.12, 2);
  }
});

test("a body that is moved at 50 Hz does not shake bones at 144 Hz, and a space hides its motion", () => {
  const sway = (options, from) => {
    const { model, tail } = character();
    const bones = new Bones({ bones: tail, ...options(model) });
    let widest = 0;
    const move = (t) => {
      if (t > from) widest = Math.max(widest, Math.abs(place(tail[4]).x - model.position.x));
      model.position.x = 0.1 * Math.floor(50 * t);
    };
    play(bones, 6 * 144, move, 144);
    return widest;
  };
  expect(sway(() => ({}), 0)).toBeGreaterThan(0.1);
  expect(sway(() => ({}), 3)).toBeLessThan(0.002);
  expect(sway((space) => ({ space }), 0)).toBeLessThan(1e-9);
});

test("a restored character replays to the bit, and damaged bytes change nothing", () => {
  const { model, tail } = character();
  const bones = new Bones({ bones: tail });
  const turns = () => tail.map((it) => it.quaternion.toArray());
  play(bones, 9, (t) => model.position.setX(t * t));
  const [bytes, then] = [bones.save(), turns()];
  const replay = () => {
    play(bones, 20, (t) => model.position.setY(t));
    return turns();
  };
  const end = replay();
  expect(() => bones.restore(bytes.with(40, ~bytes[40]))).toThrow("damaged");
  expect(turns()).toEqual(end);
  bones.restore(bytes);
  expect([turns(), replay()]).toEqual([then, end]);
});

test("a wrong character is refused by name", () => {
  const { head, tail } = character();
  for (const [options, words] of [
    [{}, "either a root"],
    [{ chains: [] }, "chains must be an array"],
    [{ chains: [tail[0], tail[2]] }, "only one chain"],
    [{ chains: [{ root: tail[0], colour: 1 }] }, "no option colour"],
    [{ root: tail[4] }, "from 2 to"],
    [{ root: tail[0], space: [0, 0, 0] }, "space must be a joint"],
    [{ root: tail[0], capsules: [{ start: [0, 0, 0], radius: 1 }] }, "start must be a joint"],
    [{ root: tail[0], capsules: [{ start: head, radius: -1 }] }, "radius must be"],
  ])
    expect(() => new Bones(options)).toThrow(words);
});

/** A character as three-vrm's loader leaves one. */
function avatar(count, settings, shape, isCentred = false) {
  const { scene, model, head } = character();
  const hair = line(head, count, [0, 0.13, 0], [0.06, 0, 0]);
  const colliders = shape ? [new VRM.VRMSpringBoneCollider(shape)] : [];
  for (const collider of colliders) head.add(collider);
  scene.updateMatrixWorld();
  const springBoneManager = new VRM.VRMSpringBoneManager();
  for (let i = 1; i < count; i++) {
    const joint = new VRM.VRMSpringBoneJoint(hair[i - 1], hair[i], settings, [{ colliders }]);
    if (isCentred) joint.center = model;
    springBoneManager.addJoint(joint);
  }
  springBoneManager.setInitState();
  return { scene: model, springBoneManager, head, hair, step: (dt) => springBoneManager.update(dt) };
}

test.each([2, 4, 9])("a VRM's chain of %i droops and streams as it does in three-vrm at 60 Hz", (count) => {
  for (const [gravityPower, speed] of [
    [0.02, 0],
    [0, 0.05],
  ]) {
    const [theirs, ours] = [false, true].map((isOurs) => {
      const vrm = avatar(count, { stiffness: 1.5, gravityPower, dragForce: 0.5 });
      play(isOurs ? Bones.fromVRM(vrm) : vrm, 600, (t) => vrm.scene.position.setY(speed * t));
      vrm.scene.updateMatrixWorld();
      return place(vrm.hair.at(-1)).y - place(vrm.hair[0]).y;
    });
    expect(Math.abs(ours / theirs - 1)).toBeLessThan(0.1);
  }
});

test("a VRM's colliders, hit radii and centre are kept, and its springs are given back", () => {
  const offset = new THREE.Vector3(0.15, -0.05, -0.1);
  const shape = new VRM.VRMSpringBoneColliderShapeCapsule({
    radius: 0.1,
    offset,
    tail: offset.clone().setZ(0.1),
  });
  const vrm = avatar(7, { stiffness: 0.2, gravityPower: 0.5, hitRadius: 0.02 }, shape, true);
  vrm.scene.scale.setScalar(2);
  const bones = Bones.fromVRM(vrm);
  expect(() => Bones.fromVRM(vrm)).toThrow("no other Bones");
  play(bones, 600, (t) => {
    vrm.scene.position.x = Math.sin(9 * t);
    vrm.step(1 / 60);
  });
  const gaps = vrm.hair.map((it) => vrm.head.worldToLocal(place(it)).setZ(-0.1).distanceTo(offset));
  expect([bones.isAsleep, Math.min(...gaps)]).toEqual([true, expect.closeTo(0.12, 2)]);
  bones.dispose();
  expect([vrm.springBoneManager.joints.size, vrm.hair[0].quaternion.angleTo(STRAIGHT)]).toEqual([6, 0]);
});
