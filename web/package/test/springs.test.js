import { Spring, SpringBatch, Tuning } from "huygens";
import * as THREE from "three";
import { expect, test } from "vitest";

const play = (thing, rate, seconds = 1) => {
  for (let frame = 0; frame < rate * seconds; frame++) thing.step(1 / rate);
  return thing;
};

test("a spring moves the same at every frame rate", () => {
  for (const rate of [1, 30, 144]) {
    const spring = play(new Spring({ damping: 4, stiffness: 100, position: 1, target: 0 }), rate);
    expect(spring.position).toBeCloseTo(-0.1360920476, 9);
  }
});

test("the mass divides the damping, and the future can be read without stepping", () => {
  const recoil = new Spring({ mass: 8, damping: 10, stiffness: 100 });
  recoil.addVelocity(-100);
  expect(recoil.after(0.25).position).toBeCloseTo(-18.78656738, 7);
  expect([recoil.position, recoil.velocity, recoil.regime]).toEqual([0, -100, "underdamped"]);
});

test("it follows and fills Three.js objects by their shape", () => {
  const [player, camera] = [new THREE.Object3D(), new THREE.Object3D()];
  const spring = new Spring({ smoothTime: 0.2, position: camera.position });
  for (let frame = 1; frame <= 60; frame++) {
    player.position.y = frame / 60;
    spring.follow(player, 1 / 60);
  }
  spring.place(camera);
  expect(camera.position.y).toBeCloseTo(0.8000544799, 9);
  expect(spring.position).toEqual(camera.position.toArray());
});

test("angles and rotations take the short way", () => {
  const heading = Spring.angle({ position: (359 * Math.PI) / 180, target: Math.PI / 4 });
  expect((heading.after(10).position * 180) / Math.PI).toBeCloseTo(405, 9);
  const mesh = new THREE.Object3D();
  const target = new THREE.Quaternion().setFromAxisAngle(new THREE.Vector3(0, 1, 0), 5);
  const spring = play(new Spring({ position: mesh.quaternion, target }), 10, 0.2);
  expect(spring.velocity).toEqual(
    [0, expect.toSatisfy((speed) => speed < 0), 0].map((it) => (it === 0 ? expect.closeTo(0) : it)),
  );
  play(spring, 1, 10).place(mesh);
  expect(mesh.rotation.y).toBeCloseTo(5 - 2 * Math.PI, 9);
});

test("limits, forces, pausing and resetting work through the package", () => {
  const spring = new Spring({ tuning: Tuning.WOBBLY, target: 1000, velocity: 5 });
  spring.setLimits(0, 1000);
  expect(play(spring, 3, 5).position).toBe(1000);
  expect(spring.isAtRest).toBe(true);
  spring.reset();
  spring.pause();
  expect([play(spring, 3).position, spring.velocity, spring.target]).toEqual([0, 5, 1000]);
  expect(new Spring({ stiffness: 100, force: -50 }).restPosition).toBe(-0.5);
  expect(spring.describe()).toMatch(/isPaused +true/);
});

test("a spring on a clock needs no step", () => {
  let now = 7;
  const spring = new Spring({ damping: 4, stiffness: 100, position: 1, clock: () => now });
  now += 3;
  spring.setTarget(0);
  now += 1;
  expect(spring.position).toBeCloseTo(-0.1360920476, 9);
});

test("retuning keeps what is left out, and a clock is not stepped twice", () => {
  const spring = new Spring({ mass: 8, damping: 10, stiffness: 100 });
  spring.setTuning({ damping: 20 });
  expect(spring.tuning).toMatchObject({ mass: 8, damping: 20, stiffness: 100 });
  expect(() => new Spring({ clock: true }).follow(1, 0.1)).toThrow(/clock/);
});

test("tunings convert, and give CSS", () => {
  expect(new Tuning({ duration: 0.5, bounce: 0.3 }).dampingRatio).toBeCloseTo(0.7, 12);
  expect(new Tuning({ settleTime: 0.8, overshoot: 0.1 }).settleTime).toBeCloseTo(0.8, 9);
  expect(new Tuning({ stiffness: 100 }).damping).toBe(20);
  expect(Tuning.SMOOTH.css()).toMatch(/^735ms linear\(0, .*, 1\)$/);
});

test("bad input names the argument, and the spring carries on", () => {
  const spring = new Spring({ position: [1, 2], target: [0, 0] });
  const faults = [
    [() => new Spring({ mass: 0 }), /mass must be positive/],
    [() => new Spring({ position: Number.NaN }), /position must be finite/],
    [() => new Spring({ tension: 170 }), /no option tension/],
    [() => new Spring({ frequency: 2, bounce: 0.1 }), /different tunings/],
    [() => new Spring({ frequency: 2, dampingRatio: -1 }), /dampingRatio/],
    [() => spring.step(Number.NaN), /dt/],
    [() => spring.step("1"), /dt must be a number/],
    [() => spring.setTarget([1, 2, 3]), /target must have 2 parts/],
    [() => spring.addVelocity([0, Number.NaN]), /velocity/],
  ];
  for (const [fault, message] of faults) expect(fault).toThrow(message);
  expect([spring.position, spring.after(20).position]).toEqual([
    [1, 2],
    [0, 0],
  ]);
});

test("a batch writes to the array that it was given, and outlives the memory growing", () => {
  const positions = new Float32Array(7).fill(1);
  const batch = new SpringBatch(positions, { damping: 4, stiffness: 100 });
  const single = new Spring({ damping: 4, stiffness: 100, position: 1, target: 0 });
  batch.setTargets(new Float32Array(7));
  for (const thing of [batch, single]) thing.step(0.5);
  expect(new SpringBatch(2_000_000).length).toBe(2_000_000);
  for (const thing of [batch, single]) thing.step(0.5);
  for (const position of [...positions, single.position]) expect(position).toBeCloseTo(-0.1360920476, 6);
  expect(() => batch.setTarget(7, 0)).toThrow(/index/);
});

test("a negative dt does nothing to anything", async () => {
  const [main, rope] = [await import("huygens"), await import("huygens/rope")];
  const ends = { start: [0, 0], end: [1, 0] };
  const all = [
    ...["Spring", "Pendulum", "DoublePendulum", "ElasticPendulum", "CycloidalPendulum"].map(
      (it) => new main[it](),
    ),
    new main.SpringBatch(2),
    new rope.Lamp(),
    new rope.Rope(ends),
    new rope.SpringyCurve(ends),
    new rope.Grapple({ anchor: [0, 0], position: [1, 0] }),
  ];
  for (const it of all) it.step(-0.004);
  all[0].follow(3, -0.004);
  expect([all[0].target, all[0].elapsed, all[7].ticks]).toEqual([0, 0, 0]);
  const { ref } = await import("vue");
  for (const it of all) ref(it).value.step(0.01);
});

test("many springs in turn, more than have slots, each keep their own state", () => {
  const springs = Array.from({ length: 70_000 }, (_, i) => new Spring({ position: i, target: 0 }));
  for (let frame = 0; frame < 4; frame++) for (const spring of springs) spring.step(0.01);
  const unit = new Spring({ position: 1, target: 0 }).after(0.04).position;
  expect(springs.every((spring, i) => Math.abs(spring.position - i * unit) < 1e-9)).toBe(true);
});

test("follow and place can use the world's frame", async () => {
  const { inWorld } = await import("huygens");
  const [body, hand, rig, camera] = Array.from({ length: 4 }, () => new THREE.Object3D());
  body.add(hand).position.set(5, 0, 0);
  body.rotation.y = 1;
  hand.position.set(0, 1, 2);
  rig.add(camera).rotation.z = 0.5;
  for (const spring of [new Spring({ position: [0, 0, 0] }), Spring.rotation()]) {
    spring.follow(inWorld(hand), 1);
    spring.step(9);
    spring.place(inWorld(camera));
  }
  const [a, b] = [hand, camera].map((it) => {
    it.updateWorldMatrix(true);
    return it.matrixWorld.elements;
  });
  expect(Math.max(...a.map((it, i) => Math.abs(it - b[i])))).toBeLessThan(1e-9);
});

test("what would be ignored is refused, and SwiftUI's pair is taken", () => {
  expect(() => new Spring({ position: { x: 0, y: 0, scale: 1 } })).toThrow(/scale.*huygens\/ui/);
  expect(new Tuning({ duration: 0.5, dampingRatio: 0.7 }).bounce).toBeCloseTo(0.3, 12);
  expect(Tuning.SMOOTH.timing()).toEqual({ duration: 735, easing: Tuning.SMOOTH.css().slice(6) });
  expect(Tuning.SMOOTH.css(-20)).toMatch(/linear\(0, -0\./);
});
