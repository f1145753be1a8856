/** Dragging and throwing, by mouse, pen or touch. */

import type { Experiment } from "../experiment.js";
import type { Point, Surface } from "../surface.js";
import type { Camera } from "./camera.js";
import { radiusOf } from "./paint.js";

/** A throw's velocity is measured over this many of the last milliseconds. */
const THROW_WINDOW = 80;

/** Something under the pointer that can be moved. */
interface Grip {
  readonly at: Point;
  readonly radius: number;
  move(point: Point): void;
  drop?(point: Point, velocity: Point): void;
}

export class Hand {
  #held: { grip: Grip; pointer: number; offset: Point; path: { time: number; point: Point }[] } | undefined;

  /** `ruler` has the ends of the ruler, which are changed in place. */
  constructor(surface: Surface, camera: Camera, experiment: Experiment, ruler: Point[]) {
    const { canvas } = surface;
    const grips = (): Grip[] => {
      const bodies = experiment.player.drawings().accurate.bodies.filter(({ mass }) => mass > 0);
      const handles = bodies.map((body, handle) => ({
        at: body.position,
        radius: radiusOf(body, surface, camera),
        move: (point: Point) => experiment.drag(handle, point),
        drop(point: Point, velocity: Point): void {
          experiment.drag(handle, point, velocity);
          experiment.release();
        },
      }));
      const ends = ruler.map((at, end) => ({
        at,
        radius: 4,
        move(point: Point): void {
          ruler[end] = point;
          experiment.isStale = true;
        },
      }));
      return experiment.watching.show.includes("ruler") ? [...handles, ...ends] : handles;
    };
    const gripAt = (pointer: { clientX: number; clientY: number }): Grip | undefined => {
      const [x, y] = surface.locate(pointer);
      const gap = ({ at, radius }: Grip): number =>
        Math.hypot(camera.across(at[0]) - x, camera.down(at[1]) - y) - radius;
      const near = grips().filter((grip) => gap(grip) < 20);
      // A ruler's end is drawn over a bob.
      return near.find((grip) => !grip.drop && gap(grip) < 6) ?? near.sort((a, b) => gap(a) - gap(b))[0];
    };

    /** The space about a model with depth, which turns the view. */
    const space = (at: Point): Grip | undefined => {
      const [eye, perMetre] = [experiment.player.eye, (3 * camera.scale) / surface.height];
      const move = ([x, y]: Point): void =>
        eye && experiment.look([eye[0] - (x - at[0]) * perMetre, eye[1] - (y - at[1]) * perMetre]);
      return eye && { at, radius: 0, move };
    };

    // A touch on a bob drags it. Anywhere else, it scrolls the page if it sets off up or down.
    canvas.addEventListener(
      "touchstart",
      (event) => event.touches[0] && gripAt(event.touches[0]) && event.preventDefault(),
      { passive: false },
    );
    canvas.addEventListener("pointerdown", (event) => {
      const [x, y] = camera.pointAt(surface.locate(event));
      const grip = gripAt(event) ?? space([x, y]);
      if (!grip || this.#held || event.button !== 0) return;
      this.#held = { grip, pointer: event.pointerId, offset: [grip.at[0] - x, grip.at[1] - y], path: [] };
      canvas.setPointerCapture(event.pointerId);
      grip.move(grip.at);
    });
    const track = (event: PointerEvent): void => {
      const held = this.#held;
      canvas.style.cursor = held ? "grabbing" : gripAt(event) ? "grab" : "";
      if (held?.pointer !== event.pointerId) return;
      const [x, y] = camera.pointAt(surface.locate(event));
      const isCancelled = event.type === "pointercancel";
      const point: Point = isCancelled
        ? (held.path.at(-1)?.point ?? held.grip.at)
        : [x + held.offset[0], y + held.offset[1]];
      held.path = [
        ...held.path.filter(({ time }) => time > event.timeStamp - THROW_WINDOW),
        { time: event.timeStamp, point },
      ];
      if (event.type === "pointermove") {
        held.grip.move(point);
        return;
      }
      const { time, point: from } = held.path[0] ?? { time: 0, point };
      const seconds = Math.max(0.02, (event.timeStamp - time) / 1000);
      this.#held = undefined;
      held.grip.drop?.(point, [(point[0] - from[0]) / seconds, (point[1] - from[1]) / seconds]);
    };
    for (const type of ["pointermove", "pointerup", "pointercancel"] as const)
      canvas.addEventListener(type, track);
  }

  get isHolding(): boolean {
    return this.#held !== undefined;
  }
}
