// The page of a program that hangs, crashes, is edited and starts again, which is `edited.rs`.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { launch, open, reaches, start } from "./support.js";

const browser = await launch();
after(() => browser.close());

async function watch(t) {
  const program = await start(t, 0, "first");
  const viewer = await open(browser, t, program.url);
  await viewer.until("#state", "Live");
  return { program, viewer };
}

test("a program that makes no ticks is not called live", async (t) => {
  const { program, viewer } = await watch(t);
  await viewer.until("#path", "Running: crane › lift");
  program.tell("sleep");
  await viewer.until("#state.halted", /^No tick for \d+ s$/);
  program.tell("go on");
  await viewer.until("#state.success", "Live");
  program.tell("hang");
  await viewer.until("#state.failure", /^No tick for \d+ s: stuck in lift \(crane › lift\)$/);
  program.child.kill("SIGSTOP");
  await viewer.until("#state.failure", "has not answered");
});

test("a crash is named, and is still within reach after restarts", async (t) => {
  const { program, viewer } = await watch(t);
  await viewer.row("lift").click();
  program.tell("panic");
  await viewer.until("#state.failure", "Crashed in lift. The program cannot be reached");
  assert.equal((await viewer.facts())["This tick"], "crashed");
  const tick = await viewer.tick();

  for (const links of [1, 2]) {
    const next = await start(t, program.port, "first");
    await viewer.until("#state", "Live");
    await viewer.page
      .locator("#runs a")
      .nth(links - 1)
      .waitFor();
    await viewer.until("#runs", "The program started again.");
    await next.kill();
    await viewer.until("#state", "cannot be reached");
  }
  await start(t, program.port, "first");
  await viewer.until("#state", "Live");
  await viewer.page.getByRole("link", { name: "cut off" }).first().waitFor();
  await viewer.page.getByRole("link", { name: "crashed" }).click();
  await viewer.until("#path", "Crashed in: crane › lift");
  assert.equal(await viewer.tick(), tick);
});

test("after an edit, the selection and the breakpoints are on the same nodes", async (t) => {
  const { program, viewer } = await watch(t);
  for (const label of ["test", "unlock"]) {
    await viewer.row(label).click();
    await viewer.press("Shift+B");
    await viewer.until("#breakpoints", `${label} starts`);
  }
  await program.kill();
  await viewer.until("#state", "cannot be reached");

  const second = await start(t, program.port, "second");
  await viewer.until("#state", "Paused: unlock started");
  assert.deepEqual([await viewer.tick(), await viewer.labels(".breaks")], [1, ["unlock"]]);
  await viewer.page.getByLabel("test starts (not in this tree)").click();
  await viewer.page.getByLabel("unlock starts").click();
  await viewer.page.locator("#breakpoints button").first().waitFor({ state: "detached" });
  await viewer.press("p");
  await reaches(viewer, 5);

  await viewer.row("lift").click();
  await second.kill();
  const third = await start(t, program.port, "first");
  await viewer.until("#name", "First");
  assert.equal(await viewer.selected(), "lift");

  await viewer.row("test").click();
  await third.kill();
  await start(t, program.port, "second");
  await viewer.until("#notice", "“test” was selected, but cannot be found");
  assert.equal(await viewer.selected(), undefined);
});

test("a page whose token is out of date says so, and goes on once the new one is opened", async (t) => {
  const program = await start(t, 0, "public");
  const viewer = await open(browser, t, program.url);
  await viewer.until("#state", "Live");
  await program.kill();
  const next = await start(t, program.port, "public");
  await viewer.until("#state", "new token");

  await viewer.page.evaluate((url) => void window.open(url), next.url);
  await viewer.until("#runs", "The program started again.");
  await viewer.until("#state", "Live");
});
