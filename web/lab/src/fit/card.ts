/** Fitting a file, and putting what is found on the stage. */

import type { FitSubject } from "huygens/study";
import { commandOf, setUpOf } from "../command.js";
import { type Page, within } from "../context.js";
import { card, element, field, menu, row } from "../dom.js";
import { Experiment } from "../experiment.js";
import { fileButton, readFile } from "../keeping.js";
import { attempt, say } from "../message.js";
import { Pool } from "../pool.js";
import { rounded, titleOf } from "../words.js";
import { type Fitting, questions, requestOf, type Subject } from "./options.js";
import { results } from "./results.js";

/** The fit that is under way. */
let running: AbortController | undefined;

function fittingOf(experiment: Experiment): Fitting {
  const { name, smooth } = experiment.system;
  const other = smooth && !["simple", "damped"].includes(name) ? "model" : "pendulum";
  experiment.fitting ??= {
    subject: name === "spring" ? "spring" : other,
    free: [],
    answers: new Map(),
    spent: new Set(),
  };
  return experiment.fitting;
}

async function fitBytes({ experiment, signal, visit }: Page, file: File, bytes: Uint8Array): Promise<void> {
  const fitting = fittingOf(experiment);
  const { system, settings } = experiment.scene;
  const subject: FitSubject = fitting.subject === "model" ? { system, settings } : fitting.subject;
  running?.abort();
  running = within(signal);
  const pool = new Pool(running.signal);
  let outcome: NonNullable<Fitting["outcome"]> = { curves: [], command: "" };
  say(`Fitting ${file.name}…`);
  try {
    const { request, flags } = requestOf(fitting);
    const [what = "", ...guesses] = fitting.subject === "model" ? setUpOf(experiment) : [fitting.subject];
    outcome.command = commandOf("fit", what, file.name, ...guesses, ...flags, "-o", "fit.png");
    try {
      const findings = await pool.run("fitData", subject, bytes, request);
      outcome = { ...outcome, findings, curves: findings.curves };
    } catch (error) {
      outcome.curves = await pool.run("previewData", subject, bytes, request).catch(() => []);
      throw error;
    }
  } catch (error) {
    outcome.refusal = (error as Error).message;
  }
  attempt(() => {
    const [replay, graph] = [outcome.findings?.replay, outcome.curves[0]?.overlay?.column];
    const next =
      replay && graph
        ? new Experiment(replay.scene, { graph })
        : new Experiment(experiment.scene, experiment.watching);
    const isModel = fitting.subject === "model";
    const before = (name: string): number =>
      fitting.moved?.find((it) => it[0] === name && it[2] === settings[name])?.[1] ?? settings[name] ?? 0;
    const moved = Object.entries(isModel ? next.scene.settings : {}).map(
      ([name, after]): [string, number, number] => [name, before(name), after],
    );
    const held = experiment.system.settings.filter(
      ({ name, start }) => isModel && !start && !fitting.free.includes(name),
    );
    outcome.held = held
      .map(({ name, unit }) => `${name} ${rounded(settings[name] ?? 0, 5)} ${unit}`.trim())
      .join(", ");
    next.fitting = { ...fitting, file, outcome, moved, spent: new Set(fitting.answers.keys()) };
    visit(next);
    document.querySelector(".fitted")?.scrollIntoView({ block: "nearest" });
  });
}

/** Fits a new file, which owes nothing to the answers that were given for the last. */
export function fitFile(page: Page, file: File): void {
  const { answers, spent, moved = [] } = fittingOf(page.experiment);
  for (const name of spent) answers.delete(name);
  const { scene } = page.experiment;
  const undone = moved.filter(([name, , after]) => scene.settings[name] === after);
  if (undone.length > 0)
    page.experiment.restart({ ...scene, settings: { ...scene.settings, ...Object.fromEntries(undone) } });
  readFile(file, (bytes) => fitBytes(page, file, bytes));
}

/** The boxes that the subject takes. */
function boxes(fitting: Fitting, { system }: Experiment): HTMLElement[] {
  const asked = questions
    .filter(({ of }) => of.includes(fitting.subject))
    .map(({ name, label, example, isTick }) => {
      const box = element("input", {
        type: isTick ? "checkbox" : "text",
        name: `fit_${name}`,
        size: 8,
        placeholder: example && `as ${example}`,
      });
      const answer = fitting.answers.get(name) ?? "";
      Object.assign(box, isTick ? { checked: Boolean(answer) } : { value: answer });
      box.addEventListener("input", () => {
        fitting.answers.set(name, isTick && !box.checked ? "" : box.value);
        fitting.spent.delete(name);
      });
      return field(label, box);
    });
  const parameters = system.settings.filter(({ start }) => !start).map(({ name }) => name);
  fitting.free = fitting.free.filter((name) => parameters.includes(name));
  const ticks = parameters.map((name) => {
    const box = element("input", { type: "checkbox", name: `free_${name}` });
    box.checked = fitting.free.includes(name);
    box.addEventListener("change", () => {
      fitting.free = parameters.filter((other) =>
        other === name ? box.checked : fitting.free.includes(other),
      );
    });
    return element("label", {}, box, titleOf(name));
  });
  const free = element(
    "fieldset",
    {},
    element("legend", {}, "Find, from the sliders as a first guess"),
    row(...ticks),
  );
  return fitting.subject === "model" ? [free, row(...asked)] : [row(...asked)];
}

export function fitCard(page: Page): HTMLElement | false {
  const { experiment } = page;
  if (!(experiment.system.smooth || experiment.fitting)) return false;
  const [fitting, place] = [fittingOf(experiment), element("div", { class: "stack" })];
  const subjects: [Subject, string][] = [
    ["pendulum", "A pendulum's swing"],
    ["spring", "A spring's bounce"],
    ["periods", "A table of periods"],
    ["model", "This model"],
  ];
  const choose = (subject: string): void => {
    fitting.subject = subject as Subject;
    place.replaceChildren(...boxes(fitting, experiment));
  };
  choose(fitting.subject);
  const form = element(
    "form",
    { class: "stack" },
    place,
    row(element("button", { type: "submit" }, "Fit again")),
  );
  form.addEventListener("submit", (event) => {
    event.preventDefault();
    const { file } = fitting;
    if (file) readFile(file, (bytes) => fitBytes(page, file, bytes));
    else say("Choose a file first.");
  });
  // An answer that is in force must be in sight.
  const isOpen = fitting.file || [...fitting.answers.values()].some(Boolean) || fitting.subject === "model";
  const options = element(
    "details",
    { open: isOpen ? "" : undefined },
    element("summary", {}, "Options"),
    form,
  );
  const chooser = menu("fit_subject", subjects, (subject) => {
    choose(subject);
    options.open = true;
  });
  return card(
    "Fit a measurement",
    row(
      field("Fit", Object.assign(chooser, { value: fitting.subject })),
      fileButton("Choose a file", "measurement", ".csv,.tsv,.txt,.dat,.log,.zip,.xls,.xlsx,.ods", (file) =>
        fitFile(page, file),
      ),
      element("span", { class: "note" }, "or drop one on the page, from Tracker, phyphox or a spreadsheet."),
    ),
    options,
    results(fitting, page.signal),
  );
}
