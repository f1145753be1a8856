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

/** An object's bytes. They are out of date while it is in its slot. */
export type State = Int32Array;

/** The one place in wasm memory for objects of a type. */
export class Slot {
  readonly #exchange: Exchange;
  readonly #address: number;
  readonly #words: number;
  #view = new Int32Array(0);
  #resident: State | undefined;

  constructor(exchange: Exchange, locate: () => void) {
    locate();
    const place = exchange.check(true);
    this.#exchange = exchange;
    this.#address = place[0];
    this.#words = place[1] / 4;
  }

  /** Makes the slot free for a new object, which a constructor in wasm then puts there. */
  open(): State {
    const state = new Int32Array(this.#words);
    this.#leave();
    this.#resident = state;
    return state;
  }

  /** Makes `state` the object that the next calls act on. */
  enter(state: State): void {
    if (this.#resident === state) return;
    this.#leave();
    this.#view.set(state);
    this.#resident = state;
  }

  /** A separate object in the same state, which is left in the slot. */
  copy(state: State): State {
    this.enter(state);
    return this.open();
  }

  #leave(): void {
    if (this.#view.length === 0) {
      this.#view = new Int32Array(this.#exchange.memory.buffer, this.#address, this.#words);
    }
    this.#resident?.set(this.#view);
  }
}
