/** rapier as the engine of a `World`. It is known by its shape, and is not imported. */

export { rapier } from "./rapier/engine.js";
export type { RapierWorld } from "./rapier/types.js";
