import { checkOptions, number, seconds } from "../arguments.js";
import { type Results, Slot, type State } from "../exchange.js";
import { Change, Quantity } from "../generated/motion.js";
import { check, exchange, wasm } from "../motion.js";
import {
  newParts,
  type Parts,
  type Placeable,
  readVector,
  sizeOf,
  type VectorInput,
  type VectorOutput,
  writeVector,
} from "../shapes.js";
import { type Regime, resolveTuning, Tuning, type TuningOptions, tuningWords } from "./tuning.js";

/** What a spring can move. An object in a scene stands for its local position or quaternion; see `inWorld`. */
type Value = number | VectorInput | Placeable;
/** What a spring of `V` takes. */
type In<V> = V extends number ? number : VectorInput | Placeable;
/** What a spring of `V` gives. */
type Out<V> = V extends number ? number : number[];

/** A spring's tuning, in any one vocabulary, and how it starts. */
export interface SpringOptions<V = number> extends TuningOptions {
  /** A tuning made earlier, such as `Tuning.BOUNCY`, in place of the other words for one. */
  tuning?: Tuning;
  /** Where it starts, which also decides what it moves: a number, a vector or a `THREE.Quaternion`. */
  position?: V;
  /** How fast it starts; by default it is still. */
  velocity?: In<NoInfer<V>>;
  /** Where it pulls; by default where it starts. */
  target?: In<NoInfer<V>>;
  /** A steady external force. */
  force?: In<NoInfer<V>>;
  /** The remaining motion below which it snaps to rest; by default 1e-13. */
  restTolerance?: number;
  /** A speed that it never passes; by default there is none. */
  topSpeed?: number;
  /** Runs it on the page's clock, or on a function that gives seconds, in place of `step` and `follow`. */
  clock?: boolean | (() => number);
}

const [NUMBER, ANGLE, VECTOR, ROTATION] = [0, 1, 2, 3];
const known = [
  ...tuningWords,
  "tuning",
  "position",
  "velocity",
  "target",
  "force",
  "restTolerance",
  "topSpeed",
  "clock",
];
const slot = new Slot(exchange, wasm.spring_slot);
const [parts, moreParts] = [newParts(), newParts()];
const pageClock = (): number => performance.now() / 1000;

/** The kind of spring that a static constructor is asking for. */
let wantedKind: number | undefined;

/**
 * A damped spring that pulls a number, a vector, an angle or a rotation towards a target.
 *
 * It follows the closed form, so any split of a span of time gives the same motion, and no step
 * is too long. Anything can be changed at any moment, with no jump in what wasn't changed. A call
 * that throws changes nothing.
 */
export class Spring<V extends Value = number> {
  #state: State;
  #kind: number;
  /** The number of parts in a position. */
  #size: number;
  #clock: (() => number) | undefined;
  #lastRead = 0;
  /** A number's position as its last step left it, until anything else is done to it. */
  #stepped = Number.NaN;

  /** A spring of numbers, or of whatever `position` is. By default it is `Tuning.SMOOTH`, at 0. */
  constructor(options: SpringOptions<V> | Tuning = {}) {
    const wanted = wantedKind;
    wantedKind = undefined;
    const all: SpringOptions<V> = options instanceof Tuning ? { tuning: options } : options;
    checkOptions(all, known);
    if (all.tuning && tuningWords.some((word) => all[word] !== undefined)) {
      throw new TypeError("tuning is a whole tuning: give no other words for one");
    }
    const position = (
      all.position === undefined ? (wanted === ROTATION ? [0, 0, 0, 1] : 0) : all.position
    ) as Value;
    const isVector = typeof position === "object" && position !== null;
    this.#kind = wanted ?? (!isVector ? NUMBER : "isQuaternion" in position ? ROTATION : VECTOR);
    this.#size =
      this.#kind === ROTATION ? 4 : this.#kind === VECTOR ? sizeOf("position", this.#unwrap(position)) : 1;
    if (this.#size > 4 || !(this.#size > 0)) throw new TypeError("position must have at most 4 parts");

    if (isVector && "x" in position && Object.getPrototypeOf(position) === Object.prototype) {
      const [other] =
        Object.entries(position).find(([key, it]) => typeof it === "number" && !/^[xyzw]$/.test(key)) ?? [];
      if (other)
        throw new TypeError(`position has ${other}, which is no axis: for named numbers, use huygens/ui`);
    }
    const at = this.#take("position", position, Quantity.Position, parts);
    this.#state = slot.open();
    const tuning = resolveTuning(all.tuning ?? all);
    check(wasm.spring_new(this.#kind, tuning[0], tuning[1], tuning[2], at[0], at[1], at[2], at[3]));
    if (all.target !== undefined) this.setTarget(all.target);
    if (all.velocity !== undefined) this.setVelocity(all.velocity);
    if (all.force !== undefined) this.setForce(all.force);
    wasm.spring_mark_start();
    if (all.restTolerance !== undefined) this.setRestTolerance(all.restTolerance);
    if (all.topSpeed !== undefined) this.setTopSpeed(all.topSpeed);
    this.#clock = typeof all.clock === "function" ? all.clock : all.clock ? pageClock : undefined;
    this.#lastRead = this.#clock?.() ?? 0;
    if (!Number.isFinite(this.#lastRead)) throw new RangeError("clock must give a finite number of seconds");
  }

  /** A spring of an angle in radians, which turns by the short way. Its position is not wrapped. */
  static angle(options: SpringOptions<number> | Tuning = {}): Spring<number> {
    wantedKind = ANGLE;
    return new Spring(options);
  }

  /** A spring of a quaternion, which turns by the short way. Its velocity is an angular velocity. */
  static rotation(options: SpringOptions<VectorInput | Placeable> | Tuning = {}): Spring<VectorInput> {
    wantedKind = ROTATION;
    return new Spring(options as SpringOptions<VectorInput>);
  }

  /** Moves on by `dt` seconds, however many. */
  step(dt: number): void {
    this.#enterToStep();
    const first = check(wasm.spring_step(seconds(dt)))[0];
    if (this.#kind < VECTOR) this.#stepped = first;
  }

  /**
   * Moves on by `dt` seconds, while the target moves steadily to `target` and stops there.
   * Called each frame, it gives a moving object the same lag at every frame rate. An object's
   * position is its local one; see `inWorld`.
   */
  follow(target: In<V>, dt: number): void {
    const at = this.#take("target", target, Quantity.Target, parts);
    this.#enterToStep();
    if (seconds(dt) > dt) return;
    check(wasm.spring_follow(at[0], at[1], at[2], at[3], seconds(dt)));
  }

  /** A copy of the spring as it will be after `dt` more seconds of running, off the clock. */
  after(dt: number): Spring<V> {
    const future = new Spring<V>();
    this.#enter();
    [future.#state, future.#kind, future.#size] = [slot.copy(this.#state), this.#kind, this.#size];
    future.resume();
    future.step(dt);
    return future;
  }

  /** Where it is. For a vector this is a new array; `readPosition` fills one of yours. */
  get position(): Out<V> {
    return Number.isNaN(this.#stepped) ? this.#give(Quantity.Position) : (this.#stepped as Out<V>);
  }

  /** How fast it moves. */
  get velocity(): Out<V> {
    return this.#give(Quantity.Velocity);
  }

  /** How fast its velocity changes. */
  get acceleration(): Out<V> {
    return this.#give(Quantity.Acceleration);
  }

  /** Where it pulls. */
  get target(): Out<V> {
    return this.#give(Quantity.Target);
  }

  /** How fast the target moves. */
  get targetVelocity(): Out<V> {
    return this.#give(Quantity.TargetVelocity);
  }

  /** The external force. */
  get force(): Out<V> {
    return this.#give(Quantity.Force);
  }

  /** Where it will come to rest, if anywhere. */
  get restPosition(): Out<V> | undefined {
    return Number.isNaN(this.#read(Quantity.RestPosition)[0]) ? undefined : this.#give(Quantity.RestPosition);
  }

  /** Fills a vector or a quaternion with the position. */
  readPosition<T extends VectorOutput>(out: T): T {
    return writeVector(out, this.#read(Quantity.Position), this.#size);
  }

  /** Fills a vector with the velocity. */
  readVelocity<T extends VectorOutput>(out: T): T {
    return writeVector(out, this.#read(Quantity.Velocity), this.#sizeOf(Quantity.Velocity));
  }

  /** Sets an object's local position, or from a rotation spring its quaternion. See `inWorld`. */
  place(object: Placeable): void {
    if (this.#kind < VECTOR) throw new TypeError("place needs a spring of a vector or a rotation");
    this.readPosition(this.#unwrap(object) as VectorOutput);
  }

  /** Its tuning, in every vocabulary. */
  get tuning(): Tuning {
    this.#enter();
    return Tuning.of(check(wasm.spring_tuning()));
  }

  /** The natural frequency, in hertz. */
  get frequency(): number {
    return this.tuning.frequency;
  }

  /** How fast it rings, in hertz; 0 if it doesn't. */
  get dampedFrequency(): number {
    return this.tuning.dampedFrequency;
  }

  /** The damping as a fraction of critical damping. */
  get dampingRatio(): number {
    return this.tuning.dampingRatio;
  }

  /** How it returns to rest. */
  get regime(): Regime {
    return this.tuning.regime;
  }

  /** The seconds that it has run since it was made or reset. */
  get elapsed(): number {
    return this.#status()[0];
  }

  /** ½mv² + ½k(x − target)² − force·(x − target). */
  get energy(): number {
    return this.#status()[1];
  }

  /** Whether it has stopped, and will stay so until it is changed. */
  get isAtRest(): boolean {
    return this.#status()[2] === 1;
  }

  /** Whether time is being ignored. */
  get isPaused(): boolean {
    return this.#status()[3] === 1;
  }

  /** The remaining motion below which it snaps to rest. */
  get restTolerance(): number {
    return this.#status()[4];
  }

  /** How far it will go past the point of rest, limits aside. */
  get overshoot(): number {
    this.#enter();
    return check(wasm.spring_forecast(1))[1];
  }

  /** The seconds until it stays within `tolerance` of rest, limits aside; infinite if it never will. */
  settleTime(tolerance = 0.001): number {
    if (!(number("tolerance", tolerance) > 0)) throw new RangeError("tolerance must be positive");
    this.#enter();
    return check(wasm.spring_forecast(tolerance))[0];
  }

  /** Sets where it pulls. */
  setTarget(target: In<V>): void {
    this.#change(Change.Set, Quantity.Target, "target", target);
  }

  /** Sets the target moving steadily. */
  setTargetVelocity(velocity: In<V>): void {
    this.#change(Change.Set, Quantity.TargetVelocity, "targetVelocity", velocity);
  }

  /** Sets the external force, which moves the point of rest by force/stiffness. */
  setForce(force: In<V>): void {
    this.#change(Change.Set, Quantity.Force, "force", force);
  }

  /** Moves it to `position`, keeping its velocity. */
  setPosition(position: In<V>): void {
    this.#change(Change.Set, Quantity.Position, "position", position);
  }

  /** Moves it to `position` and stops it there. The target stays. */
  stopAt(position: In<V>): void {
    this.#change(Change.Stop, Quantity.Position, "position", position);
  }

  /** Puts it at rest at `position`, and its target too: a camera's cut. */
  jumpTo(position: In<V>): void {
    this.#change(Change.Jump, Quantity.Position, "position", position);
  }

  /** Moves it and its target by `displacement`, keeping its lag and its velocity: through a portal. */
  teleport(displacement: In<V>): void {
    this.#change(Change.Teleport, Quantity.Velocity, "displacement", displacement);
  }

  /** Sets a speed that it never passes; `Infinity` for none. */
  setTopSpeed(topSpeed: number): void {
    this.#enter();
    check(wasm.spring_set_top_speed(number("topSpeed", topSpeed)));
  }

  /** Moves it by `displacement`, keeping its velocity. */
  addPosition(displacement: In<V>): void {
    this.#change(Change.Add, Quantity.Position, "displacement", displacement);
  }

  /** Sets its velocity. */
  setVelocity(velocity: In<V>): void {
    this.#change(Change.Set, Quantity.Velocity, "velocity", velocity);
  }

  /** Adds to its velocity: a kick, a hit, recoil. */
  addVelocity(velocity: In<V>): void {
    this.#change(Change.Add, Quantity.Velocity, "velocity", velocity);
  }

  /** Sets its tuning. The mass, and a word left out of a vocabulary, stay as they are. */
  setTuning(tuning: TuningOptions | Tuning): void {
    const { mass, damping, stiffness } = new Tuning(tuning, this.tuning);
    this.#enter();
    check(wasm.spring_set_tuning(mass, damping, stiffness));
  }

  /** Sets the natural frequency in hertz, keeping the mass and the damping ratio. */
  setFrequency(frequency: number): void {
    this.#enter();
    check(wasm.spring_set_frequency(number("frequency", frequency)));
  }

  /** Sets the damping to the least that stops it ringing. */
  snapToCriticalDamping(): void {
    this.#enter();
    wasm.spring_snap_to_critical_damping();
  }

  /** Has it snap to rest once it can never again be further than `tolerance` from there. */
  setRestTolerance(tolerance: number): void {
    this.#enter();
    check(wasm.spring_set_rest_tolerance(number("restTolerance", tolerance)));
  }

  /**
   * Keeps each axis between `min` and `max`, which may be infinite. At the moment of contact it
   * leaves with `restitution` times the speed that it hit with.
   */
  setLimits(min: In<V>, max: In<V>, restitution = 0): void {
    if (this.#kind % 2 === 1) throw new TypeError("limits need a spring of a number or a vector");
    const a = this.#take("min", min, Quantity.Position, parts);
    const b = this.#take("max", max, Quantity.Position, moreParts);
    this.#enter();
    check(
      wasm.spring_set_limits(
        a[0],
        a[1],
        a[2],
        a[3],
        b[0],
        b[1],
        b[2],
        b[3],
        number("restitution", restitution),
      ),
    );
  }

  /** Removes the limits. */
  clearLimits(): void {
    this.#enter();
    wasm.spring_clear_limits();
  }

  /** Ignores time until `resume`. It can still be changed. */
  pause(): void {
    this.#enter();
    wasm.spring_set_paused(1);
  }

  /** Carries on from where it was paused. */
  resume(): void {
    this.#enter();
    wasm.spring_set_paused(0);
  }

  /** Goes back to how it was made. Limits and the rest tolerance stay. */
  reset(): void {
    this.#enter();
    wasm.spring_reset();
  }

  /** One line about it. */
  toString(): string {
    const brief = (value: number | number[]): string =>
      [value]
        .flat()
        .map((part) => part.toFixed(3))
        .join(", ");
    return `spring at ${brief(this.position)}, target ${brief(this.target)} (${this.tuning})`;
  }

  /** A line for each quantity. */
  describe(): string {
    const { position, velocity, acceleration, target, force, restPosition, elapsed, isAtRest, isPaused } =
      this;
    const all = {
      position,
      velocity,
      acceleration,
      target,
      force,
      restPosition,
      elapsed,
      isAtRest,
      isPaused,
      ...this.tuning,
    };
    return Object.entries(all)
      .map(([name, value]) => `${name.padEnd(17)}${value}`)
      .join("\n");
  }

  /** Makes this the spring that wasm acts on, and brings it up to its clock. */
  #enter(): void {
    // The clock is read first, because it may use springs of its own.
    const now = this.#clock?.();
    slot.enter(this.#state);
    this.#stepped = Number.NaN;
    if (this.#clock === undefined || now === this.#lastRead) return;
    if (now === undefined || !Number.isFinite(now))
      throw new RangeError("clock must give a finite number of seconds");
    if (now > this.#lastRead) check(wasm.spring_step(now - this.#lastRead));
    this.#lastRead = now;
  }

  #enterToStep(): void {
    if (this.#clock) throw new TypeError("a spring on a clock takes no dt");
    this.#enter();
  }

  #sizeOf(quantity: number): number {
    const isPoint =
      quantity === Quantity.Position || quantity === Quantity.Target || quantity === Quantity.RestPosition;
    return this.#kind === ROTATION && !isPoint ? 3 : this.#size;
  }

  #unwrap(value: Value): VectorInput {
    if (typeof value !== "object" || value === null || !("position" in value)) return value as VectorInput;
    return (this.#kind === ROTATION ? value.quaternion : value.position) as VectorInput;
  }

  #take(name: string, value: Value, quantity: number, into: Parts): Parts {
    if (this.#kind >= VECTOR) return readVector(name, this.#unwrap(value), into, this.#sizeOf(quantity));
    into[0] = number(name, value);
    into[1] = into[2] = into[3] = 0;
    return into;
  }

  #change(how: number, quantity: number, name: string, value: Value): void {
    const to = this.#take(name, value, how === Change.Add ? Quantity.Velocity : quantity, parts);
    this.#enter();
    check(wasm.spring_change(how, quantity, to[0], to[1], to[2], to[3]));
  }

  #read(quantity: number): Results {
    this.#enter();
    return check(wasm.spring_read(quantity));
  }

  #give(quantity: number): Out<V> {
    const value = this.#read(quantity);
    return (this.#kind < VECTOR ? value[0] : Array.from(value.subarray(0, this.#sizeOf(quantity)))) as Out<V>;
  }

  #status(): Results {
    this.#enter();
    return check(wasm.spring_status());
  }
}
