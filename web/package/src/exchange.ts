/** This side of the bindings' exchange.rs: results, errors, and objects kept as bytes. */

import type { Parts } from "./shapes.js";

/** The numbers that the last call left. */
export type Results = Parts & Record<4 | 5 | 6 | 7 | 8 | 9 | 10 | 11 | 12, number>;

/** A started wasm module. */
export class Exchange {
  readonly memory: WebAssembly.Memory;
  readonly #address: number;
  readonly #lastError: () => string;
  #results = new Float64Array(0);

  constructor(memory: WebAssembly.Memory, resultsAddress: number, lastError: () => string) {
    this.memory = memory;
    this.#address = resultsAddress;
    this.#lastError = lastError;
  }

  /** Throws if a call failed, and otherwise gives its results. */
  check(succeeded: boolean | number): Results {
    if (!succeeded) {
      const camel = (_: string, letter: string): string => letter.toUpperCase();
      throw new RangeError(this.#lastError().replace(/_([a-z])/g, camel));
    }
    // A view goes empty when the memory grows.
    if (this.#results.length === 0) this.#results = new Float64Array(this.memory.buffer, this.#address, 16);
    return this.#results as Results;
  }
}

/** Copies out the state that a call has saved: to new bytes, or to the start of `out`. */
export function saved(exchange: Exchange, succeeded: boolean | number, out?: Uint8Array): Uint8Array {
  const place = exchange.check(succeeded);
  const bytes = new Uint8Array(exchange.memory.buffer, place[0], place[1]);
  if (out === undefined) return bytes.slice();
  if (!(out instanceof Uint8Array && out.length >= bytes.length)) {
    throw new RangeError(`out must be a Uint8Array of at least ${bytes.length} bytes`);
  }
  out.set(bytes);
  return out.subarray(0, bytes.length);
}

/** Copies in a state for the next call to restore. */
export function offer(exchange: Exchange, makeRoom: (size: number) => number, bytes: Uint8Array): void {
  if (!ArrayBuffer.isView(bytes) || bytes.byteLength !== bytes.length || bytes.length > 2 ** 29) {
    throw new TypeError("bytes must be the Uint8Array that save gave");
  }
  const address = makeRoom(bytes.length);
  new Uint8Array(exchange.memory.buffer).set(bytes, address);
}

/** What lives in wasm memory, unless it has been disposed of. */
export function alive<T>(name: string, handle: T | undefined): T {
  if (handle === undefined) throw new Error(`this ${name} has been disposed of: make a new one`);
  return handle;
}

/** An object: the number of its slot, or −1 and its bytes. */
export interface State {
  index: number;
  bytes: Int32Array | undefined;
}

/** The most bytes of wasm memory that the objects of one type take. */
const MOST_BYTES = 2 ** 24;

/**
 * The places in wasm memory for objects of a type. A newcomer takes the place of the one that has
 * been there longest. There get to be more places while most newcomers are old objects coming back.
 */
export class Slot {
  readonly #exchange: Exchange;
  readonly #resize: (count: number) => void;
  readonly #residents: State[] = [];
  #count = 0;
  #next = 0;
  #returns = 0;
  /** In words: where the slots are, the size of one, and where to write which is chosen. */
  #first = 0;
  #size = 0;
  #choice = 0;
  #view = new Int32Array(0);

  constructor(exchange: Exchange, resize: (count: number) => void) {
    this.#exchange = exchange;
    this.#resize = resize;
    this.#grow(4);
  }

  /** Makes a slot free for a new object, which a constructor in wasm then puts there. */
  open(): State {
    const state = { index: -1, bytes: undefined };
    this.#admit(state);
    this.enter(state);
    return state;
  }

  /** Makes `state` the object that the next calls act on. */
  enter(state: State): void {
    if (state.index < 0) {
      this.#returns++;
      this.#admit(state);
    }
    this.#memory()[this.#choice] = state.index;
  }

  /** A separate object in the same state, which is left chosen. */
  copy(state: State): State {
    this.enter(state);
    const from = this.#first + state.index * this.#size;
    const copy = { index: -1, bytes: this.#memory().slice(from, from + this.#size) };
    this.#admit(copy);
    this.enter(copy);
    return copy;
  }

  #admit(state: State): void {
    if (this.#next === this.#count) {
      if (2 * this.#returns > this.#count && 8 * this.#count * this.#size <= MOST_BYTES)
        this.#grow(2 * this.#count);
      else this.#next = this.#returns = 0;
    }
    const memory = this.#memory();
    const resident = this.#residents[this.#next];
    const from = this.#first + this.#next * this.#size;
    if (resident) {
      resident.index = -1;
      resident.bytes ??= new Int32Array(this.#size);
      for (let i = 0; i < this.#size; i++) resident.bytes[i] = memory[from + i] as number;
    }
    if (state.bytes) memory.set(state.bytes, from);
    state.index = this.#next++;
    this.#residents[state.index] = state;
  }

  #grow(count: number): void {
    this.#resize(count);
    const places = this.#exchange.check(true);
    [this.#count, this.#first, this.#size, this.#choice] = [
      count,
      places[0] / 4,
      places[1] / 4,
      places[2] / 4,
    ];
  }

  #memory(): Int32Array {
    // A view goes empty when the memory grows.
    if (this.#view.length === 0) this.#view = new Int32Array(this.#exchange.memory.buffer);
    return this.#view;
  }
}
