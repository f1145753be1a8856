import { readFileSync } from "node:fs";
import { Bones, Colliders, Grapple, Lamp } from "huygens/rope";
import * as THREE from "three";
import { expect, test } from "vitest";

const sample = (name) =>
  JSON.parse(readFileSync(new URL(`../../../compat/games/${name}-1.json`, import.meta.url)));
const copy = (it) => JSON.parse(JSON.stringify(it));
const near = (numbers) => numbers.map((it) => expect.closeTo(it, 2));

test("a lamp and a wrapped grapple go on from their text, and from old files", () => {
  const colliders = new Colliders();
  colliders.add({ centre: [-0.5, -1, 0], halfExtents: [0.5, 0.2, 9] });
  for (const [open, name] of [
    [(saved) => Lamp.fromJSON(saved), "lamp"],
    [(saved) => Grapple.fromJSON(saved, { colliders }), "grapple"],
  ]) {
    const first = open(sample(name));
    const start = first.readPosition([]);
    first.step(0.01);
    const second = open(copy(first));
    for (const it of [first, second]) it.step(0.2);
    expect(second.readPosition([])).toEqual(near(first.readPosition([])));
    expect(second.readPosition([])).not.toEqual(near(start));
  }
});

test("bones go on, on another copy of their skeleton", () => {
  const [first, second] = [0, 1].map(() => {
    const bones = [0, 1, 2].map(() => new THREE.Bone().translateZ(-0.2));
    bones[0].add(bones[1].add(bones[2]));
    return bones;
  });
  const tail = new Bones({ bones: first, gravity: 9.81 });
  tail.step(0.1);
  const loaded = Bones.fromJSON(copy(tail), { bones: second });
  for (const it of [tail, loaded]) it.step(0.1);
  expect(Math.abs(second[0].quaternion.x)).toBeGreaterThan(0.05);
  expect(second[0].quaternion.toArray()).toEqual(near(first[0].quaternion.toArray()));

  const before = loaded.save();
  expect(() => loaded.loadJSON(sample("bones"))).toThrow("other chains");
  expect(() => loaded.loadJSON({ ...copy(tail), parents: [] })).toThrow("parents must number");
  expect(loaded.save()).toEqual(before);
});

test("damaged data is refused by name", () => {
  expect(() => Lamp.fromJSON({ ...sample("lamp"), airDrag: -1 })).toThrow(
    /Lamp: airDrag must be between 0 and 1e9$/,
  );
  expect(() => Lamp.fromJSON({ ...sample("lamp"), version: 2 })).toThrow("upgrade");
  expect(() => Lamp.fromJSON(sample("grapple"))).toThrow("missing field");
  expect(() => Grapple.fromJSON("{}")).toThrow("JSON.parse");
});
