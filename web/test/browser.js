// Starting Chromium, and serving files to it from this machine.

import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { chromium } from "playwright-core";

export const labAddress = new URL("../../target/lab/index.html", import.meta.url).href;

export function launch(...args) {
  return chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: ["--use-angle=swiftshader", "--enable-unsafe-swiftshader", ...args],
  });
}

/** A page, with the errors that it reports gathered in `page.errors`. */
export async function open(browser, address, options = {}) {
  const page = await (
    await browser.newContext({ viewport: { width: 1366, height: 860 }, ...options })
  ).newPage();
  page.errors = [];
  page.on("pageerror", (error) => page.errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && page.errors.push(message.text()));
  await page.goto(address);
  return page;
}

export async function serve(folder) {
  const types = { ".html": "text/html", ".js": "text/javascript" };
  const server = createServer(async (request, response) => {
    const path = join(folder, new URL(request.url, "http://localhost").pathname);
    const body = await readFile(path).catch(() => undefined);
    response.writeHead(body ? 200 : 204, { "content-type": types[extname(path)] ?? "text/plain" });
    response.end(body);
  });
  await new Promise((resolve) => server.listen(0, "127.0.0.1", resolve));
  return { address: `http://127.0.0.1:${server.address().port}`, close: () => server.close() };
}
