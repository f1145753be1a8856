/** Another name for `huygens/rope`. Both give the very same classes. */

export * from "./rope.js";
