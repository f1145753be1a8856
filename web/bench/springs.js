// Springs beside Motion, react-spring and maath, with each one's error next to its time.

import { createRequire } from "node:module";
import { SpringValue } from "@react-spring/core";
import { Spring, SpringBatch } from "huygens";
import { Spring as SmallSpring } from "huygens/ui";
import { spring as motionSpring } from "motion";

const { damp } = createRequire(import.meta.url)("maath/easing");
const [COUNT, FRAMES] = [10_000, 20];
/** A browser's frames are never quite alike. */
const time = (frame) => frame / 60 + 1e-4 * Math.sin(frame);
const dt = (frame) => time(frame) - time(frame - 1);

// Critical damping is the only kind that all of them have.
const omega = (i) => 6 + i / 1000;
const truth = (i, t) => (1 + omega(i) * t) * Math.exp(-omega(i) * t);
const each = (make) => Array.from({ length: COUNT }, (_, i) => make(omega(i)));

/** Each makes springs from 1 to 0, and gives the function that steps them all into `out`. */
const contenders = {
  "huygens `SpringBatch`, f32"(out) {
    const batch = new SpringBatch(new Float32Array(COUNT).fill(1));
    for (let i = 0; i < COUNT; i++) batch.setTuning(i, { smoothTime: 2 / omega(i) });
    batch.setTargets(new Float32Array(COUNT));
    out.values = batch.positions;
    return (frame) => batch.step(dt(frame));
  },
  "A plain closed-form loop"({ values }) {
    const [omegas, speeds] = [Float64Array.from(each((w) => w)), new Float64Array(COUNT)];
    values.fill(1);
    return (frame) => {
      const h = dt(frame);
      for (let i = 0; i < COUNT; i++) {
        const decay = Math.exp(-omegas[i] * h);
        const slope = (speeds[i] + omegas[i] * values[i]) * h;
        values[i] = (values[i] + slope) * decay;
        speeds[i] = (speeds[i] - omegas[i] * slope) * decay;
      }
    };
  },
  "`Spring` of `huygens/ui`"({ values }) {
    const springs = each(
      (w) => new SmallSpring({ smoothTime: 2 / w, position: 1, target: 0, restTolerance: 1e-9 }),
    );
    return (frame) => {
      const h = dt(frame);
      for (let i = 0; i < COUNT; i++) {
        springs[i].step(h);
        values[i] = springs[i].position;
      }
    };
  },
  "huygens `Spring`"({ values }) {
    const springs = each((w) => new Spring({ smoothTime: 2 / w, position: 1, target: 0 }));
    return (frame) => {
      const h = dt(frame);
      for (let i = 0; i < COUNT; i++) {
        springs[i].step(h);
        values[i] = springs[i].position;
      }
    };
  },
  Motion({ values }) {
    const springs = each((w) =>
      motionSpring({ keyframes: [1, 0], stiffness: w * w, damping: 2 * w, restDelta: 1e-9, restSpeed: 1e-9 }),
    );
    return (frame) => {
      const now = 1000 * time(frame);
      for (let i = 0; i < COUNT; i++) values[i] = springs[i].next(now).value;
    };
  },
  "react-spring"({ values }) {
    const springs = each(
      (w) =>
        new SpringValue({ from: 1, to: 0, config: { tension: w * w, friction: 2 * w, precision: 1e-9 } }),
    );
    return (frame) => {
      const h = dt(frame);
      for (let i = 0; i < COUNT; i++) {
        springs[i].advance(1000 * h);
        values[i] = springs[i].get();
        if (frame > FRAMES) springs[i].stop();
      }
    };
  },
  maath({ values }) {
    const springs = each((w) => ({ x: 1, time: 2 / w }));
    return (frame) => {
      const h = dt(frame);
      for (let i = 0; i < COUNT; i++) {
        damp(springs[i], "x", 0, springs[i].time, h, Number.POSITIVE_INFINITY, undefined, 1e-9);
        values[i] = springs[i].x;
      }
    };
  },
};

console.log("| 10,000 springs | ns a step | Error |\n|---|---|---|");
for (const [name, make] of Object.entries(contenders)) {
  let [best, error] = [Number.POSITIVE_INFINITY, 0];
  for (let round = 0; round < 6; round++) {
    const out = { values: new Float64Array(COUNT) };
    const step = make(out);
    step(1);
    const start = performance.now();
    for (let frame = 2; frame <= FRAMES + 1; frame++) step(frame);
    best = Math.min(best, (1e6 * (performance.now() - start)) / (COUNT * FRAMES));
    error = out.values.reduce(
      (worst, value, i) => Math.max(worst, Math.abs(value - truth(i, time(FRAMES + 1)))),
      0,
    );
  }
  console.log(`| ${name} | ${best.toFixed(2)} | ${error.toExponential(0)} |`);
}
process.exit();
