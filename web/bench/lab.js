// The laboratory's script time a frame with 100 twins, and its memory over ten minutes of playing.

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
await page.goto(`${labAddress}#double?lab.twins=100&format=1`);
const devtools = await page.context().newCDPSession(page);

console.log("\n| Minutes | Script a frame, ms | JavaScript heap, MB | Wasm memory, MB |\n|---|---|---|---|");
for (let fifth = 1; fifth <= 5; fifth++) {
  await page.waitForTimeout(12_000 * MINUTES);
  await devtools.send("HeapProfiler.collectGarbage");
  const { usedSize } = await devtools.send("Runtime.getHeapUsage");
  const [frame, wasm] = await page.evaluate(() => {
    const { count, time } = window.frames_;
    window.frames_ = { count: 0, time: 0 };
    const memory = Object.values(window.instance.exports).find((it) => it instanceof WebAssembly.Memory);
    return [time / count, memory.buffer.byteLength];
  });
  console.log(
    `| ${(fifth * MINUTES) / 5} | ${frame.toFixed(2)} | ${(usedSize / 1e6).toFixed(1)} | ${(wasm / 1e6).toFixed(1)} |`,
  );
}
await browser.close();
