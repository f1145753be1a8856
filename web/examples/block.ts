import { Spring } from "huygens";
import * as THREE from "three";
import { onPress, run, solid } from "./stage.js";

const CEILING = 4.5;

// The target is where the coil is unstretched, and the weight holds the block below that.
const height = new Spring({ mass: 15, damping: 10, stiffness: 100, position: 3.5, force: -15 * 9.81 });
const block = solid(new THREE.BoxGeometry(0.7, 0.7, 0.7).translate(0, -0.35, 0), "#fb923c");

const helix = Array.from(
  { length: 200 },
  (_, i) => new THREE.Vector3(0.2 * Math.cos(i / 2.5), -i / 199, 0.2 * Math.sin(i / 2.5)),
);
const coil = solid(new THREE.TubeGeometry(new THREE.CatmullRomCurve3(helix), 400, 0.012), "#cbd5e1");
coil.position.y = CEILING;

// It bounces off the floor, and off the coil when that is squashed flat.
height.setLimits(0.7, CEILING - 0.3, 0.4);
onPress(() => height.addVelocity(4));

run("Tap or press Space to throw the block up.", (dt) => {
  height.step(dt);
  block.position.y = height.position;
  coil.scale.y = CEILING - height.position;
});
