import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";
import { fileURLToPath } from "node:url";

import { chromium, firefox } from "playwright-core";

/** Where `.ci/browser` puts the pages and diagrams. */
export const fixture = (name) => new URL(`../../target/browser/${name}`, import.meta.url);
export const readFixture = (name) => readFileSync(fixture(name), "utf8");
export const projectRoot = fileURLToPath(new URL("../..", import.meta.url));

/** `PLEACH_BROWSER=firefox` picks the other. `CHROMIUM` and `FIREFOX` say where they are. */
export const isFirefox = process.env.PLEACH_BROWSER === "firefox";
/** For tests that need what only Chromium's own protocol can do. */
export const chromiumOnly = { skip: isFirefox && "needs the DevTools protocol" };

export function launch() {
  const onPath = (name) => execFileSync("which", [name], { encoding: "utf8" }).trim();
  const { CHROMIUM, FIREFOX } = process.env;
  if (!isFirefox) return chromium.launch({ executablePath: CHROMIUM ?? onPath("chromium") });
  return firefox.launch({ channel: "moz-firefox", executablePath: FIREFOX ?? onPath("firefox") });
}

/**
 * Opens a fixture or a server's page for one test. That fails on any error or dialog, and on any
 * request but a live page's to its own server.
 */
export async function open(browser, test, name, options = {}) {
  const isLive = name.startsWith("http:");
  const page = await browser.newPage({ viewport: { width: 1280, height: 720 }, ...options });
  page.setDefaultTimeout(Number(process.env.PLEACH_TIMEOUT ?? 120_000));
  const problems = [];
  page.on("pageerror", (error) => problems.push(error.stack));
  const isLostServer = (text) => isLive && /net::ERR_|status of 403/.test(text);
  page.on("console", (message) => isLostServer(message.text()) || problems.push(message.text()));
  page.on("dialog", (dialog) => problems.push(dialog.message()) && dialog.dismiss());
  page.on("request", (request) => {
    const isOwn = isLive && new URL(request.url()).origin === new URL(name).origin;
    if (!isOwn && !request.isNavigationRequest()) problems.push(request.url());
  });
  test.after(async () => {
    await page.close();
    assert.deepEqual(problems, []);
  });
  await page.goto(isLive ? name : fixture(name).href);
  return new Viewer(page);
}

/** Opens a page with only the graph shown, and keeps the texts of its latest frame. */
export async function openGraph(browser, t, name) {
  const viewer = await open(browser, t, name);
  await viewer.page.evaluate(() => {
    const context = document.getElementById("graph").getContext("2d");
    const spy = (name, note) => {
      const original = context[name];
      context[name] = (...args) => (note(...args), original.apply(context, args));
    };
    spy("reset", () => Object.assign(window, { written: [], strokes: 0 }));
    for (const name of ["fill", "stroke"]) spy(name, () => window.strokes++);
    spy("fillText", (text, x, y) => {
      const at = context.getTransform().transformPoint({ x, y });
      const { left, top } = context.canvas.getBoundingClientRect();
      const size = Number(context.font.match(/(\d+)px/)[1]);
      window.written.push({ text, x: left + at.x, y: top + at.y, size });
    });
  });
  await viewer.press("Shift+G");
  const written = async () => (await viewer.painted(), viewer.page.evaluate(() => window.written));
  const find = async (text) => (await written()).find((it) => it.text === text);
  /** The line after a title. */
  const remark = async (title) => {
    const texts = (await written()).map(({ text }) => text);
    return texts[texts.indexOf(title) + 1];
  };
  return { viewer, mouse: viewer.page.mouse, written, find, remark };
}

/** Runs `program.rs`, or an edition of `edited.rs`. */
export async function start(t, port = 0, edition) {
  const child = spawn(
    readFixture("program.txt"),
    edition ? ["edition", port, edition] : ["serve", port],
    {
      stdio: ["pipe", "pipe", "inherit"],
    },
  );
  const exit = once(child, "exit");
  const kill = () => (child.kill("SIGKILL"), exit);
  t.after(kill);
  const [url] = await once(createInterface(child.stdout), "line");
  const lastTick = async (tree) => {
    const { trace } = await (await fetch(`${url}/ticks?tree=${tree}`)).json();
    const [first, length] = trace?.stretches.at(-1) ?? [1, 0];
    return first + length - 1;
  };
  const tell = (line) => child.stdin.write(`${line}\n`);
  return { url, port: new URL(url).port, child, exit, kill, lastTick, tell };
}

export const reaches = (viewer, tick) =>
  viewer.page.waitForFunction(
    (tick) => Number(document.getElementById("tick").value) >= tick,
    tick,
  );

/** The page as a reader uses it. Whatever reads it first waits for it to be painted. */
class Viewer {
  constructor(page) {
    this.page = page;
  }

  painted() {
    return this.page.evaluate(async () => {
      for (let frames = 0; frames < 2; frames++) await new Promise(requestAnimationFrame);
    });
  }

  async press(...keys) {
    await this.painted();
    for (const key of keys) await this.page.keyboard.press(key);
    await this.painted();
  }

  async texts(selector) {
    await this.painted();
    return this.page.locator(selector).allTextContents();
  }

  async tick() {
    await this.painted();
    return Number(await this.page.inputValue("#tick"));
  }

  /** Playwright's `fill` adds to a number in Firefox, where it should replace it. */
  async typeTick(text) {
    await this.page.focus("#tick");
    await this.press("Control+a", "Delete", ...String(text));
  }

  row(label) {
    return this.page
      .getByRole("treeitem")
      .filter({ has: this.page.getByText(label, { exact: true }) });
  }

  labels(filter = "") {
    return this.texts(`.row${filter} .label`);
  }

  async selected() {
    return (await this.labels("[aria-selected=true]"))[0];
  }

  /** The id of what has the focus, or else its label, text or tag. */
  async focus() {
    await this.painted();
    return this.page.evaluate(() => {
      const { id, ariaLabel, tagName, textContent } = document.activeElement;
      return id || ariaLabel || (tagName === "BODY" ? tagName : textContent);
    });
  }

  async box(selector) {
    await this.painted();
    return this.page.locator(selector).boundingBox();
  }

  /** Waits for the text of an element to match. */
  until(selector, pattern) {
    return this.page.locator(selector, { hasText: pattern }).first().waitFor();
  }

  /** The pixels of a canvas, as one of its 2D context's `ImageData`. */
  async pixels(id) {
    await this.painted();
    const { width, height, text } = await this.page.evaluate((id) => {
      const { width, height } = document.getElementById(id);
      // Reading from the page's own canvas would change how the browser draws it.
      const copy = new OffscreenCanvas(width, height).getContext("2d");
      copy.drawImage(document.getElementById(id), 0, 0);
      const { data } = copy.getImageData(0, 0, width, height);
      return { width, height, text: new Uint8Array(data.buffer).toBase64() };
    }, id);
    return { width, height, data: Buffer.from(text, "base64") };
  }

  /** The terms and descriptions in one of the panels. */
  async facts(panel = "node") {
    const values = await this.texts(`#${panel}-panel dd`);
    const terms = await this.texts(`#${panel}-panel dt`);
    return Object.fromEntries(terms.map((term, index) => [term, values[index]]));
  }
}
