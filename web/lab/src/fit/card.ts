/** Fitting a file, and putting what is found on the stage. */

import { type FitChoice, FitQuestion, type FitSubject } from "huygens/study";
import { commandOf, setUpOf } from "../command.js";
import { type Page, within } from "../context.js";
import { card, element, field, menu, row } from "../dom.js";
import { Experiment } from "../experiment.js";
import { fileButton, readFile } from "../keeping.js";
import { attempt, say } from "../message.js";
import { Pool } from "../pool.js";
import { rounded, titleOf } from "../words.js";
import { asAsked, type Fitting, knownOf, questions, requestOf, type Subject, subjects } from "./options.js";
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

/** Reads the files one after another, and fits them. */
function readAndFit(page: Page, files: readonly File[], read: Uint8Array[] = []): void {
  const next = files[read.length];
  if (next) readFile(next, (bytes) => readAndFit(page, files, [...read, bytes]));
  else fitBytes(page, files, read);
}

async function fitBytes(
  { experiment, signal, visit }: Page,
  files: readonly File[],
  bytes: Uint8Array[],
): Promise<void> {
  const fitting = fittingOf(experiment);
  const { system, settings } = experiment.scene;
  const [isModel, names, known] = [
    fitting.subject === "model",
    files.map(({ name }) => name),
    knownOf(fitting),
  ];
  const subject: FitSubject =
    fitting.subject === "model" ? { system, settings: { ...settings, ...known } } : fitting.subject;
  running?.abort();
  running = within(signal);
  const pool = new Pool(running.signal);
  let outcome: NonNullable<Fitting["outcome"]> = { asked: asAsked(fitting), curves: [], command: "" };
  say(`Fitting ${names.join(", ")}…`);
  try {
    const { request, flags } = requestOf(fitting);
    const [what = "", ...guesses] = isModel ? setUpOf(experiment) : [fitting.subject];
    const stated = [
      ...guesses.filter((it) => !Object.hasOwn(known, it.split("=")[0] ?? "")),
      ...Object.entries(isModel ? known : {}).map((it) => it.join("=")),
    ];
    outcome.command = commandOf("fit", what, ...names, ...stated, ...flags, "-o", "fit.png");
    const unique = (name = "", index: number): string =>
      names.indexOf(name) < index ? `${name} (${index + 1})` : name;
    try {
      const data = new Map(bytes.map((it, index) => [unique(names[index], index), it]));
      const findings = await pool.run("fitData", subject, data, request);
      outcome = { ...outcome, findings, curves: findings.curves };
    } catch (error) {
      outcome.curves = await pool.run("previewData", subject, bytes[0] ?? "", request).catch(() => []);
      throw error;
    }
  } catch (error) {
    outcome.refusal = (error as Error).message;
    outcome.choices = error instanceof FitQuestion ? error.choices : [];
  }
  attempt(() => {
    const [replay, graph] = [outcome.findings?.replay, outcome.curves[0]?.overlay?.column];
    const next =
      replay && graph
        ? new Experiment(replay.scene, { graph })
        : new Experiment(experiment.scene, experiment.watching);
    // A pendulum's fit may open another system, whose sliders were then at their defaults.
    const earlier = (name: string): number | undefined =>
      fitting.moved?.find((it) => it[0] === name && it[2] === settings[name])?.[1] ?? settings[name];
    const moved = next.system.settings.map(({ name, default: usual }): [string, number, number] => [
      name,
      (isModel || next.scene.system === system ? earlier(name) : undefined) ?? usual,
      next.scene.settings[name] ?? usual,
    ]);
    const held = experiment.system.settings.filter(
      ({ name, start }) => isModel && !start && !fitting.free.includes(name) && !Object.hasOwn(known, name),
    );
    outcome.held = held
      .map(({ name, unit }) => `${name} ${rounded(settings[name] ?? 0, 5)} ${unit}`.trim())
      .join(", ");
    next.fitting = { ...asAsked(outcome.asked), files, outcome, moved };
    visit(next);
    document.querySelector(".fitted")?.scrollIntoView({ block: "nearest" });
  });
}

/** Fits new files, which owe nothing to the last: neither its answers nor what was found in it. */
export function fitFiles(page: Page, files: readonly File[]): void {
  const { answers, spent, moved = [] } = fittingOf(page.experiment);
  for (const name of spent) answers.delete(name);
  const { scene } = page.experiment;
  const undone = moved.filter(([name, , after]) => scene.settings[name] === after);
  if (undone.length > 0)
    page.experiment.restart({ ...scene, settings: { ...scene.settings, ...Object.fromEntries(undone) } });
  readAndFit(page, files);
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
  if (parameters.includes("drive_frequency") && !parameters.includes("drive_phase"))
    parameters.push("drive_phase");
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
    if (fitting.files) readAndFit(page, fitting.files);
    else say("Choose a file first.");
  });
  const answer = ({ options }: FitChoice): void => {
    for (const [name, value] of Object.entries(options)) fitting.answers.set(name, String(value));
    form.requestSubmit();
  };
  // An answer that is in force must be in sight.
  const isOpen = fitting.files || [...fitting.answers.values()].some(Boolean) || fitting.subject === "model";
  const options = element(
    "details",
    { open: isOpen ? "" : undefined },
    element("summary", {}, "Options"),
    form,
  );
  const chooser = menu("fit_subject", Object.entries(subjects), (subject) => {
    choose(subject);
    options.open = true;
  });
  return card(
    "Fit a measurement",
    row(
      field("Fit", Object.assign(chooser, { value: fitting.subject })),
      fileButton(
        "Choose a file",
        "measurement",
        ".csv,.tsv,.txt,.dat,.log,.zip,.xls,.xlsx,.ods",
        (...files) => fitFiles(page, files),
        true,
      ),
      element(
        "span",
        { class: "note" },
        "or drop one on the page, from Tracker, phyphox or a spreadsheet. Several are combined.",
      ),
    ),
    options,
    results(fitting, answer, page.signal),
  );
}
