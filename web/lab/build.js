// Builds the laboratory as one file, target/lab/index.html.

import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { gzipSync } from "node:zlib";
import { build } from "esbuild";

const here = fileURLToPath(new URL(".", import.meta.url));
const folder = join(here, "../../target/lab");

const { outputFiles } = await build({
  absWorkingDir: here,
  entryPoints: ["src/main.ts", "src/style.css"],
  outdir: folder,
  write: false,
  bundle: true,
  minify: true,
  charset: "utf8",
  target: "es2022",
});
const [script, style] = [".js", ".css"].map((end) => outputFiles.find(({ path }) => path.endsWith(end)).text);
const page = readFileSync(join(here, "index.html"), "utf8")
  .replace("<!-- style -->", () => `<style>${style}</style>`)
  .replace("<!-- script -->", () => `<script>${script}</script>`);

mkdirSync(folder, { recursive: true });
writeFileSync(join(folder, "index.html"), page);
console.log(`target/lab/index.html: ${Math.round(gzipSync(page).length / 1000)} kB gzipped`);
