/** The moving system, with its equation and what to try. */

import { element, setText } from "../dom.js";
import type { Page } from "../page.js";
import { type Point, Surface } from "../surface.js";
import { Camera } from "./camera.js";
import { Hand } from "./hand.js";
import { paintArrows, paintRuler } from "./instruments.js";
import { paintDrawing, paintGrid, paintTraces, paintTwins } from "./paint.js";
import { overlayChoices, stopwatch, transport } from "./transport.js";

/** Each system's equations as MathML, which the build typesets from the catalogue. */
declare const EQUATIONS: Record<string, string[]>;

export function stageCard(page: Page): HTMLElement {
  const { system } = page.experiment;
  const equations = element("div", {
    class: "equation wide",
    tabindex: 0,
    role: "group",
    "aria-label": "Equations",
  });
  // A model from a link or a file is shown as text, since only the catalogue's is typeset.
  const typeset = EQUATIONS[system.name];
  if (typeset) equations.innerHTML = typeset.join("");
  else equations.append(...system.equations.map((line) => element("p", {}, line)));
  const about = [
    element("h2", {}, system.title),
    element("p", {}, system.suggestions),
    figures(page),
    overlayChoices(page),
    stopwatch(page),
  ];
  return element(
    "section",
    { class: "card stage", "aria-label": "Stage" },
    stage(page),
    element("div", { class: "about stack" }, ...about),
    element("div", { class: "wide" }, transport(page)),
    equations,
  );
}

function stage({ experiment, signal, onFrame }: Page): HTMLElement {
  const label = `${experiment.system.title} in motion. Drag a bob, or use the start sliders.`;
  const surface = new Surface(label, "scene", signal, () => paint(1e-3));
  const [camera, ruler] = [new Camera(), [] as Point[]];
  const hand = new Hand(surface, camera, experiment, ruler);

  function paint(seconds: number): void {
    const { accurate, rival, twins } = experiment.player.drawings();
    const { show } = experiment.watching;
    // The view holds still under a hand, or the bob would slide away from it.
    if (!hand.isHolding && camera.follow(surface, accurate.view, seconds)) experiment.isStale = true;
    surface.clear("stage");
    paintGrid(surface, camera);
    if (show.includes("trace")) paintTraces(surface, camera, accurate, experiment);
    paintTwins(surface, camera, twins);
    if (rival) {
      paintDrawing(surface, camera, rival, "rival");
      surface.text(`Pink: ${experiment.scene.method}`, [surface.em, surface.em], "left", "rival");
    }
    paintDrawing(surface, camera, accurate);
    paintArrows(surface, camera, experiment, accurate);
    if (!show.includes("ruler")) ruler.length = 0;
    else if (surface.width > 0) {
      const isInSight = ([x, y]: Point): boolean =>
        x >= 0 && x <= surface.width && y >= 0 && y <= surface.height;
      if (!hand.isHolding && !ruler.every((end) => isInSight(camera.place(end)))) ruler.length = 0;
      if (ruler.length === 0)
        ruler.push(
          ...[0.2, 0.8].map((share) => camera.pointAt([0.15 * surface.width, share * surface.height])),
        );
      paintRuler(surface, camera, ruler as [Point, Point]);
    }
  }
  onFrame(paint);
  return surface.canvas;
}

function figures({ experiment, onFrame }: Page): HTMLElement {
  const list = element("dl");
  onFrame(() => {
    const { figures } = experiment.player.notes;
    while (list.children.length > 2 * figures.length) list.lastChild?.remove();
    for (const [index, [label, value, unit]] of figures.entries()) {
      if (list.children.length <= 2 * index) list.append(element("dt", {}, label), element("dd"));
      setText(
        list.children[2 * index + 1] as Element,
        value === null ? "–" : `${value.toPrecision(5)} ${unit}`,
      );
    }
  });
  return list;
}
