// Prints the bytes that a step allocates, and those that dropped springs keep. Run it with
// --expose-gc, and a --min-semi-space-size so large that no collection falls within a round.

import { getHeapSpaceStatistics } from "node:v8";
import { DoublePendulum, Pendulum, Spring, SpringBatch } from "huygens";
import { Bones, Grapple, Lamp, Rope, Tube } from "huygens/rope";
import { Bone } from "three";

const STEPS = 20_000;
const [traced, tube] = [new Rope({ start: [0, 0], end: [1, 0], links: 2 }), new Tube({ links: 2, sides: 3 })];
const [positions, normals] = [0, 1].map(() => new Float32Array(3 * tube.vertices));
function drawTube() {
  tube.trace(traced);
  tube.readMesh(positions, normals);
}
const root = new Bone().add(new Bone().translateX(0.3).add(new Bone().translateX(0.3)));
const things = {
  bones: [new Bones({ root, gravity: 9.81, dampingRatio: 0 })],
  tube: [{ step: drawTube }],
  springs: [
    new Spring({ damping: 0, velocity: 1 }),
    new Spring({ damping: 0, position: [0, 0, 0], target: [1, 2, 3] }),
  ],
  batch: [new SpringBatch(100)],
  pendulums: [new Pendulum({ angle: 1 }), new DoublePendulum({ angle1: 2 })],
  rope: [new Rope({ start: [0, 0], end: [1, 0], links: 2 })],
  hanging: [new Lamp({ angle: 1 }), new Grapple({ anchor: [0, 0], position: [1, 0] })],
};

// New objects go here. The whole heap's size also jumps whenever the compiler reserves room for code.
const young = () => getHeapSpaceStatistics().find((it) => it.space_name === "new_space").space_used_size;

function bytesAStep(group) {
  const play = () => {
    for (let frame = 0; frame < STEPS; frame++) {
      for (let i = 0; i < group.length; i++) group[i].step(1 / 64);
    }
  };
  // The first rounds compile the code, and the least of the rest is the steady state.
  const rounds = Array.from({ length: 6 }, () => {
    globalThis.gc();
    const before = young();
    play();
    return (young() - before) / STEPS;
  });
  return Math.min(...rounds);
}

const stepping = Object.fromEntries(Object.entries(things).map(([name, group]) => [name, bytesAStep(group)]));

const wasteful = bytesAStep([{ step: (dt) => (globalThis.waste = { dt }) }]);

const held = () => {
  globalThis.gc();
  globalThis.gc();
  const { heapUsed, external } = process.memoryUsage();
  return heapUsed + external;
};
const before = held();
for (let i = 0; i < 1_000_000; i++) new Spring({ target: 1 }).step(0.1);
console.log(JSON.stringify({ stepping, wasteful, kept: held() - before }));
