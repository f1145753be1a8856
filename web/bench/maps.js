// The double pendulum's map in wasm beside the native program, one thread each.

import { execFileSync } from "node:child_process";
import { map } from "huygens/study";

const SIZE = 96;
const axis = (name) => ({ name, range: [-Math.PI, Math.PI], size: SIZE });
const contenders = [
  () =>
    execFileSync(
      process.env.HUYGENS,
      `map double --size ${SIZE} --measure energy-error --tol 3e-11 --threads 1`.split(" "),
    ),
  () =>
    map(
      { system: "double", tolerance: 3e-11 },
      { x: axis("angle1"), y: axis("angle2"), measure: "energy-error" },
    ),
];
const best = contenders.map(() => Number.POSITIVE_INFINITY);
for (let round = 0; round < 7; round++) {
  for (const [index, work] of contenders.entries()) {
    const start = performance.now();
    work();
    best[index] = Math.min(best[index], (1000 * (performance.now() - start)) / SIZE ** 2);
  }
}
const [native, wasm] = best;
console.log(
  `\nA map's cell takes ${native.toFixed(1)} µs natively and ${wasm.toFixed(1)} µs in wasm: ${(wasm / native).toFixed(2)}×.`,
);
