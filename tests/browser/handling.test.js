// Small windows, the keyboard, touch, the address and the theme.

import assert from "node:assert/strict";
import { after, test } from "node:test";

import { chromiumOnly, launch, open } from "./support.js";

const browser = await launch();
after(() => browser.close());

for (const width of [400, 640]) {
  test(`at ${width} px names are whole, and children are further in than parents`, async (t) => {
    const viewer = await open(browser, t, "plant.html", { viewport: { width, height: 900 } });
    await viewer.painted();
    const rows = await viewer.page.locator(".row .label").evaluateAll((labels) =>
      labels.map((label) => ({
        text: label.textContent,
        isCut: label.scrollWidth > label.clientWidth,
        left: label.getBoundingClientRect().left,
        level: Number(label.parentElement.ariaLevel),
      })),
    );
    assert.ok(rows.some(({ text }) => text === "move to the conveyor"));
    assert.deepEqual(
      rows.filter(({ isCut }) => isCut),
      [],
    );
    for (const [index, row] of rows.slice(1).entries()) {
      if (row.level > rows[index].level) assert.ok(row.left > rows[index].left + 5, row.text);
    }
    assert.ok((await viewer.box("#lanes")).width >= 90);
  });
}

test("on a narrow ruler the flag leaves room for the numbers", async (t) => {
  const viewer = await open(browser, t, "dock.html#tick=2", {
    viewport: { width: 400, height: 900 },
  });
  assert.ok((await viewer.box("#flag")).width < (await viewer.box("#ruler")).width / 3);
});

test("the divider moves by keys, and always leaves room for the timeline", async (t) => {
  const viewer = await open(browser, t, "plant.html");
  const before = (await viewer.box("#tree")).width;
  await viewer.page.getByRole("separator", { name: "Width of the names" }).focus();
  await viewer.press("ArrowRight", "ArrowRight");
  assert.equal(Math.round((await viewer.box("#tree")).width - before), 48);
  assert.equal(await viewer.tick(), 1);

  const { x, y } = await viewer.box("#splitter");
  await viewer.page.mouse.move(x + 3, y + 100);
  await viewer.page.mouse.down();
  await viewer.page.mouse.move(1000, y + 100);
  await viewer.page.mouse.up();
  assert.equal((await viewer.box("#tree")).width, 1000);
  await viewer.page.setViewportSize({ width: 600, height: 720 });
  assert.ok((await viewer.box("#lanes")).width >= 90);
});

test("a finger scrolls without moving the tick or the selection", chromiumOnly, async (t) => {
  const viewer = await open(browser, t, "plant.html#tick=5&node=2", { hasTouch: true });
  const session = await viewer.page.context().newCDPSession(viewer.page);
  const touch = (type, ...touchPoints) =>
    session.send("Input.dispatchTouchEvent", { type, touchPoints });
  const swipe = async (dx, dy) => {
    await touch("touchStart", { x: 900, y: 400 });
    for (let step = 1; step <= 5; step++)
      await touch("touchMove", { x: 900 + dx * step, y: 400 + dy * step });
    await touch("touchEnd");
  };
  const chosen = async () => [await viewer.tick(), (await viewer.texts("#node-panel h2"))[0]];
  const before = await chosen();

  await viewer.page.touchscreen.tap(900, 105);
  await viewer.until("#node-panel h2", "Parallel");
  assert.ok((await viewer.tick()) > 100);

  await viewer.page.waitForFunction(() => location.hash.endsWith("node=0"));
  await viewer.page.evaluate(() => (location.hash = "tick=5&node=2"));
  await viewer.until("#node-panel h2", "calibrated?");
  await swipe(-30, 0);
  await swipe(0, -40);
  await viewer.page.waitForFunction(() => document.getElementById("scroller").scrollTop > 50);
  assert.deepEqual(await chosen(), before);
});

test("Back to an address without a node selects none", async (t) => {
  const viewer = await open(browser, t, "rover.html#tick=6");
  await viewer.page.locator("#events-panel").getByRole("link", { name: "clear?" }).click();
  assert.equal(await viewer.selected(), "clear?");
  await viewer.page.evaluate(() => history.back());
  await viewer.until("#node-panel h2", "No node selected");
  assert.equal(await viewer.selected(), undefined);
});

test("playback keeps the address up", async (t) => {
  const viewer = await open(browser, t, "plant.html");
  await viewer.press("Space");
  // The address of any tick but the first and the last was written while playing.
  await viewer.page.waitForFunction(() => /^#tick=(?!1$|200$)\d+$/.test(location.hash));
});

test("the tree shows that it has the focus, with no node selected", async (t) => {
  const viewer = await open(browser, t, "plant.html");
  const outline = () =>
    viewer.page.locator("#scroller").evaluate((it) => getComputedStyle(it).outlineStyle);
  await viewer.page.focus("#fold-all");
  assert.equal(await outline(), "none");
  await viewer.press("Tab");
  assert.deepEqual([await viewer.focus(), await outline()], ["tree", "solid"]);
});

test("the speed list keeps the focus under arrows", async (t) => {
  const viewer = await open(browser, t, "plant.html");
  await viewer.page.focus("#speed");
  await viewer.press("ArrowDown", "ArrowDown");
  assert.deepEqual(
    [await viewer.focus(), await viewer.page.inputValue("#speed")],
    ["speed", "100"],
  );
});

test("arrows scroll the notes and the help", async (t) => {
  const viewer = await open(browser, t, "plant.html", { viewport: { width: 1280, height: 420 } });
  const scrolls = async (id) => {
    await viewer.press("ArrowDown", "ArrowDown");
    await viewer.page.waitForFunction((id) => document.getElementById(id).scrollTop > 0, id);
    assert.equal(await viewer.selected(), undefined);
  };
  await viewer.page.focus("#notes-panel");
  await scrolls("notes-panel");
  await viewer.press("?");
  await scrolls("help");
});

test("the focus survives a link, and a button that becomes disabled", async (t) => {
  const viewer = await open(browser, t, "rover.html");
  await viewer.page.getByLabel("Next halt").focus();
  await viewer.press("Enter", "Enter", "Enter", "Enter");
  assert.ok(await viewer.page.getByLabel("Next halt").isDisabled());
  assert.equal(await viewer.focus(), "Next halt");

  await viewer.press("Home", "h");
  await viewer.page.locator("#node-panel").getByRole("link", { name: "mission" }).focus();
  await viewer.press("Enter");
  assert.deepEqual([await viewer.selected(), await viewer.focus()], ["mission", "node-panel"]);
});

test("every status has a contrast of 4.5 on every background, in both themes", async (t) => {
  const viewer = await open(browser, t, "rover.html");
  const luminance = async (name) => {
    const color = await viewer.page.evaluate((name) => {
      const probe = document.body.appendChild(document.createElement("span"));
      probe.style.color = `var(--${name})`;
      return getComputedStyle(probe).color;
    }, name);
    const linear = (part) => (part <= 0.04045 ? part / 12.92 : ((part + 0.055) / 1.055) ** 2.4);
    const [red, green, blue] = color.match(/\d+/g).map((part) => linear(part / 255));
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue + 0.05;
  };
  for (const theme of ["first", "second"]) {
    for (const text of ["running", "success", "failure", "halted", "held", "muted"]) {
      for (const background of ["page", "panel", "selected"]) {
        const ratio = (await luminance(text)) / (await luminance(background));
        assert.ok(
          Math.max(ratio, 1 / ratio) >= 4.5,
          `${text} on ${background}, ${theme}: ${ratio}`,
        );
      }
    }
    await viewer.press("t");
  }
});

test("the theme and the choice of views outlast a reload", async (t) => {
  const viewer = await open(browser, t, "rover.html");
  const look = async () => [
    await viewer.page.evaluate(() => getComputedStyle(document.body).backgroundColor),
    await viewer.page.isVisible("#graph"),
  ];
  const before = await look();
  await viewer.press("t", "g");
  const chosen = await look();
  assert.ok(chosen[0] !== before[0] && chosen[1] !== before[1]);
  await viewer.page.reload();
  assert.deepEqual(await look(), chosen);
});
