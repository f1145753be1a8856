// Points in and out of Three.js attributes of every layout.

import { Colliders, Grapple, Rope, SpringyCurve, Tube } from "huygens/rope";
import * as THREE from "three";
import { LineGeometry } from "three/addons/lines/LineGeometry.js";
import { LineSegmentsGeometry } from "three/addons/lines/LineSegmentsGeometry.js";
import { expect, test } from "vitest";

const rope = new Rope({ start: [0.1, 0.2, 0.3], end: [0.9, -0.6, 0.7], links: 3 });
const lines = {
  rope,
  curve: new SpringyCurve({ start: [0.1, 0.2, 0.3], end: [0.9, -0.6, 0.7] }),
  grapple: new Grapple({ anchor: [0.1, 0.2, 0.3], position: [0.9, -0.6, 0.7] }),
};
const pointsOf = (it) =>
  Array.from({ length: it.count }, (_, i) => [it.getX(i), it.getY(i), it.getZ(i)]).flat();
const near = (numbers, digits) => Array.from(numbers, (it) => expect.closeTo(it, digits));
const interleaved = (
  count,
  offset = 2,
  buffer = new THREE.InterleavedBuffer(new Float32Array(8 * count).fill(7), 8),
) => new THREE.InterleavedBufferAttribute(buffer, 3, offset);

test.each(Object.keys(lines))("a %s writes to any attribute that can hold it", (name) => {
  const truth = lines[name].readPoints(new Float64Array(12));
  for (const out of [
    interleaved(4),
    new THREE.BufferAttribute(new Float32Array(16), 4),
    new THREE.BufferAttribute(new Int16Array(12), 3, true),
    new THREE.Float16BufferAttribute(12, 3),
  ]) {
    expect(pointsOf(lines[name].readPoints(out))).toEqual(near(truth, 3));
    expect((out.data ?? out).version).toBe(1);
  }
  const shared = lines[name].readPoints(interleaved(4)).array;
  expect(shared.filter((it) => it === 7).length).toBe(20);

  const wide = lines[name].readPoints(new LineGeometry().setPositions(new Float32Array(12)));
  expect(wide.attributes.instanceStart.array).toEqual(
    new LineGeometry().setPositions([...truth]).attributes.instanceStart.array,
  );
});

test("pairs of points go to a LineSegments2", () => {
  const { attributes } = rope.readPoints(new LineSegmentsGeometry().setPositions(new Float32Array(12)));
  expect([...attributes.instanceEnd.array]).toEqual(near(rope.readPoints([]), 6));
});

test("a layout that cannot hold the points is refused by name, and left as it was", () => {
  const wide = new LineGeometry().setPositions(new Float32Array(12)).attributes.instanceStart;
  for (const [out, words] of [
    [new THREE.BufferAttribute(new Float32Array(12), 2), "itemSize of 2"],
    [new THREE.BufferAttribute(new Int16Array(12), 3), "whole numbers, as Int16Array"],
    [new THREE.BufferAttribute(new Uint8Array(12), 3, true), "is normalized, and cannot hold -0.06"],
    [interleaved(3), "must hold 12 numbers"],
    [interleaved(4).data, "InterleavedBuffer"],
    [wide, "for a Line2, give its geometry"],
    [new Int32Array(12), "array of floats"],
    [new LineGeometry(), "that has positions"],
  ]) {
    const before = [...(out.array ?? [])];
    expect(() => rope.readPoints(out)).toThrow(words);
    expect([...(out.array ?? [])]).toEqual(before);
  }
});

test("a tube follows an interleaved line, and fills one buffer with positions and normals", () => {
  const tube = new Tube({ links: 3 });
  tube.trace(rope);
  const truth = [[], []];
  tube.readMesh(...truth);
  tube.trace(rope.readPoints(interleaved(4)));
  const positions = interleaved(tube.vertices, 0);
  const normals = interleaved(0, 4, positions.data);
  tube.readMesh(positions, normals);
  expect([pointsOf(positions), pointsOf(normals)]).toEqual(truth.map((it) => near(it, 4)));
});

test("a glTF's quantised and interleaved mesh is the solid that it draws", () => {
  const buffer = new THREE.InterleavedBuffer(new Int16Array(3 * 8).fill(999), 8);
  const vertices = new THREE.InterleavedBufferAttribute(buffer, 3, 4, true);
  vertices.setXYZ(0, -1, -0.5, -1).setXYZ(1, 1, -0.5, -1).setXYZ(2, 0, -0.5, 1);
  const level = new Colliders();
  level.add({ vertices, indices: new THREE.Uint16BufferAttribute([0, 1, 2], 1) });
  const body = new Grapple({ anchor: [0, -0.4, 0], position: [0, 1, 0], colliders: level });
  for (let frame = 0; frame < 90; frame++) body.step(1 / 60);
  expect(body.readPosition([])[1]).toBeCloseTo(-0.5, 2);
});
