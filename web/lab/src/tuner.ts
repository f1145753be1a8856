/** A spring's tuning in every vocabulary, its response, and code to copy. */

import { Spring, Tuning, type TuningOptions } from "huygens";
import { Chart, extent } from "./chart.js";
import { button, card, element, row, setText } from "./dom.js";
import { copy } from "./keeping.js";
import { attempt } from "./message.js";
import type { Page } from "./page.js";
import { slider } from "./slider.js";
import { Surface } from "./surface.js";
import { rounded } from "./words.js";

type Word = keyof TuningOptions;

/** The word that stays as it is while another is changed. */
const partners: Partial<Record<Word, Word>> = {
  frequency: "dampingRatio",
  dampingRatio: "frequency",
  duration: "bounce",
  bounce: "duration",
  halfLife: "dampingRatio",
  settleTime: "overshoot",
  overshoot: "settleTime",
};

export function tunerCard({ experiment, signal }: Page): HTMLElement | false {
  if (experiment.system.name !== "spring") return false;
  const current = (): Tuning => {
    const { mass, damping, stiffness } = experiment.scene.settings;
    return new Tuning({ mass, damping, stiffness });
  };

  const sliders = experiment.system.dialect.map((setting) => {
    const word = setting.name.replace(/_(.)/, (_, letter: string) => letter.toUpperCase()) as Word;
    const control = slider(setting, (value) =>
      attempt(() => {
        const [now, partner] = [current(), partners[word]];
        // A spring with no damping or no stiffness has nothing to keep.
        const kept = now.damping * now.stiffness > 0 ? now : Tuning.SMOOTH;
        const { damping, stiffness } = new Tuning({ mass: now.mass, [word]: value, ...(partner && { [partner]: kept[partner] }) });
        experiment.set({ damping, stiffness });
      }),
    );
    experiment.onChange(() => control.show(current()[word]));
    return control.node;
  });

  const surface = new Surface("The spring's response to a move from 0 to 1", "", signal, () => drawResponse(surface, current()));
  experiment.onChange(() => drawResponse(surface, current()));

  const snippets = Object.entries(languages).flatMap(([language, write]) => {
    const code = element("pre", { tabindex: 0, role: "group", "aria-label": `${language} code` });
    experiment.onChange(() => setText(code, write(current())));
    return [row(button(`Copy ${language}`, () => copy(code.textContent, `${language} code`))), code];
  });
  const halves = [element("div", { class: "stack" }, ...sliders), element("div", { class: "stack" }, surface.canvas, ...snippets)];
  return card("Tuner", element("div", { class: "pair" }, ...halves));
}

function drawResponse(surface: Surface, tuning: Tuning): void {
  const span = Number.isFinite(tuning.settleTime) ? 1.15 * tuning.settleTime : Math.min(5 * tuning.duration, 10);
  const spring = new Spring({ tuning, target: 1 });
  const times = Array.from({ length: 600 }, (_, i) => (span * i) / 599);
  const positions = times.map((time) => {
    spring.step(Math.max(0, time - spring.elapsed));
    return spring.position;
  });
  const chart = new Chart(surface, { name: "t", unit: "s" }, [0, span], { name: "response", unit: "" }, extent([0, 1, ...positions]));
  chart.line("muted", [0, span], [1, 1], 1);
  chart.line("good", [tuning.settleTime, tuning.settleTime], chart.y, 1.25);
  chart.line("primary", times, positions, 2);
  chart.legend([["good", "settled"]]);
}

const languages: Record<string, (tuning: Tuning) => string> = {
  Rust: ({ mass, damping, stiffness }) => {
    const floats = [mass, damping, stiffness].map((value) => String(rounded(value, 6)).replace(/^\d+$/, "$&.0"));
    return `let mut spring = Spring::new(Tuning::physical(${floats.join(", ")})?, 0.0_f32);`;
  },
  TypeScript: ({ mass, damping, stiffness }) =>
    `const spring = new Spring({ mass: ${rounded(mass, 6)}, damping: ${rounded(damping, 6)}, stiffness: ${rounded(stiffness, 6)} });`,
  CSS: (tuning) => {
    try {
      return `transition: transform ${tuning.css()};`;
    } catch (error) {
      return `/* The ${(error as Error).message}. */`;
    }
  },
};
