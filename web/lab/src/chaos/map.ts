/** A map over two settings, from coarse to fine. */

import type { Setting } from "huygens/study";
import type { Experiment } from "../experiment.js";
import { rounded, shown, titleOf } from "../words.js";
import type { Subject, View } from "./explorer.js";

const SIDES = [16, 32, 64, 128, 256, 512];
const CELLS_A_JOB = 1024;

/** Bright for what is fast, fading to the black of what never happens. */
const ramp = [
  [252, 253, 191],
  [254, 176, 120],
  [241, 96, 93],
  [183, 55, 121],
  [114, 31, 129],
  [44, 17, 95],
];

function colour(share: number): number[] {
  if (Number.isNaN(share)) return [0, 0, 0];
  const place = Math.min(Math.max(share, 0), 0.9999) * (ramp.length - 1);
  const [from = [], to = []] = ramp.slice(Math.floor(place));
  return from.map((part, i) => part + ((to[i] ?? 0) - part) * (place % 1));
}

/** How to colour a measure that was followed for `duration`, and to put it in words. */
function keyOf(measure: string, duration: number) {
  return measure === "flip-time"
    ? {
        share: (time: number): number => 1 + Math.log10(time / duration) / 2,
        ends: [`${duration / 100} s`, `${duration} s; black: not by then`] as const,
        text: (time: number): string =>
          Number.isNaN(time) ? `no flip within ${duration} s` : `flips after ${rounded(time, 4)} s`,
      }
    : {
        share: (exponent: number): number => 1 - exponent / 2,
        ends: ["2 /s", `0 or less, over ${duration} s`] as const,
        text: (exponent: number): string => `exponent ${rounded(exponent, 3)} /s over ${duration} s`,
      };
}

function stated(setting: Setting, value: number): string {
  const { unit, scale } = shown(setting);
  return `${titleOf(setting.name)} ${rounded(value * scale, 6)} ${unit}`.trim();
}

/** Each cell is followed for `duration` seconds. */
export function mapSubject(
  experiment: Experiment,
  [x, y]: [Setting, Setting],
  measure: string,
  duration: number,
): Subject {
  const { system, settings } = experiment.scene;
  const {
    share,
    ends: [bright, dark],
    text,
  } = keyOf(measure, duration);
  /** The cells that are known, by their number, from the finest layer to the coarsest. */
  let grids: { view: View; size: number; known: Map<number, number> }[] = [];
  return {
    axes: [x, y],
    home: { x: x.range, y: y.range },
    compute: (view, pool, layer) =>
      SIDES.slice(0, measure === "flip-time" ? undefined : -1).flatMap((size) => {
        const [pen, known] = [layer(size, size), new Map<number, number>()];
        grids = [{ view, size, known }, ...grids.filter((grid) => grid.view === view)];
        const rows = Math.min(size, CELLS_A_JOB / size);
        const axes = { x: { name: x.name, range: view.x, size }, y: { name: y.name, range: view.y, size } };
        return Array.from({ length: size / rows }, async (_, band) => {
          // The picture's rows run down, and the map's run up.
          const cells = Uint32Array.from(
            { length: rows * size },
            (_, i) => (size - 1 - band * rows - Math.floor(i / size)) * size + (i % size),
          );
          const values = await pool.run(
            "map",
            { system, settings, duration, tolerance: 1e-10 },
            { ...axes, measure, cells },
          );
          const image = new ImageData(size, rows);
          for (const [i, value] of values.entries()) {
            image.data.set([...colour(share(value)), 255], 4 * i);
            known.set(cells[i] as number, value);
          }
          pen.putImageData(image, 0, band * rows);
        });
      }),
    pick: ([across, up]) => experiment.launch({ ...settings, [x.name]: across, [y.name]: up }),
    inspect(point) {
      for (const { view, size, known } of grids) {
        const along = ([low, high]: View["x"], value: number): [number, number] => {
          const index = Math.floor((size * (value - low)) / (high - low));
          return [
            index >= 0 && index < size ? index : Number.NaN,
            low + ((index + 0.5) * (high - low)) / size,
          ];
        };
        const [[column, across], [row, up]] = [along(view.x, point[0]), along(view.y, point[1])];
        const value = known.get(row * size + column);
        if (value !== undefined)
          return { centre: [across, up], text: `${stated(x, across)}, ${stated(y, up)}: ${text(value)}` };
      }
      return undefined;
    },
    annotate({ surface, right }): void {
      const { pen, em } = surface;
      const end = right - pen.measureText(dark).width - 0.4 * em;
      const length = Math.min(8 * em, surface.width / 8);
      for (let i = 0; i < length; i++) {
        pen.fillStyle = `rgb(${colour(i / length).join(" ")})`;
        pen.fillRect(end - length + i, 0.15 * em, 1.5, 0.7 * em);
      }
      surface.text(dark, [right, 0.5 * em], "right");
      surface.text(bright, [end - length - 0.3 * em, 0.5 * em], "right");
    },
  };
}
