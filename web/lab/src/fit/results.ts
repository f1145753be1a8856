/** What a fit found, or why it found nothing, beside the data. */

import type { Curve, Figure } from "huygens/study";
import { Chart, extent, type Key } from "../chart.js";
import { type Cell, csvOf } from "../csv.js";
import { button, download, element, row } from "../dom.js";
import { keeper } from "../keeping.js";
import { Surface } from "../surface.js";
import { titleOf, withError } from "../words.js";
import { type Fitting, inPageWords } from "./options.js";

function residuals({ data, fit }: Curve): number[] {
  return fit.map((value, i) => (data[i] ?? 0) - value);
}

/** The data with the model, and under them what is left. */
function plots(curve: Curve, signal: AbortSignal): HTMLCanvasElement[] {
  const plot = (
    name: string,
    dots: readonly number[],
    line: readonly number[],
    leftOut: Curve["leftOut"],
  ) => {
    const surface = new Surface(`The fit: ${name}`, "", signal, () => {
      const [xs = [], ys = []] = [0, 1].map((axis) => leftOut.map((point) => point[axis] ?? 0));
      const keys: Key[] =
        line.length > 0
          ? [
              ["ghost", "data"],
              ["primary", "model"],
            ]
          : [];
      if (leftOut.length > 0) keys.push(["muted", "left out"]);
      const across = extent(curve.x.concat(curve.leftOut.map(([x]) => x)), 0.02);
      const chart = new Chart(
        surface,
        { name: curve.across, unit: "" },
        across,
        { name, unit: "" },
        extent(dots.concat(ys)),
        keys,
      );
      const order = [...line.keys()].sort((a, b) => (curve.x[a] ?? 0) - (curve.x[b] ?? 0));
      chart.line(
        "primary",
        order.map((i) => curve.x[i] ?? 0),
        order.map((i) => line[i] ?? 0),
        1.25,
      );
      chart.dots("muted", xs, ys, 2);
      chart.dots("ghost", curve.x, dots, dots.length < 100 ? 5 : 2);
    });
    return surface.canvas;
  };
  const [unit, data] = [
    curve.unit && ` (${curve.unit})`,
    plot(curve.name, curve.data, curve.fit, curve.leftOut),
  ];
  return curve.fit.length > 0 ? [data, plot(`residual${unit}`, residuals(curve), [], [])] : [data];
}

export function results({ file, outcome, answers }: Fitting, signal: AbortSignal): HTMLElement | undefined {
  if (!(file && outcome)) return undefined;
  const { findings, refusal = "", curves, command } = outcome;
  const canvases = curves.flatMap((curve) => plots(curve, signal));
  const said = (kind: string, text: string): HTMLElement => element("p", { class: kind }, inPageWords(text));
  const pair = (...words: HTMLElement[]): HTMLElement =>
    element(
      "div",
      { class: "pair fitted" },
      element("div", { class: "stack" }, ...words),
      element("div", {}, ...canvases),
    );
  if (!findings)
    return pair(
      element(
        "p",
        { class: "remark", role: "status" },
        `${file.name} could not be fitted: ${inPageWords(refusal)}`,
      ),
    );

  /** A length or a gravity with no error is no finding. */
  const source = (name: string, { error }: Figure): string =>
    error !== null || !["length", "gravity"].includes(name)
      ? ""
      : answers.get(name)?.trim()
        ? "given"
        : "assumed";
  const figures = Object.entries(findings.figures);
  const list = figures.flatMap(([name, figure]) => [
    element("dt", {}, [titleOf(name), source(name, figure)].filter(Boolean).join(", ")),
    element(
      "dd",
      { class: source(name, figure) && "note" },
      `${withError(figure.value, figure.error)} ${figure.unit}`,
    ),
  ]);
  const table: Cell[][] = figures.map(([name, it]) => [name, it.value, it.error, it.unit, source(name, it)]);
  const friction = findings.supportedFriction?.map((name) => titleOf(name).toLowerCase()).join(", ");
  const name = `${file.name.replace(/\.\w+$/, "")}-fit`;
  const rows = (): Cell[][] => [
    ["signal", curves[0]?.across, "data", "fit", "residual"],
    ...curves.flatMap((curve) =>
      residuals(curve).map((left, i) => [curve.name, curve.x[i], curve.data[i], curve.fit[i], left]),
    ),
  ];
  return pair(
    element("h4", {}, `${file.name}: ${findings.title}`),
    ...findings.warnings.map((it) => said("remark", `Warning: ${it}`)),
    element("dl", {}, ...list),
    ...(outcome.held ? [said("remark", `Assumed, from the sliders: ${outcome.held}.`)] : []),
    ...[
      ...findings.read,
      ...(friction ? [`Friction that the data support: ${friction}.`] : []),
      ...findings.notes,
    ].map((it) => said("note", it)),
    row(
      button("Save figures", () =>
        download(`${name}-figures.csv`, csvOf([["name", "value", "error", "unit", "source"], ...table])),
      ),
    ),
    keeper({ name, canvases, rows, command: () => command }).node,
  );
}
