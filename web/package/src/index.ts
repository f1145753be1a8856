/** Exact springs and pendulums that move the same at every frame rate. */

import { tag } from "./arguments.js";
import { CycloidalPendulum } from "./pendulum/cycloidal.js";
import { DoublePendulum } from "./pendulum/double.js";
import { ElasticPendulum } from "./pendulum/elastic.js";
import { Pendulum } from "./pendulum/single.js";
import { SpringBatch } from "./spring/batch.js";
import { Spring } from "./spring/spring.js";
import { Tuning } from "./spring/tuning.js";

export { CycloidalPendulum, type CycloidalPendulumOptions } from "./pendulum/cycloidal.js";
export { DoublePendulum, type DoublePendulumOptions } from "./pendulum/double.js";
export { ElasticPendulum, type ElasticPendulumOptions } from "./pendulum/elastic.js";
export type { Method, MethodOptions } from "./pendulum/planar.js";
export { Pendulum, type PendulumOptions } from "./pendulum/single.js";
export type { Placeable, VectorInput, VectorOutput } from "./shapes.js";
export { SpringBatch } from "./spring/batch.js";
export { Spring, type SpringOptions } from "./spring/spring.js";
export { type Regime, Tuning, type TuningOptions } from "./spring/tuning.js";
export { inWorld, type Nested } from "./world.js";

tag({ CycloidalPendulum, DoublePendulum, ElasticPendulum, Pendulum, SpringBatch, Spring, Tuning });
