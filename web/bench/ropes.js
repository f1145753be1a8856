// Ropes in wasm, and their tubes beside Three.js's.

import { Rope, Tube } from "huygens/rope";
import * as THREE from "three";
import { race } from "./race.js";

for (const [state, angle] of Object.entries({ awake: 1, asleep: 0 })) {
  const end = [Math.sin(angle), -Math.cos(angle)];
  const ropes = Array.from({ length: 200 }, () => new Rope({ start: [0, 0], end, links: 20 }));
  const times = Array.from({ length: 300 }, () => {
    const start = performance.now();
    for (const rope of ropes) rope.step(1 / 60);
    return 1e3 * (performance.now() - start);
  });
  console.log(
    `200 ropes of 20 links, ${state}: ${times
      .slice(100)
      .sort((a, b) => a - b)[100]
      .toFixed(0)} µs a frame`,
  );
}

const rope = new Rope({ start: [0, 0], end: [2, 0], links: 40, endMass: 10 });
const tube = new Tube({ links: 40, sides: 8, subdivisions: 2 });
const [positions, normals] = [0, 1].map(() => new Float32Array(3 * tube.vertices));
const curve = new THREE.CatmullRomCurve3(Array.from({ length: 41 }, () => new THREE.Vector3()));
const [stepping, ours, theirs] = race(
  () => rope.step(1 / 60),
  () => {
    tube.trace(rope);
    tube.readMesh(positions, normals);
  },
  () => {
    for (const [point, out] of curve.points.entries()) rope.readPoint(point, out);
    curve.updateArcLengths();
    new THREE.TubeGeometry(curve, 80, 0.02, 8).dispose();
  },
);
console.log(
  `A rope of 40 links: ${stepping.toFixed(0)} µs to step, ${ours.toFixed(0)} for its Tube, ${theirs.toFixed(0)} for a TubeGeometry`,
);
