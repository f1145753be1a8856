// Every tool with no options gives the program's bits. Python's tests do the same.

import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import * as study from "huygens/study";
import { expect, test } from "vitest";
import { native, printed } from "./native.js";

/** Quick to follow for the 180,000 periods of a resonance curve. */
const calm = { system: "duffing", settings: { damping: 1 }, tolerance: 1e-3 };
const CALM = "duffing damping=1 --tol 1e-3";

const rowsOf = {
  run: (scene) => [...study.run(scene).values],
  poincare: (scene) => [...study.poincare(scene).values],
  bifurcation: (scene) =>
    study.bifurcation(scene).orbits.flatMap(({ x, points }) => points.flatMap((point) => [x, ...point])),
  lyapunov(scene) {
    const { exponents, uncertainties } = study.lyapunov(scene);
    return exponents.flatMap((it, k) => [it, uncertainties[k]]);
  },
  resonance(scene) {
    const { x, up, down } = study.resonance(scene);
    return x.flatMap((it, k) => [it, up[k], down[k]]);
  },
  modes(scene) {
    const { frequencies, shapes } = study.modes(scene);
    return frequencies.flatMap((it, k) => [it, ...shapes[k]]);
  },
};

test.each([
  ["run", "double"],
  ["poincare", CALM],
  ["poincare", "simple"], // undriven, so nothing is skipped
  ["poincare", "damped"], // it dies away, and the points so far are kept
  ["bifurcation", CALM],
  ["lyapunov", "duffing"],
  ["resonance", CALM],
  ["modes", "double"],
])("%s %s", (tool, system) => {
  expect(rowsOf[tool](system === CALM ? calm : { system })).toEqual(native(`${tool} ${system}`));
});

test.each([
  ["spring", undefined],
  ["driven --measure lyapunov --size 2", { measure: "lyapunov", size: 2 }], // it has a duration of its own
])("map %s", (line, options) => {
  const scene = { system: line.split(" ")[0] };
  const { x, y } = study.describeMap(scene, options);
  const cells = native(`map ${line}`).filter((_, index) => index % 3 === 2);
  expect([...study.map(scene, options)]).toEqual(cells);
  expect([x.size * y.size, x.name, y.name]).toEqual([cells.length, ...printed(`map ${line}`).split(",", 2)]);
});

test("a section that ends early says why", () => {
  expect(study.poincare({ system: "damped" }).warnings).toEqual([expect.stringMatching(/died away/)]);
});

test("tune", () => {
  const { words, css } = study.tune();
  const { damped_frequency, regime, ...theirs } = JSON.parse(printed("tune --json"));
  expect([words, css]).toEqual([theirs, printed("tune --css").trim()]);
});

test("fit", () => {
  const [folder, swing] = [mkdtempSync(join(tmpdir(), "huygens-")), study.run({ system: "damped" })];
  const rows = Array.from(
    { length: swing.length },
    (_, k) => `${swing.row(k).t},${swing.row(k).angle.toFixed(3)}`,
  );
  const file = ["t (s),angle (rad)", ...rows].join("\n");
  writeFileSync(join(folder, "swing.csv"), file);
  const theirs = native(`fit pendulum ${join(folder, "swing.csv")}`);
  rmSync(folder, { recursive: true });
  const figures = Object.values(study.fitData("pendulum", file).figures);
  expect(figures.flatMap(({ value, error }) => (error === null ? [value] : [value, error]))).toEqual(theirs);
});
