/** The open system's model, which can be rewritten while it runs. */

import { element } from "../dom.js";
import type { Experiment } from "../experiment.js";
import { LINES } from "./starter.js";
import { TextBox } from "./text.js";

/** Milliseconds without a key, after which the text is tried. */
const PAUSE = 250;

export class Editor {
  readonly node: HTMLDetailsElement;
  readonly #box: TextBox;
  readonly #fault = element("p", { class: "remark", role: "status", "aria-label": "Fault in the model" });
  readonly #run: (text: string) => void;
  #timer = 0;
  #isTrying = false;

  /** `run` puts a model on the stage, or throws. */
  constructor(run: (text: string) => void) {
    const place = element("div");
    this.#run = run;
    this.#box = new TextBox(place, () => {
      clearTimeout(this.#timer);
      this.#timer = setTimeout(() => this.#try(), PAUSE);
    });
    const help = element(
      "details",
      {},
      element("summary", { class: "note" }, "Kinds of line"),
      element("pre", { tabindex: 0 }, LINES),
    );
    this.node = element(
      "details",
      { class: "card editor" },
      element("summary", {}, "Edit the model"),
      element("div", { class: "stack" }, place, this.#fault, help),
    );
  }

  /** Shows an experiment's model, unless it has just come from here. */
  follow({ system, isOwn }: Experiment): void {
    if (this.#isTrying) return;
    clearTimeout(this.#timer);
    this.node.hidden = !system.text;
    if (system.text !== this.#box.text) [this.#box.text, this.node.open] = [system.text ?? "", isOwn];
    this.#report("");
  }

  /** Opens a file's text. */
  load(text: string): void {
    [this.#box.text, this.node.open] = [text, true];
    this.#try();
  }

  #try(): void {
    this.#isTrying = true;
    try {
      // One line with no equals sign would be taken for a system's name.
      this.#run(this.#box.text.includes("\n") ? this.#box.text : `${this.#box.text}\n`);
      this.#report("");
    } catch (error) {
      this.#report((error as Error).message);
    }
    this.#isTrying = false;
  }

  #report(message: string): void {
    this.#box.mark(message);
    this.#fault.textContent = message && `${message.split("\n")[0]}. The last good model is running.`;
  }
}
