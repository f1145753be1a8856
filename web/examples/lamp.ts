import { Pendulum } from "huygens";
import * as THREE from "three";
import { line, run, solid } from "./stage.js";

const lamp = new Pendulum({ length: 2, angle: Math.PI / 3, damping: 0.2, pivot: { x: 0, y: 4, z: 0 } });
const shade = solid(new THREE.ConeGeometry(0.4, 0.4, 32), "#fb923c");
const cord = line(2);

addEventListener("pointerdown", (event) => lamp.applyImpulse(event.clientX < innerWidth / 2 ? 2 : -2));

run("Click on either side to hit the lamp.", (dt) => {
  lamp.step(dt);
  lamp.place(shade);
  shade.rotation.z = lamp.angle;
  cord.set([0, 4, 0, ...shade.position]);
});
