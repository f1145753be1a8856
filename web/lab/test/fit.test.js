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

test("a question is settled by a click, and a ruler's error is carried into gravity", async () => {
  await visit("simple");
  await upload("measurement", "swing.csv", record("damped", { length: 0.8 }));
  await poll(value("length")).toBeCloseTo(0.8, 3);
  await page.fill("input[name=fit_length]", "80+-0,2");
  await page.press("input[name=fit_length]", "Enter");
  await poll(found).toMatch(/needs a choice.*centimetres/);
  expect(await found()).not.toMatch(/--length/);
  await page.getByRole("button", { name: /centimetres/ }).click();
  await poll(found).toMatch(/Gravity9\.810 ± 0\.025.*error from the length± 0\.025.*Length, given/);
});

test("Back to an earlier fit brings back its length and its trim", async () => {
  await visit("simple");
  await upload("measurement", "first.csv", record("damped", { length: 0.75 }));
  await poll(value("length")).toBeCloseTo(0.75, 3);
  await page.fill("input[name=fit_length]", "70cm");
  await page.fill("input[name=fit_from]", "3");
  await page.press("input[name=fit_from]", "Enter");
  await poll(found).toMatch(/Length, given/);
  await upload("measurement", "second.csv", record("damped", { length: 1.2 }));
  await poll(found).toMatch(/second\.csv/);
  await page.goBack();
  await poll(found).toMatch(/first\.csv.*Length, given/);
  expect([
    await page.inputValue("input[name=fit_length]"),
    await page.inputValue("input[name=fit_from]"),
  ]).toEqual(["70cm", "3"]);
});

test("a model does not inherit the gravity and the drag of a pendulum's fit", async () => {
  await visit("simple");
  await page.selectOption("select[name=fit_subject]", "pendulum");
  await page.fill("input[name=fit_length]", "70cm");
  await upload("measurement", "first.csv", record("damped", { length: 0.75, quadratic_damping: 0.05 }));
  await poll(value("quadratic_damping")).toBeCloseTo(0.05, 2);
  await page.selectOption("select[name=fit_subject]", "model");
  for (const name of ["length", "damping"]) await page.check(`input[name=free_${name}]`);
  await upload("measurement", "second.csv", record("damped", { length: 1.1, damping: 0.1 }));
  await poll(value("length")).toBeCloseTo(1.1, 3);
  expect(await value("damping")()).toBeCloseTo(0.1, 3);
});

test("several files give a row each, and a refusal names the menu", async () => {
  await visit("simple");
  const file = (name, text) => ({ name, mimeType: "text/csv", buffer: Buffer.from(text) });
  const files = [0.8, 0.801].map((length, i) => file(`<i>${i}.csv`, record("damped", { length })));
  await page.setInputFiles("input[name=measurement]", files);
  await poll(found).toMatch(/runs disagree.*<i>0\.csv1\.794.*<i>1\.csv1\.795.*Combined/);
  await page.selectOption("select[name=fit_subject]", "periods");
  await upload("measurement", "swing.csv", record("damped", {}));
  await poll(found).toMatch(/“Fit: A pendulum's swing” or “Fit: A spring's bounce”/);
});

test("a model takes a sensor's gain, and a known setting's error", async () => {
  await visit("damped?angle=1&format=1");
  await page.selectOption("select[name=fit_subject]", "model");
  await page.check("input[name=free_gravity]");
  await page.fill("input[name=fit_known]", "length=98+-0,2cm");
  const volts = record("damped", { length: 0.98, angle: 1 }).replace("(rad)", "(V)");
  await upload("measurement", "volts.csv", volts);
  await poll(found).toMatch(/type angle in “Find the gain of”/);
  await page.fill("input[name=fit_gains]", "angle");
  await page.press("input[name=fit_gains]", "Enter");
  await poll(found).toMatch(/Gravity9\.810 ± 0\.020.*Angle gain(1\.000|0\.9999)/);
  expect(await runCommand((it) => it, { "volts.csv": volts })).toMatch(/gravity +9\.810 ± 0\.020/);
});
