/** The home page: every system, drawn part of the way through its motion. */

import { catalogue, type System } from "huygens/study";
import type { Showing } from "./context.js";
import { element } from "./dom.js";
import { STARTER } from "./editor/starter.js";
import { Experiment } from "./experiment.js";
import { miniature } from "./stage/preview.js";

/** A system that is in no list goes in the last group. */
const groups: [string, string][] = [
  ["One thing swinging", "spring simple damped cycloidal van-der-pol"],
  ["Driven and chaotic", "driven kapitza duffing double double-rod rigid-double triple elastic lorenz"],
  ["Coupled", "coupled wilberforce cart clocks atwood wave chain"],
  ["Hitting, sticking and linked", "cradle slack peg bouncer escapement belt four-bar"],
  ["In three dimensions", "spherical foucault magnetic hoop"],
  ["Ropes and hanging things", ""],
];

/** Milliseconds of each frame that go to drawing the pictures for the first time. */
const BUDGET = 3;

export function gallery({ signal, onFrame }: Showing): HTMLElement {
  /** The pictures that have come into sight, each a step at a time from being ready. */
  const waiting: Iterator<void>[] = [];
  let live: ((seconds: number) => void) | undefined;

  const tile = (href: string, system: string, { title, summary }: Pick<System, "title" | "summary">) => {
    let experiment: Experiment | undefined;
    const { canvas, paint } = miniature(() => experiment, "", signal);
    canvas.ariaHidden = "true";
    const link = element(
      "a",
      { href },
      canvas,
      element("strong", {}, title),
      element("span", { class: "note" }, summary),
    );
    function* prepare(): Iterator<void> {
      const made = new Experiment({ system }, { twins: 0 });
      signal.addEventListener("abort", () => made.player.dispose());
      while (made.player.time < Math.min(0.26 * made.scene.duration, 15) && !made.hasEnded)
        yield made.advance(0.05);
      experiment = made;
      paint(1);
    }
    const observer = new IntersectionObserver((entries) => {
      if (!entries.some((entry) => entry.isIntersecting)) return;
      observer.disconnect();
      waiting.push(prepare());
    });
    observer.observe(link);
    signal.addEventListener("abort", () => observer.disconnect());
    const play = (seconds: number): void => {
      experiment?.frame(seconds);
      paint(seconds);
    };
    for (const type of ["pointerenter", "focus", "pointerleave", "blur"])
      link.addEventListener(type, () => {
        live = ["pointerenter", "focus"].includes(type) ? play : undefined;
      });
    return link;
  };

  onFrame((seconds) => {
    live?.(seconds);
    const until = performance.now() + BUDGET;
    while (waiting[0] && performance.now() < until) if (waiting[0].next().done) waiting.shift();
  });

  const tiles = groups.map((): HTMLElement[] => []);
  for (const system of catalogue) {
    const group = groups.findIndex(([, names]) => names.split(" ").includes(system.name));
    tiles.at(group)?.push(tile(`#${system.name}`, system.name, system));
  }
  const own = tile("#new", STARTER, {
    title: "Write your own",
    summary: "Say where the masses are, and it swings as you type, with its equations and its fractal",
  });
  own.className = "own";
  tiles[0]?.unshift(own);
  return element(
    "nav",
    { class: "gallery stack", "aria-label": "Systems" },
    ...groups.flatMap(([name], i) => [
      element("h3", {}, name),
      element("div", { class: "tiles" }, ...(tiles[i] ?? [])),
    ]),
  );
}
