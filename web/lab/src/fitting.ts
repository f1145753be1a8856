/** Fitting a dropped file, and laying its data over the model. */

import type { Fit, FitOptions } from "huygens/study";
import { Pool } from "./chaos/pool.js";
import { Chart, extent } from "./chart.js";
import { button, card, element, field, row } from "./dom.js";
import { Experiment } from "./experiment.js";
import { fileButton, readFile } from "./keeping.js";
import { attempt, say } from "./message.js";
import type { Page } from "./page.js";
import { Surface } from "./surface.js";
import { titleOf, withError } from "./words.js";

/** What settles an ambiguous file: each option, its label, and the flag by which errors know it. */
const questions = [
  ["time", "Time column", "--time"],
  ["timeUnit", "Time unit", "--time-unit"],
  ["value", "Value column", "--value"],
  ["unit", "Value unit", "--unit"],
  ["from", "From (s)", "--from"],
  ["to", "To (s)", "--to"],
  ["length", "Known length (m)", "--length"],
] as const;

/** The options that are ticked, likewise. */
const ticks = [
  ["robust", "Resist outliers", "--robust"],
  ["undriven", "Nothing drives it", "--undriven"],
] as const;

/** The answers and the file outlive the page's parts, which a fit makes anew. */
const answers = new Map<string, string>();
let lastFile: File | undefined;

function options(isPendulum: boolean): FitOptions {
  const given = [...answers].filter(
    ([name, text]) => text.trim() !== "" && (isPendulum || name !== "length"),
  );
  const read = (name: string, text: string): string | number | boolean =>
    ticks.some((it) => it[0] === name) ||
    (["from", "to", "length"].includes(name) ? Number(text.replace(",", ".")) : text);
  return Object.fromEntries(given.map(([name, text]) => [name, read(name, text)]));
}

/** A message that names the page's boxes in place of the command line's flags. */
function inPageWords(message: string): string {
  const label = (flag: string): string | undefined =>
    [...questions, ...ticks].find((it) => it[2] === flag)?.[1];
  return message.replace(/--[a-z-]+/g, (flag) => `“${label(flag) ?? flag}”`);
}

/** Fits a spring on the spring's page, and a pendulum on any other. */
export function fitFile(page: Page, file: File): void {
  const model = page.experiment.system.name === "spring" ? "spring" : "pendulum";
  const arrive = (fit: Fit): void => {
    const experiment = new Experiment(fit.scene, { graph: fit.overlay.column });
    experiment.fit = fit;
    page.visit(experiment);
  };
  lastFile = file;
  readFile(file, (bytes) => {
    say(`Fitting ${file.name}…`);
    new Pool(page.signal).run("fit", model, bytes, options(model === "pendulum")).then(
      (fit) => attempt(() => arrive(fit)),
      (error: Error) => say(`${file.name} could not be fitted: ${inPageWords(error.message)}`),
    );
  });
}

export function fitCard(page: Page): HTMLElement | false {
  const { system, fit } = page.experiment;
  if (!["spring", "simple", "damped"].includes(system.name)) return false;
  const boxes = questions
    .filter(([name]) => name !== "length" || system.name !== "spring")
    .map(([name, label]) => {
      const box = element("input", { type: "text", name: `fit_${name}`, size: 7, value: answers.get(name) });
      box.addEventListener("input", () => answers.set(name, box.value));
      return field(label, box);
    });
  const ticked = ticks.map(([name, label]) => {
    const checked = answers.get(name) ? "" : undefined;
    const box = element("input", { type: "checkbox", name: `fit_${name}`, checked });
    box.addEventListener("change", () => answers.set(name, box.checked ? "yes" : ""));
    return field(label, box);
  });
  const again = button("Fit again", () => (lastFile ? fitFile(page, lastFile) : say("Choose a file first.")));
  return card(
    "Fit a measurement",
    row(
      fileButton("Choose a file", "measurement", ".csv,.tsv,.txt,.dat,.log,.zip,.xls,.xlsx,.ods", (file) =>
        fitFile(page, file),
      ),
      element(
        "span",
        { class: "note" },
        "or drop one on the page: times and readings from Tracker, phyphox or a spreadsheet.",
      ),
    ),
    element(
      "details",
      // An answer that is in force must be in sight.
      { open: [...answers.values()].some(Boolean) ? "" : undefined },
      element("summary", {}, "Options"),
      row(...boxes, ...ticked, again),
    ),
    fit && results(fit, page),
  );
}

function results(fit: Fit, { signal }: Page): HTMLElement {
  const unit = fit.figures.residual?.unit ?? "";
  const plot = (label: string, dots: readonly number[], line: readonly number[]): HTMLElement => {
    const surface = new Surface(`The fit's ${label}`, "", signal, () => {
      const name = unit ? `${label} (${unit})` : label;
      const chart = new Chart(
        surface,
        { name: "t", unit: "s" },
        extent(fit.times, 0),
        { name, unit: "" },
        extent(dots),
      );
      chart.line("primary", fit.times.slice(0, line.length), line, 1.25);
      chart.dots("ghost", fit.times, dots, 2);
      chart.legend(
        line.length > 0
          ? [
              ["ghost", "data"],
              ["primary", "model"],
            ]
          : [],
      );
    });
    return surface.canvas;
  };
  const figures = Object.entries(fit.figures).flatMap(([name, { value, error, unit }]) => [
    element("dt", {}, titleOf(name)),
    element("dd", {}, `${withError(value, error)} ${unit}`),
  ]);
  const friction = fit.supportedFriction.map((name) => titleOf(name).toLowerCase()).join(", ");
  const notes = [
    inPageWords(fit.source),
    ...(friction ? [`Friction that the data support: ${friction}.`] : []),
    ...fit.notes.map((it) => `Note: ${inPageWords(it)}`),
    ...fit.warnings.map((it) => `Warning: ${inPageWords(it)}`),
  ];
  const residuals = fit.values.map((value, i) => value - (fit.model[i] ?? 0));
  return element(
    "div",
    { class: "pair" },
    element("div", {}, plot("values", fit.values, fit.model), plot("residuals", residuals, [])),
    element(
      "div",
      { class: "stack" },
      element("dl", {}, ...figures),
      ...notes.map((note) => element("p", { class: "note" }, note)),
    ),
  );
}
