// Worlds with no engine, and what a rope is made of.

import { Colliders, Rig, RigPlan, Rope, World } from "huygens/rope";
import { expect, test } from "vitest";

const play = (it, seconds) => {
  for (let frame = 0; frame < 60 * seconds; frame++) it.step(1 / 60);
};
const heightOf = (rope, point) => rope.readPosition(point, [0, 0, 0])[1];

function crossed(options = {}) {
  const world = new World();
  const line = world.add(new Rope({ start: [-1, 0, 0], end: [1, 0, 0], length: 2.05, radius: 0.02 }));
  const thrown = world.add(new Rope({ start: [0, 0.1, -0.5], end: [0, 0.1, 0.5], radius: 0.02, ...options }));
  thrown.release(0);
  return { world, line, thrown };
}

test("a rope hangs over another, until that is removed", () => {
  const { world, line, thrown } = crossed();
  play(world, 2);
  expect(heightOf(thrown, 10)).toBeGreaterThan(-0.3);
  world.remove(line);
  play(world, 1);
  expect(heightOf(thrown, 10)).toBeLessThan(-3);
});

test("a rope settles over a drum, in its own level or its world's", () => {
  const colliders = new Colliders();
  colliders.add({ centre: [0, 0, 0], radius: 0.15 });
  const path = [
    [-0.16, -2, 0],
    [-0.16, 0.16, 0],
    [3.18, 0.16, 0],
  ];
  const options = { path, links: 40, radius: 0.01, endMass: 50 };
  for (const rope of [new Rope({ ...options, colliders }), new World({ colliders }).add(new Rope(options))]) {
    rope.settle();
    expect(heightOf(rope, 40)).toBeCloseTo(2 + 0.16 * Math.PI - 5.5, 1);
  }
});

test("groups let ropes through each other", () => {
  const { world, thrown } = crossed({ groups: { memberships: 1, filter: 0 } });
  play(world, 1);
  expect(heightOf(thrown, 10)).toBeLessThan(-3);
});

test("friction between ropes holds one that hangs unevenly", () => {
  const heights = [0, 1].map((friction) => {
    const { world, thrown } = crossed({
      start: [0, -0.1, -0.42],
      end: [0, -0.1, 0.58],
      damping: 2,
      friction,
    });
    play(world, 4);
    return heightOf(thrown, 10);
  });
  expect(heights[0]).toBeLessThan(-2);
  expect(heights[1]).toBeGreaterThan(-0.5);
});

test("its colliders stay usable and shared", () => {
  const colliders = new Colliders();
  const floor = colliders.add({ point: [0, 0], normal: [0, 1] });
  const world = new World({ colliders });
  const [inside, outside] = [0, 1].map(() => new Rope({ start: [0, 0.1], end: [1, 0.1], colliders }));
  world.add(inside);
  colliders.move(floor, { point: [0, -0.2] });
  for (const it of [world, outside]) play(it, 2);
  for (const rope of [inside, outside]) expect(heightOf(rope, 20)).toBeCloseTo(-0.2, 3);
  colliders.dispose();
  expect(() => world.step(0.1)).toThrow(/colliders has been disposed/);
  world.dispose();
  expect(() => world.step(0.1)).toThrow(/world has been disposed/);
});

test("a world is restored to the bit, or not at all", () => {
  const { world, thrown } = crossed();
  play(world, 0.5);
  const saved = world.save(new Uint8Array(100_000));
  play(world, 0.5);
  const later = world.save();
  world.restore(saved);
  play(world, 0.5);
  expect(world.save()).toEqual(later);

  expect(() => world.restore(saved.with(40, saved[40] ^ 1))).toThrow(/damaged/);
  expect(() => world.restore(thrown.save())).toThrow(/not a world's/);
  expect(() => world.save(new Uint8Array(3))).toThrow(/at least/);
  world.remove(thrown);
  expect(() => world.restore(saved)).toThrow(/2 ropes and rigs, and the world has 1/);
  const plan = new RigPlan();
  plan.rope(plan.anchor([5, 0]), plan.knot([5, -1], 1));
  world.add(new Rig(plan));
  const mixed = world.save();
  expect(() => world.restore(saved)).toThrow(/bytes/);
  expect(world.save()).toEqual(mixed);
});

test("a bridge starts at rest with its stiffness and its density", () => {
  const ends = { start: [0, 0], end: [2, 0], length: 2.2 };
  const bridge = new Rope({ ...ends, stiffness: 100, linearDensity: 2 });
  const { sag } = bridge;
  expect(sag).toBeGreaterThan(new Rope(ends).sag + 0.2);
  play(bridge, 1);
  expect(bridge.sag).toBeCloseTo(sag, 3);
});

test("rope that is paid out weighs more", () => {
  const rope = new Rope({ start: [0, 0], end: [0, -1], linearDensity: 1, damping: 2 });
  rope.reel(10, 2);
  play(rope, 10);
  expect(rope.readForceOn(0, [0, 0])[1] / 9.81).toBeCloseTo(-10, 0);
});

test("a strand has a stiffness and a damping ratio of its own, and a rig's winch stalls", () => {
  const plan = new RigPlan();
  const options = [{ stiffness: 981, dampingRatio: 1 }, { stiffness: 981, dampingRatio: 0 }, {}];
  for (const [x, it] of options.entries())
    plan.rope(plan.anchor([x, 0]), plan.knot([x, -1], 10), { mass: 0.001, ...it });
  const rig = new Rig(plan);
  rig.reel(2, 0.5, 1, { maxForce: 50 });
  play(rig, 2);
  const heights = Array.from({ length: 60 }, () => rig.step(1 / 60) ?? heightOf(rig, 3));
  expect(heightOf(rig, 1)).toBeCloseTo(-1.1, 3);
  expect(Math.min(...heights)).toBeCloseTo(-1.2, 2);
  expect(heightOf(rig, 5)).toBeCloseTo(-1, 3);
  expect(rig.isStalled).toBe(true);
});

test("a drag stalls at its greatest force", () => {
  const rope = new Rope({ start: [0, 0], end: [1, 0], gravity: 0, stiffness: 100 });
  for (let frame = 0; frame < 180; frame++) {
    rope.drag(20, [5, 0], { maxForce: 50 });
    rope.step(1 / 60);
  }
  expect(rope.isStalled).toBe(true);
  expect(rope.readPosition(20, [0, 0])[0]).toBeCloseTo(1.5, 2);
});

test("a body's substeps are those of its engine", () => {
  const saves = [undefined, 4, 1].map((substeps) => {
    const rope = new Rope({ start: [0, 0], end: [0, -1] });
    rope.addBody({ mass: 1, substeps });
    return rope.save();
  });
  expect(saves[1]).toEqual(saves[0]);
  expect(saves[2]).not.toEqual(saves[0]);
});

test("bad input names the cause and the cure, and changes nothing", () => {
  const { world, line } = crossed();
  const ends = { start: [0, 0], end: [1, 0] };
  const [alone, laden] = [new Rope(ends), new Rope(ends)];
  laden.addBody({ mass: 1 });
  const before = [world.save(), alone.save()];
  for (const [call, message] of [
    [() => line.step(0.1), /step the world/],
    [() => line.setClock(0.01, 4), /world's clock/],
    [() => line.addBody({ mass: 1 }), /tie it/],
    [() => line.tie(0, {}), /new World\({ engine }\)/],
    [() => alone.tie(0, {}), /new World\({ engine }\)/],
    [() => world.add(line), /remove it/],
    [() => world.add(laden), /removeBody/],
    [() => world.add({}), /Rope or a Rig/],
    [() => world.add(new Rope({ ...ends, colliders: new Colliders() })), /new World\({ colliders }\)/],
    [() => world.remove(alone), /was added/],
    [() => new World({ level: 1 }), /no option level/],
    [() => new World({ colliders: [] }), /new Colliders/],
    [() => new Rope({ ...ends, ropeMass: 1, linearDensity: 1 }), /only one/],
    [() => alone.setDampingRatio(-1), /dampingRatio/],
    [() => alone.setFriction(Number.NaN), /friction/],
    [() => alone.setLinearDensity(-1), /linearDensity/],
    [() => alone.setGroups(3), /memberships, filter/],
    [() => alone.setGroups({ memberships: 1, filter: 0.5 }), /filter/],
    [() => alone.reel(1, 1, { maxForce: 0 }), /maxForce/],
    [() => alone.reel(1, 1, { acceleration: -1 }), /acceleration/],
    [() => alone.reel(1, 1, { force: 1 }), /no option force/],
    [() => alone.drag(20, [0, 1], { maxForce: "1" }), /maxForce/],
    [() => alone.addBody({ mass: 1, substeps: 0 }), /substeps/],
  ])
    expect(call).toThrow(message);
  expect([world.save(), alone.save()]).toEqual(before);
});
