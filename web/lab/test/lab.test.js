// The built page, opened from disk.

import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { gzipSync } from "node:zlib";
import axe from "axe-core";
import { catalogue, fromLink, run, system } from "huygens/study";
import { afterAll, afterEach, beforeAll, expect, test } from "vitest";
import { labAddress, launch, open } from "../../test/browser.js";

let [browser, page] = [];
beforeAll(async () => {
  browser = await launch("--disable-gpu");
});
afterEach(async () => {
  expect(page?.errors ?? []).toEqual([]);
  await page?.context().close();
  page = undefined;
});
afterAll(() => browser.close());

/** With reduced motion it opens paused. */
async function visit(link, options = {}) {
  page = await open(browser, `${labAddress}#${link}`, { reducedMotion: "reduce", ...options });
}
async function go(name) {
  await page.click(`nav a[href="#${name}"]`);
  await page.waitForSelector(`nav a[href="#${name}"][aria-current]`);
}
const press = (name) => page.getByRole("button", { name, exact: true }).click();
const box = (name) => page.locator(`input[type=number][name=${name}]`);
const time = async () => Number(await page.inputValue("input[name=time]"));
const poll = (read) => expect.poll(read, { timeout: 60_000 });
const message = () => page.evaluate(() => document.querySelector("[role=alert]")?.textContent ?? "");
const linked = () => fromLink(new URL(page.url()).hash);
const frames = () =>
  page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));

/** Where the stage has the most solid orange, which is the bob; null if it has none. */
const bob = () =>
  page.evaluate(() => {
    const canvas = document.querySelector("canvas.scene");
    const { data, width } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
    const isOrange = (i) => data[4 * i] > 200 && data[4 * i + 1] < 170 && data[4 * i + 2] < 90;
    const { left, top } = canvas.getBoundingClientRect();
    for (let i = 0; i < data.length / 4; i++) {
      if ([0, 5, 5 * width, 5 * width + 5].every((step) => isOrange(i + step)))
        return [left + (i % width) + 3, top + i / width + 4];
    }
    return null;
  });

async function save(name) {
  const [download] = await Promise.all([page.waitForEvent("download"), press(name)]);
  return readFileSync(await download.path());
}

test("it is at most 1.2 MB gzipped", () => {
  expect(gzipSync(readFileSync(new URL(labAddress))).length).toBeLessThanOrEqual(1_200_000);
});

test("every system plays and resets, and every slider's ends give a picture or a message", async () => {
  await visit("simple");
  for (const { name, settings } of catalogue) {
    await go(name);
    await press("Step");
    await poll(time).toBeGreaterThan(0);
    await press("Reset");
    await poll(time).toBe(0);
    for (const setting of settings) {
      const usual = await box(setting.name).inputValue();
      for (const key of ["Home", "End"]) {
        await page.press(`input[type=range][name=${setting.name}]`, key);
        await frames();
        expect((await bob()) ?? (await message()), `${name} ${setting.name} ${key}`).toBeTruthy();
      }
      await box(setting.name).fill(usual);
    }
  }
}, 300_000);

test("a parameter acts with no jump, and a start resets it only when it is paused", async () => {
  await visit("damped");
  await press("Play");
  await poll(time).toBeGreaterThan(0.3);
  await box("angle").fill("20");
  await press("Pause");
  await frames();
  const [before, when] = [await bob(), await time()];
  await box("damping").fill("3");
  await frames();
  expect([await bob(), await time()]).toEqual([before, when]);
  expect(when).toBeGreaterThan(0.3);
  await box("angle").fill("30");
  await poll(time).toBe(0);
});

test("a bob is dragged by mouse and by touch", async () => {
  await visit("simple", { hasTouch: true });
  await frames();
  const [x, y] = await bob();
  await page.mouse.move(x, y);
  await page.mouse.down();
  await page.mouse.move(x - 420, y, { steps: 5 });
  await page.mouse.up();
  const dragged = Number(await box("angle").inputValue());
  expect(dragged).toBeLessThan(0);

  await frames();
  const [touch, [left, top]] = [await page.context().newCDPSession(page), await bob()];
  for (const [type, shift] of [["touchStart", 0], ["touchMove", 30], ["touchMove", 90], ["touchEnd"]]) {
    await touch.send("Input.dispatchTouchEvent", {
      type,
      touchPoints: shift === undefined ? [] : [{ x: left + shift, y: top }],
    });
  }
  await poll(async () => Number(await box("angle").inputValue())).toBeGreaterThan(dragged);
});

test("a link brings back the set-up, and the command line gives the saved CSV from the saved scene", async () => {
  await visit("double");
  await box("mass2").fill("2.5");
  await page.selectOption("select[name=method]", "rk4");
  await poll(() => page.url()).toContain("rk4");
  await page.reload();
  expect([await box("mass2").inputValue(), linked().method]).toEqual(["2.5", "rk4"]);

  const numbers = (csv) => String(csv).trim().split(/[\n,]/).map(Number);
  const [download] = await Promise.all([page.waitForEvent("download"), press("Save scene")]);
  const printed = execFileSync(process.env.HUYGENS, ["run", await download.path()]);
  expect(numbers(await save("Save CSV"))).toEqual(numbers(printed));
  expect(String((await save("Save PNG")).subarray(1, 4))).toBe("PNG");
  await go("spring");
  await page.setInputFiles("input[name=scene]", await download.path());
  await poll(() => box("mass2").inputValue()).toBe("2.5");
});

test("a damaged link or file gets a message, as text, and changes nothing", async () => {
  await visit("elastic");
  await box("mass").fill("3");
  await page.evaluate(() => {
    location.hash = "<b>x</b>?format=1";
  });
  await poll(message).toContain("<b>x</b>");
  await page.setInputFiles("input[name=scene]", {
    name: "<i>.toml",
    mimeType: "text/plain",
    buffer: Buffer.from("format = 9"),
  });
  await poll(message).toContain("<i>.toml");
  expect([await box("mass").inputValue(), await page.locator("b, i").count()]).toEqual(["3", 0]);
});

test("it scrubs back, and comes back calmly from minutes in a hidden tab", async () => {
  await visit("double");
  await page.clock.install();
  await page.reload();
  await press("Play");
  await page.clock.runFor(1000);
  await page.clock.fastForward(600_000);
  await press("Pause");
  expect(await time()).toBeLessThan(10);
  await page.press("input[name=time]", "Home");
  await page.clock.runFor(100);
  expect(await time()).toBe(0);
});

test("the tuner keeps every vocabulary in step", async () => {
  await visit("spring");
  await box("smooth_time").fill("0.2");
  expect([await box("stiffness").inputValue(), await box("bounce").inputValue()]).toEqual(["100", "0"]);
  expect(await page.getByRole("group", { name: "CSS code" }).textContent()).toContain("924ms linear(0, ");
  await box("damping").fill("0");
  await box("frequency").fill("3");
  await box("damping_ratio").fill("-1");
  await box("damping_ratio").press("Enter");
  expect([await box("damping").inputValue(), await box("damping_ratio").inputValue()]).toEqual(["0", "0"]);
});

test("a map sharpens in workers, can be cancelled, and starts the pendulum that is clicked", async () => {
  await visit("double");
  await press("Flip-time map");
  await poll(() => page.locator("progress").evaluate((bar) => bar.value)).toBeGreaterThan(5);
  await press("Zoom in");
  await press("Cancel");
  await page.press("canvas.explorer", "ArrowRight");
  await page.press("canvas.explorer", "Enter");
  expect(Number(await box("angle1").inputValue())).toBeCloseTo(18, 3);
});

test("a map says what is under the pointer, starts that cell, and follows the settings", async () => {
  await visit("double");
  await press("Flip-time map");
  const [map, reading] = [page.locator("canvas.explorer"), page.getByLabel("Under the pointer")];
  const { width, height } = await map.boundingBox();
  const position = { x: 0.55 * width, y: 0.45 * height };
  const read = () => map.hover({ position }).then(() => reading.textContent());
  await poll(read).toMatch(/no flip within 10 s$/);
  await box("map_duration").fill("3");
  await box("length1").fill("2");
  await box("length1").blur();
  await page.waitForTimeout(500);
  await poll(read).toMatch(/no flip within 3 s$/);
  await press("Cancel");

  await map.click({ position, button: "right" });
  await map.click({ position: { x: 5, y: position.y } });
  expect(await box("angle1").inputValue()).toBe("120");
  const angle = Number((await read()).match(/Angle 1 (\S+)/)[1]);
  await map.click({ position });
  expect(Number(await box("angle1").inputValue())).toBeCloseTo(angle, 2);
  expect(await box("length1").inputValue()).toBe("2");

  await page.selectOption("select[name=axis_Across]", "length1");
  await press("Zoom out");
  await poll(read).toMatch(/^Length 1 \d/);
});

test("the tuner keeps a heavy damping when the settle time changes", async () => {
  await visit("spring");
  for (const [name, value] of [
    ["damping_ratio", "2"],
    ["settle_time", "0.7"],
  ]) {
    await box(name).fill(value);
    await box(name).blur();
  }
  expect([await box("damping_ratio").inputValue(), await box("settle_time").inputValue()]).toEqual([
    "2",
    "0.7",
  ]);
});

test("the other tools for chaos give their results", async () => {
  await visit("driven");
  await page.selectOption("select[name=preset]", "strange-attractor");
  const card = page.getByRole("region", { name: "From simple to chaotic" });
  for (const [tool, result] of [
    ["Section", /\d\d+ crossings/],
    ["Exponents", /λ1 = 0\.1/],
    ["Resonance", /sweeps part/],
  ]) {
    await press(tool);
    await poll(() => card.textContent()).toMatch(result);
  }
  await press("Section");
  await poll(() => card.textContent()).toMatch(/\d\d+ crossings/);
  await page.press("canvas.section", "ArrowRight");
  expect(await box("angular_velocity").inputValue()).not.toBe("0");
  await press("Bifurcation");
  await poll(() => page.locator("progress").evaluate((bar) => bar.value)).toBeGreaterThan(8);
  await page.click("canvas.explorer");
  expect(await box("drive_amplitude").inputValue()).not.toBe("1.5");
});

test("a measurement sets the sliders", async () => {
  await visit("simple");
  const table = run({ system: "damped", settings: { length: 0.75 }, rate: 30 });
  const angles = table.column("angle");
  const csv = `t (s);<b>θ</b> (rad)\n${Array.from(table.column("t"), (t, i) => `${t};${angles[i].toFixed(4)}`).join("\n")}`;
  await page.setInputFiles("input[name=measurement]", {
    name: "swing.csv",
    mimeType: "text/csv",
    buffer: Buffer.from(csv),
  });
  await poll(async () => Number(await box("length").inputValue())).toBeCloseTo(0.75, 3);
  expect(await page.locator("b").count()).toBe(0);

  // A known length also applies to the next file, so it stays in sight.
  await page.click("summary");
  await page.fill("input[name=fit_length]", "1.5");
  await press("Fit again");
  await poll(async () => Number(await box("gravity").inputValue())).toBeCloseTo(19.62, 2);
  expect(await page.isVisible("input[name=fit_length]")).toBe(true);
});

test.each([
  ["light", 360],
  ["dark", 1920],
])(
  "in the %s scheme at %i px nothing overflows, and axe finds nothing serious",
  async (colorScheme, width) => {
    await visit("spring", { colorScheme, viewport: { width, height: 900 }, bypassCSP: true });
    await page.evaluate(axe.source);
    for (const name of ["spring", "damped", "double", "rope"]) {
      await go(name);
      const { violations } = await page.evaluate(() => window.axe.run());
      const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
      expect(serious.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(width);
    }
  },
);

test("released links open whole", async () => {
  const links = readFileSync(new URL("../../../compat/links.txt", import.meta.url), "utf8")
    .trim()
    .split("\n");
  await visit("simple");
  for (const link of links) {
    await page.evaluate((hash) => {
      location.hash = hash;
    }, link);
    await poll(() => page.title()).toContain(system(fromLink(link).system).title);
    await page.waitForTimeout(200);
    expect(new URL(page.url()).hash.split(/[?&]/)).toEqual(expect.arrayContaining(link.split(/[?&]/)));
  }
});

test("a slider gets its ends back, an emptied box its value, and the preset its name", async () => {
  await visit("simple");
  const enter = async (text) => {
    await box("length").fill(text);
    await box("length").press("Enter");
  };
  await enter("1e9");
  expect(await page.inputValue("select[name=preset]")).toBe("own");
  await enter("1");
  await enter("");
  expect(await page.getAttribute("input[type=range][name=length]", "max")).toBe("5");
  expect([await box("length").inputValue(), await message()]).toEqual(["1", ""]);
  expect(await page.inputValue("select[name=preset]")).toBe("");
});

test("a set-up outlasts its own tab, a file, and going back in mid-typing", async () => {
  await visit("double");
  await box("mass1").fill("3");
  await poll(() => page.url()).toContain("mass1=3");
  await go("double");
  const buffer = Buffer.from('format = 1\nsystem = "simple"');
  await page.setInputFiles("input[name=scene]", { name: "a.toml", mimeType: "text/plain", buffer });
  await poll(() => page.title()).toContain("Simple");
  await box("gravity").pressSequentially("5");
  await page.goBack();
  await poll(() => box("mass1").inputValue()).toBe("3");
  expect(await message()).toBe("");
});

test("the stopwatch winds back and forth with the time", async () => {
  await visit("simple?lab.show=stopwatch&format=1");
  await press("Start");
  for (let i = 0; i < 6; i++) await press("Step");
  for (const key of ["Home", "End", "Home", "End"]) {
    await frames();
    await page.press("input[name=time]", key);
  }
  await poll(() => page.getByRole("status", { name: "Stopwatch" }).textContent()).toBe("0.100 s");
});

test("a stopwatch that is wound back past its start runs on from zero", async () => {
  await visit("simple?lab.show=stopwatch&lab.speed=10&format=1");
  await press("Play");
  await poll(time).toBeGreaterThan(20);
  await press("Start");
  await frames();
  await page.press("input[name=time]", "Home");
  await frames();
  await page.fill("input[name=log_speed]", "-1");
  await press("Play");
  await poll(time).toBeGreaterThan(0.05);
  expect(await page.getByRole("status", { name: "Stopwatch" }).textContent()).not.toBe("0.000 s");
});
