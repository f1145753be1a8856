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
  /** The control whose input is being acted on, and the text last shown. */
  let active: HTMLInputElement | undefined;
  let text = "";
  const enter = (control: HTMLInputElement, value: number): void => {
    active = control;
    set(value, unit);
    active = undefined;
  };

  // A dragged slider gives ragged values, so they are rounded to about a thousandth of its range.
  const decimals = Math.max(0, 3 - Math.floor(Math.log10(high - low)));
  range.addEventListener("input", () => enter(range, Number(range.valueAsNumber.toFixed(decimals))));
  // A half-typed number such as "0." must not be rewritten, or refused, under the typist's hands.
  box.addEventListener("input", () => {
    const value = box.valueAsNumber;
    if (value >= low && value <= high) enter(box, value);
  });
  box.addEventListener("change", () => {
    if (box.value === "") box.value = text;
    else set(box.valueAsNumber, unit);
  });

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
      // A preset or a typed value may lie beyond the slider's usual ends, which must not move under a hand.
      if (active !== range)
        [range.min, range.max] = [String(Math.min(low, number)), String(Math.max(high, number))];
      range.valueAsNumber = number;
      range.ariaValueText = `${number} ${unit}`;
      text = Number.isFinite(value) ? String(number) : "";
      if (active !== box) box.value = text;
    },
  };
}
