// Takes the manual's pictures of the arm: `.ci/browser`, then `node tests/browser/picture.js`.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";

import { fixture, launch, projectRoot } from "./support.js";

const browser = await launch();
const take = (page, name) => page.screenshot({ path: join(projectRoot, "docs", name) });

const saved = await browser.newPage({ viewport: { width: 1200, height: 660 } });
await saved.goto(fixture("arm.html").href);
await saved.keyboard.press("f");
await saved.waitForSelector("[aria-selected=true]");
await take(saved, "viewer.png");

const example = join(projectRoot, "target/debug/examples/pick_and_place");
const arm = spawn(example, ["--live"], { stdio: ["ignore", "pipe", "inherit"] });
try {
  const [greeting] = await once(createInterface(arm.stdout), "line");
  const live = await browser.newPage({ viewport: { width: 1440, height: 860 } });
  await live.goto(greeting.match(/http\S+/)[0]);
  await live.getByRole("treeitem").getByText("holding mug?").click();
  await live.getByRole("button", { name: "fails" }).click();
  await live.keyboard.press("End");
  await live.getByText("Paused: holding mug? failed").waitFor();
  await live.mouse.move(0, 0);
  await take(live, "live.png");
} finally {
  arm.kill();
  await browser.close();
}
