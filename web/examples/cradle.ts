import { Player } from "huygens/study";
import * as THREE from "three";
import { line, onPress, run, solid } from "./stage.js";

const player = new Player({
  system: `
    for i in 1..5: coordinate a[i] = 0deg
    for i in 1..5: body ball[i] = 1 at (0.6*(i - 3) + 2.5*sin(a[i]), 4 - 2.5*cos(a[i]))
    for i in 1..5: force a[i] = -0.3*a[i]'
    for i in 2..5: limit sin(a[i]) >= sin(a[i-1]) bounce 0.99`,
});

const balls = [1, 2, 3, 4, 5].map((i) => {
  const thread = line(2);
  thread.set([0.6 * (i - 3), 4, 0]);
  return { name: `ball${i}`, mesh: solid(new THREE.SphereGeometry(0.3), "#fb923c"), thread };
});

onPress((side) => player.push(side < 0 ? "ball1" : "ball5", [2.5 * side, 0]));

run("Tap either side, or press an arrow key, to knock that ball out.", (dt) => {
  player.step(dt);
  for (const { name, mesh, thread } of balls) {
    player.place(name, mesh);
    mesh.position.toArray(thread, 3);
  }
});
