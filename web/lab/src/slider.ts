/** A range slider and a number box for one value. */

import type { Setting } from "huygens/study";
import { element } from "./dom.js";
import { rounded, shown, titleOf } from "./words.js";

export interface Slider {
  readonly node: HTMLElement;
  /** Shows a value, which is in SI units. */
  show(value: number): void;
}

/** `set` is given the value as it was entered, with the unit that it was entered in. */
export function slider(
  setting: Pick<Setting, "name" | "unit" | "range" | "help" | "rule">,
  set: (value: number, unit: string) => void,
  name = setting.name,
): Slider {
  const { unit, scale } = shown(setting);
  const [low, high] = setting.range.map((end) => rounded(end * scale, 4)) as [number, number];
  const [title, id, step] = [titleOf(setting.name), `setting-${name}`, setting.rule === "count" ? 1 : "any"];
  const range = element("input", { type: "range", id, name, step, min: low, max: high });
  const box = element("input", {
    type: "number",
    name,
    step,
    "aria-label": `${title}${unit && ` in ${unit}`}`,
  });
  let isTyping = false;

  // A dragged slider gives ragged values, so they are rounded to about a thousandth of its range.
  const decimals = Math.max(0, 3 - Math.floor(Math.log10(high - low)));
  range.addEventListener("input", () => set(Number(range.valueAsNumber.toFixed(decimals)), unit));
  // A half-typed number such as "0." must not be rewritten, or refused, under the typist's hands.
  box.addEventListener("input", () => {
    const value = box.valueAsNumber;
    isTyping = true;
    if (value >= low && value <= high) set(value, unit);
    isTyping = false;
  });
  box.addEventListener("change", () => set(box.valueAsNumber, unit));

  const label = element("label", { for: id }, title);
  return {
    node: element(
      "div",
      { class: "slider", title: setting.help },
      label,
      range,
      box,
      element("span", { class: "note" }, unit),
    ),
    show(value: number): void {
      const number = Number.isFinite(value) ? rounded(value * scale, 5) : high;
      // A preset or a typed value may lie beyond the slider's usual ends.
      range.min = String(Math.min(Number(range.min), number));
      range.max = String(Math.max(Number(range.max), number));
      range.valueAsNumber = number;
      range.ariaValueText = `${number} ${unit}`;
      if (!isTyping) box.value = Number.isFinite(value) ? String(number) : "";
    },
  };
}
