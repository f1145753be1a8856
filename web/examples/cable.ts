import { Colliders, Rope, Tube, World } from "huygens/rope";
import * as THREE from "three";
import { camera, onDrag, run, solid, tubeMesh } from "./stage.js";

const [POST, RADIUS, HAND] = [0.25, 0.04, 0.45];
const colliders = new Colliders();
colliders.add({ point: [0, 0, 0], normal: [0, 1, 0] });
colliders.add({ start: [0, 0, 0], end: [0, 1.1, 0], radius: POST });
solid(new THREE.CapsuleGeometry(POST, 1.1, 8, 32), "#475569").position.y = 0.55;
camera.position.set(0, 2.6, 4.2);
camera.lookAt(0, 0.2, 0);

// It comes in along the floor, winds twice up the post, and leaves over its own first stretch.
const turns = Array.from({ length: 57 }, (_, step) => {
  const [angle, radius] = [(step * Math.PI) / 12, POST + 1.2 * RADIUS];
  return [radius * Math.sin(angle), RADIUS + step * 0.006, radius * Math.cos(angle)];
});
const path = [
  [-2, RADIUS, POST + RADIUS],
  ...turns,
  [-0.3, 0.4, -0.55],
  [-1, 0.3, -0.3],
  [-1, 0.3, 1],
  [0.8, 0.3, 1.2],
];
const world = new World({ colliders });
const cable = world.add(new Rope({ path, links: 90, radius: RADIUS, linearDensity: 0.5, damping: 1 }));
const tube = new Tube({ links: cable.links, radius: RADIUS });
const drawCable = tubeMesh(tube, "#fb923c");
const plug = solid(new THREE.SphereGeometry(2 * RADIUS), "#22d3ee");

const [level, target] = [new THREE.Plane(new THREE.Vector3(0, 1, 0), -HAND), new THREE.Vector3()];
let isHeld = false;
onDrag((ray) => {
  isHeld = Boolean(ray?.intersectPlane(level, target));
  if (!isHeld) cable.release(cable.links);
});

const hand = new THREE.Vector3();
run("Drag the cable's end round the post, and over itself. It stalls when it is caught.", (dt) => {
  cable.readPoint(cable.links, plug.position);
  if (isHeld) {
    // A pointer can jump, where a hand has a top speed.
    hand
      .subVectors(target, plug.position)
      .clampLength(0, 6 * Math.min(dt, 0.05))
      .add(plug.position);
    cable.drag(cable.links, hand, { maxForce: 100 });
  }
  world.step(Math.min(dt, 0.05));
  cable.readPoint(cable.links, plug.position);
  tube.trace(cable);
  drawCable();
});
