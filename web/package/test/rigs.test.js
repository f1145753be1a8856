import RAPIER from "@dimforge/rapier3d-compat";
import { Bones, Colliders, Rig, RigPlan, Tube as RigTube } from "huygens/rig";
import { Colliders as OtherColliders, Rope, Tube } from "huygens/rope";
import * as THREE from "three";
import { expect, test } from "vitest";

await RAPIER.init();
const play = (thing, seconds) => {
  for (let frame = 0; frame < 60 * seconds; frame++) thing.step(1 / 60);
};

const frames = [
  [30, 0],
  [50, 0],
  [60, 0],
  [144, 0],
  [60, 0.03],
  [60, 0.3],
];
test.each(frames)("a rapier crate keeps its swing at %d Hz with jitter %d", (rate, jitter) => {
  for (const mass of [1, 500]) {
    const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
    const along = new THREE.Vector3(Math.sin(Math.PI / 3), -0.5, 0);
    const start = RAPIER.RigidBodyDesc.dynamic().setTranslation(...along.clone().multiplyScalar(3.25));
    const crate = world.createRigidBody(start.setRotation({ x: 0, y: 0, z: 0.5, w: Math.sqrt(0.75) }));
    world.createCollider(RAPIER.ColliderDesc.cuboid(0.25, 0.25, 0.25).setMass(mass), crate);
    const rope = new Rope({ start: [0, 0], end: along.multiplyScalar(3), ropeMass: 0.1 });
    const body = rope.addBody({ mass: crate.mass(), inertia: crate.principalInertia() });
    rope.attach(20, body, [0, 0.25, 0]);

    const [push, twist, hook] = [0, 1, 2].map(() => new THREE.Vector3());
    let [highest, longest] = [0, 0];
    for (let frame = 0; frame < 22 * rate; frame++) {
      world.timestep = (1 + jitter * Math.sin(2.4 * frame * frame)) / rate;
      const [position, rotation] = [crate.worldCom(), crate.rotation()];
      rope.moveBody(body, { position, rotation, velocity: crate.linvel(), angularVelocity: crate.angvel() });
      rope.step(world.timestep);
      crate.applyImpulse(rope.readImpulse(body, push, twist), true);
      crate.applyTorqueImpulse(twist, true);
      world.step();
      longest = Math.max(longest, hook.set(0, 0.25, 0).applyQuaternion(rotation).add(position).length());
      if (frame > 20 * rate) highest = Math.max(highest, Math.atan2(Math.abs(position.x), -position.y));
    }
    expect(THREE.MathUtils.radToDeg(highest)).toBeGreaterThan(57);
    expect(THREE.MathUtils.radToDeg(highest)).toBeLessThan(60.5);
    expect(Math.max(longest / 3 - 1, rope.stretch)).toBeLessThan(1e-3);
    world.free();
  }
});

test("a beam whose principal axes are not its own stays on its rope", () => {
  const world = new RAPIER.World({ x: 0, y: -9.81, z: 0 });
  const beam = world.createRigidBody(RAPIER.RigidBodyDesc.dynamic());
  for (const z of [-0.75, 0.75])
    world.createCollider(
      RAPIER.ColliderDesc.cuboid(0.2, 0.2, 0.75).setTranslation(0, 0, z).setMass(50),
      beam,
    );
  const rope = new Rope({ start: [0.2, 3.2, 1], end: [0.2, 0.2, 1] });
  const body = rope.addBody({
    mass: beam.mass(),
    inertia: beam.principalInertia(),
    inertiaFrame: beam.principalInertiaLocalFrame(),
  });
  rope.attach(20, body, [0.2, 0.2, 1]);
  const [push, twist, hook] = [0, 1, 2].map(() => new THREE.Vector3());
  for (let frame = 0; frame < 600; frame++) {
    const [position, rotation] = [beam.worldCom(), beam.rotation()];
    expect(
      hook.set(0.2, 0.2, 1).applyQuaternion(rotation).add(position).distanceTo({ x: 0.2, y: 3.2, z: 1 }),
    ).toBeLessThan(3.003);
    rope.moveBody(body, { position, rotation, velocity: beam.linvel(), angularVelocity: beam.angvel() });
    rope.step(world.timestep);
    beam.applyImpulse(rope.readImpulse(body, push, twist), true);
    beam.applyTorqueImpulse(twist, true);
    world.step();
  }
});

test("a clamped cable droops as the elastica does, or keeps a rest shape", () => {
  const cable = new Rope({ start: [0, 0], end: [1, 0], links: 40, ropeMass: 0.1, bendStiffness: 0.2 });
  cable.clamp(0, [1, 0, 0]);
  cable.settle();
  expect(cable.readPoint(40, [0, 0])).toEqual([expect.closeTo(0.851, 2), expect.closeTo(-0.49, 2)]);
  cable.setGravity(0);
  cable.setRestShape([
    [0, 0],
    [1, 0],
    [1, 1],
  ]);
  cable.settle();
  expect(cable.readPoint(40, [0, 0])).toEqual([expect.closeTo(0.5, 3), expect.closeTo(0.5, 3)]);
});

test("a tackle halves the force, and a rig that cannot hold is refused", () => {
  const plan = new RigPlan();
  const [beam, hand, block] = [plan.anchor([0, 3]), plan.anchor([0, 2.5]), plan.pulley([0, 1], 100)];
  expect(() => new Rig(plan)).toThrow("a rig must have a rope or a rod");
  const rope = plan.rope(beam, hand, { over: [block] });
  const tackle = new Rig(plan);
  tackle.reel(rope, tackle.length(rope) - 1, 1);
  play(tackle, 3);
  expect(tackle.tension(tackle.linksOf(rope)[0])).toBeCloseTo(490.5, 1);
  expect(tackle.readStrand(rope, [])[4]).toBeCloseTo(1.5, 3);
  new Rig(plan, { colliders: new OtherColliders() }).step(1 / 60);
  plan.rod(beam, hand, { length: 2 });
  expect(() => new Rig(plan)).toThrow("the lengths cannot all hold at once");
});

test("a net catches a ball until it is cut, and a bridge carries a walker", () => {
  const plan = new RigPlan();
  const knots = plan.net({
    corners: [
      [-1.5, 0, -1.5],
      [1.5, 0, -1.5],
      [-1.5, 0, 1.5],
      [1.5, 0, 1.5],
    ],
  });
  const ball = plan.ball([0.1, 1, 0], 0.4, 5);
  const planks = plan.bridge({
    corners: [
      [5, 0, 0],
      [5, 0, 1],
      [13, 0, 0],
      [13, 0, 1],
    ],
    planks: 19,
  });
  const colliders = new Colliders();
  colliders.add({ point: [0, -4], normal: [0, 1] });
  const rig = new Rig(plan, { damping: 1, colliders });
  const walker = rig.addLoad(80, planks);
  rig.moveLoad(walker, 9);
  rig.settle();
  play(rig, 3);
  expect([knots.length, rig.stretch < 1e-3, rig.readPoint(ball, [0, 0])[1] > -1.2]).toEqual([
    100,
    true,
    true,
  ]);
  expect(rig.readLoadPosition(walker, new THREE.Vector3()).x).toBeCloseTo(9, 2);
  const saved = rig.save();
  for (let link = 0; link < 180; link++) rig.cut(link);
  play(rig, 3);
  expect(rig.readPoint(ball, [0, 0])[1]).toBeCloseTo(-3.6, 1);
  const segments = rig.readSegments([]);
  expect([segments.length, segments.slice(0, 3)]).toEqual([6 * rig.links, segments.slice(3, 6)]);
  rig.restore(saved);
  const tube = new RigTube({ links: 1 });
  rig.traceStrand(planks[0], tube);
  const along = new THREE.Vector3(0, 1, 0).applyQuaternion(tube.readRotation(0, new THREE.Quaternion()));
  expect([rig.isWhole, along.z]).toEqual([true, expect.closeTo(1, 3)]);
});

test("a tube fills a geometry's buffers", () => {
  const rope = new Rope({ start: [0, 0], end: [2, 0], links: 4 });
  const tube = new Tube({ links: 4, radius: 0.1, sides: 4 });
  const [positions, normals] = [0, 1].map(
    () => new THREE.BufferAttribute(new Float32Array(3 * tube.vertices), 3),
  );
  for (const line of [rope, rope.readPoints([]), [0, 0.5, 1, 1.5, 2].map((x) => ({ x, y: 0 }))]) {
    tube.trace(line);
    tube.readMesh(positions, normals);
    const { min, max } = new THREE.Box3().setFromBufferAttribute(positions);
    expect([...min, ...max]).toEqual([0, -0.1, -0.1, 2, 0.1, 0.1].map((it) => expect.closeTo(it, 6)));
  }
  expect([positions.version, Math.max(...tube.indices) + 1, tube.uvs.length]).toEqual([3, 45, 90]);
  expect(() => tube.trace([[0, 0]])).toThrow("5 points");
  expect(() => tube.readMesh(new Float32Array(3))).toThrow("135 numbers");
});

test("Three's bones swing after a mixer, avoid a capsule, and return to the clip's pose", () => {
  const wag = (rate) => {
    const [model, hips, knee] = [new THREE.Group(), new THREE.Bone(), new THREE.Bone()];
    const bones = Array.from({ length: 6 }, () => new THREE.Bone());
    model.scale.setScalar(0.01);
    model.add(hips.add(knee));
    knee.position.set(30, 0, -70);
    for (const [index, bone] of bones.entries()) {
      bone.position.z = -15;
      (bones[index - 1] ?? hips).add(bone);
    }
    bones[2].name = "middle";
    const bent = new THREE.Quaternion().setFromAxisAngle(new THREE.Vector3(1, 0, 0), 0.5);
    const track = new THREE.QuaternionKeyframeTrack(
      "middle.quaternion",
      [1, 2, 99],
      [0, 0, 0, 1, ...bent, ...bent],
    );
    const mixer = new THREE.AnimationMixer(model);
    mixer.clipAction(new THREE.AnimationClip("curl", 99, [track])).play();
    const tail = new Bones({ bones, tip: [0, 0, -15], capsules: [{ start: knee, radius: 0.15 }] });
    let [nearest, midway] = [1, undefined];
    for (let frame = 1; frame <= 6 * rate; frame++) {
      mixer.update(1 / rate);
      model.position.x = -0.4 * (1 - Math.cos(2 * Math.PI * Math.min(frame / rate, 1))) ** 2 * 0.5;
      tail.step(1 / rate);
      const [centre, ...joints] = [knee, ...bones].map((it) => it.getWorldPosition(new THREE.Vector3()));
      nearest = Math.min(nearest, ...joints.map((it) => it.distanceTo(centre)));
      if (frame === 1.5 * rate) midway = joints.at(-1);
    }
    expect(nearest).toBeCloseTo(0.15, 1);
    expect(bones[2].quaternion.angleTo(bent)).toBeLessThan(1e-3);
    expect(bones[4].quaternion.angleTo(new THREE.Quaternion())).toBeLessThan(1e-3);
    return midway;
  };
  expect(wag(30).distanceTo(wag(144))).toBeLessThan(0.01);
  expect(() => new Bones({ bones: [new THREE.Bone(), new THREE.Bone()] })).toThrow("child of the one before");
});
