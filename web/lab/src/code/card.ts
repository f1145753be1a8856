/** Programs to copy, which move as the stage does. */

import type { Page } from "../context.js";
import { button, card, element, row, setText } from "../dom.js";
import { copy } from "../keeping.js";
import { programs } from "./programs.js";

export function codeCard({ experiment }: Page): HTMLElement | false {
  const write = (): Record<string, string> => programs(experiment.scene);
  const parts = Object.keys(write()).map((language) => {
    const code = element("pre", { tabindex: 0, role: "group", "aria-label": `${language} code` });
    const act = (): void => copy(code.textContent, `${language} code`);
    return {
      language,
      code,
      node: element("div", { class: "stack" }, row(button(`Copy ${language}`, act)), code),
    };
  });
  experiment.onChange(() => {
    const texts = write();
    for (const { language, code } of parts) setText(code, texts[language] ?? "");
  });
  return (
    parts.length > 0 && card("Code", element("div", { class: "pair code" }, ...parts.map(({ node }) => node)))
  );
}
