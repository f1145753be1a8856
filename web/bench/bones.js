// A dancing character's bones, beside three-vrm's on the same spring joints and colliders.

import * as VRM from "@pixiv/three-vrm-springbone";
import { Bones } from "huygens/rope";
import * as THREE from "three";
import { race } from "./race.js";

const { VRMSpringBoneCollider, VRMSpringBoneColliderShapeCapsule, VRMSpringBoneJoint } = VRM;

function joint(parent, x, y, z) {
  const bone = new THREE.Bone();
  bone.position.set(x, y, z);
  parent.add(bone);
  return bone;
}

function capsule(parent, radius, length) {
  const tail = new THREE.Vector3(0, length, 0);
  const collider = new VRMSpringBoneCollider(new VRMSpringBoneColliderShapeCapsule({ radius, tail }));
  parent.add(collider);
  return collider;
}

/** Half of its chains are hair, and half a skirt that its legs kick. Each has six bones and a tip, and avoids four capsules. */
function dancer(chains) {
  const scene = new THREE.Group();
  const hips = joint(scene, 0, 1, 0);
  const head = joint(joint(hips, 0, 0.3, 0), 0, 0.3, 0);
  const legs = [-0.08, 0.08].map((x) => joint(hips, x, -0.05, 0));
  const colliders = [
    capsule(head, 0.1, 0.03),
    capsule(hips, 0.12, 0.35),
    ...legs.map((it) => capsule(it, 0.07, -0.45)),
  ];
  const springBoneManager = new VRM.VRMSpringBoneManager();
  for (let chain = 0; chain < chains; chain++) {
    const [x, z] = [Math.cos, Math.sin].map((it) => it((2 * Math.PI * chain) / chains));
    let bone = chain % 2 ? joint(head, 0.13 * x, 0.03, 0.13 * z) : joint(hips, 0.18 * x, 0, 0.16 * z);
    for (let i = 0; i < 6; i++) {
      const next = joint(bone, 0.008 * x, -0.06, 0.008 * z);
      const settings = { hitRadius: 0.02, gravityPower: 0.1 };
      springBoneManager.addJoint(new VRMSpringBoneJoint(bone, next, settings, [{ colliders }]));
      bone = next;
    }
  }
  springBoneManager.setInitState();
  const dance = (t) => {
    scene.position.x = 0.3 * Math.sin(2 * t);
    hips.rotation.y = Math.sin(3 * t);
    head.rotation.z = 0.2 * Math.sin(4 * t);
    for (const [i, leg] of legs.entries()) leg.rotation.x = 0.6 * Math.sin(6 * t + Math.PI * i);
  };
  return { scene, springBoneManager, dance };
}

console.log(
  "| Chains | Frames a second | Counting | huygens, µs a frame | three-vrm | Ratio |\n|---|---|---|---|---|---|",
);
for (const [chains, rate] of [
  [40, 60],
  [40, 144],
  [40, 30],
]) {
  for (const isDrawn of [false, true]) {
    const rivals = [true, false].map((isOurs) => {
      const vrm = dancer(chains);
      const bones = isOurs && Bones.fromVRM(vrm);
      return (t) => {
        vrm.dance((60 * t) / rate);
        if (bones) bones.step(1 / rate);
        else vrm.springBoneManager.update(1 / rate);
        if (isDrawn) vrm.scene.updateMatrixWorld();
      };
    });
    const [ours, theirs] = race(...rivals);
    const counting = isDrawn ? "with the renderer's matrices" : "the step";
    console.log(
      `| ${chains} | ${rate} | ${counting} | ${ours.toFixed(0)} | ${theirs.toFixed(0)} | ${(theirs / ours).toFixed(2)} |`,
    );
  }
}
