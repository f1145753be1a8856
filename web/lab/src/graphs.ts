/** A column against time, the phase portrait, and where the energy is. */

import type { Column, Sample } from "huygens/study";
import { Chart, extent, type Range } from "./chart.js";
import { element, menu } from "./dom.js";
import type { Experiment } from "./experiment.js";
import type { Page } from "./page.js";
import { type Ink, Surface } from "./surface.js";
import { choice } from "./words.js";

/** Seconds that a graph against time shows. */
const WINDOW = 12;
const ENERGY_WINDOW = 4;
const PORTRAIT_WINDOW = 30;
const TIME: Column = { name: "t", unit: "s" };

export function graphsCard({ experiment, signal, onFrame }: Page): HTMLElement {
  const columns = menu("graph", experiment.system.columns.slice(1).map(choice), (graph) =>
    experiment.watch({ graph }),
  );
  columns.ariaLabel = "Column to graph";
  columns.value = experiment.watching.graph;
  const figure = (
    title: string,
    draw: (surface: Surface, experiment: Experiment) => void,
    control?: HTMLElement,
  ): HTMLElement => {
    const surface = new Surface(`Graph: ${title}`, "", signal, () => draw(surface, experiment));
    // In motion a graph changes by a pixel or so a frame, so every second frame will do.
    let frame = 0;
    onFrame(() => {
      if (!experiment.isPlaying || experiment.isHeld || frame++ % 2 === 0) draw(surface, experiment);
    });
    return element(
      "figure",
      {},
      element("figcaption", { class: "row" }, element("h3", {}, title), control),
      surface.canvas,
    );
  };
  return element(
    "section",
    { class: "card graphs", "aria-label": "Graphs" },
    figure("Against time", drawColumn, columns),
    figure("Phase portrait", drawPortrait),
    experiment.system.columns.some(({ name }) => name === "energy")
      ? figure("Energy", drawEnergy)
      : undefined,
  );
}

function timeRange({ player }: Experiment, window = WINDOW): Range {
  return [Math.max(0, player.time - window), Math.max(window, player.time)];
}

/** A column, and its values by the accurate method and by the chosen one, if that differs. */
function series({ system }: Experiment, samples: Sample[], name: string): [Column, number[], number[]] {
  const index = system.columns.findIndex((column) => column.name === name);
  const hasRival = !Number.isNaN(samples[0]?.rival[0]);
  const rival = hasRival ? samples.map(({ rival }) => rival[index] as number) : [];
  return [system.columns[index] as Column, samples.map(({ row }) => row[index] as number), rival];
}

function drawColumn(surface: Surface, experiment: Experiment): void {
  const samples = experiment.recent(WINDOW);
  const [, times] = series(experiment, samples, "t");
  const [column, values, rival] = series(experiment, samples, experiment.watching.graph);
  const fit = experiment.fit?.overlay.column === column.name ? experiment.fit : undefined;
  const chart = new Chart(
    surface,
    TIME,
    timeRange(experiment),
    column,
    extent(values.concat(rival, fit?.overlay.values ?? [])),
  );
  const keys: [Ink, string][] = [];
  const now = experiment.player.time;
  const envelope = experiment.envelope.filter(([time]) => time <= now && time > now - WINDOW);
  if (column === experiment.system.columns[1] && envelope.length > 0) {
    surface.pen.setLineDash([4, 5]);
    for (const side of [1, 2] as const)
      chart.line(
        "muted",
        envelope.map(([time]) => time),
        envelope.map((bounds) => bounds[side]),
        1.25,
      );
    surface.pen.setLineDash([]);
    keys.push(["muted", "envelope"]);
  }
  if (rival.length > 0) {
    chart.line("rival", times, rival);
    keys.push(["rival", experiment.scene.method]);
  }
  if (fit) {
    chart.dots(
      "ghost",
      fit.times.map((time) => time - (fit.times[0] ?? 0)),
      fit.overlay.values,
      3,
    );
    keys.push(["ghost", "data"]);
  }
  chart.line("primary", times, values);
  chart.legend(keys);
}

function drawPortrait(surface: Surface, experiment: Experiment): void {
  const samples = experiment.recent(PORTRAIT_WINDOW);
  const [across, xs, rivalXs] = series(experiment, samples, experiment.system.portrait[0]);
  const [up, ys, rivalYs] = series(experiment, samples, experiment.system.portrait[1]);
  const chart = new Chart(surface, across, extent(xs.concat(rivalXs)), up, extent(ys.concat(rivalYs)));
  chart.line("rival", rivalXs, rivalYs, 1, 0.8);
  chart.line("secondary", xs, ys, 1, 0.8);
  surface.disc("primary", [chart.across(xs.at(-1) ?? 0), chart.up(ys.at(-1) ?? 0)], 4);
}

function drawEnergy(surface: Surface, experiment: Experiment): void {
  const samples = experiment.recent(ENERGY_WINDOW);
  const [, times] = series(experiment, samples, "t");
  const [energy, , rival] = series(experiment, samples, "energy");
  const parts = [0, 1, 2].map((part) => samples.map(({ energies }) => energies[part] as number));
  const chart = new Chart(
    surface,
    TIME,
    timeRange(experiment, ENERGY_WINDOW),
    { ...energy, name: "" },
    extent(rival.concat(0, ...parts)),
  );
  const keys = [
    ["good", "kinetic"],
    ["secondary", "potential"],
    ["muted", "lost"],
  ] as const;
  for (const [index, [ink]] of keys.entries()) chart.line(ink, times, parts[index] ?? []);
  chart.line("rival", times, rival);
  const total = ["rival", `${experiment.scene.method.split("-").at(-1)} total`] as const;
  chart.legend(rival.length > 0 ? [...keys, total] : [...keys]);
}
