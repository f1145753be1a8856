/** The scene on the stage, its recent past, and how it is being watched. */

import {
  type Fit,
  Player,
  resolve,
  type Sample,
  type Scene,
  type SceneOptions,
  type System,
  system,
} from "huygens/study";
import { attempt, hush } from "./message.js";

/** Seconds of the past that are kept, to graph and to scrub through. */
const MEMORY = 60;
/** The longest frame that is played in full. After a hidden tab's long frame, it just carries on. */
const LONGEST_FRAME = 0.1;

export const overlays = ["trace", "velocity", "acceleration", "forces", "ruler", "stopwatch"] as const;
export type Overlay = (typeof overlays)[number];

/** What a link holds beside the scene. */
export interface Watching {
  speed: number;
  twins: number;
  /** The column that is graphed against time. */
  graph: string;
  show: Overlay[];
}

export class Experiment {
  readonly system: System;
  readonly watching: Watching;
  player: Player;
  scene: Scene;
  samples: Sample[] = [];
  /** The time, and the envelope's bounds then, at each frame. */
  envelope: [number, number, number][] = [];
  /** The measurement that this scene was fitted to, if any. */
  fit: Fit | undefined;
  isPlaying = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  /** Whether a hand holds it still. */
  isHeld = false;
  /** Whether what is on the screen is out of date. */
  isStale = true;
  readonly #listeners: (() => void)[] = [];

  /** Throws if the scene cannot be played. */
  constructor(scene: SceneOptions, watching: Partial<Watching> = {}) {
    this.system = system(scene.system);
    const graph = this.system.columns[1]?.name ?? "energy";
    this.watching = { speed: 1, twins: this.system.twins, graph, show: ["trace"], ...watching };
    this.player = new Player(scene, this.watching.twins);
    this.scene = this.player.scene;
    this.#collect(-1);
  }

  /** Calls `listener` now, and after every change to the set-up. */
  onChange(listener: () => void): void {
    this.#listeners.push(listener);
    listener();
  }

  changed(): void {
    this.scene = this.player.scene;
    this.isStale = true;
    for (const listener of this.#listeners) listener();
  }

  watch(changes: Partial<Watching>): void {
    Object.assign(this.watching, changes);
    this.changed();
  }

  setPlaying(isPlaying: boolean): void {
    this.isPlaying = isPlaying;
    this.changed();
  }

  /** Starts again, from this scene of the same system. If that fails, nothing changes. */
  restart(scene: SceneOptions = this.scene): boolean {
    return this.#change(() => {
      const player = new Player(scene, this.watching.twins);
      this.player.dispose();
      this.player = player;
      this.#collect(-1);
    });
  }

  /** Starts again with these settings, and plays. */
  launch(settings: Record<string, number>): void {
    if (this.restart({ ...this.scene, settings: { ...this.scene.settings, ...settings } }))
      this.setPlaying(true);
  }

  /** A parameter takes effect at once. A starting value restarts it, or if it is playing, waits. */
  set(settings: Record<string, number | string>): void {
    const isStart = this.system.settings.some(({ name, start }) => start && name in settings);
    if (!this.isPlaying && (isStart || this.player.time === 0)) {
      this.restart({ ...this.scene, settings: { ...this.scene.settings, ...settings } });
      return;
    }
    this.#change(() => {
      this.player.retune(settings);
      this.#collect(this.player.time);
    });
  }

  applyPreset(preset: string | undefined): void {
    const { settings, duration } = resolve({ system: this.scene.system, preset });
    this.restart({ ...this.scene, settings, duration });
  }

  /** Plays a frame that took `seconds`. */
  frame(seconds: number): void {
    if (this.isPlaying && !this.isHeld) this.advance(Math.min(seconds, LONGEST_FRAME) * this.watching.speed);
  }

  advance(dt: number): void {
    const before = this.player.time;
    if (attempt(() => this.player.advance(dt), "Stopped: ")) this.#collect(before);
    else this.setPlaying(false);
  }

  seek(time: number): void {
    this.isPlaying = false;
    this.#change(() => this.player.seek(time));
  }

  /** The times between which it can be scrubbed. */
  get span(): [number, number] {
    const [from, to] = this.player.span;
    return [Math.max(from, this.samples[0]?.row[0] ?? 0), to];
  }

  /** The samples of the last `seconds`, up to the present. */
  recent(seconds: number): Sample[] {
    const first = this.samples[0]?.row[0] ?? 0;
    const after = (time: number): number =>
      Math.max(0, Math.floor((time - first) * Player.SAMPLE_RATE + 1e-6) + 1);
    return this.samples.slice(after(this.player.time - seconds), after(this.player.time));
  }

  /** Moves a handle. The motion either starts anew from there, or is pulled until it is released. */
  drag(handle: number, point: readonly [number, number], velocity?: readonly [number, number]): void {
    this.#change(() => {
      this.isHeld = this.player.drag(handle, point, velocity);
      if (this.isHeld) this.#collect(-1);
      else this.isPlaying = true;
    });
  }

  release(): void {
    this.player.release();
    this.isHeld = false;
  }

  #change(work: () => void): boolean {
    hush();
    const succeeded = attempt(work);
    this.changed();
    return succeeded;
  }

  /** Takes the new samples, in place of any after `since`. */
  #collect(since: number): void {
    const now = this.player.time;
    const bounds = this.player.notes.envelope;
    keep(this.samples, (sample) => sample.row[0] ?? 0, now - MEMORY, since).push(
      ...this.player.takeSamples(),
    );
    keep(this.envelope, ([time]) => time, now - MEMORY, since);
    if (bounds) this.envelope.push([now, ...bounds]);
    this.isStale = true;
  }
}

/** Drops the items, which are in order of time, that are not between `from` and `to`. */
function keep<T>(items: T[], time: (item: T) => number, from: number, to: number): T[] {
  items.length = items.findLastIndex((item) => time(item) <= to) + 1;
  items.splice(
    0,
    items.findIndex((item) => time(item) >= from),
  );
  return items;
}
