/** The exponents as they converge, and the resonance curve. */

import type { Column } from "huygens/study";
import { Chart, extent } from "../chart.js";
import { sweep } from "../command.js";
import { element } from "../dom.js";
import { keeper } from "../keeping.js";
import { type Ink, Surface } from "../surface.js";
import { rounded, withError } from "../words.js";
import type { Study } from "./study.js";

interface Curves {
  readonly label: string;
  readonly axes: readonly [Column, Column];
  readonly xs: readonly number[];
  readonly lines: { readonly name: string; readonly ys: readonly number[] }[];
  readonly note: string;
  readonly command: string;
}

const inks: Ink[] = ["primary", "secondary", "ghost", "good", "rival", "muted"];

function curvesView(
  { signal, name }: Study,
  { label, axes: [across, up], xs, lines, note, command }: Curves,
): HTMLElement {
  const inkOf = (line: number): Ink => inks[line % inks.length] as Ink;
  const surface = new Surface(label, "large", signal, () => {
    const keys = lines.slice(0, inks.length).map(({ name }, i) => [inkOf(i), name] as const);
    const chart = new Chart(surface, across, extent(xs, 0), up, extent(lines.flatMap(({ ys }) => ys)), keys);
    for (const [i, { ys }] of lines.entries()) chart.line(inkOf(i), xs, ys);
  });
  const rows = () => [
    [across.name, ...lines.map(({ name }) => name)],
    ...xs.map((x, i) => [x, ...lines.map(({ ys }) => ys[i])]),
  ];
  const keeping = keeper({ name, canvases: [surface.canvas], rows, command: () => command });
  return element(
    "div",
    { class: "stack" },
    surface.canvas,
    element("p", { class: "note" }, note),
    keeping.node,
  );
}

export async function exponentsView(study: Study): Promise<HTMLElement> {
  const duration = 3000;
  const { exponents, uncertainties, convergence } = await study.pool.run("lyapunov", {
    ...study.scene,
    duration,
    tolerance: 1e-10,
  });
  const stated = exponents.map(
    (value, k) => `λ${k + 1} = ${withError(value, Math.max(uncertainties[k] ?? 0, 1e-4))}`,
  );
  return curvesView(study, {
    label: "Lyapunov exponents",
    axes: [
      { name: "t", unit: "s" },
      { name: "exponent", unit: "1/s" },
    ],
    xs: convergence.map(([time = 0]) => time),
    lines: exponents.map((_, k) => ({ name: `λ${k + 1}`, ys: convergence.map((row) => row[k + 1] ?? 0) })),
    note: `${stated.join(", ")} per second, over ${duration} s. One that is clearly above zero means chaos.`,
    command: study.command("lyapunov", "--duration", 20_000, "-o", `${study.name}.png`),
  });
}

export async function resonanceView(study: Study, name: string): Promise<HTMLElement> {
  const { settings, columns } = study.experiment.system;
  const setting = settings.find((it) => it.name === name) as Column;
  const now = study.scene.settings[name] || 1;
  const range = [rounded(0.5 * now, 6), rounded(1.8 * now, 6)] as const;
  const options = { x: { name, range, size: 200 }, skip: 80, count: 16 };
  const { x, up, down, unsteady } = await study.pool.run(
    "resonance",
    { ...study.scene, tolerance: 1e-9 },
    options,
  );
  const doubt =
    unsteady.length > 0 ? ` At ${unsteady.length} values it never repeats, so has no steady amplitude.` : "";
  return curvesView(study, {
    label: "Resonance curve",
    axes: [setting, { name: "amplitude", unit: columns[1]?.unit ?? "" }],
    xs: x,
    lines: [
      { name: "swept up", ys: up },
      { name: "swept down", ys: down },
    ],
    note: `Where the two sweeps part, the swing depends on where it came from.${doubt}`,
    command: study.command(
      "resonance",
      "--x",
      sweep(setting, range),
      "--size",
      1000,
      "-o",
      `${study.name}.png`,
    ),
  });
}
