// The page of a running program, which is `program.rs`.

import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { after, test } from "node:test";

import { launch, open, readFixture } from "./support.js";

const browser = await launch();
after(() => browser.close());

async function start(t, port = 0) {
  const child = spawn(readFixture("program.txt"), ["serve", port], {
    stdio: ["pipe", "pipe", "inherit"],
  });
  const exit = once(child, "exit");
  const kill = () => (child.kill("SIGKILL"), exit);
  t.after(kill);
  const [url] = await once(createInterface(child.stdout), "line");
  const lastTick = async (tree) => {
    const { trace } = await (await fetch(`${url}/ticks?tree=${tree}`)).json();
    const [first, length] = trace?.stretches.at(-1) ?? [1, 0];
    return first + length - 1;
  };
  return { url, kill, lastTick, flood: (ticks) => child.stdin.write(`${ticks}\n`) };
}

const reaches = (viewer, tick) =>
  viewer.page.waitForFunction(
    (tick) => Number(document.getElementById("tick").value) >= tick,
    tick,
  );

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
  program.flood(500);
  await reaches(viewer, 500);
  await program.kill();
  await viewer.until("#state", "cannot be reached");
  assert.deepEqual([await viewer.tick(), await viewer.labels()], [500, ["shut"]]);

  (await start(t, new URL(program.url).port)).flood(7);
  await viewer.until("#summary", "1 node, 7 ticks");
});

test("trees are picked by name, and one of a crowd is watched once picked", async (t) => {
  const program = await start(t);
  const viewer = await open(browser, t, program.url);
  await viewer.page.selectOption("#trees", "<b>door</b> & co");
  await viewer.until("#name", "Door");
  assert.deepEqual(
    [await viewer.page.isVisible("#pause"), await viewer.page.locator("b").count()],
    [false, 0],
  );

  await viewer.page.fill("#tree-filter", "GER 987");
  await viewer.page.selectOption("#trees", "villager 987");
  await viewer.until(".row", "stroll");
  await reaches(viewer, 5);
});

test("a long run is forgotten from its beginning", async (t) => {
  const program = await start(t);
  const viewer = await open(browser, t, `${program.url}/?tree=flood#node=0`);
  for (let ticks = 30_000; ticks <= 150_000; ticks += 30_000) {
    program.flood(30_000);
    await reaches(viewer, ticks);
  }
  await viewer.press("Home");
  const first = await viewer.tick();
  assert.ok(first > 50_000 && first < 100_000, `${first}`);
  assert.equal((await viewer.facts())["This tick"], "running");
  await viewer.press("Shift+ArrowRight");
  assert.equal((await viewer.facts())["Running for"], "at least 11 ticks");
});
