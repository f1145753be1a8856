/** Saving and opening. */

import { run, type Scene, toToml } from "huygens/study";
import { button, card, download, element, row } from "./dom.js";
import { linkOf } from "./link.js";
import { attempt, say } from "./message.js";
import type { Page } from "./page.js";

/** No file that the laboratory opens is larger, so there is no need to read one that is. */
const LARGEST_FILE = 64 << 20;

/** Gives a file's bytes to `use`, and says why if that fails. */
export function readFile(file: File, use: (bytes: Uint8Array) => void): void {
  const context = `${file.name} could not be opened: `;
  if (file.size > LARGEST_FILE) say(`${context}it is over the limit of 64 MiB`);
  else
    file.arrayBuffer().then(
      (bytes) => attempt(() => use(new Uint8Array(bytes)), context),
      (error) => say(context + error),
    );
}

/** A button that asks for a file. */
export function fileButton(
  text: string,
  name: string,
  accept: string,
  use: (file: File) => void,
): HTMLElement {
  const input = element("input", { type: "file", name, accept, hidden: "" });
  input.addEventListener("change", () => {
    if (input.files?.[0]) use(input.files[0]);
    input.value = "";
  });
  return element(
    "span",
    {},
    button(text, () => input.click()),
    input,
  );
}

export function copy(text: string, what: string): void {
  const refused = (): void => say(`The browser would not copy the ${what}: select it and copy it by hand.`);
  if (navigator.clipboard)
    navigator.clipboard.writeText(text).then(() => say(`The ${what} is copied.`), refused);
  else refused();
}

export function keepingCard({ experiment, openScene }: Page, stage: HTMLElement): HTMLElement {
  const { name } = experiment.system;
  /** The scene, lasting at least as long as it has been played. */
  const scene = (): Scene => ({
    ...experiment.scene,
    duration: Math.max(experiment.scene.duration, Math.ceil(experiment.player.time)),
  });
  return card(
    "Keep",
    row(
      button("Copy link", () => copy(new URL(linkOf(experiment), location.href).href, "link")),
      button("Save CSV", () => attempt(() => download(`${name}.csv`, run(scene()).toCsv()))),
      button("Save PNG", () =>
        stage.querySelector("canvas")?.toBlob((image) => image && download(`${name}.png`, image)),
      ),
      button("Save scene", () => download(`${name}.toml`, toToml(scene()))),
      fileButton("Open scene", "scene", ".toml", openScene),
    ),
    element(
      "p",
      { class: "note" },
      "The CSV is this set-up run from its start, just as the command line runs the scene file.",
    ),
  );
}
