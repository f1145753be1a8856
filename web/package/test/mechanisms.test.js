// Models that hit, stop or diverge, and a model in a game.

import { lyapunov, map, modes, Player, run } from "huygens/study";
import * as THREE from "three";
import { expect, test } from "vitest";
import { native } from "./native.js";

const stone = "coordinate y = 1m\nbody stone = 2 at (0, y)\n";
const stops = { system: `${stone}when y < 0: stop` };
const fall = Math.sqrt(2 / 9.81);

test("events have the native program's bits", () => {
  for (const system of ["cradle", "belt", "escapement"]) {
    const { values } = run({ system, duration: 10 }, { events: true });
    expect(values.length).toBeGreaterThan(0);
    expect([...values]).toEqual(native(`run ${system} --duration 10 --events`));
  }
  expect(() => run({ system: "double" }, { events: true })).toThrow(/no events/);
  expect(() => run(stops, { event: true })).toThrow(/events/);
});

test("a stop is the last row, and a moved start is noted", () => {
  const table = run({ ...stops, rate: 10 });
  expect([table.length, table.warnings]).toEqual([6, []]);
  expect(table.row(-1).t).toBeCloseTo(fall, 14);
  expect(run({ system: `${stone}constraint y = 2` }).warnings[0]).toMatch(/was moved/);
});

test("a map counts its lost cells, but not those that never stop", () => {
  const system = "parameter k = 1\nvariable x = 1\nx' = k*x^2";
  const cells = map({ system, duration: 1 }, { x: "x=-4..4", y: "k=1..2", size: [2, 3], measure: "x" });
  expect([cells.lost, cells.warnings]).toEqual([3, [expect.stringMatching(/^3 of 6 cells/)]]);
  const options = { x: "y=0..12", y: "y_rate=-1..1", size: [2, 1], measure: "stop-time" };
  const times = map({ ...stops, duration: 1 }, options);
  expect([times.lost, ...times]).toEqual([0, expect.closeTo(Math.sqrt(3) * fall, 10), Number.NaN]);
});

test("decays and infinite exponents come through", () => {
  const system = "variable x = 1\nvariable y = 0\nx' = -0.5*x + y\ny' = -x - 0.5*y";
  expect(modes({ system }).decays).toEqual([expect.closeTo(0.5, 10)]);
  const { exponents, convergence } = lyapunov({ system: "belt", duration: 200 });
  expect([exponents[1], convergence.at(-1)[2]]).toEqual([-Infinity, -Infinity]);
});

test("a player has a run's bits at every frame rate", () => {
  for (const rate of [1, 16, 256]) {
    const player = new Player({ system: "cradle" });
    for (let frame = 0; frame < 2 * rate; frame++) player.step(1 / rate);
    expect(player.values).toEqual(run({ system: "cradle", duration: 2 }).row(-1));
  }
});

test("a player is pushed, set and read by name, and places a mesh", () => {
  const system = "coordinate a = 0deg\nbody bar = 2 at (sin(a), -cos(a), 3) with 1 turned a";
  const [player, mesh] = [new Player({ system }), new THREE.Mesh()];
  player.push("bar", new THREE.Vector3(6, 1, 1));
  expect(player.get("a_rate")).toBeCloseTo(2, 14);
  player.set("a", 0.7);
  player.place("bar", mesh);
  const hanging = new THREE.Vector3(0, -1, 3).applyQuaternion(mesh.quaternion);
  expect(mesh.position.distanceTo(hanging)).toBeLessThan(1e-14);
  expect(mesh.rotation.z).toBeCloseTo(0.7, 14);

  expect(() => player.place("bat", mesh)).toThrow(/bar/);
  expect(() => player.place(mesh)).toThrow(/body must be a string/);
  expect(() => player.push("bar", [1, Number.NaN])).toThrow(/finite/);
  expect(() => player.set("a", "1")).toThrow(TypeError);

  const falling = new Player(stops);
  falling.step(1);
  falling.place("stone", mesh);
  expect([falling.stoppedAt, mesh.rotation.z]).toEqual([expect.closeTo(fall, 14), expect.closeTo(0.7, 14)]);
});
