/** Play, pause, step, reset, speed and scrubbing; what to overlay; and the stopwatch. */

import type { Page } from "../context.js";
import { button, element, row, setText } from "../dom.js";
import { overlays } from "../experiment.js";
import { rounded, titleOf } from "../words.js";

export function transport({ experiment, onFrame }: Page): HTMLElement {
  const play = button("Play", () => experiment.setPlaying(!experiment.isPlaying));
  play.className = "main";
  const step = button("Step", () => {
    experiment.setPlaying(false);
    experiment.advance(1 / 60);
  });

  const action = button("", () => experiment.act());

  // The slider holds the logarithm, so that slow motion gets half of it.
  const speed = element("input", { type: "range", name: "log_speed", min: -1, max: 1, step: 0.05 });
  const speedText = element("output", { "aria-live": "off" });
  speed.addEventListener("input", () => experiment.watch({ speed: rounded(10 ** speed.valueAsNumber, 2) }));

  const time = element("input", { type: "range", name: "time", step: "any" });
  const timeText = element("output", { "aria-live": "off" });
  time.addEventListener("input", () => experiment.seek(time.valueAsNumber));

  experiment.onChange(() => {
    setText(action, experiment.player.notes.action ?? "");
    action.hidden = !action.textContent;
    setText(play, experiment.isPlaying ? "Pause" : "Play");
    speed.valueAsNumber = Math.log10(experiment.watching.speed);
    speed.ariaValueText = `${experiment.watching.speed} times`;
    setText(speedText, `${experiment.watching.speed}×`);
  });
  onFrame(() => {
    [time.min, time.max] = experiment.span.map(String) as [string, string];
    time.valueAsNumber = experiment.player.time;
    setText(timeText, `${experiment.player.time.toFixed(2)} s`);
  });
  return row(
    play,
    step,
    button("Reset", () => experiment.restart()),
    action,
    element("label", { class: "speed" }, "Speed", speed, speedText),
    element("label", { class: "grow" }, "Time", time, timeText),
  );
}

export function overlayChoices({ experiment }: Page): HTMLElement {
  const boxes = overlays.map((name) => {
    const box = element("input", { type: "checkbox", name: `show_${name}` });
    box.checked = experiment.watching.show.includes(name);
    box.addEventListener("change", () => {
      const others = experiment.watching.show.filter((other) => other !== name);
      experiment.watch({ show: box.checked ? [...others, name] : others });
    });
    return element("label", { class: "note" }, box, titleOf(name));
  });
  return element("fieldset", {}, element("legend", {}, "Show"), row(...boxes));
}

/** It runs on the motion's own time, so it reads true in slow motion. */
export function stopwatch({ experiment, onFrame }: Page): HTMLElement {
  let [isRunning, reading, last] = [false, 0, 0];
  const text = element("output", { "aria-live": "off", "aria-label": "Stopwatch" }, "0.000 s");
  const start = button("Start", () => {
    isRunning = !isRunning;
    setText(start, isRunning ? "Stop" : "Start");
  });
  const zero = button("Zero", () => {
    reading = 0;
    experiment.isStale = true;
  });
  const node = row(start, zero, text);
  onFrame(() => {
    const now = experiment.player.time;
    // Scrubbing winds it either way, but a restart, which forgets the future, leaves it be. If it
    // was wound back past its start, it plays on from zero.
    if (experiment.isPlaying) reading = Math.max(0, reading);
    if (isRunning && experiment.span[1] >= last) reading += now - last;
    last = now;
    node.hidden = !experiment.watching.show.includes("stopwatch");
    setText(text, `${Math.max(0, reading).toFixed(3)} s`);
  });
  return node;
}
