// Builds dist/ from src/, once `cargo xtask package` has put the wasm in src/generated/.

import { execFileSync } from "node:child_process";
import { copyFileSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "esbuild";

const here = dirname(fileURLToPath(import.meta.url));
const require = createRequire(import.meta.url);

/** Runs one of an npm package's programs.
 * @param {string} name @param {string} program @param {string[]} args */
function run(name, program, args) {
  const script = join(dirname(require.resolve(`${name}/package.json`)), "bin", program);
  execFileSync(process.execPath, [script, ...args], { cwd: here, stdio: "inherit" });
}

/** A character for each byte, after the 256 characters that stand for each value in turn. The
 * commonest bytes get ASCII, so unlike base64 this gzips almost as well as the bytes do. None of
 * the characters means anything in a string or in HTML.
 * @param {Uint8Array} bytes */
function encode(bytes) {
  const counts = new Array(256).fill(0);
  for (const byte of bytes) counts[byte]++;
  const commonest = [...counts.keys()].sort((a, b) => counts[b] - counts[a]);
  const unsafe = '"<\\\0\x07\b\t\n\v\f\r\x1b';
  const characters = Array.from({ length: 400 }, (_, code) => String.fromCharCode(code)).filter(
    (it) => !unsafe.includes(it) && (it < "\x7f" || it > "\xbf"),
  );
  const key = counts.map((_, byte) => characters[commonest.indexOf(byte)]);
  return key.join("") + Array.from(bytes, (byte) => key[byte]).join("");
}

for (const module of ["motion", "rope", "study"]) {
  const path = join(here, "src/generated", module);
  run("binaryen", "wasm-opt", [
    "-Oz",
    "--gufa",
    "-Oz",
    "--low-memory-unused",
    "--strip-target-features",
    `${path}_bg.wasm`,
    "-o",
    `${path}_bg.wasm`,
  ]);
  writeFileSync(`${path}-bytes.js`, `export default "${encode(readFileSync(`${path}_bg.wasm`))}";\n`);
  writeFileSync(`${path}-bytes.d.ts`, "declare const text: string;\nexport default text;\n");
}

rmSync(join(here, "dist"), { recursive: true, force: true });
await build({
  absWorkingDir: here,
  entryPoints: ["src/index.ts", "src/rope.ts", "src/study.ts"],
  outdir: "dist",
  bundle: true,
  format: "esm",
  target: "es2022",
  charset: "utf8",
  minify: true,
});
run("typescript", "tsc", ["-p", "tsconfig.json"]);
for (const licence of ["LICENSE-MIT", "LICENSE-APACHE"]) {
  copyFileSync(join(here, "../..", licence), join(here, licence));
}
