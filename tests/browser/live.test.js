// The page of a running program, which is `program.rs`.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { launch, open, reaches, start } from "./support.js";

const browser = await launch();
after(() => browser.close());

test("a page that joins late has the past, follows, and can look back", async (t) => {
  const program = await start(t);
  while ((await program.lastTick("arm")) < 30);
  const viewer = await open(browser, t, program.url);
  await viewer.until("#state", "Live");
  await reaches(viewer, 30);
  await reaches(viewer, (await viewer.tick()) + 10);

  await viewer.press("Home", "f");
  assert.deepEqual([await viewer.tick(), await viewer.selected()], [12, "grip"]);
  const [summary] = await viewer.texts("#summary");
  await viewer.page.locator("#summary", { hasNotText: summary }).waitFor();
  assert.equal(await viewer.tick(), 12);
  await viewer.press("End");
  await reaches(viewer, (await viewer.tick()) + 10);
});

test("it pauses at a breakpoint, steps, and resumes", async (t) => {
  const program = await start(t);
  const viewer = await open(browser, t, program.url);
  await viewer.row("grip").click();
  await viewer.page.getByRole("button", { name: "fails" }).click();
  await viewer.until("#state", "Paused: grip failed");
  const tick = await viewer.tick();
  assert.equal(tick % 12, 0);
  await viewer.until("#notes-panel dd", new RegExp(`^${tick}$`));
  assert.deepEqual(await viewer.labels(".breaks:has(.failure)"), ["grip"]);

  await viewer.page.getByRole("button", { name: "Step" }).click();
  await reaches(viewer, tick + 1);
  await viewer.until("#state", /^Paused$/);
  assert.deepEqual([await viewer.tick(), await program.lastTick("arm")], [tick + 1, tick + 1]);

  await viewer.press("p");
  await reaches(viewer, tick + 12);
  await viewer.until("#state", "Paused: grip failed");
  assert.equal(await viewer.tick(), tick + 12);
  await viewer.page.getByLabel("Remove the breakpoint").click();
  await viewer.page.getByLabel("Remove the breakpoint").waitFor({ state: "detached" });
  await viewer.page.getByRole("button", { name: "Resume" }).click();
  await reaches(viewer, tick + 40);
});

test("it keeps what it has when the program dies, and joins the next run", async (t) => {
  const program = await start(t);
  const viewer = await open(browser, t, `${program.url}/?tree=flood`);
  await viewer.until("#state", "Waiting for the first tick");
  program.tell(500);
  await reaches(viewer, 500);
  await program.kill();
  await viewer.until("#state", "cannot be reached");
  assert.deepEqual([await viewer.tick(), await viewer.labels()], [500, ["shut"]]);

  (await start(t, program.port)).tell(7);
  await viewer.until("#summary", "1 node, 7 ticks");
});

const options = (viewer) => viewer.texts("#tree-list [role=option]");

test("a tree is picked with the mouse, and its name stays text", async (t) => {
  const viewer = await open(browser, t, (await start(t)).url);
  await viewer.until("#state", "Live");
  await viewer.page.click("#trees");
  await viewer.page.getByRole("option", { name: "<b>door</b> & co" }).click();
  await viewer.until("#name", "Door");
  assert.deepEqual(
    [await viewer.page.isVisible("#pause"), await viewer.page.locator("#live b").count()],
    [false, 0],
  );
});

test("in a crowd, Enter picks the exact or only match, and arrows leave the list alone", async (t) => {
  const viewer = await open(browser, t, (await start(t)).url);
  const pick = async (typed, keys, name) => {
    await viewer.until("#state", "Live");
    await viewer.page.click("#trees");
    await viewer.page.keyboard.type(typed);
    for (const key of keys) await viewer.page.keyboard.press(key);
    await viewer.page.waitForFunction((name) => document.title.startsWith(`${name} ·`), name);
    await reaches(viewer, 5);
    assert.equal(await viewer.page.inputValue("#trees"), name);
  };
  await pick("GER 987", ["Enter"], "villager 987");
  await pick("villager 1", ["Enter"], "villager 1");
  await pick("villager 2", ["ArrowDown", "ArrowDown", "ArrowUp", "Enter"], "villager 299");

  await viewer.page.click("#trees");
  await viewer.until("#tree-list", "Type a name");
  const before = await options(viewer);
  await viewer.press("ArrowDown", "ArrowDown");
  await viewer.page.waitForTimeout(2000);
  assert.deepEqual([await options(viewer), await viewer.focus()], [before, "trees"]);
  await viewer.press(..."zz", "Enter");
  await viewer.until("#tree-list", "No tree has that name");
});

test("a link to a member that was watched before claims no restart", async (t) => {
  const program = await start(t);
  const name = "villager+5";
  while ((await program.lastTick(name)) === 0);
  await new Promise((wake) => setTimeout(wake, 5500));
  const viewer = await open(browser, t, `${program.url}/?tree=${name}#tick=1`);
  await viewer.until("#state", /Watching has begun anew|Live/);
  await viewer.page.keyboard.press("End");
  await viewer.until("#state", "Live");
  assert.doesNotMatch(await viewer.page.textContent("#live"), /started again/);
});

test("Resume stays where it is, and other trees say which one holds the pause", async (t) => {
  const program = await start(t);
  const viewer = await open(browser, t, program.url, { viewport: { width: 800, height: 720 } });
  await viewer.until("#state", "Live");
  assert.ok(await viewer.page.locator("#play .play").isVisible());
  const places = async () => [await viewer.box("#pause"), await viewer.box("main")];
  const before = await places();
  for (const label of ["grip", "count", "reach", "Sequence", "Forever"]) {
    await viewer.row(label).click();
    await viewer.press("b");
    await viewer.until("#breakpoints", `${label} fails`);
    // The pause selects its node, and must not come between a click and its key.
    await viewer.until("#state", "Paused: grip failed");
    await viewer.painted();
  }
  assert.deepEqual(await places(), before);

  const other = await open(browser, t, `${program.url}/?tree=wrist`);
  await other.until("#state", "Paused. “arm” holds a pause: grip failed.");
  await other.page.getByRole("link", { name: "Go there" }).click();
  await other.until("#state", "Paused: grip failed");
});

test("a long run is forgotten from its beginning", async (t) => {
  const program = await start(t);
  const viewer = await open(browser, t, `${program.url}/?tree=flood#node=0`);
  for (let ticks = 30_000; ticks <= 150_000; ticks += 30_000) {
    program.tell(30_000);
    await reaches(viewer, ticks);
  }
  await viewer.press("Home");
  const first = await viewer.tick();
  assert.ok(first > 50_000 && first < 100_000, `${first}`);
  assert.equal((await viewer.facts())["This tick"], "running");
  await viewer.press("Shift+ArrowRight");
  assert.equal((await viewer.facts())["Running for"], "at least 11 ticks");
});
