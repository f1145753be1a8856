// Times ropes in wasm, their tubes beside Three's, and bones beside three-vrm's.

import {
  VRMSpringBoneCollider,
  VRMSpringBoneColliderShapeCapsule,
  VRMSpringBoneJoint,
  VRMSpringBoneManager,
} from "@pixiv/three-vrm-springbone";
import { Bones } from "huygens/rig";
import { Rope, Tube } from "huygens/rope";
import * as THREE from "three";

for (const [state, angle] of Object.entries({ awake: 1, asleep: 0 })) {
  const end = [Math.sin(angle), -Math.cos(angle)];
  const ropes = Array.from({ length: 200 }, () => new Rope({ start: [0, 0], end, links: 20 }));
  const times = Array.from({ length: 300 }, () => {
    const start = performance.now();
    for (const rope of ropes) rope.step(1 / 60);
    return 1e3 * (performance.now() - start);
  });
  console.log(
    `200 ropes of 20 links, ${state}: ${times
      .slice(100)
      .sort((a, b) => a - b)[100]
      .toFixed(0)} µs a frame`,
  );
}

/** The median microseconds of each of some functions, which take turns. */
function race(...rivals) {
  const times = rivals.map(() => []);
  for (let frame = 0; frame < 1200; frame++) {
    for (const [index, rival] of rivals.entries()) {
      const start = performance.now();
      rival(frame / 60);
      times[index].push(1e3 * (performance.now() - start));
    }
  }
  return times.map((list) => list.slice(600).sort((a, b) => a - b)[300]);
}

const rope = new Rope({ start: [0, 0], end: [2, 0], links: 40, endMass: 10 });
const tube = new Tube({ links: 40, sides: 8, subdivisions: 2 });
const [positions, normals] = [0, 1].map(() => new Float32Array(3 * tube.vertices));
const curve = new THREE.CatmullRomCurve3(Array.from({ length: 41 }, () => new THREE.Vector3()));
const [stepping, ours, theirs] = race(
  () => rope.step(1 / 60),
  () => {
    tube.trace(rope);
    tube.readMesh(positions, normals);
  },
  () => {
    for (const [point, out] of curve.points.entries()) rope.readPoint(point, out);
    curve.updateArcLengths();
    new THREE.TubeGeometry(curve, 80, 0.02, 8).dispose();
  },
);
console.log(
  `A rope of 40 links: ${stepping.toFixed(0)} µs to step, ${ours.toFixed(0)} for its Tube, ${theirs.toFixed(0)} for a TubeGeometry`,
);

/** Twenty dancing characters, each with a tail of eight bones beside a capsule. */
function dancers(animate) {
  const all = Array.from({ length: 20 }, () => {
    const [hips, head, ...bones] = Array.from({ length: 10 }, () => new THREE.Bone());
    head.position.y = 0.6;
    hips.add(head);
    for (const [index, bone] of bones.entries()) {
      bone.position.z = index === 0 ? -0.3 : -0.1;
      (bones[index - 1] ?? hips).add(bone);
    }
    hips.updateMatrixWorld();
    return [hips, animate(hips, head, bones)];
  });
  return (t) => {
    for (const [hips, step] of all) {
      hips.position.x = 0.5 * Math.sin(4 * t);
      hips.rotation.y = Math.sin(3 * t);
      step();
    }
  };
}

const [tails, springBones] = race(
  dancers((start, end, bones) => {
    const tail = new Bones({ bones, radius: 0.03, capsules: [{ start, end, radius: 0.2 }] });
    return () => tail.step(1 / 60);
  }),
  dancers((hips, head, bones) => {
    const collider = new VRMSpringBoneCollider(
      new VRMSpringBoneColliderShapeCapsule({ radius: 0.2, tail: head.position }),
    );
    hips.add(collider);
    const manager = new VRMSpringBoneManager();
    for (let i = 1; i < bones.length; i++)
      manager.addJoint(
        new VRMSpringBoneJoint(bones[i - 1], bones[i], { hitRadius: 0.03 }, [{ colliders: [collider] }]),
      );
    manager.setInitState();
    return () => manager.update(1 / 60);
  }),
);
console.log(
  `A tail of 8 bones: ${(tails / 20).toFixed(1)} µs a frame, and ${(springBones / 20).toFixed(1)} for three-vrm, which is ${(springBones / tails).toFixed(2)}× ours`,
);
