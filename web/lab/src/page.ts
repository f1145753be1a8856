/** The page: which experiment is on it, and the loop that draws it. */

import { catalogue, fromToml } from "huygens/study";
import { chaosCard } from "./chaos/card.js";
import { controlsCard, methodCard } from "./controls.js";
import { element } from "./dom.js";
import { Experiment } from "./experiment.js";
import { fitCard, fitFile } from "./fitting.js";
import { graphsCard } from "./graphs.js";
import { keepingCard, readFile } from "./keeping.js";
import { linkOf, open } from "./link.js";
import { attempt, hush } from "./message.js";
import { stageCard } from "./stage/card.js";
import { tunerCard } from "./tuner.js";
import { titleOf } from "./words.js";

/** What the parts of the page share while one experiment is on it. */
export interface Page {
  readonly experiment: Experiment;
  /** Is aborted when the experiment is put away. */
  readonly signal: AbortSignal;
  /** Calls `draw` on each frame in which anything has changed, until `signal` is aborted. */
  onFrame(draw: (seconds: number) => void, signal?: AbortSignal): void;
  /** Puts another experiment on the page. */
  visit(experiment: Experiment): void;
  openScene(file: File): void;
}

/** What a control is known by from one experiment to the next. */
function nameOf(control: Element | null): string | undefined {
  return control?.matches("button, input")
    ? `${control.getAttribute("type")} ${control.getAttribute("name") ?? control.textContent}`
    : undefined;
}

export function startPage(): void {
  const links = catalogue.map(({ name, title }) => element("a", { href: `#${name}`, title }, titleOf(name)));
  // Following the link of the system that is open would lose its set-up.
  for (const link of links)
    link.addEventListener("click", (event) => link.ariaCurrent && event.preventDefault());
  const main = element("main");
  document.body.append(
    element(
      "header",
      {},
      element("h1", {}, "Huygens"),
      element("nav", { "aria-label": "Systems" }, ...links),
    ),
    main,
  );

  let page: Page | undefined;
  const drawers = new Set<(seconds: number) => void>();
  let lifetime = new AbortController();
  let pending = 0;

  // Browsers limit how often the address may change, so a dragged slider's changes are gathered.
  const writeLink = (): void => {
    clearTimeout(pending);
    pending = setTimeout(() => page && history.replaceState(null, "", linkOf(page.experiment)), 120);
  };

  /** What comes from a file is a new place in the history, so that Back returns to this one. */
  const visit = (experiment: Experiment): void => {
    history.pushState(null, "", linkOf(experiment));
    show(experiment);
  };
  const openScene = (file: File): void => readFile(file, (bytes) => visit(new Experiment(fromToml(bytes))));

  function show(experiment: Experiment): void {
    hush();
    lifetime.abort();
    const [old, focused] = [page?.experiment, nameOf(document.activeElement)];
    lifetime = new AbortController();
    const onFrame: Page["onFrame"] = (draw, signal = lifetime.signal) => {
      drawers.add(draw);
      signal.addEventListener("abort", () => drawers.delete(draw));
    };
    page = { experiment, signal: lifetime.signal, onFrame, visit, openScene };
    const stage = stageCard(page);
    main.replaceChildren(
      stage,
      element("div", { class: "side stack" }, controlsCard(page), methodCard(page), keepingCard(page, stage)),
      graphsCard(page),
      element("div", { class: "tools stack" }, tunerCard(page), chaosCard(page), fitCard(page)),
    );
    // A box that is removed in mid-typing still reports its change, so the old player outlasts it.
    old?.player.dispose();
    const controls = [...main.querySelectorAll<HTMLElement>("button, input")];
    controls.find((control) => nameOf(control) === focused)?.focus({ preventScroll: true });
    document.title = `${experiment.system.title} · Huygens laboratory`;
    for (const link of links) link.ariaCurrent = link.hash === `#${experiment.system.name}` ? "page" : null;
    const current = links.find((link) => link.ariaCurrent);
    current?.parentElement?.scrollTo(current.offsetLeft - 180, 0);
    experiment.onChange(writeLink);
  }

  const followLink = (link: string): void => {
    const usual = (): void => show(new Experiment({ system: "simple" }));
    if (link.length <= 1) usual();
    else if (!attempt(() => show(open(link)), "This link could not be opened: ")) {
      // The message must outlast the first experiment's arrival.
      if (!page) {
        usual();
        followLink(link);
      }
      writeLink();
    }
  };
  // The event's own address is used, because a pending write may already have replaced it.
  addEventListener("hashchange", ({ newURL }) => followLink(new URL(newURL).hash));
  followLink(location.hash);

  addEventListener("dragover", (event) => event.preventDefault());
  addEventListener("drop", (event) => {
    event.preventDefault();
    const file = event.dataTransfer?.files[0];
    if (file && /\.toml$/i.test(file.name)) openScene(file);
    else if (file && page) fitFile(page, file);
  });

  let last = performance.now();
  requestAnimationFrame(function frame(now: number): void {
    requestAnimationFrame(frame);
    const seconds = Math.max(0, now - last) / 1000;
    last = now;
    page?.experiment.frame(seconds);
    if (!page?.experiment.isStale) return;
    page.experiment.isStale = false;
    for (const draw of drawers) draw(seconds);
  });
}
