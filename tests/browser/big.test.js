// 200 nodes by 100,000 ticks. The page is smooth because a frame's work follows the size of the
// screen, so that is what is checked. Times are only reported.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { chromiumOnly, launch, open, readFixture } from "./support.js";

const browser = await launch();
after(() => browser.close());

test("a long run", chromiumOnly, async (t) => {
  const viewer = await open(browser, t, "big.html");
  const { page } = viewer;
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  // The main thread's processor time, which other programs on the machine do not add to.
  const busyMilliseconds = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return 1000 * metrics.find(({ name }) => name === "ThreadTime").value;
  };
  assert.equal(await page.textContent("#summary"), "200 nodes, 100,000 ticks");
  t.diagnostic(
    `opening: ${Math.round(await page.evaluate(() => performance.now()))} ms by the clock`,
  );

  await page.evaluate(() => {
    const { prototype } = CanvasRenderingContext2D;
    for (const name of ["fill", "fillRect"]) {
      const original = prototype[name];
      prototype[name] = function (...args) {
        window.shapes++;
        original.apply(this, args);
      };
    }
  });

  /** Presses a key in each of 40 frames, and gives the most shapes that one frame drew. */
  async function mostShapes(title, keys) {
    const before = await busyMilliseconds();
    const counts = await page.evaluate(async (keys) => {
      const counts = [];
      for (let frame = 0; frame < 40; frame++) {
        window.shapes = 0;
        const key = keys[frame % keys.length];
        document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
        await new Promise(requestAnimationFrame);
        counts.push(window.shapes);
      }
      return counts;
    }, keys);
    t.diagnostic(`${title}: ${(((await busyMilliseconds()) - before) / 40).toFixed(1)} ms a frame`);
    return Math.max(...counts);
  }

  await t.test("a step leaves the lanes alone", async () => {
    await viewer.painted();
    assert.ok((await mostShapes("stepping", ["ArrowRight"])) < 500);
  });

  await t.test("at every zoom, only what is in sight is drawn", async () => {
    const { width, height } = await page.locator("#lanes").boundingBox();
    const rows = Math.ceil(height / 24) + 1;
    const shapes = await mostShapes("zooming", [..."++++++++++", ..."----------"]);
    assert.ok(shapes > 100 && shapes < rows * width, `${shapes} shapes`);
    await mostShapes("scrolling", ["ArrowDown"]);
    assert.ok((await viewer.labels()).length <= rows);
  });

  await t.test("jumps find exactly the failures that were recorded", async () => {
    const failures = JSON.parse(readFixture("big-failures.json"));
    assert.ok(failures.length > 2);
    await viewer.press("Home", "/", ..."sent", "Enter");
    for (const tick of failures) {
      await viewer.press("f");
      assert.equal(await viewer.tick(), tick);
    }
    assert.ok(await page.getByLabel("Next failure").isDisabled());
    assert.match((await viewer.facts())["Whole run"], new RegExp(`\\D${failures.length} failure`));
    await viewer.press("Escape", "End");
    assert.deepEqual(await viewer.facts("notes"), { seconds: "1000.00" });
  });
});
