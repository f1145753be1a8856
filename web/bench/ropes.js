// Times 200 ropes of 20 links in wasm, awake and asleep.

import { Rope } from "huygens/rope";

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
