// Models that hit, stick, stop and close loops.

import { expect, test } from "vitest";
import { bob, frames, go, linked, linkTo, message, page, poll, press, textOf, time, visit } from "./page.js";

async function drag(by) {
  await frames();
  const [before, [x, y]] = [linked().settings, await bob()];
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x + by[0], y + by[1], { steps: 4 });
  await page.mouse.up();
  await poll(() => linked().settings).not.toEqual(before);
  expect(await message()).toBe("");
  return linked().settings;
}

test("a drag keeps a string's length and a linkage's loop", async () => {
  await visit("slack");
  const { x, y } = await drag([150, 30]);
  expect([x > 0.3, Math.hypot(x, y)]).toEqual([true, expect.closeTo(1, 9)]);
  await go("four-bar");
  const { crank, rocker } = await drag([-40, 30]);
  const gap = (along, ground) => ground + 0.9 * along(rocker) - 0.4 * along(crank);
  expect(Math.hypot(gap(Math.cos, 1.2), gap(Math.sin, 0))).toBeCloseTo(1.3, 9);
});

test("it pauses at a stop, plays again from the start, and maps the stop's time", async () => {
  await visit(linkTo("coordinate y = 1m in 0.1..2\nbody stone = 1 at (0, y)\nwhen y < 0: stop"));
  await press("Play");
  await poll(() => textOf("Stage")).toMatch(/Stopped at0\.45152 s.*Play/);
  await page.locator("input[name=log_speed]").fill("-1");
  await press("Play");
  await poll(time).toBeLessThan(0.4);
  await press("Stop-time map");
  await page.locator("canvas.explorer").scrollIntoViewIfNeeded();
  await poll(async () => {
    await page.locator("canvas.explorer").hover();
    return page.getByLabel("Under the pointer").textContent();
  }).toMatch(/stops after/);
});

test("a map's key counts the cells that are lost", async () => {
  await visit(linkTo("parameter k = 1 in 1..2\nvariable x = -1 in -4..4\nx' = k*x^2\nmap x by k: x"));
  await page.evaluate(() => {
    const { fillText } = CanvasRenderingContext2D.prototype;
    window.written = new Set();
    CanvasRenderingContext2D.prototype.fillText = function (text, ...place) {
      window.written.add(text);
      fillText.call(this, text, ...place);
    };
  });
  await press("x map");
  await page.locator("canvas.explorer").scrollIntoViewIfNeeded();
  const key = () => page.evaluate(() => [...window.written].find((it) => it.includes("diverge")));
  await poll(key).toBeDefined();
  const [lost, all] = (await key()).match(/\d+/g);
  expect(lost / all).toBeCloseTo(0.5, 1);
});

test("the tools take variables alone, and an exponent of minus infinity", async () => {
  await visit("lorenz");
  await press("Exponents");
  await poll(() => textOf("Tools")).toMatch(/λ1 = 0\.[89].*λ3 = -14\.5/);
  await go("lorenz?rho=14&format=1");
  await press("Normal modes");
  await poll(() => textOf("Tools")).toContain("Decay rate");
  await press("Play mode 1");
  await poll(() => Math.abs(linked().settings.z - 13)).toBeLessThan(1.6);
  await go("belt");
  await press("Exponents");
  await poll(() => textOf("Tools")).toContain("λ2 = −∞");
});

test("the new kinds of line are coloured, after a for too, and a moved start is remarked on", async () => {
  await visit(linkTo("for i in 1..2: coordinate x[i] = i\nkinetic x1'^2 + x2'^2\nconstraint x1 = x2"));
  expect(await page.locator(".keyword").allTextContents()).toEqual([
    "for",
    "coordinate",
    "kinetic",
    "constraint",
  ]);
  await poll(() => textOf("Stage")).toContain("The start breaks a constraint");
});
