// Jumps, searches, notes and what the panels say.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { launch, open } from "./support.js";

const browser = await launch();
after(() => browser.close());

const place = async (viewer) => [await viewer.tick(), await viewer.selected()];

/** The ticks of the plant's 200 at which the overview shows a failure. */
async function failuresInOverview(viewer) {
  const { width, data } = await viewer.pixels("overview");
  const isRed = (tick) => {
    const at = 4 * (14 * width + Math.floor((width * (tick - 0.5)) / 200));
    return data[at] > 150 && data[at + 1] < 120 && data[at + 3] > 200;
  };
  return Array.from({ length: 200 }, (_, index) => index + 1).filter(isRed);
}

test("jumps keep to a node that was clicked or named, until it is let go", async (t) => {
  const viewer = await open(browser, t, "plant.html");
  await viewer.row("valve").click();
  await viewer.press("f");
  assert.deepEqual(await place(viewer), [7, "valve"]);
  assert.deepEqual(await viewer.texts("#pin"), ["in valve"]);
  await viewer.press("f", "f");
  assert.deepEqual(await place(viewer), [40, "valve"]);
  await viewer.press("o", "Shift+F", "Shift+F");
  assert.deepEqual(await place(viewer), [3, "valve stuck?"]);

  await viewer.press("Home", "/", ..."valve", "Enter", "f");
  assert.deepEqual(await place(viewer), [7, "valve"]);
});

test("a failure on the first tick can be jumped to", async (t) => {
  const viewer = await open(browser, t, "plant.html");
  await viewer.press("Shift+F");
  assert.deepEqual(await place(viewer), [1, "calibrated?"]);

  await viewer.press("ArrowDown", "/", ..."calib", "Tab", "Tab", "Tab");
  await viewer.page.getByLabel("Next failure").click();
  assert.deepEqual(await place(viewer), [1, "calibrated?"]);
});

test("what a search found stays in sight when it is cleared", async (t) => {
  const viewer = await open(browser, t, "plant.html");
  assert.ok(!(await viewer.labels()).includes("chimney"));
  await viewer.press("/", ..."chim");
  await viewer.press("Escape");
  assert.ok((await viewer.labels()).includes("chimney"));

  await viewer.press("/", ..."calib", "Enter");
  await viewer.press("Escape");
  assert.equal(await viewer.selected(), "calibrated?");
});

test("the overview keeps to the search", async (t) => {
  const viewer = await open(browser, t, "plant.html#tick=100");
  assert.deepEqual(await failuresInOverview(viewer), [1, 2, 3, 7, 40]);
  await viewer.press("/", ..."valve");
  assert.deepEqual(await failuresInOverview(viewer), [3, 7, 40]);
  await viewer.press("Enter");
  assert.deepEqual(await failuresInOverview(viewer), [7, 40]);
});

test("a note is marked when it differs from its last writing, and only then", async (t) => {
  const viewer = await open(browser, t, "plant.html");
  for (const [tick, changed] of [
    [10, []],
    [20, ["overheated"]],
    [23, [""]],
    [50, ["1"]],
    [55, []],
  ]) {
    await viewer.typeTick(tick);
    await viewer.press("Enter");
    assert.deepEqual(await viewer.texts(".changed"), changed, `tick ${tick}`);
    if (changed.length > 0) assert.ok((await viewer.box(".changed")).width > 5);
  }
});

test("notes and reasons can be searched", async (t) => {
  const viewer = await open(browser, t, "plant.html");
  const rows = await viewer.labels();
  await viewer.press("/", ..."overheat", "Enter");
  assert.deepEqual([await viewer.tick(), await viewer.texts(".found")], [20, ["alarm"]]);
  assert.deepEqual(await viewer.labels(), rows);
  await viewer.press("/", ..."shift = 2", "Enter", "m");
  assert.equal(await viewer.tick(), 105);

  const dock = await open(browser, t, "dock.html");
  await dock.press("/", ..."jammed", "Enter");
  assert.deepEqual(await place(dock), [501, "latch"]);
});

test("several results in one tick are all shown, in order", async (t) => {
  const viewer = await open(browser, t, "plant.html#tick=2");
  await viewer.row("flicker").click();
  const results = ["success", "failure", "success"];
  assert.deepEqual(await viewer.texts("[aria-selected=true] .word"), results);
  assert.equal((await viewer.facts())["This tick"], results.join(""));
});

test("a bounded trace says which ticks it has, and which it was asked for", async (t) => {
  const viewer = await open(browser, t, "bounded.html#tick=2&node=1");
  assert.deepEqual(await viewer.texts("#summary"), ["11 nodes, ticks 6–11"]);
  const terms = Object.keys(await viewer.facts());
  assert.ok(terms.includes("Ticks 6–11") && !terms.includes("Whole run"), `${terms}`);
  const notice = "Tick 2 was not kept. This is tick 6, the first in the trace.";
  assert.deepEqual(await viewer.texts("#notice"), [notice]);
  await viewer.press("ArrowRight");
  assert.deepEqual(await viewer.texts("#notice"), [""]);
});

test("times, durations, values and reasons are shown", async (t) => {
  const viewer = await open(browser, t, "dock.html#tick=2&node=0");
  assert.deepEqual(await viewer.texts("#flag, .live"), ["2 · 1.020 s", "bay = 7"]);
  const facts = await viewer.facts();
  assert.deepEqual([facts.bay, facts["Running for"]], ["7", "20 ms, 2 ticks"]);

  await viewer.press("ArrowRight");
  assert.deepEqual(await viewer.texts("#events-panel :is(h2, li)"), [
    "Tick 3, at 1.250 s",
    "successapproach (250 ms, 3 ticks)",
    "enteredlatch",
  ]);

  await viewer.press("End");
  assert.equal((await viewer.facts()).Cause, "latch: jammed <b>at 3 mm");
  await viewer.row("latch").click();
  const { Reason, "Ran for": length } = await viewer.facts();
  assert.deepEqual([Reason, length], ["jammed <b>at 3 mm", "at least 20 ms, 2 ticks"]);
});

test("a gap is one column that says what is missing, and a link into it opens it", async (t) => {
  const viewer = await open(browser, t, "dock.html#tick=77&node=2");
  assert.deepEqual(await viewer.texts("#summary"), ["3 nodes, 501 ticks, 496 dropped"]);
  assert.deepEqual(await viewer.texts("#flag, #events-panel h2"), ["gap", "Ticks 4–499"]);
  assert.equal((await viewer.facts())["This tick"], "not recorded");
  await viewer.press("ArrowRight");
  assert.equal(await viewer.tick(), 500);
  await viewer.press("ArrowLeft", "ArrowLeft");
  assert.equal(await viewer.tick(), 3);
});

test("a halt gives the recorded cause, though a holder finishes or takes longer", async (t) => {
  const viewer = await open(browser, t, "stops.html");
  for (const [label, why] of [
    ["cross", /^at tick 10, by both .*, after sensor ok failed$/],
    ["glide", /^at tick 12, by hurry .*, after its time ran out on tick 10$/],
    ["climb", /^at tick 11, by careful .*, after its condition turned false on tick 10$/],
  ]) {
    await viewer.row(label).click();
    await viewer.press("Home", "h");
    assert.match((await viewer.facts()).Halted, why);
  }
});

test("matches in adjacent ticks are each visited, with the node that has them", async (t) => {
  const plant = await open(browser, t, "plant.html");
  await plant.press("/", ..."overheat", "Enter", "m", "m");
  assert.equal(await plant.tick(), 22);
  await plant.press("m", "Shift+M");
  assert.equal(await plant.tick(), 21);

  const viewer = await open(browser, t, "failures.html#tick=2");
  await viewer.press("/", ..."no matter", "Enter");
  assert.deepEqual(await place(viewer), [3, "minor"]);
  await viewer.press("Shift+M");
  assert.deepEqual(await place(viewer), [1, "recovered"]);
});

test("folds come back after a search, but for those above the node that it selected", async (t) => {
  const viewer = await open(browser, t, "rover.html");
  for (const label of ["Retry(2)", "@Best"]) await viewer.row(label).locator(".twisty").click();
  const folded = await viewer.labels();
  await viewer.press("/", ..."hop");
  assert.ok((await viewer.labels()).includes("hop"));
  await viewer.press("Escape");
  assert.deepEqual(await viewer.labels(), folded);
  await viewer.press("/", ..."hop", "Enter", "Escape");
  assert.deepEqual(await viewer.labels(), [...folded, "dig", "hop"]);
});

test("the page says when jumps keep to a node, and how to let it go", async (t) => {
  const viewer = await open(browser, t, "plant.html");
  assert.ok(!(await viewer.page.isVisible("#scope")));
  await viewer.row("flicker").click();
  await viewer.press("f", "f");
  assert.match((await viewer.texts("#notice"))[0], /^No later failure in “flicker”/);
  await viewer.page.getByRole("button", { name: "Jumps keep to “flicker”" }).click();
  await viewer.press("f");
  assert.deepEqual(await place(viewer), [3, "valve stuck?"]);
});

test("a tick's number can be written as the page writes it, and a final gap is shown", async (t) => {
  for (const number of ["1,200", "1.200", "1%20200", "1_200"]) {
    const viewer = await open(browser, t, `cut.html#tick=${number}`);
    assert.deepEqual(await viewer.texts("#summary, #notice, #events-panel h2"), [
      "3 nodes, 1,500 ticks, 1,495 dropped",
      "",
      "Ticks 502–1,500",
    ]);
  }
  const viewer = await open(browser, t, "cut.html#tick=3e2");
  assert.deepEqual(await viewer.texts("#notice"), ["“3e2” is not the number of a tick."]);
});

test("a node that has no values in this tick shows its last", async (t) => {
  const viewer = await open(browser, t, "dock.html#tick=501&node=0");
  const { "Last values": when, bay } = await viewer.facts();
  assert.deepEqual([when, bay], ["tick 2", "7"]);
});
