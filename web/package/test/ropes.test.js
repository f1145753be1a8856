import { SpringBatch } from "huygens";
import { Colliders, Grapple, Lamp, Rope, SpringyCurve } from "huygens/rope";
import * as THREE from "three";
import { expect, test } from "vitest";

test("a rope has the same bits at the same tick at any frame rate", () => {
  const ends = [30, 60, 144].map((rate) => {
    const rope = new Rope({ start: [0, 0], end: [2, 0], links: 40, ropeMass: 0.4, endMass: 10 });
    for (let frame = 0; frame < 2 * rate; frame++) rope.step(1 / rate);
    expect(rope.stretch).toBeLessThan(1e-4);
    return [rope.ticks, ...rope.readPosition(40, [0, 0, 0])];
  });
  expect(ends).toEqual([ends[0], ends[0], ends[0]]);
});

test("a bridge hangs as a catenary, carries a load, and lies on a floor when it is cut", () => {
  const bridge = new Rope({ start: [0, 0], end: [1.5, 0], length: 2, links: 40, damping: 2 });
  expect(bridge.sag).toBeCloseTo(0.5887, 2);
  bridge.addLoad(80, 1);
  bridge.settle();
  expect(bridge.readForceOn(0, new THREE.Vector3()).y).toBeLessThanOrEqual(0);
  expect(bridge.sag).toBeCloseTo(Math.sqrt(1 - 0.75 ** 2), 2);
  bridge.addCollider({ point: [0, -0.8], normal: [0, 1] });
  bridge.cut(10);
  for (let frame = 0; frame < 300; frame++) bridge.step(1 / 60);
  expect(Math.min(...bridge.readPoints(new Float32Array(123)))).toBeCloseTo(-0.8, 2);
});

test("a lamp leans against its carrier's acceleration", () => {
  const [lamp, model] = [new Lamp({ damping: 4 }), new THREE.Object3D()];
  for (let frame = 1; frame <= 300; frame++) {
    lamp.movePivot([1.5 * (frame / 60) ** 2, 0, 0]);
    lamp.step(1 / 60);
  }
  lamp.place(model);
  expect((model.rotation.z * 180) / Math.PI).toBeCloseTo(-17, 1);
});

test("a grapple wraps through the game's query, and lets go at its true velocity", () => {
  const peg = [0, -1];
  const grapple = new Grapple({
    anchor: [0, 0],
    position: [Math.SQRT2, -Math.SQRT2],
    corner: (sweep) => (sweep.catches(peg) ? peg : undefined),
  });
  const [position, velocity] = [new THREE.Vector3(), new THREE.Vector3()];
  let highest = -2;
  for (let frame = 0; frame < 360; frame++) {
    grapple.step(1 / 240);
    if (grapple.cornerCount === 1) highest = Math.max(highest, grapple.readPosition(position).y);
  }
  expect(highest).toBeCloseTo(-Math.SQRT2, 2);
  grapple.release(position, velocity);
  expect(velocity.lengthSq() / 2 + 9.81 * position.y).toBeCloseTo(-9.81 * Math.SQRT2, 1);
});

test("a query that throws, or uses another grapple, breaks nothing", () => {
  const other = new Grapple({ anchor: [9, 9], position: [9, 0] });
  let fails = true;
  const corner = () => {
    other.step(0.01);
    if (fails) throw new Error("no map");
  };
  const grapple = new Grapple({ anchor: [0, 0], position: [1, 0], corner });
  expect(() => grapple.step(0.1)).toThrow("no map");
  expect(grapple.readPosition([0, 0])).toEqual([1, 0]);
  fails = false;
  grapple.step(0.1);
  expect([grapple.length, other.length]).toEqual([1, 9]);
});

test("a springy curve shoots out and pulls straight", () => {
  const curve = new SpringyCurve({ start: [0, 0], end: [4, 0] });
  curve.shoot(8, [0, 1]);
  curve.step(0.25);
  expect(curve.readPointAt(1, [0, 0])[0]).toBeCloseTo(2, 9);
  curve.step(60);
  expect(curve.readPoints(new Array(9).fill(1))).toEqual(
    [0, 0, 0, 2, 0, 0, 4, 0, 0].map((it) => expect.closeTo(it, 9)),
  );
});

test("bad input names the argument", () => {
  expect(() => new Rope({ start: [0, 0], end: [1, 0], links: 0 })).toThrow(/links/);
  expect(() => new Rope({ start: [0, 0], end: [1, 0], endMass: -1 })).toThrow(/endMass/);
  expect(() => new Rope({ start: [0, 0], end: [1, 0] }).tension(20)).toThrow(/link/);
  expect(() => new Lamp({ length: Number.NaN })).toThrow(/length/);
});

test("a Three.js box is the same level as a box, a hull and a mesh", () => {
  const geometry = new THREE.BoxGeometry(1, 1, 1);
  const [vertices, indices] = [geometry.attributes.position.array, geometry.index.array];
  const centre = [0, 0.5, 0];
  for (const solid of [{ halfExtents: [0.5, 0.5, 0.5] }, { points: vertices }, { vertices, indices }]) {
    const colliders = new Colliders();
    const id = colliders.add({ ...solid, centre, friction: 0.6 });
    const path = [
      [-0.52, 0.4, 0],
      [-0.52, 1.02, 0],
      [0.52, 1.02, 0],
      [0.52, 0.4, 0],
    ];
    const rope = new Rope({ path, links: 30, radius: 0.02, colliders });
    rope.release(0);
    const play = () => Array.from({ length: 60 }, () => rope.step(1 / 60));
    play();
    colliders.takeImpulse(id, [0, 0, 0]);
    play();
    expect(colliders.takeImpulse(id, [0, 0, 0])[1]).toBeCloseTo(-9.81, 1);
    for (let frame = 1; frame <= 60; frame++) {
      colliders.move(id, { centre: [0, 0.5 + frame / 600, 0] });
      rope.step(1 / 60);
    }
    expect(rope.readPosition(15, [0, 0, 0])[1]).toBeCloseTo(1.12, 2);
    expect(() => colliders.move(id, { center: centre })).toThrow(/no option center/);
    colliders.remove(id);
    play();
    expect(rope.readPosition(15, [0, 0, 0])[1]).toBeLessThan(-3);
    expect(() => colliders.remove(id)).toThrow(/not removed/);
  }
});

test("two hooks wrap a level, stall against each other, and break", () => {
  const colliders = new Colliders();
  colliders.add({ centre: [0, -1], halfExtents: [0.1, 0.1] });
  const hook = new Grapple({ anchor: [0, 0], position: [2, 0], colliders, mass: 80 });
  for (let frame = 0; frame < 60; frame++) hook.step(1 / 60);
  expect(hook.cornerCount).toBeGreaterThan(0);
  hook.setBreakingTension(10);
  for (let frame = 0; frame < 60; frame++) hook.step(1 / 60);
  expect(hook.isBroken).toBe(true);

  const first = new Grapple({ anchor: [-10, 0], position: [0, -8] });
  const hooks = [first, first.attachAnother([10, 0])];
  for (const it of hooks) it.reel(5, 2);
  for (let frame = 0; frame < 600; frame++) Grapple.stepTogether(hooks, 1 / 60);
  expect(hooks.map((it) => [it.isTaut, Math.abs(it.readPosition([0, 0])[0]) < 1e-3])).toEqual([
    [true, true],
    [true, true],
  ]);
});

test("what is saved is restored to the bit, and what is disposed of says so", () => {
  const batch = new SpringBatch(5);
  batch.setTarget(2, 1);
  const rope = new Rope({ start: [0, 0], end: [1, 0] });
  for (const it of [rope, new Grapple({ anchor: [0, 0], position: [1, 0] }), new Lamp({ angle: 1 }), batch]) {
    it.step(0.03);
    const saved = it.save(new Uint8Array(20_000));
    it.step(0.1);
    const later = it.save();
    it.restore(saved);
    it.step(0.1);
    expect(it.save()).toEqual(later);
    saved[20] ^= 1;
    expect(() => it.restore(saved)).toThrow(/damaged/);
  }
  expect(() => new SpringBatch(4).restore(batch.save())).toThrow(/this length/);
  for (const it of [rope, batch]) {
    it.dispose();
    it.dispose();
    expect(() => it.step(0.1)).toThrow(/disposed/);
  }
});
