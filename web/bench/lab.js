// How soon the laboratory shows a page, its script time a frame, and its memory over ten minutes of playing.

import { catalogue } from "huygens/study";
import { labAddress, launch, open } from "../test/browser.js";

const MINUTES = Number(process.argv[2] ?? 10);
const browser = await launch("--disable-gpu");
const page = await open(browser, "about:blank");
await page.addInitScript(() => {
  const [request, { Instance }] = [requestAnimationFrame, WebAssembly];
  Object.assign(window, { frames_: { count: 0, time: 0 } });
  window.requestAnimationFrame = (draw) =>
    request((now) => {
      const start = performance.now();
      draw(now);
      window.first ??= performance.now();
      window.frames_.count++;
      window.frames_.time += performance.now() - start;
    });
  WebAssembly.Instance = new Proxy(Instance, {
    construct(target, args) {
      window.instance = new target(...args);
      return window.instance;
    },
  });
});
const frameTime = () =>
  page.evaluate(() => {
    const { count, time } = window.frames_;
    window.frames_ = { count: 0, time: 0 };
    return time / count;
  });

const pages = [];
for (const name of ["", "new", ...catalogue.map(({ name }) => name)]) {
  await page.goto("about:blank");
  await page.goto(`${labAddress}#${name}`);
  await page.waitForTimeout(5000);
  await frameTime();
  await page.waitForTimeout(2000);
  pages.push({
    name: name || "home",
    frame: await frameTime(),
    first: await page.evaluate(() => window.first),
  });
}
for (const [key, label] of Object.entries({ first: "First frame", frame: "Script a frame" })) {
  const sorted = pages.toSorted((a, b) => b[key] - a[key]).map((it) => `${it[key].toFixed(1)} (${it.name})`);
  console.log(`${label}, ms: median ${sorted[sorted.length >> 1]}; worst ${sorted.slice(0, 3).join(", ")}`);
}

await page.goto("about:blank");
await page.goto(`${labAddress}#double?lab.twins=100&format=1`);
const devtools = await page.context().newCDPSession(page);

console.log("\n| Minutes | Script a frame, ms | JavaScript heap, MB | Wasm memory, MB |\n|---|---|---|---|");
for (let fifth = 1; fifth <= 5; fifth++) {
  await page.waitForTimeout(12_000 * MINUTES);
  await devtools.send("HeapProfiler.collectGarbage");
  const { usedSize } = await devtools.send("Runtime.getHeapUsage");
  const frame = await frameTime();
  const wasm = await page.evaluate(
    () =>
      Object.values(window.instance.exports).find((it) => it instanceof WebAssembly.Memory).buffer.byteLength,
  );
  console.log(
    `| ${(fifth * MINUTES) / 5} | ${frame.toFixed(2)} | ${(usedSize / 1e6).toFixed(1)} | ${(wasm / 1e6).toFixed(1)} |`,
  );
}
await browser.close();
