/** The one place where the page speaks up. */

import { button, element } from "./dom.js";

let parts: { box: HTMLElement; text: HTMLElement } | undefined;

export function say(message: string): void {
  if (!parts) {
    const text = element("p", { role: "alert" });
    parts = {
      text,
      box: element("aside", { class: "message", "aria-label": "Message" }, text, button("Close", hush)),
    };
    document.body.append(parts.box);
  }
  parts.box.hidden = false;
  parts.text.textContent = message;
}

export function hush(): void {
  if (parts) [parts.box.hidden, parts.text.textContent] = [true, ""];
}

/** Does `work`, and says why if it can't be done. Returns whether it was. */
export function attempt(work: () => void, context = ""): boolean {
  try {
    work();
    return true;
  } catch (error) {
    say(`${context}${error instanceof Error ? error.message : error}`);
    return false;
  }
}
