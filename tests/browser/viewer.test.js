import assert from "node:assert/strict";
import { after, test } from "node:test";

import { chromiumOnly, launch, open } from "./support.js";

const browser = await launch();
after(() => browser.close());

test("stepping to tick 26 of the arm's run finds the failed check", async (t) => {
  const viewer = await open(browser, t, "arm.html");
  assert.match(await viewer.page.textContent("#summary"), /, 70 ticks$/);
  await viewer.press(...Array(24).fill("ArrowRight"));
  assert.deepEqual(await viewer.labels(":has(.failure)"), []);

  await viewer.press("ArrowRight");
  assert.equal(await viewer.tick(), 26);
  assert.equal((await viewer.labels(":has(.failure)")).at(-1), "holding mug?");

  await viewer.row("holding mug?").click();
  const facts = await viewer.facts();
  assert.match(facts["Written at"], /pick_and_place.*\.rs:\d+:\d+$/);
  assert.equal(facts["This tick"], "failure");
  assert.equal(facts["Whole run"], "2 entered1 success1 failure");
});

test("the lanes show that failure where the cursor and the row cross", async (t) => {
  const viewer = await open(browser, t, "arm.html");
  await viewer.press("f");
  assert.deepEqual([await viewer.tick(), await viewer.selected()], [26, "holding mug?"]);
  const [red, green] = await viewer.page.evaluate(() => {
    const box = (selector) => document.querySelector(selector).getBoundingClientRect();
    const x = box("#cursor").x + box("#cursor").width / 2 - box("#lanes").x;
    const y = box("[aria-selected=true]").y + 6 - box("#lanes").y;
    return [...document.getElementById("lanes").getContext("2d").getImageData(x, y, 1, 1).data];
  });
  assert.ok(red > 200 && green < 80, `${red}, ${green}`);
});

test("keys and the tick field stop at both ends", async (t) => {
  const viewer = await open(browser, t, "rover.html");
  for (const [key, tick] of [
    ["ArrowLeft", 1],
    ["Shift+ArrowRight", 11],
    ["ArrowRight", 11],
    ["Home", 1],
    ["End", 11],
  ]) {
    await viewer.press(key);
    assert.equal(await viewer.tick(), tick, key);
  }
  for (const [typed, tick] of [
    ["4", 4],
    ["", 4],
    ["999", 11],
    ["-3", 1],
  ]) {
    await viewer.typeTick(typed);
    await viewer.press("Enter");
    assert.equal(await viewer.tick(), tick, typed);
  }
});

test("dragging moves the cursor, and playing runs to the end", async (t) => {
  const viewer = await open(browser, t, "arm.html");
  const { mouse } = viewer.page;
  const lanes = await viewer.page.locator("#lanes").boundingBox();
  const at = (tick) => [lanes.x + (lanes.width * (tick - 0.5)) / 70, lanes.y + 10];
  await mouse.move(...at(10));
  await mouse.down();
  assert.equal(await viewer.tick(), 10);
  await mouse.move(...at(64));
  await mouse.up();
  await mouse.move(...at(3));
  assert.equal(await viewer.tick(), 64);

  await viewer.press("Space");
  await viewer.page.waitForSelector("#play[aria-pressed=false]");
  assert.equal(await viewer.tick(), 70);
});

test("a halt says who did it and why", async (t) => {
  const viewer = await open(browser, t, "rover.html");
  await viewer.press("h");
  assert.deepEqual([await viewer.tick(), await viewer.selected()], [6, "hop"]);
  const why = "at tick 6, by mission (ReactiveSequence), after clear? failed";
  assert.equal((await viewer.facts()).Halted, why);

  await viewer.press("n", "n", "n");
  const facts = await viewer.facts();
  assert.deepEqual([facts.Stopping, facts["Last halted"]], ["at tick 9, for the program", why]);

  await viewer.page.locator("#node-panel").getByRole("link", { name: "clear?" }).click();
  assert.deepEqual([await viewer.tick(), await viewer.selected()], [6, "clear?"]);
  assert.ok(await viewer.page.getByLabel("Previous halt").isDisabled());
  await viewer.press("Shift+F");
  assert.deepEqual([await viewer.tick(), await viewer.selected()], [2, "arrived?"]);
});

test("branches collapse, and open again for a jump", async (t) => {
  const viewer = await open(browser, t, "rover.html");
  await viewer.row("work").locator(".twisty").click();
  assert.deepEqual(await viewer.labels(), ["mission", "clear?", "work"]);
  await viewer.press("f");
  assert.equal((await viewer.labels()).length, 11);
  await viewer.press("ArrowUp", "ArrowUp", "c");
  assert.deepEqual((await viewer.labels()).slice(5, 7), ["Sequence", "@Best"]);
});

test("a search keeps its matches and their ancestors, and jumps keep to them", async (t) => {
  const viewer = await open(browser, t, "rover.html");
  await viewer.press("/", ..."HOP");
  assert.deepEqual(await viewer.labels(), ["mission", "work", "@Best", "hop"]);
  await viewer.press("!");
  assert.deepEqual(await viewer.texts(".row"), ["No node matches."]);

  await viewer.page.fill("#search", "blocked");
  await viewer.press("Enter", "f");
  assert.deepEqual([await viewer.tick(), await viewer.selected()], [6, "clear?"]);
  await viewer.press("Escape");
  assert.deepEqual(
    [(await viewer.labels()).length, await viewer.page.inputValue("#search")],
    [11, ""],
  );
});

test("an address opens a tick and a node, with that tick's labels and notes", async (t) => {
  const viewer = await open(browser, t, "rover.html#tick=5&node=10");
  assert.deepEqual([await viewer.tick(), await viewer.selected()], [5, "hop"]);
  assert.deepEqual(await viewer.texts(".live"), ["best of 2", "score 0.1", "score 0.9"]);
  assert.deepEqual(
    [await viewer.facts("notes"), await viewer.texts(".changed")],
    [{ metres: "4" }, []],
  );
  await viewer.press("ArrowLeft");
  assert.deepEqual(await viewer.texts(".changed"), ["4"]);
  await viewer.page.waitForURL(/#tick=4&node=10$/);
});

test("a bounded trace keeps its numbers, and an empty one says so", async (t) => {
  const bounded = await open(browser, t, "bounded.html#tick=2&node=99");
  assert.deepEqual([await bounded.tick(), await bounded.selected()], [6, undefined]);
  const empty = await open(browser, t, "empty.html");
  assert.match(await empty.page.innerText("body"), /^No ticks were recorded/);
});

test("the theme follows the system, and can be switched", chromiumOnly, async (t) => {
  const viewer = await open(browser, t, "rover.html", { colorScheme: "dark" });
  const look = () =>
    viewer.page.evaluate(() => ({
      page: getComputedStyle(document.body).backgroundColor,
      lanes: document.getElementById("lanes").toDataURL(),
    }));
  await viewer.painted();
  const dark = await look();
  await viewer.press("t");
  const light = await look();
  assert.deepEqual([dark.page, light.page], ["rgb(20, 23, 28)", "rgb(255, 255, 255)"]);
  assert.notEqual(dark.lanes, light.lanes);
});
