import RAPIER from "@dimforge/rapier3d-compat";
import { rapier } from "huygens/rapier";
import { Rope, Tube, World } from "huygens/rope";
import * as THREE from "three";
import { camera, onPress, run, solid, tubeMesh } from "./stage.js";

await RAPIER.init();
const physics = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
const HEIGHT = 12;

function block(x: number, y: number, halfWidth: number, halfHeight: number): void {
  physics.createCollider(RAPIER.ColliderDesc.cuboid(halfWidth, halfHeight, 0.5).setTranslation(x, y, 0));
  solid(new THREE.BoxGeometry(2 * halfWidth, 2 * halfHeight, 1), "#475569").position.set(x, y, 0);
}
block(-4.5, HEIGHT / 2, 0.4, HEIGHT / 2);
block(-2.5, HEIGHT + 0.1, 2.4, 0.1);
physics.createCollider(RAPIER.ColliderDesc.cuboid(30, 1, 30).setTranslation(0, -1, 0));
camera.position.set(0, 6.5, 19);

const jumper = physics.createRigidBody(
  RAPIER.RigidBodyDesc.dynamic()
    .setTranslation(1, HEIGHT + 0.8, 0)
    .setLinvel(0.5, 0, 0)
    .setAngularDamping(1),
);
physics.createCollider(RAPIER.ColliderDesc.capsule(0.55, 0.25).setMass(80), jumper);
const figure = solid(new THREE.CapsuleGeometry(0.25, 1.1), "#fb923c");
solid(new THREE.SphereGeometry(0.2), "#fde68a", figure).position.y = 0.95;

// 80 kg stretches it by a third at rest.
const ropes = new World({ engine: rapier(physics) });
const cord = ropes.add(
  new Rope({
    start: [0, HEIGHT],
    end: [1, HEIGHT],
    length: 4,
    links: 30,
    radius: 0.04,
    linearDensity: 0.5,
    stiffness: 2400,
    dampingRatio: 0.05,
    damping: 0.3,
  }),
);
cord.tie(cord.links, jumper, [0, -0.85, 0]);
const tube = new Tube({ links: cord.links, radius: 0.04 });
const drawCord = tubeMesh(tube, "#22d3ee");

onPress((side) => jumper.applyImpulse({ x: 120 * side, y: -400, z: 0 }, true));

run("An 80 kg rapier body on an elastic cord. Tap or press Space to tug it.", (frame) => {
  physics.timestep = Math.min(frame, 1 / 20);
  ropes.step(physics.timestep);
  if (frame > 0) physics.step();

  figure.position.copy(jumper.translation());
  figure.quaternion.copy(jumper.rotation());
  tube.trace(cord);
  drawCord();
});
