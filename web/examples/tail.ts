import { Spring, Tuning } from "huygens";
import { Bones } from "huygens/rope";
import * as THREE from "three";
import { camera, onPress, run, scene, solid } from "./stage.js";

const [COUNT, STEP] = [9, 0.13];
const hips = new THREE.Bone();
scene.add(hips);
camera.position.set(0, 1.6, 5);
camera.lookAt(0, 0.8, 0);

function joint(parent: THREE.Object3D, x: number, y: number, z: number): THREE.Bone {
  const bone = new THREE.Bone();
  bone.position.set(x, y, z);
  parent.add(bone);
  return bone;
}
const head = joint(hips, 0, 0.65, 0);
solid(new THREE.CapsuleGeometry(0.25, 0.4).translate(0, 0.2, 0), "#fb923c", hips);
solid(new THREE.SphereGeometry(0.22).translate(0, 0.15, 0), "#fdba74", head);
solid(new THREE.ConeGeometry(0.06, 0.16).rotateX(Math.PI / 2).translate(0, 0.15, 0.26), "#0f172a", head);
for (const x of [-0.12, 0.12])
  solid(new THREE.CapsuleGeometry(0.08, 0.4).translate(x, -0.36, 0), "#c2410c", hips);

// A skinned tail, which is posed curling upwards.
const bones = [joint(hips, 0, 0, -0.22)];
while (bones.length < COUNT) bones.push(joint(bones.at(-1) as THREE.Bone, 0, STEP, 0));
const length = STEP * (COUNT - 1);
const geometry = new THREE.CylinderGeometry(0.03, 0.07, length, 12, 4 * COUNT).translate(
  0,
  length / 2,
  -0.22,
);
const heights = Array.from({ length: geometry.getAttribute("position").count }, (_, vertex) =>
  THREE.MathUtils.clamp(geometry.getAttribute("position").getY(vertex) / STEP - 0.5, 0, COUNT - 1.001),
);
geometry.setAttribute(
  "skinIndex",
  new THREE.Uint16BufferAttribute(
    heights.flatMap((it) => [it, it + 1, 0, 0]),
    4,
  ),
);
geometry.setAttribute(
  "skinWeight",
  new THREE.Float32BufferAttribute(
    heights.flatMap((it) => [1 - (it % 1), it % 1, 0, 0]),
    4,
  ),
);
const skin = new THREE.SkinnedMesh(geometry, new THREE.MeshStandardMaterial({ color: "#fdba74" }));
scene.add(skin).updateMatrixWorld();
skin.bind(new THREE.Skeleton(bones));
skin.frustumCulled = false;
for (const [index, bone] of bones.entries()) bone.rotation.x = index === 0 ? -1.9 : 0.3;

const tail = new Bones({
  bones,
  frequency: 1.6,
  dampingRatio: 0.25,
  radius: 0.05,
  capsules: [{ start: hips, end: head, radius: 0.25 }],
});

const walk = new Spring({ tuning: Tuning.GENTLE, position: -1, target: 1 });
const facing = new Spring({ tuning: Tuning.SMOOTH, target: Math.PI / 2 });
onPress((side) => {
  walk.setTarget(1.3 * side);
  facing.setTarget((side * Math.PI) / 2);
});

let time = 0;
run("Tap either side, or press ← or →, to run there.", (dt) => {
  time += dt;
  walk.step(dt);
  facing.step(dt);
  hips.position.set(walk.position, 0.65 + 0.03 * Math.abs(walk.velocity * Math.sin(9 * time)), 0);
  hips.rotation.y = facing.position;
  bones[0]?.rotation.set(-1.9, 0, 0.25 * Math.sin(3 * time)); // the animation: a slow wag
  tail.step(dt);
});
