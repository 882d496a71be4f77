// Opens reports in Chromium, and reads their timeline.

import assert from "node:assert/strict";
import { join } from "node:path";
import { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { folder, onPath, talosdiag } from "./support.js";

export const PHONE = { width: 375, height: 800 };
const browser = await chromium.launch({ executablePath: process.env.CHROMIUM ?? onPath("chromium"), args: ["--disable-background-networking", "--disable-component-update"] });
after(() => browser.close());

/** Opens a page, runs `check` on it, and fails on any dialog or request, and on a console message that is not `allowed`. */
export async function inPage(name, { allowed, ...options }, check) {
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], viewport: { width: 1280, height: 800 }, ...options });
  const [page, events] = [await context.newPage(), []];
  for (const event of ["console", "pageerror", "dialog"]) page.on(event, (what) => events.push(`${event}: ${what.text?.() ?? what}`));
  page.on("request", (request) => (request.isNavigationRequest() && request.url().startsWith(pathToFileURL(folder).href)) || events.push(`request: ${request.url()}`));
  try {
    await page.goto(pathToFileURL(join(folder, name)).href);
    await check(page);
  } finally {
    await context.close();
  }
  assert.deepEqual(events.filter((event) => !allowed?.test(event)), []);
}

export function inReport(args, options, check, input) {
  talosdiag([...args, "-o", "report.html"], input);
  return inPage("report.html", options, check);
}

export const settled = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
export const lanes = (page) => page.locator(".chart > .lanes .lane:has(svg[tabindex]) .label span").allTextContents();
export const track = (page, key) => page.locator(`.lane:has(a[href='#${key}']) svg`);
export const unfoldAll = (page) => page.evaluate(() => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));

export async function ticks(page) {
  await settled(page);
  return page.locator(".axis text").allTextContents();
}
