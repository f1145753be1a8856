/** A system's equations, typeset. */

import temml from "temml";
import type { Page } from "./context.js";
import { element } from "./dom.js";

/** More TeX than this is unreadable, and slow to lay out. */
const LONGEST = 12_000;

export function equationsCard({ experiment: { system } }: Page): HTMLElement {
  const place = element("div", {
    class: "card equation",
    tabindex: 0,
    role: "group",
    "aria-label": "Equations",
  });
  if (system.tex.join("").length > LONGEST)
    place.append(
      element(
        "p",
        { class: "note" },
        "The equations are too long to show. The command huygens list prints them.",
      ),
    );
  else
    for (const line of system.tex)
      temml.render(`\\displaystyle ${line}`, place.appendChild(element("div")), { throwOnError: false });
  return place;
}
