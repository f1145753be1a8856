// The packed package, installed outside the checkout.

import { execFileSync } from "node:child_process";
import {
  copyFileSync,
  cpSync,
  mkdtempSync,
  readdirSync,
  readFileSync,
  rmSync,
  symlinkSync,
  writeFileSync,
} from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { build } from "vite";
import { afterAll, beforeAll, expect, test } from "vitest";
import { launch, open, serve } from "../../test/browser.js";

const web = fileURLToPath(new URL("../..", import.meta.url));
const home = mkdtempSync(join(tmpdir(), "huygens-"));
const shell = (program, ...args) =>
  execFileSync(program, args, { cwd: home, encoding: "utf8", stdio: "pipe" });
const recoil =
  "const s = new Spring({ mass: 8, damping: 10, stiffness: 100, velocity: -100 }); s.step(0.25);";
let [browser, server] = [];

beforeAll(async () => {
  writeFileSync(join(home, "package.json"), '{ "type": "module" }');
  shell("npm", "pack", join(web, "package"));
  shell("npm", "install", "--offline", "--no-audit", "./huygens-0.1.0.tgz");
  for (const name of ["three", "@types"])
    symlinkSync(join(web, "node_modules", name), join(home, "node_modules", name));
  [browser, server] = [await launch(), await serve(home)];
});

afterAll(async () => {
  await browser?.close();
  server?.close();
  rmSync(home, { recursive: true });
});

test("it works in Node", () => {
  const script = `import { Spring } from "huygens"; ${recoil} console.log(s.position.toFixed(4));`;
  expect(shell("node", "--input-type=module", "-e", script)).toBe("-18.7866\n");
});

test("stepping allocates nothing, and a million dropped springs keep nothing", () => {
  copyFileSync(join(web, "package/test/memory.js"), join(home, "memory.js"));
  const flags = ["--expose-gc", "--min-semi-space-size=64", "--max-semi-space-size=64"];
  const { stepping, wasteful, kept } = JSON.parse(shell("node", ...flags, "memory.js"));
  expect(wasteful, "one small object a step must show").toBeGreaterThan(8);
  for (const [name, bytes] of Object.entries(stepping)) expect(bytes, name).toBeLessThan(1);
  expect(kept).toBeLessThan(5e6);
});

test("it works in a plain page", async () => {
  const script = `import { Spring } from "./node_modules/huygens/dist/index.js"; ${recoil} document.title = s.position.toFixed(4);`;
  writeFileSync(join(home, "plain.html"), `<script type="module">${script}</script>`);
  const page = await open(browser, `${server.address}/plain.html`);
  expect([await page.title(), page.errors]).toEqual(["-18.7866", []]);
});

test("the Three.js examples build with Vite, and move", async () => {
  cpSync(join(web, "examples"), join(home, "examples"), { recursive: true });
  await build({ root: join(home, "examples"), base: "./", logLevel: "error" });
  for (const name of ["lamp", "block", "recoil", "cart", "bridge", "grapple", "city"]) {
    const page = await open(browser, `${server.address}/examples/dist/index.html?${name}`, {
      viewport: { width: 300, height: 500 },
      hasTouch: true,
    });
    await page.waitForSelector("canvas");
    const first = await page.screenshot();
    const hasMoved = async () => {
      await page.touchscreen.tap(100, 200);
      await page.keyboard.press("Space");
      return !first.equals(await page.screenshot());
    };
    await expect.poll(hasMoved, { timeout: 20_000 }).toBe(true);
    expect(page.errors, name).toEqual([]);
    await page.close();
  }
});

test("the manual's TypeScript passes a strict type check, and runs", () => {
  const pages = [
    "../README.md",
    "package/README.md",
    ...readdirSync(join(web, "../docs")).map((name) => `../docs/${name}`),
  ];
  const snippets = pages
    .filter((page) => page.endsWith(".md"))
    .flatMap((page) => [...readFileSync(join(web, page), "utf8").matchAll(/```ts\n(.*?)```/gs)]);
  const names = snippets.map(([, code], index) => {
    writeFileSync(join(home, `snippet${index}.ts`), code);
    return `snippet${index}`;
  });
  expect(names.length).toBeGreaterThan(5);
  const flags = "--strict --module nodenext --target es2022 --skipLibCheck".split(" ");
  shell("node", join(web, "node_modules/typescript/bin/tsc"), ...flags, ...names.map((name) => `${name}.ts`));
  for (const name of names) shell("node", `${name}.js`);
});
