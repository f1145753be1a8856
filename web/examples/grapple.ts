import { Spring, Tuning } from "huygens";
import { Grapple, SpringyCurve, type Sweep } from "huygens/rope";
import * as THREE from "three";
import { arrowPad, axis, camera, line, run, solid } from "./stage.js";

const hooks = Array.from({ length: 9 }, (_, i) => new THREE.Vector3(6 * i - 24, 8, 0));
const pegs = [new THREE.Vector3(6.4, 5.5, 0), new THREE.Vector3(-12.4, 5.5, 0)];
for (const at of [...hooks, ...pegs])
  solid(new THREE.SphereGeometry(0.15), pegs.includes(at) ? "#22d3ee" : "#a78bfa").position.copy(at);

const { position } = solid(new THREE.SphereGeometry(0.3), "#fb923c");
const velocity = new THREE.Vector3();
position.set(-4, 6, 0);
const view = new Spring({ tuning: Tuning.GENTLE, position: [0, 4.5, 14] });
const points = line(40);
const curve = new SpringyCurve({ start: position, end: position, frequency: 5, dampingRatio: 0.25 });
let held: { grapple: Grapple; anchor: THREE.Vector3 } | undefined;

function toggle(): void {
  if (held) {
    held.grapple.release(position, velocity);
    held = undefined;
    return;
  }
  const ahead = position.x + 3 * Math.sign(velocity.x || 1);
  const anchor = hooks.reduce((best, hook) =>
    Math.abs(hook.x - ahead) < Math.abs(best.x - ahead) ? hook : best,
  );
  const corner = (sweep: Sweep): THREE.Vector3 | undefined => pegs.find((peg) => sweep.catches(peg));
  held = { anchor, grapple: new Grapple({ anchor, position, velocity, corner }) };
  curve.setEnds(position, anchor);
  curve.shoot(40, [0, 0.6]);
}
toggle();
addEventListener("pointerdown", toggle);
addEventListener("keydown", ({ key, repeat }) => key === " " && !repeat && toggle());
arrowPad({ ArrowLeft: "Pump left", ArrowRight: "Pump right", ArrowUp: "Reel in", ArrowDown: "Let out" });

run("Tap or press Space to hook and to let go. Hold ← → to pump, and ↑ ↓ to reel.", (frame) => {
  const dt = Math.min(frame, 0.1);
  if (held) {
    const { grapple, anchor } = held;
    grapple.setPump([3 * axis("ArrowLeft", "ArrowRight"), 0]);
    grapple.reel(THREE.MathUtils.clamp(grapple.length + axis("ArrowUp", "ArrowDown"), 1, 7.5), 3);
    grapple.step(dt);
    grapple.readPosition(position);
    curve.setEnds(position, anchor);
    curve.step(dt);
    // The springy curve shows the shot, and then the true line takes over.
    (curve.hasArrived ? grapple : curve).readPoints(points);
  } else {
    velocity.y -= 9.81 * dt;
    position.addScaledVector(velocity, dt);
    if (position.y < 0.3) {
      position.y = 0.3;
      velocity.set(0.8 * velocity.x, -0.4 * velocity.y, 0);
    }
    points.fill(-100);
  }
  view.follow([position.x, 4.5, 14], dt);
  view.place(camera);
});
