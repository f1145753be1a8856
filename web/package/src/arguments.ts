/** Checks of what JavaScript lets a caller pass. Ranges are checked by the physics. */

/** `value`, unless it is no number: wasm would take `null` or `"3"` without a word. */
export function number(name: string, value: unknown): number {
  if (typeof value !== "number") {
    throw new TypeError(`${name} must be a number, not ${value === null ? "null" : typeof value}`);
  }
  return value;
}

/** `value`, if it is a whole number that wasm can hold. */
export function count(name: string, value: unknown): number {
  const whole = number(name, value);
  if (!Number.isInteger(whole) || whole < 0 || whole >= 2 ** 31) {
    throw new RangeError(`${name} must be a whole number from 0 to 2^31, not ${whole}`);
  }
  return whole;
}

/** As `number`, for what may be left out. */
export function optional(name: string, value: unknown): number | undefined {
  return value === undefined ? undefined : number(name, value);
}

/** `value`, if it is 32 bits. JavaScript's `~` and `<<` give them with a sign. */
export function bits(name: string, value: unknown): number {
  const mask = number(name, value);
  if (!Number.isInteger(mask) || mask < -(2 ** 31) || mask >= 2 ** 32) {
    throw new RangeError(`${name} must be a whole number of at most 32 bits, not ${mask}`);
  }
  return mask >>> 0;
}

/** Refuses a misspelt option, which would otherwise leave a default in force. */
export function checkOptions(options: object, known: readonly string[]): void {
  if (typeof options !== "object" || options === null) throw new TypeError("options must be an object");
  for (const name of Object.keys(options)) {
    if (!known.includes(name)) {
      throw new TypeError(`there is no option ${name}; the options are ${known.join(", ")}`);
    }
  }
}

/** A frame's length. A timer's first can be negative, and that counts as none. */
export function seconds(dt: unknown): number {
  const value = number("dt", dt);
  return value < 0 && value > Number.NEGATIVE_INFINITY ? 0 : value;
}

/**
 * Names classes, which also tells Vue not to wrap their objects in a proxy that private fields would
 * refuse. Those that have `dispose` then work with `using` too.
 */
export function tag(classes: Record<string, { prototype: object }>): void {
  for (const [value, { prototype }] of Object.entries(classes)) {
    Object.defineProperty(prototype, Symbol.toStringTag, { value });
    // Compilers fall back on this symbol where the language has none.
    const key = Symbol.dispose ?? Symbol.for("Symbol.dispose");
    if ("dispose" in prototype) Object.defineProperty(prototype, key, { value: prototype.dispose });
  }
}
