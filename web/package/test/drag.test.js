// `drag` in a real page, by the browsers' own input.

import { describe, expect, test } from "vitest";
import { hand } from "../../test/hand.js";
import { usePage } from "./page.js";

/** Its top is at 100 px when it is open, at y = 0. */
const sheet = (inside = "", style = "") =>
  `<div id="sheet" style="position: fixed; top: 100px; width: 400px; height: 600px; ${style}">${inside}</div>`;
const rows = '<div style="height: 9000px"></div>';
const list = (style = "") => `<div id="list" style="height: 100%; overflow: auto; ${style}">${rows}</div>`;
const SHEET = { axis: "y", snap: [0, 300] };
const eventually = (read) => expect.poll(read, { timeout: 30_000 });

describe.each(["mouse", "touch", "firefox"])("by %s", (kind) => {
  const fill = usePage(kind);
  const [isTouch, isTimed] = [kind === "touch", kind !== "firefox"];
  const only = (condition) => (condition ? test : () => {});

  async function start(html, options = SHEET) {
    const page = await fill(html);
    await page.evaluate(async (options) => {
      Object.assign(window, { released: [], clicks: 0 });
      const onRelease = (to) => released.push(to);
      window.stopDrag = ui.drag(document.getElementById("sheet"), { duration: 0.15, ...options, onRelease });
      addEventListener("click", () => clicks++);
      await waitFrames(2);
    }, options);
    const corner = (id = "sheet") =>
      page.evaluate((id) => {
        const { x, y } = document.getElementById(id).getBoundingClientRect();
        return [x, y].map((it) => Math.round(10 * it) / 10 + 0);
      }, id);
    return {
      page,
      corner,
      pointer: await hand(page, kind),
      top: async () => (await corner())[1],
      scroll: (id = "list") => page.evaluate((id) => document.getElementById(id).scrollTop, id),
      released: () => page.evaluate("released"),
    };
  }

  test.each([false, true])("a press catches a sheet in flight, with compositor %s", async (compositor) => {
    const { page, pointer, top, released } = await start(sheet());
    const played = await page.evaluate((compositor) => {
      ui.animate(window.sheet, { y: 300 }, { duration: 15, compositor });
      return window.sheet.getAnimations().length;
    }, compositor);
    expect(played).toBe(+compositor);
    await eventually(top).toBeGreaterThan(101);
    await pointer.press(200, 500);
    const caught = await top();
    await page.evaluate("waitFrames(10)");
    expect([caught < 400, await top()]).toEqual([true, caught]);
    await pointer.lift(0.1);
    const nearest = caught < 250 ? 0 : 300;
    await eventually(top).toBe(100 + nearest);
    expect(await released()).toEqual([{ y: nearest }]);
  });

  test("one that is caught far outside its limits does not jump", async () => {
    const { pointer, top } = await start(sheet("", "translate: 0 400px"), { axis: "y", snap: [0] });
    await pointer.press(200, 600);
    await pointer.move(0, -20);
    expect(await top()).toBeGreaterThan(480);
    expect(await top()).toBeLessThan(500);
    await pointer.lift();
  });

  only(isTimed)("a fling coasts, unless it pauses first", async () => {
    for (const [pause, y] of [
      [0.008, 350],
      [0.04, 100],
      [0.08, 100],
    ]) {
      const { pointer, released } = await start(sheet(), { axis: "y" });
      await pointer.press(200, 200);
      await pointer.move(0, 100, 0.1, 10);
      await pointer.lift(pause);
      await eventually(released).toHaveLength(1);
      // Chromium blurs each event's time by a tenth of a millisecond.
      expect(Math.abs((await released())[0].y - y)).toBeLessThan(3);
    }
  });

  test.each(["scale: 0.5", "scale: 1.5", "rotate: 30deg", "zoom: 2"])(
    "it stays under the pointer in a parent with %s",
    async (style) => {
      const card = '<div id="sheet" style="width: 300px; height: 300px"></div>';
      const { pointer, corner } = await start(
        `<div style="transform-origin: 0 0; ${style}">${card}</div>`,
        {},
      );
      const [x, y] = await corner();
      await pointer.press(50, 100);
      await pointer.move(50, 100);
      const [toX, toY] = await corner();
      expect([toX - x, toY - y]).toEqual([expect.closeTo(50, 0), expect.closeTo(100, 0)]);
      await pointer.lift();
    },
  );

  test("one that is placed by percentages does not jump", async () => {
    const { pointer, corner } = await start(sheet("", "left: 250px; translate: -50% 10%"), { axis: "y" });
    await pointer.drag(200, 300, 0, 50);
    expect(await corner()).toEqual([50, 210]);
  });

  test("it lands by the options as they are when it is let go", async () => {
    const page = await fill(sheet());
    await page.evaluate(async () => {
      Object.assign(window, { released: [], snap: [0, 300] });
      ui.drag(window.sheet, () => {
        const stops = snap;
        return { axis: "y", snap, onRelease: ({ y }) => released.push([y, stops]) };
      });
      await waitFrames(2);
    });
    const pointer = await hand(page, kind);
    await pointer.press(200, 200);
    await pointer.move(0, 100);
    await page.evaluate("snap = [0, 90, 180]");
    await pointer.lift(0.1);
    await eventually(() => page.evaluate("released")).toEqual([[90, [0, 90, 180]]]);
  });

  test("a slider works, and the sheet stays", async () => {
    const slider = '<input id="slider" type="range" value="0" style="margin: 0; width: 300px; height: 40px">';
    const { page, pointer, corner, released } = await start(sheet(slider), {});
    await pointer.drag(8, 120, 250, 10);
    expect(Number(await page.evaluate("slider.value"))).toBeGreaterThan(70);
    expect([await corner(), await released()]).toEqual([[0, 100], []]);
  });

  only(!isTouch)("text is selected in a textarea, and not by a drag", async () => {
    const words = "to and fro ".repeat(40);
    const html = sheet(
      `<textarea id="area" style="width: 300px; height: 200px">${words}</textarea><p>${words}</p>`,
    );
    const { page, pointer, top, released } = await start(html);
    await pointer.drag(100, 500, 0, -150);
    expect(await page.evaluate("getSelection().toString()")).toBe("");
    await eventually(top).toBe(100);
    await pointer.drag(20, 110, 50, 60);
    expect(await page.evaluate("area.selectionEnd - area.selectionStart")).toBeGreaterThan(20);
    expect([await top(), await released()]).toEqual([100, [{ y: 0 }]]);
  });

  only(!isTouch)("a scrollbar is left to the browser, and the rest of a list drags", async () => {
    const { pointer, released } = await start(sheet(list()));
    await pointer.drag(395, 130, 0, 200);
    expect(await released()).toEqual([]);
    await pointer.drag(200, 130, 0, 200);
    expect(await released()).toEqual([{ y: 300 }]);
  });

  const picture = "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E";
  test.each([
    ["an image", `<img src="${picture}" width="300" height="200">`, ""],
    ["a link", '<a href="#followed" style="display: block; height: 200px">Follow</a>', "#followed"],
  ])("it drags from %s with no click, and a tap still clicks", async (_, inside, hash) => {
    const { page, pointer, top } = await start(sheet(inside));
    const clicked = () => page.evaluate("[clicks, location.hash]");
    await pointer.drag(30, 110, 0, 200);
    await eventually(top).toBe(400);
    expect(await clicked()).toEqual([0, ""]);
    await pointer.tap(30, 410);
    await eventually(clicked).toEqual([1, hash]);
  });

  test("of a row and the sheet that it is in, the one along the gesture moves", async () => {
    const { page, pointer, corner } = await start(sheet('<div id="row" style="height: 200px"></div>'), {
      axis: "y",
    });
    await page.evaluate("ui.drag(row, { axis: 'x' }), waitFrames(2)");
    await pointer.press(100, 150);
    await pointer.move(50, 0);
    await pointer.move(0, 100);
    await pointer.lift(0.1);
    expect([await corner(), await corner("row")]).toEqual([
      [0, 100],
      [50, 100],
    ]);
    await pointer.drag(100, 150, 20, 100);
    expect([await corner(), await corner("row")]).toEqual([
      [0, 200],
      [50, 200],
    ]);
  });

  test("ending `drag` in mid-gesture lets the sheet settle", async () => {
    const { page, pointer, top } = await start(sheet());
    await pointer.press(200, 200);
    await pointer.move(0, 100);
    await page.evaluate("stopDrag()");
    await pointer.move(0, 200);
    await pointer.lift();
    await eventually(top).toBe(100);
  });

  only(kind === "mouse")("bad options are refused at once", async () => {
    for (const [options, message] of [
      [{ axis: "z" }, /axis cannot be z: give "x" or "y"/],
      [{ snap: ["50%"] }, /snap cannot be 50%/],
      [{ min: 5, max: 1 }, /min cannot be 5/],
      [{ tension: 5 }, /tension does not fit/],
    ])
      await expect(start(sheet(), options)).rejects.toThrow(message);
  });

  if (!isTouch) return;

  test.each([
    ["its list", sheet(list(), "translate: 0 300px"), "list"],
    ["itself", sheet(rows, "translate: 0 300px; overflow: auto"), "sheet"],
    ["a smooth list", sheet(list("scroll-behavior: smooth"), "translate: 0 300px"), "list"],
  ])("one touch opens a sheet, scrolls %s, scrolls back and closes it", async (_, html, id) => {
    const { pointer, top, scroll, released } = await start(html);
    await pointer.press(200, 650);
    for (const [by, state] of [
      [-200, [200, 0]],
      [-250, [100, 150]],
      [100, [100, 50]],
      [250, [300, 0]],
      [-225, [100, 25]],
      [275, [350, 0]],
    ]) {
      await pointer.move(0, by);
      expect([await top(), await scroll(id)]).toEqual(state);
    }
    await pointer.lift(0.1);
    await eventually(top).toBe(400);
    expect(await released()).toEqual([{ y: 300 }]);
  });

  test("a flick down from the list's top closes the sheet", async () => {
    const { pointer, top } = await start(sheet(list()));
    await pointer.press(200, 200);
    await pointer.move(0, 75, 0.05);
    await pointer.lift();
    await eventually(top).toBe(400);
  });

  test("a flung list coasts, and leaves the sheet open when it reaches its top", async () => {
    const { page, pointer, top, scroll } = await start(sheet(list()));
    await page.evaluate("list.scrollTop = 400");
    await pointer.press(200, 200);
    await pointer.move(0, 100, 0.05);
    await pointer.lift();
    await eventually(scroll).toBe(0);
    await page.evaluate("waitFrames(5)");
    expect(await top()).toBe(100);
  });

  test("a touch stops a coasting list, and is no click", async () => {
    const { page, pointer, scroll } = await start(sheet(list()));
    // Frames are given by hand, so that it is still coasting however late the touch comes.
    await pointer.press(200, 600);
    await pointer.move(0, -100, 0.05);
    await page.evaluate(() => {
      const waiting = [];
      window.requestAnimationFrame = (run) => waiting.push(run);
      window.frame = () => waiting.splice(0).map((run) => run(performance.now()));
    });
    await pointer.lift();
    await pointer.tap(200, 300);
    await page.waitForTimeout(100);
    await page.evaluate("frame()");
    expect([await scroll(), await page.evaluate("clicks")]).toEqual([100, 0]);
  });

  test("a slow finger scrolls by fractions of a pixel, on a row that leaves the page", async () => {
    const { page, pointer, top, scroll } = await start(sheet(list()));
    await pointer.press(200, 600);
    await pointer.move(0, -50);
    await page.evaluate(
      "list.append(list.firstChild.cloneNode()), list.firstChild.remove(), list.scrollTop = 50",
    );
    await pointer.move(0, 6, 1, 15);
    await pointer.move(0, -100);
    expect([await top(), await scroll()]).toEqual([100, 144]);
    await pointer.lift(0.1);
  });

  test("a sheet that hangs from the top scrolls to its end before it closes", async () => {
    const html = sheet(list(), "top: 0");
    const { page, pointer, top, scroll } = await start(html, { axis: "y", snap: [-500, 0] });
    await page.evaluate("list.scrollTop = 8300");
    await pointer.press(200, 500);
    await pointer.move(0, -250);
    expect([await top(), await scroll()]).toEqual([-150, 8400]);
    await pointer.lift(0.1);
  });

  test("the browser keeps a sideways scroll, and a list that snaps", async () => {
    const strip =
      '<div id="strip" style="overflow: auto"><div style="width: 2000px; height: 200px"></div></div>';
    const picker = list("height: 300px; scroll-snap-type: y proximity");
    const { page, pointer, top, scroll, released } = await start(sheet(strip + picker));
    await pointer.drag(300, 200, -200, 20);
    await eventually(() => page.evaluate("strip.scrollLeft")).toBeGreaterThan(100);
    await pointer.drag(200, 550, 0, -200);
    await eventually(scroll).toBeGreaterThan(100);
    expect([await top(), await released()]).toEqual([100, []]);
  });
});
