// Playwright drives only a Firefox of its own making, so this uses Puppeteer with the installed one.

import assert from "node:assert/strict";
import { join } from "node:path";
import test, { after } from "node:test";
import { pathToFileURL } from "node:url";
import puppeteer from "puppeteer-core";
import { demo, folder, onPath, talosdiag } from "./support.js";

const browser = await puppeteer.launch({ browser: "firefox", executablePath: process.env.FIREFOX ?? onPath("firefox-esr", "firefox"), timeout: 120_000 });
after(() => browser.close());
talosdiag([demo, "-o", "report.html"]);
const LANE = ".lane:has(a[href='#link-down']) svg";

async function inFirefox(check) {
  const [page, errors] = [await browser.newPage(), []];
  page.on("pageerror", (error) => errors.push(String(error)));
  await page.setViewport({ width: 1280, height: 800 });
  await page.goto(pathToFileURL(join(folder, "report.html")).href);
  const texts = async (selector) => {
    await page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
    return page.$$eval(selector, (all) => all.filter((element) => !element.closest("[hidden]")).map((element) => element.textContent));
  };
  const middle = (selector) => page.$eval(selector, (element) => {
    element.scrollIntoView({ block: "center" });
    const { x, y, width, height } = element.getBoundingClientRect();
    return [Math.round(x + width / 2), Math.round(y + height / 2)];
  });
  await check(page, texts, middle);
  await page.close();
  assert.deepEqual(errors, []);
}

test("Firefox zooms by button and double click, and pans by drag", () => inFirefox(async (page, texts, middle) => {
  const seen = [await texts(".axis text")];
  assert.ok(seen[0].length > 3);
  await page.click("[data-move=in]");
  seen.push(await texts(".axis text"));
  const [x, y] = await middle(LANE);
  await page.mouse.click(x, y, { count: 2 });
  seen.push(await texts(".axis text"));
  await page.mouse.down();
  await page.mouse.move(x + 200, y, { steps: 4 });
  await page.mouse.up();
  seen.push(await texts(".axis text"));
  assert.equal(new Set(seen.map(String)).size, 4);
  assert.ok(seen[3][0] < seen[2][0]);
}));

test("Firefox filters the page, and its controls agree with the view after a reload and Back", () => inFirefox(async (page, texts) => {
  const view = async () => [await texts("a.label span"), await texts(".nodes .name"), await page.$$eval("select, input", (all) => all.map((field) => field.value))];
  const whole = await view();
  await page.select("[name=node]", "10.20.0.22");
  const ofNode = await view();
  await page.type("[name=text]", "carrier");
  const searched = await view();
  assert.ok(whole[0].length > ofNode[0].length && ofNode[0].length > searched[0].length && searched[0].length > 0);
  assert.equal(ofNode[1].length, 1);
  await page.reload();
  assert.deepEqual(await view(), searched);
  await page.evaluate(() => new Promise((done) => (addEventListener("hashchange", done), history.back())).then(() => {}));
  assert.deepEqual(await view(), ofNode);
}));

test("Firefox opens a bar's evidence by mouse and by key", () => inFirefox(async (page, texts, middle) => {
  const [x, y] = await middle(`${LANE} .bar`);
  await page.mouse.move(x, y);
  assert.match((await texts("#_tip"))[0], /10\.20\.0\.22/);
  await page.mouse.click(x, y);
  assert.match((await texts("#_panel pre"))[0], /link is down/i);
  await page.keyboard.press("Escape");
  assert.deepEqual(await texts("#_panel"), []);
  await page.keyboard.press("Enter");
  assert.equal(await page.evaluate(() => document.activeElement.id), "_panel");
}));
