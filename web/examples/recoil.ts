import { Spring } from "huygens";
import * as THREE from "three";
import { camera, onPress, run, solid } from "./stage.js";

const recoil = new Spring({ mass: 8, damping: 30, stiffness: 400 });
let [height, rising] = [1, 0];

for (let i = -3; i <= 3; i++)
  solid(new THREE.BoxGeometry(0.6, 2.5, 0.6), "#a78bfa").position.set(2 * i, 1.25, -Math.abs(i));

onPress(() => {
  if (height === 0) rising = 5;
});

run("Tap or press Space to jump. The camera dips as you land.", (dt) => {
  if (height > 0 || rising > 0) {
    height = Math.max(0, height + rising * dt - 4.9 * dt * dt);
    rising -= 9.8 * dt;
    if (height === 0) recoil.addVelocity(0.25 * Math.max(rising, -6));
  }
  recoil.step(dt);
  camera.position.y = 1.7 + height + recoil.position;
  camera.rotation.x = recoil.position;
});
