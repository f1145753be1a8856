import { Pendulum } from "huygens";
import * as THREE from "three";
import { line, onPress, run, solid } from "./stage.js";

const lamp = new Pendulum({ length: 2, angle: Math.PI / 3, damping: 0.2, pivot: { x: 0, y: 4, z: 0 } });
const shade = solid(new THREE.ConeGeometry(0.4, 0.4, 32), "#fb923c");
const cord = line(2);

onPress((side) => lamp.applyImpulse(-2 * side));

run("Tap either side, or press ← or →, to hit the lamp.", (dt) => {
  lamp.step(dt);
  lamp.place(shade);
  shade.rotation.z = lamp.angle;
  cord.set([0, 4, 0, ...shade.position]);
});
