import RAPIER from "@dimforge/rapier3d-compat";
import { rapier } from "huygens/rapier";
import { Rope, Tube, World } from "huygens/rope";
import * as THREE from "three";
import { camera, onPress, run, solid, tubeMesh } from "./stage.js";

await RAPIER.init();
const physics = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
physics.createCollider(RAPIER.ColliderDesc.cuboid(30, 1, 30).setTranslation(0, -1, 0));

function box(x: number, y: number, half: number, mass: number, color: string) {
  const body = physics.createRigidBody(RAPIER.RigidBodyDesc.dynamic().setTranslation(x, y, 0));
  physics.createCollider(RAPIER.ColliderDesc.cuboid(half, half, half).setMass(mass), body);
  return { body, mesh: solid(new THREE.BoxGeometry(2 * half, 2 * half, 2 * half), color) };
}
const crate = box(-1.5, 0.4, 0.4, 500, "#fb923c");
const boxes = [crate, ...[0, 1, 2, 3, 4].map((level) => box(1.2, 0.25 + 0.5 * level, 0.25, 5, "#22d3ee"))];

const HEIGHT = 4.5;
solid(new THREE.BoxGeometry(7, 0.15, 0.2), "#475569").position.set(0, HEIGHT + 0.15, 0);
for (const x of [-3.4, 3.4])
  solid(new THREE.BoxGeometry(0.2, HEIGHT + 0.1, 0.2), "#475569").position.set(x, HEIGHT / 2, 0);
const trolley = solid(new THREE.BoxGeometry(0.5, 0.2, 0.4), "#a78bfa").position.set(-1.5, HEIGHT, 0);
camera.position.z = 9;

const ropes = new World({ engine: rapier(physics) });
const rope = ropes.add(
  new Rope({ start: trolley, end: [-1.3, 0.8, 0.1], links: 24, radius: 0.025, damping: 0.5 }),
);
rope.tie(rope.links, crate.body, [0.2, 0.4, 0.1]);
const tube = new Tube({ links: rope.links, radius: 0.025 });
const drawRope = tubeMesh(tube, "#e2e8f0");

let isRaised = false;
function toggle(): void {
  isRaised = !isRaised;
  rope.reel(isRaised ? 2.4 : 4.2, 0.8);
}
toggle();
onPress(toggle);

let travel = 0;
run("A 500 kg rapier crate on a huygens rope. Tap or press Space to lower it or to lift it.", (frame) => {
  const dt = Math.min(frame, 1 / 20);
  if (rope.length < 3) travel += dt;
  trolley.x = -1.5 * Math.cos(0.5 * travel);
  rope.pin(0, trolley);

  ropes.step(dt);
  physics.timestep = dt;
  if (dt > 0) physics.step();

  for (const { body, mesh } of boxes) {
    mesh.position.copy(body.translation());
    mesh.quaternion.copy(body.rotation());
  }
  tube.trace(rope);
  drawRope();
});
