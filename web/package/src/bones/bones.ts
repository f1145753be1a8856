import { checkOptions, count, number, seconds } from "../arguments.js";
import { alive, offer, saved } from "../exchange.js";
import { Skeleton } from "../generated/rope.js";
import { type Colliders, levelOf } from "../rope/colliders.js";
import { check, exchange, gravityOf, memory, vector, wasm } from "../rope/module.js";
import { load, type Saved } from "../rope/saved.js";
import { copyVector, type VectorInput } from "../shapes.js";
import { bodyOf, bonesOf, Graph, isJoint } from "./graph.js";
import type { BodyCapsule, BodyPlane, BonesOptions, ChainOptions, Joint, SwayOptions } from "./options.js";
import { type Avatar, chainsOf } from "./vrm.js";

const sways = [
  "frequency",
  "dampingRatio",
  "gravity",
  "damping",
  "wind",
  "radius",
  "tip",
  "capsules",
  "space",
];
const ORIGIN = [0, 0, 0];

/** Each chain's options, over the character's. */
function chainsIn({ chains, body: _body, colliders: _colliders, ...shared }: BonesOptions): ChainOptions[] {
  if (chains === undefined) return [shared];
  if (!Array.isArray(chains) || chains.length === 0 || shared.root || shared.bones)
    throw new TypeError("chains must be an array of at least one, in place of root and bones");
  return chains.map((chain: Joint | ChainOptions) => {
    if (isJoint(chain)) return { ...shared, root: chain };
    checkOptions(chain, ["root", "bones", ...sways]);
    return { ...shared, ...chain };
  });
}

/** A character's tails, braids and skirts: bones that swing after its motion, and return to the animated pose. */
export class Bones {
  /** How many chains it has. They are numbered in the order given. */
  readonly chains: number;
  declare [Symbol.dispose]: () => void;
  #handle: Skeleton | undefined;
  readonly #graph: Graph;
  /** Where its pose is in the module's memory. */
  readonly #first: number;
  readonly #colliders: Colliders | undefined;
  #giveBack: (() => void) | undefined;

  /** At rest in the bones' present pose. */
  constructor(options: BonesOptions) {
    checkOptions(options, ["root", "bones", "chains", "body", "colliders", ...sways]);
    this.#colliders = levelOf(options.colliders);
    const listed = chainsIn(options).map((chain) => ({ ...chain, bones: bonesOf(chain) }));
    if (options.body !== undefined && !isJoint(options.body)) throw new TypeError("body must be a joint");
    const graph = new Graph(options.body ?? bodyOf(listed[0]?.bones[0] as Joint));
    const chains = listed.map(({ tip, space, ...chain }) => ({
      ...chain,
      ends: graph.addChain(chain.bones, typeof tip === "function" ? tip : () => tip),
      space: space && graph.parent("space", space),
    }));
    const parts = [...new Set(chains.flatMap((it) => it.capsules ?? []))];
    const holders = parts.map((part): [number, number] => {
      const isPlane = typeof part === "object" && part !== null && "normal" in part;
      checkOptions(part, [
        "start",
        "offset",
        ...(isPlane ? ["normal"] : ["end", "endOffset", "radius", "hollow"]),
      ]);
      const end = isPlane ? part.start : (part.end ?? part.start);
      return [graph.parent("a capsule's start", part.start), graph.parent("a capsule's end", end)];
    });

    [this.#graph, this.chains] = [graph, chains.length];
    const places = Int32Array.from(graph.entries, (it) => it.place);
    this.#handle = Skeleton.make(graph.firstPose(), graph.first, places);
    check(this.#handle !== undefined);
    const skeleton = this.#skeleton;
    this.#first = skeleton.address() / 8;

    for (const [i, part] of parts.entries()) this.#addPart(part, holders[i] as [number, number]);
    for (const [i, { frequency = 2, dampingRatio = 0.3, radius = 0, ...chain }] of chains.entries()) {
      this.setTuning({ frequency, dampingRatio }, i);
      if (chain.gravity !== undefined) this.setGravity(chain.gravity, i);
      if (chain.damping !== undefined) this.setDamping(chain.damping, i);
      if (chain.wind !== undefined) this.setWind(chain.wind, i);
      if (chain.space !== undefined) check(skeleton.set_space(i, chain.space));
      check(
        skeleton.avoid_only(
          i,
          Uint32Array.from(chain.capsules ?? [], (it) => parts.indexOf(it)),
        ),
      );
      for (const [end, bone] of chain.ends.entries())
        check(
          skeleton.set_radius(
            i,
            end + 1,
            number("radius", typeof radius === "function" ? radius(bone) : radius),
          ),
        );
    }
  }

  /**
   * Takes over the spring bones and colliders of a VRM that three-vrm has loaded, until `dispose`. Step
   * it after `vrm.update`. Any `options` take the place of the file's, for every chain.
   */
  static fromVRM(vrm: Avatar, options: SwayOptions & Pick<BonesOptions, "body" | "colliders"> = {}): Bones {
    checkOptions(options, ["body", "colliders", ...sways]);
    const manager = vrm?.springBoneManager;
    if (!(manager?.joints?.size && isJoint(vrm.scene)))
      throw new TypeError("vrm must be a VRM from three-vrm that has spring bones, and has no other Bones");
    manager.reset();
    const springs = [...manager.joints];
    const { body = vrm.scene, colliders, ...sway } = options;
    const chains = chainsOf(springs, vrm.scene).map((chain) => ({ ...chain, ...sway }));
    const bones = new Bones({ chains, body, ...(colliders && { colliders }) });
    for (const spring of springs) manager.deleteJoint(spring as never);
    bones.#giveBack = () => {
      for (const spring of springs) manager.addJoint(spring as never);
      manager.reset();
    };
    return bones;
  }

  /**
   * Reads the pose, moves on by `dt` seconds, and turns the bones. Call it after the animation's update.
   * A bone's `quaternion` then has the sway, and its Euler `rotation` still has the pose.
   */
  step(dt: number): void {
    const skeleton = this.#skeleton;
    const level = this.#colliders;
    const time = seconds(dt);
    this.#pose();
    check(level ? skeleton.step_in(time, level.level) : skeleton.step(time));
    this.#turn();
  }

  /** Puts it at rest in its pose. Call it when the character has jumped to another place. */
  reset(): void {
    this.#pose();
    check(this.#skeleton.reset());
    this.#turn();
  }

  /** Sets the frequency and the damping ratio of a chain's slowest sway, or of every chain's. */
  setTuning(tuning: { frequency: number; dampingRatio: number }, chain?: number): void {
    checkOptions(tuning, ["frequency", "dampingRatio"]);
    const [frequency, ratio] = [
      number("frequency", tuning.frequency),
      number("dampingRatio", tuning.dampingRatio),
    ];
    this.#each(chain, (it) => this.#skeleton.set_tuning(it, frequency, ratio));
  }

  /** Sets gravity, in m/s², for a chain or for all. A number is straight down. */
  setGravity(gravity: number | VectorInput, chain?: number): void {
    const a = gravityOf(gravity);
    this.#each(chain, (it) => this.#skeleton.set_gravity(it, a[0], a[1], a[2]));
  }

  /** Sets the air's drag, in 1/s, for a chain or for all. */
  setDamping(damping: number, chain?: number): void {
    this.#each(chain, (it) => this.#skeleton.set_damping(it, number("damping", damping)));
  }

  /** Sets the air's velocity, which acts through the damping, for a chain or for all. */
  setWind(wind: VectorInput, chain?: number): void {
    const a = vector("wind", wind);
    this.#each(chain, (it) => this.#skeleton.set_wind(it, a[0], a[1], a[2]));
  }

  /** Whether every chain has come to rest. */
  get isAsleep(): boolean {
    return check(this.#skeleton.is_asleep())[0] === 1;
  }

  /** Bones from a saved game, on the joints that these options name. The saved settings take the place of theirs. */
  static fromJSON(saved: unknown, options: BonesOptions): Bones {
    const bones = new Bones(options);
    bones.loadJSON(saved);
    return bones;
  }

  /** Takes up a saved game of the same skeleton, as after `fromVRM`. Damaged data throws, and changes nothing. */
  loadJSON(saved: unknown): void {
    const skeleton = this.#skeleton;
    load("Bones", saved, (data) => skeleton.load(data));
    this.#turn();
  }

  /** Its settings, its pose and its motion, for a saved game. */
  toJSON(): Saved {
    return this.#skeleton.json();
  }

  /** Its whole state, for rollback: as new bytes, or as the start of `out`. */
  save(out?: Uint8Array): Uint8Array {
    return saved(exchange, this.#skeleton.save(), out);
  }

  /** Takes up a state of the same skeleton, to the bit, and turns the bones. It refuses damaged bytes. */
  restore(bytes: Uint8Array): void {
    offer(exchange, wasm.make_room, bytes);
    check(this.#skeleton.restore());
    this.#turn();
  }

  /** Frees its wasm memory, and gives a VRM its own spring bones back. It cannot be used again. */
  dispose(): void {
    this.#handle?.free();
    this.#giveBack?.();
    this.#handle = this.#giveBack = undefined;
  }

  get #skeleton(): Skeleton {
    return alive("set of bones", this.#handle);
  }

  #each(chain: number | undefined, set: (chain: number) => boolean): void {
    if (chain !== undefined) check(set(count("chain", chain)));
    else for (let it = 0; it < this.chains; it++) check(set(it));
  }

  #addPart(part: BodyCapsule | BodyPlane, [start, end]: [number, number]): void {
    const { offset = ORIGIN } = part;
    const given = check(true);
    copyVector(vector("offset", offset), given, 0);
    if ("normal" in part) {
      copyVector(vector("normal", part.normal), given, 3);
      check(this.#skeleton.add_part(start, end, 0, 2));
    } else {
      copyVector(vector("endOffset", part.endOffset ?? (part.end ? ORIGIN : offset)), given, 3);
      check(this.#skeleton.add_part(start, end, number("radius", part.radius), part.hollow ? 1 : 0));
    }
  }

  #pose(): void {
    const skeleton = this.#skeleton;
    this.#graph.read(memory(), this.#first);
    check(skeleton.pose());
  }

  #turn(): void {
    this.#skeleton.turn();
    this.#graph.turn(memory(), this.#first);
  }
}
