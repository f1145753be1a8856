/** Starts the module for springs and pendulums. */

import { decode } from "./bytes.js";
import { Exchange, type Results } from "./exchange.js";
import { initSync, last_error } from "./generated/motion.js";
import text from "./generated/motion-bytes.js";

/** The module's own functions, which take and give plain numbers. */
export const wasm = initSync({ module: decode(text) });

export const exchange = new Exchange(wasm.memory, wasm.results_address(), last_error);

export function check(succeeded: boolean | number): Results {
  return exchange.check(succeeded);
}
