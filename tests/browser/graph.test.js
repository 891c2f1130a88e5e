// The graph is a canvas, so these tests read what it is told to write, and its pixels.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { isFirefox, launch, openGraph, readFixture } from "./support.js";

const browser = await launch();
after(() => browser.close());

test("boxes hang below their parents, in order, and are coloured by status", async (t) => {
  const { viewer, find } = await openGraph(browser, t, "rover.html#tick=6");
  const [mission, clear, work] = await Promise.all(["mission", "clear?", "work"].map(find));
  assert.ok(mission.y < clear.y && clear.y === work.y && clear.x < mission.x && mission.x < work.x);
  assert.ok(await find("✗ failure"));

  const { y: top } = await viewer.box("#graph");
  const tint = async ({ x, y }) => {
    const { width, data } = await viewer.pixels("graph");
    const at = 4 * (Math.round(y - top - 13) * width + Math.round(x + 30));
    return ["red", "green", "blue"][
      data.subarray(at, at + 3).indexOf(Math.max(...data.subarray(at, at + 3)))
    ];
  };
  assert.equal(await tint(clear), "red");
  await viewer.press("ArrowLeft");
  assert.deepEqual([await tint(clear), await tint(work)], ["green", "blue"]);

  await viewer.press("d");
  assert.ok((await find("mission")).x < (await find("work")).x - 50);
  assert.equal((await find("clear?")).x, (await find("work")).x);
});

test("a drag pans, the wheel zooms about the pointer, and Fit undoes both", async (t) => {
  const { viewer, mouse, find } = await openGraph(browser, t, "rover.html");
  const near = (one, other) => assert.ok(Math.hypot(one.x - other.x, one.y - other.y) < 3);
  const start = await find("work");
  await mouse.move(start.x, start.y);
  await mouse.down();
  await mouse.move(start.x + 120, start.y + 40, { steps: 3 });
  await mouse.up();
  const moved = await find("work");
  near(moved, { x: start.x + 120, y: start.y + 40 });
  assert.deepEqual(await viewer.texts("#node-panel h2"), ["No node selected"]);

  const spread = async () => (await find("work")).x - (await find("clear?")).x;
  const before = await spread();
  await mouse.wheel(0, -100);
  while ((await spread()) === before);
  assert.ok((await spread()) > 1.1 * before);
  near(await find("work"), moved);

  await viewer.page.getByLabel("Fit the graph").click();
  near(await find("work"), start);
});

test("a click selects, and a knob folds the subtree in both views", async (t) => {
  const { viewer, mouse, written, find } = await openGraph(browser, t, "rover.html");
  const work = await find("work");
  await mouse.click(work.x + 5, work.y);
  assert.deepEqual(await viewer.texts("#node-panel h2"), ["→work"]);

  const knob = (await written()).find(({ text, y }) => text === "−" && y > work.y);
  await mouse.click(knob.x, knob.y - 3);
  assert.deepEqual([Boolean(await find("+8")), await find("hop")], [true, undefined]);
  await viewer.press("Shift+G");
  assert.deepEqual(await viewer.labels(), ["mission", "clear?", "work"]);
  await viewer.press("c");
  assert.ok(await find("hop"));
});

test("a box shows its reason", async (t) => {
  const { written } = await openGraph(browser, t, "dock.html#tick=501");
  assert.ok((await written()).some(({ text }) => text.startsWith("✗ jammed")));
});

test("with 1,111 nodes a frame is a few strokes, and only text that is in sight", async (t) => {
  const { viewer, written, find } = await openGraph(browser, t, "thousand.html");
  const session = !isFirefox && (await viewer.page.context().newCDPSession(viewer.page));
  if (session) await session.send("Performance.enable");
  const busy = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * metrics.find(({ name }) => name === "ThreadTime").value;
  };

  async function step(title) {
    const before = session && (await busy());
    await viewer.page.evaluate(async () => {
      for (let frame = 0; frame < 40; frame++) {
        const key = frame < 20 ? "ArrowRight" : "ArrowLeft";
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        await new Promise(requestAnimationFrame);
      }
    });
    if (session)
      t.diagnostic(`${title}: ${(((await busy()) - before) / 40).toFixed(1)} ms a frame`);
    const strokes = await viewer.page.evaluate(() => window.strokes);
    assert.ok(strokes > 2 && strokes < 40, `${strokes} strokes`);
    return (await written()).length;
  }

  await viewer.press("z");
  assert.equal(await step("all in sight"), 0);
  await viewer.press("/", ..."job.7.7.7", "Enter", "Escape");
  await viewer.press(..."+".repeat(11));
  assert.ok(await find("job.7.7.7"));
  const texts = await step("close up");
  assert.ok(texts > 10 && texts < 300, `${texts} texts`);
});

const isIn = ({ x, y }, box) =>
  x > box.x && x < box.x + box.width && y > box.y && y < box.y + box.height;

test("no result of an earlier order is shown below a step that was not reached", async (t) => {
  const { viewer, remark } = await openGraph(browser, t, "warehouse.html#tick=55");
  await viewer.page.setViewportSize({ width: 2600, height: 1200 });
  await viewer.painted();
  await viewer.page.getByLabel("Fit the graph").click();
  assert.equal(await remark("turn it down"), "✓ success");
  for (const label of ["hand over", "drive to the counter", "fetch"]) {
    assert.match(await remark(label), /^(do|run) /, label);
  }
  await viewer.press("Shift+ArrowLeft");
  assert.match(await remark("fetch"), /^✓/);
});

test("a failure shows though its node starts again, or is folded away", async (t) => {
  const { viewer, remark } = await openGraph(browser, t, "crash.html#tick=1");
  const redPixels = async () => {
    const { data } = await viewer.pixels("graph");
    return data.filter((red, at) => at % 4 === 0 && red > 190 && data[at + 1] < 50).length;
  };
  assert.match(await remark("knock"), /^✗ ━ no/);
  assert.ok((await redPixels()) > 200);

  await viewer.press("ArrowDown", "c");
  assert.equal(await remark("crane"), "✗ inside: knock: no bell");
  await viewer.press("Shift+G");
  assert.deepEqual(await viewer.texts(".row .reason"), ["✗ inside: knock: no bell"]);
});

test("a long reason is whole once its box is selected, or zoomed", async (t) => {
  const [tick, , reason] = JSON.parse(readFixture("failures.json")).at(-1);
  const { viewer, mouse, written, find } = await openGraph(
    browser,
    t,
    `failures.html#tick=${tick}`,
  );
  const isWhole = async () =>
    (await written())
      .map(({ text }) => text)
      .join("")
      .includes(reason);
  assert.ok(!(await isWhole()));
  const { x, y } = await find("grasp");
  await mouse.click(x + 5, y);
  assert.ok(await isWhole());

  const pane = await viewer.box("#graph");
  await mouse.click(pane.x + 3, pane.y + 3);
  assert.ok(!(await isWhole()));
  await mouse.move(x + 5, y);
  for (let turns = 0; turns < 5; turns++) await mouse.wheel(0, -100);
  while (!(await isWhole()));
});

test("a graph of 40 nodes opens readable, keeps to what runs, and has text when fitted", async (t) => {
  const { viewer, written } = await openGraph(browser, t, "navigate.html#tick=12");
  const pane = await viewer.box("#graph");
  const inSight = async (start) =>
    (await written()).find((it) => it.text.startsWith(start) && isIn(it, pane));
  await viewer.press("d");
  assert.ok((await inSight("Drive")) ?? (await inSight("PlanPath")));
  assert.ok((await written()).every(({ size }) => size >= 10));
  await viewer.typeTick(70);
  await viewer.press("Enter");
  assert.ok(await inSight("Sleep"));

  await viewer.page.setViewportSize({ width: 1280, height: 800 });
  await viewer.press("d", "z");
  assert.ok((await written()).length >= 40);
});
