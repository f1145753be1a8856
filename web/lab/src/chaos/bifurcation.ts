/** A bifurcation diagram, which fills in its gaps until every column of pixels has an orbit. */

import { type Column, type Orbit, Section, type Setting } from "huygens/study";
import type { Experiment } from "../experiment.js";
import type { Subject } from "./explorer.js";
import { stateOf } from "./section.js";

const [WIDTH, HEIGHT] = [1024, 640];

/** 0, 512, 256, 768, …: each column halves the widest gap. */
function column(index: number): number {
  return Number.parseInt([...index.toString(2).padStart(10, "0")].reverse().join(""), 2);
}

/** Throws if the system has no section. */
export function bifurcationSubject(experiment: Experiment, x: Setting): Subject {
  const { system, settings } = experiment.scene;
  const {
    columns,
    plane: [place],
  } = new Section({ system, settings });
  const [value, up] = [settings[x.name] ?? 0, columns[place] as Column];
  let orbits: Orbit[] = [];
  return {
    axes: [x, up],
    home: {
      x: value > 0 ? [0.7 * value, 1.15 * value] : x.range,
      y: experiment.system.settings.find(({ name }) => name === up.name)?.range ?? [-1, 1],
    },
    compute(view, pool, layer) {
      const pen = layer(WIDTH, HEIGHT);
      const colours = getComputedStyle(document.documentElement);
      let failures = 0;
      orbits = [];
      return Array.from({ length: WIDTH }, async (_, index) => {
        const at = view.x[0] + ((view.x[1] - view.x[0]) * (column(index) + 0.5)) / WIDTH;
        const axis = { name: x.name, range: [at, at] as const, size: 1 };
        try {
          const { orbits: found } = await pool.run(
            "bifurcation",
            { system, settings, tolerance: 1e-9 },
            { x: axis, skip: 150, count: 120 },
          );
          orbits.push(...found);
          pen.fillStyle = colours.getPropertyValue("--card");
          pen.fillRect(column(index), 0, 1, HEIGHT);
          for (const { points, period } of found) {
            pen.fillStyle = colours.getPropertyValue(period ? "--primary" : "--secondary");
            for (const point of points) {
              pen.fillRect(
                column(index),
                (HEIGHT * (view.y[1] - (point[place] ?? 0))) / (view.y[1] - view.y[0]),
                1,
                period ? 2 : 1.25,
              );
            }
          }
        } catch (error) {
          // Some values may have no section. Only if the first dozens all fail is there no diagram.
          if (++failures > 32 && orbits.length === 0) throw error;
        }
      });
    },
    pick([across, height]): void {
      const orbit = orbits.toSorted((a, b) => Math.abs(a.x - across) - Math.abs(b.x - across))[0];
      const miss = (point: readonly number[]): number => Math.abs((point[place] ?? 0) - height);
      const point = orbit?.points.toSorted((a, b) => miss(a) - miss(b))[0];
      if (orbit && point) experiment.launch({ ...settings, [x.name]: orbit.x, ...stateOf(columns, point) });
    },
    annotate: (chart) =>
      chart.legend([
        ["primary", "periodic"],
        ["secondary", "no period"],
      ]),
  };
}
