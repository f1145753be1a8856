import { Spring, Tuning } from "huygens";
import { Colliders, Grapple, SpringyCurve } from "huygens/rope";
import * as THREE from "three";
import { camera, floor, line, onPress, run, scene, solid } from "./stage.js";

const [BLOCK, ROWS] = [24, 12];
const level = new Colliders();
level.add({ point: [0, 0, 0], normal: [0, 1, 0] });
// The floor keeps up with the player, a block at a time, and its far edge is lost in the fog.
floor.scale.setScalar(BLOCK / 3);
scene.fog = new THREE.Fog("#0f172a", 60, 210);

// Two rows of towers. Each leaps ahead once it has been passed, so the street never ends.
const towers = Array.from({ length: 2 * ROWS }, (_, i) => {
  const halfExtents = new THREE.Vector3(6, 20 + 6 * Math.sin(i * i), 7);
  const mesh = solid(
    new THREE.BoxGeometry(...halfExtents.clone().multiplyScalar(2)),
    i % 3 ? "#475569" : "#6d5bb5",
  );
  const side = i % 2 ? 1 : -1;
  mesh.position.set(16 * side, halfExtents.y, -BLOCK * (i >> 1));
  const paint = Object.assign(mesh.material as THREE.Material, { transparent: true });
  return {
    side,
    paint,
    halfExtents,
    centre: mesh.position,
    id: level.add({ centre: mesh.position, halfExtents }),
  };
});

const { position } = solid(new THREE.SphereGeometry(0.6), "#fb923c");
position.set(0, 24, 10);
const options = { position, velocity: [0, 0, -12], colliders: level, mass: 80, radius: 0.6, topSpeed: 40 };
/** A hook for each hand. One that is cut pulls on nothing, and the body flies on. */
const hands = [-1, 1].map((side) => ({
  side,
  hook: new Grapple({ ...options, anchor: position }),
  anchor: new THREE.Vector3(),
  shot: new SpringyCurve({
    start: position,
    end: position,
    frequency: 5,
    dampingRatio: 0.25,
    inertial: true,
  }),
  points: line(40),
}));
for (const { hook } of hands) hook.cut();

function toggle(side: number): void {
  const hand = hands[side < 0 ? 0 : 1] as (typeof hands)[0];
  if (!hand.hook.isBroken) {
    hand.hook.cut();
    return;
  }
  const ahead = towers.filter((it) => it.side === side && it.centre.z < position.z - 12);
  const { centre } = ahead.reduce((nearest, it) => (it.centre.z > nearest.centre.z ? it : nearest));
  hand.anchor.set(centre.x - 6 * side, 2 * centre.y - 1, centre.z);
  hand.hook = hand.hook.attachAnother(hand.anchor);
  hand.hook.reel(Math.max(14, 0.6 * hand.hook.length), 7);
  hand.shot.setEnds(position, hand.anchor);
  hand.shot.shoot(120, [0, 1.5, 0]);
}
onPress(toggle);
toggle(-1);
toggle(1);

const [sight, bounds, point] = [new THREE.Ray(), new THREE.Box3(), new THREE.Vector3()];
/** Fades each tower that is on the line of sight to the player, or is about to be. */
function fadeTowers(dt: number): void {
  sight.set(position, point.subVectors(camera.position, position).normalize());
  sight.recast(2);
  for (const { paint, centre, halfExtents } of towers) {
    bounds.set(centre, centre).expandByVector(halfExtents).expandByScalar(1.5);
    const isInTheWay = sight.intersectBox(bounds, point) && bounds.min.z < camera.position.z;
    paint.opacity = THREE.MathUtils.damp(paint.opacity, isInTheWay ? 0.15 : 1, 20, dt);
  }
}

const view = new Spring({ tuning: Tuning.GENTLE, position: [0, 27, 28] });
run("Tap either side, or press ← or →, to fire that hook and to let it go.", (dt) => {
  Grapple.stepTogether(
    hands.map(({ hook }) => hook),
    dt,
  );
  hands[0]?.hook.readPosition(position);
  for (const { hook, anchor, shot, points } of hands) {
    shot.setEnds(position, anchor);
    shot.step(dt);
    if (hook.isBroken) points.fill(-1000);
    else (shot.hasArrived && hook.cornerCount > 0 ? hook : shot).readPoints(points);
  }
  for (const { id, centre } of towers.filter(({ centre }) => centre.z > position.z + 3 * BLOCK)) {
    centre.z -= BLOCK * ROWS;
    level.teleport(id, { centre });
  }
  floor.position.copy(position).setY(0).divideScalar(BLOCK).round().multiplyScalar(BLOCK);
  view.follow([0.6 * position.x, position.y + 3, position.z + 18], dt);
  view.place(camera);
  camera.lookAt(position);
  fadeTowers(dt);
});
