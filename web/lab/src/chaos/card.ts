/** The tools for chaos.  */

import type { Setting } from "huygens/study";
import { button, card, element, field, menu, row } from "../dom.js";
import { attempt } from "../message.js";
import type { Page } from "../page.js";
import { preview } from "../stage/preview.js";
import { choice } from "../words.js";
import { bifurcationSubject } from "./bifurcation.js";
import { exponentsView, resonanceView } from "./curves.js";
import { Explorer, type Subject } from "./explorer.js";
import { mapSubject } from "./map.js";
import { sectionView } from "./section.js";

type Tool = (signal: AbortSignal) => HTMLElement;

export function chaosCard(page: Page): HTMLElement | false {
  const { experiment, signal } = page;
  const { smooth, settings } = experiment.system;
  if (!smooth) return false;
  const setting = (name: string): Setting => settings.find((setting) => setting.name === name) as Setting;
  const [first = "", second = ""] = settings.filter(({ start }) => start).map(({ name }) => name);
  /** The stage is out of sight from here, so a picture that starts pendulums has a small one. */
  const picking = (picture: HTMLElement, signal: AbortSignal): HTMLElement =>
    element("div", { class: "picking" }, picture, preview(page, signal));

  /**
   * A view with menus that choose its settings, and with `seconds` a box for its duration. It is made anew
   * when those change, or any other setting, so that a click on it never brings back an old value.
   */
  const exploring =
    (
      label: string,
      defaults: Record<string, string>,
      subject: (chosen: Setting[], duration: number) => Subject,
      seconds?: number,
    ): Tool =>
    (signal) => {
      const explorer = new Explorer(label, signal);
      const duration = element("input", {
        type: "number",
        name: "map_duration",
        min: 1,
        max: 1000,
        step: "any",
        required: "",
        value: seconds,
      });
      const menus: HTMLSelectElement[] = Object.entries(defaults).map(([text, value]) =>
        Object.assign(
          menu(`axis_${text}`, settings.map(choice), () => attempt(() => show(false))),
          { value },
        ),
      );
      // A diagram's click sets the whole start, and a map's only its axes.
      const others = (): string =>
        String(
          settings
            .filter(({ name, start }) => !(start && !seconds) && menus.every(({ value }) => value !== name))
            .map(({ name }) => experiment.scene.settings[name]),
        );
      let [drawn, timer] = ["", 0];
      const show = (keepsView: boolean): void => {
        drawn = others();
        explorer.show(
          subject(
            menus.map(({ value }) => setting(value)),
            duration.validity.valid ? duration.valueAsNumber : (seconds ?? 0),
          ),
          keepsView,
        );
      };
      show(false);
      duration.addEventListener("change", () => duration.reportValidity() && attempt(() => show(true)));
      experiment.onChange(() => {
        clearTimeout(timer);
        if (others() !== drawn) timer = setTimeout(() => signal.aborted || attempt(() => show(true)), 200);
      });
      return element(
        "div",
        { class: "stack" },
        row(
          ...Object.keys(defaults).map((text, i) => field(text, menus[i] as HTMLElement)),
          seconds !== undefined && field("Duration (s)", duration),
        ),
        picking(explorer.node, signal),
      );
    };
  const mapOf =
    (label: string, measure: string, least: number): Tool =>
    (signal) =>
      exploring(
        label,
        { Across: first, Up: second },
        (axes, duration) => mapSubject(experiment, axes as [Setting, Setting], measure, duration),
        Math.min(Math.max(experiment.scene.duration, least), 100),
      )(signal);

  const { drive } = smooth;
  const tools: Record<string, Tool | false | null> = {
    Section: smooth.flips && ((signal) => picking(sectionView(experiment, signal), signal)),
    Bifurcation:
      smooth.flips &&
      exploring("Bifurcation diagram", { Across: drive?.[0] ?? first }, ([x]) =>
        bifurcationSubject(experiment, x as Setting),
      ),
    "Flip-time map": smooth.flips && mapOf("Flip-time map", "flip-time", 10),
    // A motion that will settle can look chaotic for tens of seconds.
    "Exponent map": mapOf("Map of the largest Lyapunov exponent", "lyapunov", 100),
    Exponents: (signal) => exponentsView(experiment, signal),
    Resonance: drive && ((signal) => resonanceView(experiment, setting(drive[1]), signal)),
  };

  const place = element(
    "div",
    {},
    element(
      "p",
      { class: "note" },
      "Choose a tool to study the set-up above. Maps and diagrams follow a change; press the others again.",
    ),
  );
  let lifetime = new AbortController();
  signal.addEventListener("abort", () => lifetime.abort());
  const buttons = Object.entries(tools).map(
    ([name, tool]) =>
      tool &&
      button(name, () => {
        lifetime.abort();
        lifetime = new AbortController();
        attempt(() => place.replaceChildren(tool(lifetime.signal)));
      }),
  );
  return card("From simple to chaotic", row(...buttons), place);
}
