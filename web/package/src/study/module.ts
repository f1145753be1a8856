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

/** Uses an object in wasm memory, and frees it at once. */
export function borrow<H extends { free(): void }, T>(make: () => H, use: (handle: H) => T): T {
  return call(() => {
    const handle = make();
    try {
      return use(handle);
    } finally {
      handle.free();
    }
  });
}
