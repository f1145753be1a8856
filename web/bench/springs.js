// Springs beside Motion, react-spring and maath, with each one's error next to its time.

import { createRequire } from "node:module";
import { SpringValue } from "@react-spring/core";
import { Spring, SpringBatch } from "huygens";
import { spring as motionSpring } from "motion";

const { damp } = createRequire(import.meta.url)("maath/easing");
const [COUNT, FRAMES, DT] = [10_000, 20, 1 / 60];

// Critical damping is the only kind that all of them have.
const omega = (i) => 6 + (i % 97) / 10;
const truth = (i, t) => (1 + omega(i) * t) * Math.exp(-omega(i) * t);
const each = (make) => Array.from({ length: COUNT }, (_, i) => make(omega(i)));

/** Each makes springs from 1 to 0, and gives the function that steps them all into `out`. */
const contenders = {
  "huygens `SpringBatch`"(out) {
    const batch = new SpringBatch(new Float32Array(COUNT).fill(1));
    for (let i = 0; i < COUNT; i++) batch.setTuning(i, { smoothTime: 2 / omega(i) });
    batch.setTargets(new Float32Array(COUNT));
    out.values = batch.positions;
    return () => batch.step(DT);
  },
  "huygens `Spring`"({ values }) {
    const springs = each((w) => new Spring({ smoothTime: 2 / w, position: 1, target: 0 }));
    return () => {
      for (let i = 0; i < COUNT; i++) {
        springs[i].step(DT);
        values[i] = springs[i].position;
      }
    };
  },
  Motion({ values }) {
    const springs = each((w) =>
      motionSpring({ keyframes: [1, 0], stiffness: w * w, damping: 2 * w, restDelta: 1e-9, restSpeed: 1e-9 }),
    );
    return (frame) => {
      for (let i = 0; i < COUNT; i++) values[i] = springs[i].next(1000 * DT * frame).value;
    };
  },
  "react-spring"({ values }) {
    const springs = each(
      (w) =>
        new SpringValue({ from: 1, to: 0, config: { tension: w * w, friction: 2 * w, precision: 1e-9 } }),
    );
    return (frame) => {
      for (let i = 0; i < COUNT; i++) {
        springs[i].advance(1000 * DT);
        values[i] = springs[i].get();
        if (frame > FRAMES) springs[i].stop();
      }
    };
  },
  maath({ values }) {
    const springs = each((w) => ({ x: 1, time: 2 / w }));
    return () => {
      for (let i = 0; i < COUNT; i++) {
        damp(springs[i], "x", 0, springs[i].time, DT, Number.POSITIVE_INFINITY, undefined, 1e-9);
        values[i] = springs[i].x;
      }
    };
  },
};

console.log("| 10,000 springs | ns a step | Error |\n|---|---|---|");
for (const [name, make] of Object.entries(contenders)) {
  let [best, error] = [Number.POSITIVE_INFINITY, 0];
  for (let round = 0; round < 12; round++) {
    const out = { values: new Float64Array(COUNT) };
    const step = make(out);
    step(1);
    const start = performance.now();
    for (let frame = 2; frame <= FRAMES + 1; frame++) step(frame);
    best = Math.min(best, (1e6 * (performance.now() - start)) / (COUNT * FRAMES));
    error = out.values.reduce(
      (worst, value, i) => Math.max(worst, Math.abs(value - truth(i, DT * (FRAMES + 1)))),
      0,
    );
  }
  console.log(`| ${name} | ${best.toFixed(2)} | ${error.toExponential(0)} |`);
}
process.exit();
