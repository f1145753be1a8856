/** Exact springs and pendulums that move the same at every frame rate. */

export { CycloidalPendulum, type CycloidalPendulumOptions } from "./pendulum/cycloidal.js";
export { DoublePendulum, type DoublePendulumOptions } from "./pendulum/double.js";
export { ElasticPendulum, type ElasticPendulumOptions } from "./pendulum/elastic.js";
export type { Method, MethodOptions } from "./pendulum/planar.js";
export { Pendulum, type PendulumOptions } from "./pendulum/single.js";
export type { Placeable, VectorInput, VectorOutput } from "./shapes.js";
export { SpringBatch } from "./spring/batch.js";
export { Spring, type SpringOptions } from "./spring/spring.js";
export { type Regime, Tuning, type TuningOptions } from "./spring/tuning.js";
