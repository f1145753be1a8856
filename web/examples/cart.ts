import { Spring, Tuning } from "huygens";
import { Lamp } from "huygens/rope";
import * as THREE from "three";
import { axis, run, scene, solid } from "./stage.js";

const cart = solid(new THREE.BoxGeometry(0.8, 0.3, 0.5), "#a78bfa");
const glide = new Spring({ tuning: Tuning.GENTLE, position: [-2, 4, 0], target: [1, 4, 0] });
const lamp = new Lamp({ pivot: glide.position, length: 1.8, damping: 0.5 });

// The lamp is modelled hanging straight down from its origin.
const model = new THREE.Group();
solid(new THREE.CylinderGeometry(0.015, 0.015, 1.8).translate(0, -0.9, 0), "white", model);
solid(new THREE.ConeGeometry(0.35, 0.35, 32).translate(0, -1.8, 0), "#fb923c", model);
scene.add(model);

const goal = new THREE.Vector3(1, 4, 0);
for (const type of ["pointerdown", "pointermove"] as const) {
  addEventListener(type, ({ clientX, clientY }) => {
    goal.set(6 * (clientX / innerWidth - 0.5), 4, 4 * (clientY / innerHeight - 0.7));
  });
}

run("Drive the cart with the pointer, a finger or the arrow keys.", (dt) => {
  goal.x = THREE.MathUtils.clamp(goal.x + 4 * dt * axis("ArrowLeft", "ArrowRight"), -3, 3);
  goal.z = THREE.MathUtils.clamp(goal.z + 4 * dt * axis("ArrowUp", "ArrowDown"), -2.8, 1.2);
  glide.setTarget(goal);
  glide.step(dt);
  glide.place(cart);
  lamp.movePivot(cart.position);
  lamp.step(dt);
  lamp.place(model);
});
