/** Rigs and bones, with all that `huygens/rope` has. Use one entry or the other: their objects do not mix. */

import { tag } from "./arguments.js";
import { Bones } from "./rig/bones.js";
import { RigPlan } from "./rig/plan.js";
import { Rig } from "./rig/rig.js";

export { type BodyCapsule, Bones, type BonesOptions, type Joint } from "./rig/bones.js";
export { type BridgeOptions, type NetOptions, RigPlan, type StrandOptions } from "./rig/plan.js";
export { Rig } from "./rig/rig.js";
export * from "./rope.js";

tag({ Bones, Rig, RigPlan });
