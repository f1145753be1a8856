// The manifest at the top of the repository, by which npm installs the package from a git URL.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";

const [top, own] = ["../../..", ".."].map((folder) => new URL(`${folder}/package.json`, import.meta.url));
const [outer, inner] = [top, own].map((path) => JSON.parse(readFileSync(path, "utf8")));

test("it promises what the package does", () => {
  for (const key of ["name", "version", "license", "engines", "peerDependencies", "peerDependenciesMeta"])
    expect(outer[key], key).toEqual(inner[key]);
});

test("each entry leads to the package's own file", () => {
  const cwd = new URL(".", top);
  for (const [entry, files] of Object.entries(inner.exports).filter(([, files]) => files.import)) {
    const script = `console.log(import.meta.resolve("huygens${entry.slice(1)}"))`;
    const found = execFileSync("node", ["--input-type=module", "-e", script], { cwd, encoding: "utf8" });
    expect(found.trim()).toBe(new URL(files.import, own).href);
  }
});
