/** Ropes and hanging things, in three dimensions with y up. For two, leave z out. */

export { SpringyCurve, type SpringyCurveOptions } from "./rope/curve.js";
export { type CornerQuery, Grapple, type GrappleOptions, type Sweep } from "./rope/grapple.js";
export { Lamp, type LampOptions } from "./rope/lamp.js";
export { type Collider, Rope, type RopeOptions } from "./rope/rope.js";
export type { Placeable, VectorInput, VectorOutput } from "./shapes.js";
