// The programs that the page offers, run as they are and held to the stage's motion.

import { execFileSync } from "node:child_process";
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { catalogue, resolve, run } from "huygens/study";
import { expect, test } from "vitest";
import { programs } from "../src/code/programs.ts";

const root = fileURLToPath(new URL("../../..", import.meta.url));
const columns = {
  spring: ["position"],
  bridge: ["sag"],
  lamp: ["angle"],
  sign: ["angle"],
  tackle: [undefined, "load_y"],
};
const scenes = catalogue
  .flatMap(({ name, presets }) =>
    [{}, ...presets].map((it) => resolve({ system: name, preset: it.name, duration: 1.5, rate: 120 })),
  )
  .filter((scene) => programs(scene).Rust);

/** Each program's lines are its time and its reading. */
function check(printed) {
  const lines = printed.trim().split("\n");
  expect([new Set(scenes.map(({ system }) => system)).size, lines.length]).toEqual([9, 180 * scenes.length]);
  for (const [index, scene] of scenes.entries()) {
    const table = run(scene);
    const misses = lines.slice(180 * index, 180 * (index + 1)).flatMap((line, frame) => {
      const numbers = line.match(/-?\d[\d.e+-]*/g).slice(1);
      const names = columns[scene.system] ?? ["x", "y"];
      return names.map((name, k) => (name ? Math.abs(numbers[k] - table.row(frame + 1)[name]) : 0));
    });
    expect.soft(Math.max(...misses), JSON.stringify(scene)).toBeLessThan(1e-6);
  }
}

test("the TypeScript runs as pasted, with the same motion", () => {
  const options = { cwd: join(root, "web"), encoding: "utf8" };
  const print = (scene) =>
    execFileSync("node", ["--input-type=module", "-e", programs(scene).TypeScript], options);
  check(scenes.map(print).join(""));
}, 300_000);

test("the Rust runs as pasted, with the same motion", () => {
  const folder = join(root, "target/pasted");
  const modules = scenes.map(
    (scene, i) => `mod m${i} {\n${programs(scene).Rust.replace("fn main", "pub fn main")}}\n`,
  );
  const manifest = `[package]\nname = "pasted"\nedition = "2024"\n[workspace]\n[dependencies]\nhuygens.path = "../../crates/huygens"\n[profile.dev]\ndebug = false\n`;
  mkdirSync(join(folder, "src"), { recursive: true });
  writeFileSync(join(folder, "Cargo.toml"), manifest);
  writeFileSync(
    join(folder, "src/main.rs"),
    `#![deny(warnings)]\n${modules.join("")}fn main() {${scenes.map((_, i) => `m${i}::main().unwrap();`).join("")}}`,
  );
  check(execFileSync("cargo", ["run", "-q"], { cwd: folder, encoding: "utf8" }));
}, 600_000);
