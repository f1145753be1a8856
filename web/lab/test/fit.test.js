// Fitting files on the page.

import { run } from "huygens/study";
import { expect, test } from "vitest";
import { box, page, poll, rowsOf, runCommand, save, textOf, upload, visit } from "./page.js";

function record(system, settings, names = ["angle"]) {
  const table = run({ system, settings, rate: 30 });
  const row = (i) => ["t", ...names].map((name) => table.row(i)[name].toFixed(4)).join(";");
  const heading = ["t (s)", ...names.map((name) => `${name} (rad)`)].join(";");
  return [heading, ...Array.from({ length: table.length }, (_, i) => row(i))].join("\n");
}
const value = (name) => async () => Number(await box(name).inputValue());
const found = () => textOf("Fit a measurement");

test("a fit names its file and what it assumed, takes units, and leaves nothing to the next file", async () => {
  await visit("simple");
  const first = record("damped", { length: 0.75 }).replace("angle", "=<b>θ</b>");
  await upload("measurement", "Jo's swing.csv", first);
  await poll(value("length")).toBeCloseTo(0.75, 3);
  expect(await found()).toMatch(/Jo's swing\.csv.*Gravity, assumed/);
  expect(await page.locator("b").count()).toBe(0);
  expect(rowsOf(await save("Save as CSV"))[1][0]).toMatch(/^'=<b>/);

  await page.fill("input[name=fit_length]", "66.3cm");
  await page.fill("input[name=fit_from]", "3 s");
  await page.press("input[name=fit_from]", "Enter");
  await poll(value("gravity")).toBeCloseTo((9.81 * 0.663) / 0.75, 2);
  expect(await runCommand((it) => it, { "Jo's swing.csv": first })).toMatch(/gravity +8\.67/);

  await upload("measurement", "other.csv", record("damped", { length: 1.2 }));
  await poll(value("length")).toBeCloseTo(1.2, 3);
  expect([await value("gravity")(), await page.inputValue("input[name=fit_from]")]).toEqual([9.81, ""]);

  await page.fill("input[name=fit_length]", "3 kg");
  await page.press("input[name=fit_length]", "Enter");
  await poll(found).toMatch(/other\.csv could not be fitted.*length/);
});

test("the open model is fitted", async () => {
  await visit("double?angle1=0.4&angle2=0.2&format=1");
  await page.check("input[name=free_length2]");
  const data = record("double", { length2: 0.9, angle1: 0.4, angle2: 0.2 }, ["angle1", "angle2"]);
  await upload("measurement", "two.csv", data);
  await poll(value("length2")).toBeCloseTo(0.9, 3);
  expect(await runCommand((it) => it, { "two.csv": data })).toMatch(/length2 +0\.(9000|8999)/);
});

test("a table of periods gives gravity", async () => {
  await visit("simple");
  await page.selectOption("select[name=fit_subject]", "periods");
  await page.fill("input[name=fit_swings]", "10");
  const rows = [0.3, 0.5, 0.7, 0.9, 1.1].map(
    (it) => `${it},${(20 * Math.PI * Math.sqrt(it / 9.79)).toFixed(2)}`,
  );
  await upload("measurement", "class.csv", ["length (m),time (s)", ...rows].join("\n"));
  await poll(found).toMatch(/Gravity9\.7[89]\d* ±/);
});

test("a model's second file is fitted from the sliders as they were, and a fit outlasts Back", async () => {
  await visit("new");
  await page.check("input[name=free_gravity]");
  await upload("measurement", "mars.csv", record("simple", { gravity: 3.7 }));
  await poll(value("gravity")).toBeCloseTo(3.7, 3);
  await page.uncheck("input[name=free_gravity]");
  await page.check("input[name=free_length]");
  await upload("measurement", "short.csv", record("simple", { length: 0.7 }));
  await poll(value("length")).toBeCloseTo(0.7, 3);
  await page.click('header a[href="#"]');
  await page.goBack();
  await poll(found).toMatch(/short\.csv.*Assumed, from the sliders: gravity 9\.81/);
});
