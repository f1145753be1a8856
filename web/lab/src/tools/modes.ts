/** The normal modes, each of which plays when it is clicked. */

import { button, element } from "../dom.js";
import { keeper } from "../keeping.js";
import { rounded, titleOf } from "../words.js";
import type { Study } from "./study.js";

/** A mode is started with no coordinate further from its balance than this share of its slider. */
const REACH = 0.03;

export async function modesView({
  experiment,
  scene,
  pool,
  launch,
  name,
  command,
}: Study): Promise<HTMLElement> {
  const { coordinates, balance, frequencies, shapes } = await pool.run("modes", scene);
  const starts = experiment.system.settings.filter(({ start }) => start);
  const play = (shape: readonly number[]): void => {
    const part = (name: string): number => shape[coordinates.indexOf(name)] ?? 0;
    const size = Math.min(
      ...starts.map(({ name, range }) => (REACH * (range[1] - range[0])) / Math.abs(part(name))),
    );
    const start = (name: string): number => (balance[coordinates.indexOf(name)] ?? 0) + size * part(name);
    launch(Object.fromEntries(starts.map(({ name }) => [name, start(name)])));
  };
  const rows = frequencies.map((frequency, i) => {
    const shape = shapes[i] ?? [];
    const times =
      frequency > 0 ? [`${rounded(frequency, 5)} Hz`, `${rounded(1 / frequency, 5)} s`] : ["free", "–"];
    const cells = [
      button(`Play mode ${i + 1}`, () => play(shape)),
      ...times,
      ...shape.map((it) => String(Number(it.toFixed(3)))),
    ];
    return element("tr", {}, ...cells.map((cell) => element("td", {}, cell)));
  });
  const heading = ["Mode", "Frequency", "Period", ...coordinates.map(titleOf)];
  const table = element(
    "table",
    {},
    element("tr", {}, ...heading.map((text) => element("th", {}, text))),
    ...rows,
  );
  return element(
    "div",
    { class: "stack" },
    element("div", { class: "scrolling" }, table),
    element(
      "p",
      { class: "note" },
      "Small swings about the balance, with no friction. In each, the coordinates keep these proportions.",
    ),
    keeper({
      name,
      canvases: [],
      rows: () => [["frequency", ...coordinates], ...frequencies.map((it, i) => [it, ...(shapes[i] ?? [])])],
      command: () => command("modes"),
    }).node,
  );
}
