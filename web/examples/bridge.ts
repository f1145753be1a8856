import { Rope } from "huygens/rope";
import * as THREE from "three";
import { onPress, run, solid } from "./stage.js";

const [LENGTH, LINKS] = [6.2, 24];
const bridge = new Rope({
  start: [-3, 2.5],
  end: [3, 2.5],
  length: LENGTH,
  links: LINKS,
  ropeMass: 60,
  damping: 1.5,
});
const load = bridge.addLoad(80, 0.4);
bridge.settle();

const walker = solid(new THREE.CapsuleGeometry(0.18, 0.5).translate(0, 0.46, 0), "#fb923c");
const planks = Array.from({ length: LINKS }, () => solid(new THREE.BoxGeometry(0.22, 0.05, 0.9), "#cbd5e1"));
for (const x of [-3.5, 3.5]) solid(new THREE.BoxGeometry(1, 2.5, 1.2), "#475569").position.set(x, 1.25, 0);

onPress(() => bridge.applyImpulse(bridge.nearestPoint(walker.position), [0, 150]));

const [from, to] = [new THREE.Vector3(), new THREE.Vector3()];
let time = 0;
run("An 80 kg walker crosses. Tap or press Space to hop.", (dt) => {
  time += Math.min(dt, 0.25);
  bridge.moveLoad(load, LENGTH / 2 - (LENGTH / 2 - 0.4) * Math.cos(time / 2));
  bridge.step(dt);
  bridge.readLoadPosition(load, walker.position);
  for (const [link, plank] of planks.entries()) {
    plank.position.lerpVectors(bridge.readPoint(link, from), bridge.readPoint(link + 1, to), 0.5);
    plank.rotation.z = Math.atan2(to.y - from.y, to.x - from.x);
  }
});
