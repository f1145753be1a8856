/** Arrows and a ruler, laid over the stage. */

import type { Drawing } from "huygens/study";
import { roundStep } from "../chart.js";
import type { Experiment } from "../experiment.js";
import type { Ink, Point, Surface } from "../surface.js";
import { rounded } from "../words.js";
import type { Camera } from "./camera.js";

/** Draws `vector`, which is in pixels with y up. */
function arrow(surface: Surface, ink: Ink, [x, y]: Point, [right, up]: Point, label: string): void {
  const length = Math.hypot(right, up);
  if (!(length > 3)) return;
  const [u, v, shownLength] = [right / length, -up / length, Math.min(length, surface.height / 2)];
  const along = (ahead: number, aside: number): Point => [
    x + (shownLength + ahead) * u - aside * v,
    y + (shownLength + ahead) * v + aside * u,
  ];
  surface.line(ink, 2.5, [[x, y], along(0, 0), along(-9, 5), along(0, 0), along(-9, -5)]);
  surface.text(label, along(0.9 * surface.em, 0), "center", ink);
}

export function paintArrows(
  surface: Surface,
  camera: Camera,
  experiment: Experiment,
  drawing: Drawing,
): void {
  const { show } = experiment.watching;
  if (!show.some((name) => ["velocity", "acceleration", "forces"].includes(name))) return;
  let kinematics: ReturnType<Experiment["player"]["kinematics"]>;
  try {
    kinematics = experiment.player.kinematics();
  } catch {
    return; // The motion is about to stop, and will say why.
  }
  // An arrow is as long as the way that its velocity or acceleration would carry a body shortly.
  const [perSpeed, perAcceleration] = [0.15 * camera.scale, 0.025 * camera.scale];
  const heaviest = Math.max(...drawing.bodies.map(({ mass }) => mass));
  const gravity = experiment.scene.settings.gravity ?? 0;
  for (const [index, { position, mass }] of drawing.bodies.entries()) {
    const {
      velocity: [vx, vy],
      acceleration: [ax, ay],
    } = kinematics[index] ?? { velocity: [0, 0], acceleration: [0, 0] };
    const [from, perForce] = [camera.place(position), (perAcceleration * mass) / heaviest];
    if (mass === 0) continue;
    if (show.includes("velocity")) arrow(surface, "good", from, [vx * perSpeed, vy * perSpeed], "v");
    if (show.includes("acceleration"))
      arrow(surface, "rival", from, [ax * perAcceleration, ay * perAcceleration], "a");
    if (show.includes("forces")) {
      arrow(surface, "ghost", from, [0, -gravity * perForce], "weight");
      arrow(
        surface,
        "ghost",
        from,
        [ax * perForce, (ay + gravity) * perForce],
        gravity > 0 ? "other forces" : "net force",
      );
    }
  }
}

/** A ruler between two points, whose ends can be dragged. */
export function paintRuler(surface: Surface, camera: Camera, [from, to]: readonly [Point, Point]): void {
  const length = Math.hypot(to[0] - from[0], to[1] - from[1]);
  const [[x, y], end] = [camera.place(from), camera.place(to)];
  const [u, v] = [(to[0] - from[0]) / length, (from[1] - to[1]) / length];
  const at = (metres: number, aside: number): Point => [
    x + metres * camera.scale * u - aside * v,
    y + metres * camera.scale * v + aside * u,
  ];
  surface.line("good", 2, [[x, y], end]);
  const step = roundStep(8 / camera.scale);
  for (let mark = 0; mark * step <= length && mark < 500; mark++) {
    surface.line("good", 1, [at(mark * step, 0), at(mark * step, mark % 5 === 0 ? 11 : 6)]);
  }
  for (const point of [[x, y] as const, end]) surface.disc("good", point, 7);
  surface.text(`${rounded(length, 3)} m`, at(length / 2, -2 * surface.em), "center", "ink");
}

/** The three axes as they are seen, in a corner, with how to turn them. */
export function paintCompass(surface: Surface, [azimuth, elevation]: Point): void {
  const [reach, { sin, cos }] = [1.3 * surface.em, Math];
  const [x, y] = [surface.width - 2 * reach, surface.height - 2.2 * reach];
  const axes: Record<string, Point> = {
    x: [cos(azimuth), -sin(azimuth) * sin(elevation)],
    y: [0, cos(elevation)],
    z: [-sin(azimuth), -cos(azimuth) * sin(elevation)],
  };
  for (const [name, [right, up]] of Object.entries(axes)) {
    const along = (share: number): Point => [x + share * reach * right, y - share * reach * up];
    surface.line("muted", 1.25, [along(0), along(1)]);
    surface.text(name, along(1 + 0.35 / Math.max(0.1, Math.hypot(right, up))), "center");
  }
  surface.text("drag to turn", [x - 1.6 * reach, surface.height - surface.em], "right");
}
