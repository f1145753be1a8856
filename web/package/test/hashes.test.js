// The table of hashes that the native tests check, checked in wasm.

import { readFileSync } from "node:fs";
import { DoublePendulum, Spring, Tuning } from "huygens";
import { fromLink, map, run, system } from "huygens/study";
import { expect, test } from "vitest";

const table = readFileSync(new URL("../../../compat/hashes.txt", import.meta.url), "utf8")
  .trim()
  .split("\n");

function hash(numbers) {
  let hash = 0xcbf29ce484222325n;
  for (const byte of new Uint8Array(
    Float64Array.from(numbers, (it) => (Number.isNaN(it) ? -1 : it)).buffer,
  )) {
    hash = BigInt.asUintN(64, (hash ^ BigInt(byte)) * 0x100000001b3n);
  }
  return hash.toString(16).padStart(16, "0");
}

function springObject() {
  const spring = new Spring({ tuning: Tuning.WOBBLY, position: 1 });
  spring.setLimits(-0.5, 2, 0.5);
  return Array.from({ length: 200 }, (_, frame) => {
    spring.follow((frame % 7) - 3, (frame % 5) / 16);
    spring.step(0.01);
    return spring.position;
  });
}

function doubleObject() {
  const double = new DoublePendulum({ angle1: 2, angle2: 3 });
  for (let frame = 0; frame < 3600; frame++) double.step(1 / 60);
  return [double.angle1, double.angle2];
}

function result(link, x, y, measure) {
  if (link === "spring-object") return springObject();
  if (link === "double-object") return doubleObject();
  const scene = fromLink(link);
  const axis = (name) => ({
    name,
    range: system(scene.system).settings.find((it) => it.name === name).range,
    size: 12,
  });
  return measure ? map(scene, { x: axis(x), y: axis(y), measure }) : run(scene).values;
}

test.each(table.filter((line) => !line.startsWith("#")))("%s", (line) => {
  const [kept, ...what] = line.split(" ");
  expect(hash(result(...what))).toBe(kept);
});
