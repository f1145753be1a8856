/**
 * Unpacks our own wasm, after Igor Pavlov's LZMA specification. It trusts its input: an `.lzma` file that states
 * its size, with lc = 3, lp = 0 and pb = 2. The packer's own decoder takes three times as long.
 */

/** Where each group of probabilities begins. A length has two choices, then trees for short, middle and long. */
const [IS_MATCH, IS_REPEAT, IS_FIRST, IS_SECOND, IS_THIRD, IS_LONG] = [0, 48, 60, 72, 84, 96];
const [SLOT, NEAR, ALIGN, LENGTH, REPEAT_LENGTH, LITERAL] = [144, 400, 528, 544, 896, 1248];

class RangeDecoder {
  readonly #input: Uint8Array;
  readonly #odds = new Uint16Array(LITERAL + 8 * 0x300).fill(1024);
  /** The range and the code, in an array so that they are never boxed. */
  readonly #state = Uint32Array.of(-1, 0) as Uint32Array & Record<0 | 1, number>;
  #next = 18;

  constructor(input: Uint8Array) {
    this.#input = input;
    this.#state[1] = new DataView(input.buffer, input.byteOffset).getUint32(14);
  }

  /** One bit, by the probability at an index. It has no branch on the bit, which no processor could foresee. */
  bit(index: number): number {
    const odds = this.#odds[index] as number;
    const state = this.#state;
    const bound = Math.imul(state[0] >>> 11, odds);
    const mask = -Number(state[1] >= bound >>> 0);
    state[0] = bound + ((state[0] - bound - bound) & mask);
    state[1] -= bound & mask;
    this.#odds[index] = odds - ((odds - (2017 & ~mask)) >> 5);
    this.#refill();
    return mask & 1;
  }

  /** Bits at even odds. */
  plain(count: number): number {
    let value = 0;
    for (const state = this.#state; count > 0; count--) {
      state[0] >>>= 1;
      const bit = Number(state[1] >= state[0]);
      state[1] -= state[0] & -bit;
      value = 2 * value + bit;
      this.#refill();
    }
    return value;
  }

  /** Bits from the highest, each by those before it. */
  tree(first: number, count: number): number {
    let node = 1;
    while (node >> count === 0) node = 2 * node + this.bit(first + node);
    return node - (1 << count);
  }

  /** The same from the lowest. */
  reversed(first: number, count: number): number {
    let value = 0;
    for (let i = 0, bits = this.tree(first, count); i < count; i++) value = 2 * value + ((bits >> i) & 1);
    return value;
  }

  /** A match's length, less 2. */
  length(first: number, phase: number): number {
    if (!this.bit(first)) return this.tree(first + 8 + 8 * phase, 3);
    return this.bit(first + 1) ? 16 + this.tree(first + 72, 8) : 8 + this.tree(first + 40 + 8 * phase, 3);
  }

  /** How far back it begins, less 1. */
  distance(length: number): number {
    const slot = this.tree(SLOT + 64 * Math.min(length, 3), 6);
    if (slot < 4) return slot;
    const count = (slot >> 1) - 1;
    const base = (2 | (slot & 1)) << count;
    if (slot < 14) return base + this.reversed(NEAR + base - slot, count);
    return base + 16 * this.plain(count - 4) + this.reversed(ALIGN, 4);
  }

  /** A byte, by the one before it, and if `trust` is 256 by the one that a match would have gone on with. */
  literal(previous: number, expected: number, trust: number): number {
    const first = LITERAL + 0x300 * (previous >> 5);
    let node = 1;
    while (node < 256) {
      expected <<= 1;
      const bit = this.bit(first + trust + (expected & trust) + node);
      node = 2 * node + bit;
      trust &= expected ^ (bit - 1);
    }
    return node;
  }

  #refill(): void {
    const state = this.#state;
    if (state[0] >>> 24 !== 0) return;
    state[0] <<= 8;
    state[1] = (state[1] << 8) | (this.#input[this.#next++] as number);
  }
}

export function decompress(input: Uint8Array): Uint8Array<ArrayBuffer> {
  const out = new Uint8Array(new DataView(input.buffer, input.byteOffset).getUint32(5, true));
  const coder = new RangeDecoder(input);
  // The kinds of the last few items, and the last four distances.
  let [state, first, second, third, fourth] = [0, 0, 0, 0, 0];
  for (let at = 0; at < out.length; ) {
    const phase = at & 3;
    if (!coder.bit(IS_MATCH + 4 * state + phase)) {
      out[at] = coder.literal(out[at - 1] ?? 0, out[at - first - 1] ?? 0, state < 7 ? 0 : 256);
      state = state < 4 ? 0 : state - (state < 10 ? 3 : 6);
      at++;
      continue;
    }
    let length = -1;
    if (!coder.bit(IS_REPEAT + state)) {
      length = coder.length(LENGTH, phase);
      fourth = third;
      third = second;
      second = first;
      first = coder.distance(length);
      state = state < 7 ? 7 : 10;
    } else {
      let isLong = 1;
      if (coder.bit(IS_FIRST + state)) {
        const rank = coder.bit(IS_SECOND + state) && 1 + coder.bit(IS_THIRD + state);
        const distance = rank === 0 ? second : rank === 1 ? third : fourth;
        if (rank > 1) fourth = third;
        if (rank > 0) third = second;
        second = first;
        first = distance;
      } else isLong = coder.bit(IS_LONG + 4 * state + phase);
      if (isLong) length = coder.length(REPEAT_LENGTH, phase);
      state = state < 7 ? 9 - isLong : 11;
    }
    for (const end = at + length + 2; at < end; at++) out[at] = out[at - first - 1] as number;
  }
  return out;
}
