import { CycloidalPendulum, DoublePendulum, ElasticPendulum, Pendulum } from "huygens";
import * as THREE from "three";
import { expect, test } from "vitest";

const T0 = 2 * Math.PI * Math.sqrt(1 / 9.81);

function measuredPeriod(options) {
  const [pendulum, crossings] = [new Pendulum({ damping: 0, ...options }), []];
  while (crossings.length < 2) {
    const before = pendulum.angle;
    pendulum.step(0.001);
    if (before > 0 && pendulum.angle <= 0)
      crossings.push(pendulum.elapsed - pendulum.angle / pendulum.angularVelocity);
  }
  return crossings[1] - crossings[0];
}

test("the measured period is right at any angle", () => {
  expect(measuredPeriod({ angle: 0.01 }) / T0).toBeCloseTo(1, 4);
  expect(measuredPeriod({ angle: Math.PI / 3 }) / T0).toBeCloseTo(1.07318200715, 8);
  expect(measuredPeriod({ angle: (179 * Math.PI) / 180 }) / T0).toBeCloseTo(3.90106516039, 8);
});

test("a lamp is hit, placed and reset", () => {
  const lamp = new Pendulum({ length: 2, angle: Math.PI / 2, pivot: { x: 0, y: 3, z: 1 } });
  const mesh = new THREE.Object3D();
  lamp.applyImpulse(0.5);
  lamp.place(mesh);
  expect(lamp.angularVelocity).toBe(0.25);
  expect(mesh.position.distanceTo(new THREE.Vector3(2, 3, 1))).toBeLessThan(1e-15);
  lamp.reset(0);
  expect(lamp.bobPosition(new THREE.Vector3(9, 9, 9)).toArray()).toEqual([0, -2, 0]);
});

test("semi-implicit Euler is the classic loop at 240 Hz", () => {
  const pendulum = new Pendulum({ angle: 1, method: "semi-implicit-euler" });
  let [angle, speed] = [1, 0];
  for (let step = 0; step < 240; step++) {
    speed += (-9.81 * Math.sin(angle) - 0.2 * speed) / 240;
    angle += speed / 240;
  }
  for (let frame = 0; frame < 60; frame++) pendulum.step(1 / 60);
  expect(pendulum.angle).toBeCloseTo(angle, 12);
});

test("the other pendulums match their known values", () => {
  const cycloidal = new CycloidalPendulum({ angle: 1.3 });
  const elastic = new ElasticPendulum({ angle: 0.01, extension: 2.5 });
  const double = new DoublePendulum({ angle1: (2 * Math.PI) / 3, angle2: (2 * Math.PI) / 3 });
  cycloidal.step(T0 / 4);
  elastic.step(2);
  double.step(2);
  expect(cycloidal.bobPosition().x).toBeCloseTo(0, 14);
  expect(elastic.bobPosition().y).toBeCloseTo(2.65772304762669, 8);
  expect(double.angle1).toBeCloseTo(-1.91156968, 7);
});

test("bad input names the argument, and the pendulum carries on", () => {
  const pendulum = new Pendulum({ angle: 1 });
  for (const length of [0, -1, Number.NaN, null]) expect(() => new Pendulum({ length })).toThrow(/length/);
  expect(() => new DoublePendulum({ method: "verlet" })).toThrow(/method/);
  expect(() => pendulum.step(Number.NaN)).toThrow(/dt/);
  expect(() => pendulum.setQuadraticDamping(-1)).toThrow(/quadraticDamping/);
  expect(pendulum.angle).toBe(1);
});
