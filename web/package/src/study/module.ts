/** Starts the module for studies. */

import { decompress } from "fzstd";
import { decode } from "../bytes.js";
import { initSync } from "../generated/study.js";
import text from "../generated/study-bytes.js";

let isStarted = false;

/** Calls into wasm, and turns its refusals into errors. */
export function call<T>(work: () => T): T {
  if (!isStarted) initSync({ module: decompress(decode(text)) });
  isStarted = true;
  try {
    return work();
  } catch (thrown) {
    throw typeof thrown === "string" ? new RangeError(thrown) : thrown;
  }
}

/** Reads the JSON that a call into wasm gives. JSON writes an infinity as null, so `infinity` says which it was. */
export function ask<T>(work: () => string, infinity?: number): T {
  return JSON.parse(call(work), infinity ? (_, value) => value ?? infinity : undefined);
}

/** Options as JSON, for wasm to check. It would write NaN as null, which asks for the default. */
export function json(options: object): string {
  if (typeof options !== "object" || options === null) throw new TypeError("options must be an object");
  return JSON.stringify(options, (name, value) => {
    if (typeof value === "number" && !Number.isFinite(value)) {
      throw new RangeError(`${name} must be finite, not ${value}`);
    }
    return ArrayBuffer.isView(value) ? Array.from(value as Float64Array) : value;
  });
}
