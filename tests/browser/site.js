// Serves web/dist on loopback, under a path and with no header of its own, and opens it in Chromium.

import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { delimiter, extname, join } from "node:path";
import { after } from "node:test";
import { chromium } from "playwright-core";
import { root } from "./support.js";

export const dist = join(root, "web/dist");
assert.ok(existsSync(dist), "run web/build first");

const PREFIX = "/some/path/";
const TYPES = { ".html": "text/html", ".css": "text/css" };
/** Every path that was asked for since the page was opened. */
export const served = [];
const server = createServer(async (request, response) => {
  const path = new URL(request.url, "http://localhost").pathname;
  served.push(path);
  const content = path.startsWith(PREFIX) && (await readFile(join(dist, path.slice(PREFIX.length))).catch(() => false));
  response.writeHead(content ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "text/plain" }).end(content || "");
});
await once(server.listen(0, "127.0.0.1"), "listening");
export const site = `http://127.0.0.1:${server.address().port}${PREFIX}`;

const executablePath = process.env.CHROMIUM ?? process.env.PATH.split(delimiter).map((dir) => join(dir, "chromium")).find(existsSync);
export const launch = (...flags) =>
  chromium.launch({ executablePath, args: ["--disable-background-networking", "--disable-component-update", ...flags] });
const shared = await launch();
after(() => shared.close().then(() => server.close()));

/** Opens a page, runs `check` on it, and gives its console messages, errors and dialogs. */
export async function visit(address, check, { browser = shared, ...options } = {}) {
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
  const [page, events] = [await context.newPage(), []];
  page.setDefaultTimeout(120_000);
  for (const event of ["console", "pageerror", "dialog"]) page.on(event, (what) => events.push(`${event}: ${what.text?.() ?? what}`));
  served.length = 0;
  try {
    await page.goto(new URL(address, site).href);
    await check(page);
  } finally {
    await context.close();
  }
  return events;
}

/** Fails on any console message, and on any request but that for the page. */
export async function inTool(check, options) {
  assert.deepEqual(await visit("index.html", check, options), []);
  assert.deepEqual(served, [`${PREFIX}index.html`]);
}

/** Waits for a run to end, and gives its error, which is empty if it made a report. */
export async function outcome(page) {
  await page.locator("#result:visible, #error:visible").first().waitFor();
  return page.locator("#error").textContent();
}

export async function downloaded(page, button) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("button", { name: button }).click()]);
  return { name: download.suggestedFilename(), bytes: await readFile(await download.path()) };
}
