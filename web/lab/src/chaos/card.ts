/** The tools for chaos. Each works on the set-up as it was when its button was pressed. */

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

  /** A view with menus that choose its settings, and make it anew when they change. */
  const exploring =
    (label: string, defaults: Record<string, string>, subject: (chosen: Setting[]) => Subject): Tool =>
    (signal) => {
      const explorer = new Explorer(label, signal);
      const show = (): void => explorer.show(subject(menus.map(({ value }) => setting(value))));
      const menus: HTMLSelectElement[] = Object.entries(defaults).map(([text, value]) =>
        Object.assign(
          menu(`axis_${text}`, settings.map(choice), () => attempt(show)),
          { value },
        ),
      );
      show();
      return element(
        "div",
        { class: "stack" },
        row(...Object.keys(defaults).map((text, i) => field(text, menus[i] as HTMLElement))),
        picking(explorer.node, signal),
      );
    };
  const mapOf = (label: string, measure: string): Tool =>
    exploring(label, { Across: first, Up: second }, ([x, y]) =>
      mapSubject(experiment, x as Setting, y as Setting, measure),
    );

  const { drive } = smooth;
  const tools: Record<string, Tool | false | null> = {
    Section: smooth.flips && ((signal) => picking(sectionView(experiment, signal), signal)),
    Bifurcation:
      smooth.flips &&
      exploring("Bifurcation diagram", { Across: drive?.[0] ?? first }, ([x]) =>
        bifurcationSubject(experiment, x as Setting),
      ),
    "Flip-time map": smooth.flips && mapOf("Flip-time map", "flip-time"),
    "Exponent map": mapOf("Map of the largest Lyapunov exponent", "lyapunov"),
    Exponents: (signal) => exponentsView(experiment, signal),
    Resonance: drive && ((signal) => resonanceView(experiment, setting(drive[1]), signal)),
  };

  const place = element(
    "div",
    {},
    element(
      "p",
      { class: "note" },
      "Choose a tool to study the set-up above. Press it again after a change.",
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
