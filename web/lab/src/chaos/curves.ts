/** The exponents as they converge, and the resonance curve. */

import type { Column, Setting } from "huygens/study";
import { Chart, extent } from "../chart.js";
import { element } from "../dom.js";
import type { Experiment } from "../experiment.js";
import { type Ink, Surface } from "../surface.js";
import { Pool } from "./pool.js";

interface Curves {
  readonly xs: readonly number[];
  readonly lines: { readonly name: string; readonly ys: readonly number[] }[];
  readonly note: string;
}

const inks: Ink[] = ["primary", "secondary", "ghost", "good"];

function curvesView(
  label: string,
  [across, up]: [Column, Column],
  signal: AbortSignal,
  work: Promise<Curves>,
): HTMLElement {
  const status = element("p", { class: "note", role: "status" }, "Computing…");
  let curves: Curves | undefined;
  const draw = (): void => {
    if (!curves) return;
    const chart = new Chart(
      surface,
      across,
      extent(curves.xs, 0),
      up,
      extent(curves.lines.flatMap(({ ys }) => ys)),
    );
    for (const [i, { ys }] of curves.lines.entries()) chart.line(inks[i % 4] as Ink, curves.xs, ys);
    chart.legend(curves.lines.map(({ name }, i) => [inks[i % 4] as Ink, name]));
  };
  const surface = new Surface(label, "large", signal, draw);
  work.then(
    (result) => {
      [curves, status.textContent] = [result, result.note];
      draw();
    },
    (error: Error) => status.replaceChildren(`It cannot be drawn: ${error.message}.`),
  );
  return element("div", { class: "stack" }, surface.canvas, status);
}

export function exponentsView({ scene: { system, settings } }: Experiment, signal: AbortSignal): HTMLElement {
  const work = new Pool(signal).run("lyapunov", { system, settings, duration: 3000, tolerance: 1e-10 });
  const curves = work.then(({ exponents, uncertainties, convergence }) => ({
    xs: convergence.map(([time = 0]) => time),
    lines: exponents.map((_, k) => ({ name: `λ${k + 1}`, ys: convergence.map((row) => row[k + 1] ?? 0) })),
    note: `${exponents.map((value, k) => `λ${k + 1} = ${value.toFixed(3)} ± ${uncertainties[k]?.toFixed(3)}`).join(", ")} per second. One that is clearly above zero means chaos.`,
  }));
  return curvesView(
    "Lyapunov exponents",
    [
      { name: "t", unit: "s" },
      { name: "exponent", unit: "1/s" },
    ],
    signal,
    curves,
  );
}

export function resonanceView(
  { scene: { system, settings } }: Experiment,
  frequency: Setting,
  signal: AbortSignal,
): HTMLElement {
  const now = settings[frequency.name] ?? 1;
  const x = { name: frequency.name, range: [0.5 * now, 1.8 * now] as const, size: 200 };
  const curves = new Pool(signal)
    .run("resonance", { system, settings, tolerance: 1e-9 }, { x, skip: 80, count: 16 })
    .then(({ x, up, down }) => ({
      xs: x,
      lines: [
        { name: "swept up", ys: up },
        { name: "swept down", ys: down },
      ],
      note: "Where the two sweeps part, the swing depends on where it came from.",
    }));
  return curvesView("Resonance curve", [frequency, { name: "amplitude", unit: "rad" }], signal, curves);
}
