import assert from "node:assert/strict";
import { cpSync, existsSync, mkdirSync, statSync, writeFileSync } from "node:fs";
import { basename, delimiter, join } from "node:path";
import test, { after } from "node:test";
import { pathToFileURL } from "node:url";
import { chromium } from "playwright-core";
import { bundles, folder, root, talosdiag } from "./support.js";

const executablePath = process.env.CHROMIUM ?? process.env.PATH.split(delimiter).map((dir) => join(dir, "chromium")).find(existsSync);
const browser = await chromium.launch({ executablePath, args: ["--disable-background-networking", "--disable-component-update"] });
after(() => browser.close());
const [demo] = bundles();

/** Opens a page, runs `check` on it, and fails on any console message, dialog or request. */
async function inPage(name, options, check) {
  const context = await browser.newContext({ permissions: ["clipboard-read", "clipboard-write"], ...options });
  const [page, url, events] = [await context.newPage(), pathToFileURL(join(folder, name)).href, []];
  for (const event of ["console", "pageerror", "dialog"]) page.on(event, (what) => events.push(`${event}: ${what.text?.() ?? what}`));
  page.on("request", (request) => request.url() === url || events.push(`request: ${request.url()}`));
  await page.goto(url);
  await check(page);
  await context.close();
  assert.deepEqual(events, []);
}

function inReport(args, options, check, input) {
  talosdiag([...args, "-o", "report.html"], input);
  return inPage("report.html", options, check);
}

const settled = (page) => page.evaluate(() => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done))));
const lanes = (page) => page.locator(".chart > .lanes .lane:has(svg[tabindex]) .label span").allTextContents();
async function ticks(page) {
  await settled(page);
  return page.locator(".axis text").allTextContents();
}

for (const bundle of bundles()) {
  test(`${basename(bundle)} is small, fits a phone and survives every control`, async () => {
    await inReport([bundle], { viewport: { width: 375, height: 800 }, colorScheme: "dark" }, async (page) => {
      assert.ok(statSync(join(folder, "report.html")).size < 2e6);
      await page.selectOption("[name=state]", { label: "all" });
      await page.selectOption("[name=lanes]", "node");
      await page.locator(".lane svg[tabindex]").first().click();
      assert.ok(await page.locator(".detail pre").isVisible());
      await page.getByRole("button", { name: "Zoom to this episode" }).click();
      await page.evaluate(() => document.querySelectorAll("details").forEach((fold) => (fold.open = true)));
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= 375));
    });
  });
}

test("the timeline zooms to seconds and pans, by button, key and drag", () => inReport([demo], {}, async (page) => {
  const whole = await ticks(page);
  for (let step = 0; step < 14; step++) await page.getByRole("button", { name: "Zoom in" }).click();
  const close = await ticks(page);
  assert.match(close[0], /^\d\d:\d\d:\d\d$/);
  const track = page.locator(".lane svg[tabindex]").first();
  await track.press("ArrowRight");
  const panned = await ticks(page);
  assert.ok(panned[0] > close[0]);
  await track.dragTo(track, { sourcePosition: { x: 20, y: 10 }, targetPosition: { x: 400, y: 10 } });
  assert.ok((await ticks(page))[0] < panned[0]);
  assert.ok(await page.locator(".detail").isHidden());
  await track.press("0");
  assert.deepEqual(await ticks(page), whole);
  await track.press("Enter");
  assert.ok(await page.locator(".detail .lines .hit").isVisible());
}));

test("filters narrow the lanes", () => inReport([demo], {}, async (page) => {
  const every = await lanes(page);
  for (const [name, value] of [["state", "active"], ["severity", "2"], ["node", "0"]]) {
    await page.selectOption(`[name=${name}]`, value);
    const some = await lanes(page);
    assert.ok(some.length > 0 && some.length < every.length, name);
    await page.selectOption(`[name=${name}]`, { index: 0 });
  }
  await page.fill("[name=text]", "LOST ITS CARRIER");
  assert.equal((await lanes(page)).length, 1);
  await page.selectOption("[name=lanes]", "node");
  assert.deepEqual(await lanes(page), ["10.20.0.22"]);
}));

test("times switch between UTC, local and since boot", () => inReport([demo], { timezoneId: "Asia/Kolkata" }, async (page) => {
  const shown = async (mode) => (await page.selectOption("[name=clock]", mode), page.locator(".top time").textContent());
  const asUtc = (text) => Date.parse(`${text.slice(0, 19).replace(" ", "T")}Z`);
  assert.equal(asUtc(await shown("local")) - asUtc(await shown("utc")), 5.5 * 3600e3);
  assert.match(await shown("boot"), /^\+0\d:\d\d:\d\d$/);
}));

test("commands and the Markdown can be copied, and an anchor opens its finding", () => inReport([demo], {}, async (page) => {
  const clipboard = async () => (await page.locator("#_toast:not(:empty)").waitFor(), page.evaluate(() => navigator.clipboard.readText()));
  const command = page.locator(".advice code[tabindex='0']:visible").first();
  await command.press("Enter");
  assert.equal(await clipboard(), await command.textContent());
  await page.getByRole("button", { name: "Copy as Markdown" }).click();
  await page.getByText("Copied the Markdown").waitFor();
  assert.equal(await clipboard(), talosdiag([demo, "-f", "markdown"]));
  await page.locator("a.label[href='#link-down']").click();
  await page.locator("#link-down .advice").waitFor();
}));

test("without scripts the answer, its proof and the timeline are there", () => inReport([demo], { javaScriptEnabled: false }, async (page) => {
  assert.match(await page.locator("h1").textContent(), /waits for a time server/);
  await page.getByText("Evidence and sources").first().click();
  assert.ok(await page.locator(".evidence pre").first().isVisible());
  assert.ok((await page.locator(".lane rect.bar").count()) > 3 && (await page.locator(".mark").count()) > 1);
  assert.ok(await page.locator(".controls").isHidden());
}));

test("a paste without times gets a sequence of lines", () => inReport(["-"], {}, async (page) => {
  assert.match((await ticks(page))[0], /^line \d+$/);
}, "one\ntwo\nx509: Ed25519 verification failure\nfour\n"));

test("markup in the input is shown as typed, in the report and in the index", async () => {
  const hostile = "</script><script>alert(1)</script><img src=x onerror=alert(2)><!-- '`${1}` &amp;";
  const node = join(folder, "hostile", "<img src=y onerror=alert(3)>\"'");
  mkdirSync(node, { recursive: true });
  const stamp = "kern: err: [2025-03-03T12:00:00Z]:";
  writeFileSync(join(node, "dmesg.log"), `${stamp} widget "${hostile}": its gears have seized\n${stamp} ${hostile} failed\n`);
  const args = ["hostile", "--signatures", join(root, "testdata/signatures")];
  const isInert = async (page, scripts) => {
    assert.deepEqual([await page.locator("img").count(), await page.locator("script").count()], [0, scripts]);
    assert.ok((await page.locator("main").textContent()).includes(hostile));
  };
  await inReport(args, {}, async (page) => {
    await page.locator(".lane svg[tabindex]").click();
    assert.ok((await page.locator(".detail pre").textContent()).includes(hostile));
    await page.selectOption("[name=lanes]", "node");
    await isInert(page, 2);
  });
  talosdiag(["batch", "hostile", ...args, "-o", "all"]);
  await inPage("all/index.html", {}, (page) => isInert(page, 0));
});

test("fifty nodes stay small and usable", async () => {
  for (let number = 0; number < 50; number++) cpSync(join(demo, "10.20.0.22"), join(folder, "fifty", `node-${number}`), { recursive: true });
  await inReport(["fifty"], {}, async (page) => {
    assert.ok(statSync(join(folder, "report.html")).size < 10e6);
    assert.ok((await page.locator(".cause h2").first().boundingBox()).y < 600);
    await page.selectOption("[name=lanes]", "node");
    assert.equal((await lanes(page)).length, 50);
  });
});
