// What the page gives as the reason for a failure, and what it says of a crash.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { launch, open, readFixture } from "./support.js";

const browser = await launch();
after(() => browser.close());

test("the cause of each failure is the one that LastFailure gives", async (t) => {
  const viewer = await open(browser, t, "failures.html#node=0");
  const causes = JSON.parse(readFixture("failures.json"));
  assert.equal(causes.length, 7);
  for (const [tick, label, reason] of causes) {
    await viewer.typeTick(tick);
    await viewer.press("Enter");
    const cause = (await viewer.facts()).Cause.replace(/ on tick \d+$| (failed|succeeded)$/, "");
    assert.equal(cause, reason ? `${label}: ${reason}` : label);
  }
});

test("each of a node's failures in one tick has its own reason", async (t) => {
  const viewer = await open(browser, t, "crash.html#tick=1&node=2");
  assert.deepEqual(await viewer.texts("#events-panel .reason"), ["no bell", "no answer"]);
  assert.deepEqual(await viewer.texts("#node-panel .reason"), ["no bell", "no answer"]);
});

test("a run that crashed opens on the crash", async (t) => {
  const viewer = await open(browser, t, "crash.html");
  await viewer.row("knock").click();
  assert.deepEqual(
    [await viewer.tick(), (await viewer.facts())["This tick"], await viewer.texts("#path")],
    [2, "crashed", ["Crashed in: crane › insist › knock, or in insist itself"]],
  );
  await viewer.row("insist").click();
  assert.match((await viewer.facts()).Suspect, /own code/);
  await viewer.press("ArrowLeft");
  assert.deepEqual(await viewer.texts("#path"), ["Running: crane › insist › knock"]);
  await viewer.press("f");
  assert.equal(await viewer.tick(), 2);
});
