// What the native program gives.

import { execFileSync } from "node:child_process";

export const printed = (line) =>
  execFileSync(process.env.HUYGENS, line.split(" "), { encoding: "utf8", stdio: "pipe", maxBuffer: 2 ** 26 });

/** The numbers of its table, row after row. */
export const native = (line) =>
  printed(line)
    .trim()
    .split("\n")
    .slice(1)
    .flatMap((row) => row.split(",").map(Number));
