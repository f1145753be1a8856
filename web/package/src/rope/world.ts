import { checkOptions, seconds } from "../arguments.js";
import { alive, offer, saved } from "../exchange.js";
import { Chain, Stage } from "../generated/rope.js";
import type { Rig } from "../rig/rig.js";
import { bundle, unbundle } from "./bundle.js";
import { Colliders, levelOf } from "./colliders.js";
import type { Engine } from "./engine.js";
import { StageMirror } from "./mirror.js";
import { check, exchange, wasm } from "./module.js";
import { Network } from "./network.js";
import type { Rope } from "./rope.js";

/** What a `World` is set in. It may have both, or neither. */
export interface WorldOptions {
  /** From `rapier`, `cannon` or `jolt`. The ropes take its gravity, meet its colliders and push its bodies. */
  engine?: Engine;
  /** A level of your own, which stays yours to change and to share. */
  colliders?: Colliders;
}

/** An engine tells only of changes, so a second world would miss its level. */
const engaged = new WeakSet<Engine>();

function checkEngine(engine: Engine): void {
  if (![engine?.update, engine?.idOf, engine?.body, engine?.push].every((it) => typeof it === "function"))
    throw new TypeError("engine must be an adapter, such as rapier(physics) from huygens/rapier");
  if (engaged.has(engine))
    throw new Error("engine has served another world: make a new adapter for this one");
}

/**
 * Ropes and rigs that are solved together. Those with a radius touch each other and themselves, and they
 * hold and push a physics engine's bodies.
 */
export class World {
  #handle: Stage | undefined;
  readonly #members: (Rope | Rig)[] = [];
  readonly #colliders: Colliders;
  readonly #ownsColliders: boolean;
  readonly #engine: Engine | undefined;
  readonly #mirror: StageMirror | undefined;
  /** Stops an engine that steps it. */
  readonly #stopDriver: (() => void) | undefined;

  constructor(options: WorldOptions = {}) {
    checkOptions(options, ["engine", "colliders"]);
    const [engine, colliders] = [options.engine, levelOf(options.colliders)];
    if (engine !== undefined) checkEngine(engine);
    this.#handle = new Stage();
    this.#colliders = colliders ?? new Colliders();
    this.#ownsColliders = colliders === undefined;
    this.#engine = engine;
    this.#mirror = engine && new StageMirror(this.#handle, engine);
    this.#stopDriver = engine?.drive?.((dt) => this.#advance(dt));
    if (engine) engaged.add(engine);
  }

  /** Takes a rope or a rig, and returns it. It then moves when the world is stepped. */
  add<T extends Rope | Rig>(member: T): T {
    const stage = this.#stage;
    if (!(member instanceof Network)) throw new TypeError("a world can hold only a Rope or a Rig");
    member.enter({
      colliders: this.#colliders,
      idOf: (body) => this.#engine?.idOf(body),
      remove: () => this.remove(member),
    });
    const { handle } = member;
    if (handle instanceof Chain) stage.add_rope(handle);
    else stage.add_rig(handle);
    this.#members.push(member);
    return member;
  }

  /** Takes a rope or a rig out, and unties it from the engine's bodies. It can then be stepped alone. */
  remove(member: Rope | Rig): void {
    const [stage, index] = [this.#stage, this.#members.indexOf(member)];
    if (index < 0) throw new RangeError("the rope or rig must be one that was added, and not removed");
    stage.remove(index);
    this.#members.splice(index, 1);
    member.leave();
  }

  /**
   * Moves on by `dt` seconds, up to a quarter of one. With rapier, pass its time step, and step it next. cannon
   * and Jolt step the world themselves.
   */
  step(dt: number): void {
    if (this.#handle && this.#stopDriver)
      throw new Error("this world's engine steps it in each of its own steps: step the engine alone");
    this.#advance(dt);
  }

  #advance(dt: number): void {
    const [stage, level] = [this.#stage, this.#colliders.level];
    if (this.#mirror) this.#mirror.step(seconds(dt), level);
    else check(stage.step(seconds(dt), level, false));
  }

  /** Its state and that of all its ropes and rigs, for rollback. The level and the engine are not in it. */
  save(out?: Uint8Array): Uint8Array {
    const own = saved(exchange, this.#stage.save());
    const engine = new Uint8Array(Float64Array.from(this.#engine?.save?.() ?? []).buffer);
    return bundle([own, engine, ...this.#members.map((it) => it.save())], out);
  }

  /** Takes up a saved state. It must have as many ropes and rigs as it had then, added in the same order. */
  restore(bytes: Uint8Array): void {
    const [own = new Uint8Array(), engine = [], ...states] = unbundle(bytes);
    const [stage, members] = [this.#stage, this.#members];
    if (states.length !== members.length) {
      throw new RangeError(
        `bytes have ${states.length} ropes and rigs, and the world has ${members.length}: add or remove some first`,
      );
    }
    const before = members.map((it) => it.save());
    try {
      for (const [index, state] of states.entries()) members[index]?.restore(state);
      offer(exchange, wasm.make_room, own);
      check(stage.restore());
    } catch (error) {
      for (const [index, state] of before.entries()) members[index]?.restore(state);
      throw error;
    }
    this.#engine?.restore?.([...new Float64Array(Uint8Array.from(engine).buffer)]);
  }

  declare [Symbol.dispose]: () => void;

  /** Lets go of the engine's bodies, and frees its wasm memory. Its ropes and rigs stay usable, but it does not. */
  dispose(): void {
    const stage = this.#handle;
    if (!stage) return;
    this.#handle = undefined;
    this.#stopDriver?.();
    for (const member of this.#members.splice(0)) member.leave();
    // A level that was given may have been disposed of first.
    const level = this.#colliders.isDisposed ? new Colliders() : this.#colliders;
    try {
      this.#mirror?.end(level.level);
    } finally {
      stage.free();
      if (this.#ownsColliders || level !== this.#colliders) level.dispose();
    }
  }

  get #stage(): Stage {
    return alive("world", this.#handle);
  }
}
