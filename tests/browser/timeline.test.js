// The timeline, the filters and the address, used with a mouse and a keyboard.

import assert from "node:assert/strict";
import test from "node:test";
import { PHONE, inReport, lanes, settled, ticks, track, unfoldAll } from "./chromium.js";
import { demo, slowEtcd } from "./support.js";

const panel = (page) => page.locator("#_panel");
const isFocused = (locator) => locator.evaluate((element) => element === document.activeElement);

/** The point just inside the start of a shape, which is scrolled into sight. */
async function startOf(shape) {
  await shape.evaluate((element) => element.scrollIntoView({ block: "center" }));
  const { x, y, height } = await shape.boundingBox();
  return [x + 2, y + height / 2];
}

test("every bar opens a line of its own, and every node's first line is quoted", () => inReport([slowEtcd(4)], {}, async (page) => {
  const [bars, opened] = [track(page, "etcd-slow-requests").locator(".bar"), []];
  for (let index = 0; index < (await bars.count()); index++) {
    await page.mouse.click(...(await startOf(bars.nth(index))));
    await settled(page);
    opened.push(await panel(page).locator(".place").first().textContent());
  }
  const firsts = (node) => Array.from({ length: 12 }, (_, burst) => `cp-${node}/service-logs/etcd.log:${30 * burst + 1}`);
  assert.deepEqual(opened.sort(), [1, 2, 3, 4].flatMap(firsts).sort());
  const quoted = await page.locator("#etcd-slow-requests .quotes .place").allTextContents();
  for (const node of [1, 2, 3, 4]) assert.ok(quoted.includes(firsts(node)[0]), `cp-${node}`);
}));

test("hovering over a bar tells its node, time and count", () => inReport([slowEtcd(2)], {}, async (page) => {
  await page.selectOption("[name=node]", "cp-2");
  await page.mouse.move(...(await startOf(page.locator(".chart > .lanes .bar").first())));
  assert.match(await page.getByRole("tooltip").innerText(), /cp-2 · 2025-10-13 00:20:00 UTC to 2025-10-13 00:22:25 UTC · 30 times/);
  await page.mouse.move(0, 0);
  assert.ok(await page.locator("#_tip").isHidden());
}));

test("a milestone opens its line", () => inReport([demo], {}, async (page) => {
  for (const [sign, words] of [["◆", /apply config request/], ["▲", /Linux version/], ["▼", /No line of the input/]]) {
    const [x, y] = await startOf(page.locator(".mark", { hasText: sign }).first());
    await page.mouse.click(x + 2, y);
    await settled(page);
    assert.match(await panel(page).innerText(), words);
  }
}));

test("the timeline zooms to seconds and pans, by button, key and drag", () => inReport([demo], {}, async (page) => {
  const whole = await ticks(page);
  for (let step = 0; step < 14; step++) await page.getByRole("button", { name: "Zoom in", exact: true }).click();
  const close = await ticks(page);
  assert.match(close[0], /^\d\d:\d\d:\d\d$/);
  const lane = track(page, "link-down");
  await lane.press("ArrowRight");
  const panned = await ticks(page);
  assert.ok(panned[0] > close[0]);
  await lane.dragTo(lane, { sourcePosition: { x: 20, y: 10 }, targetPosition: { x: 400, y: 10 } });
  assert.ok((await ticks(page))[0] < panned[0]);
  assert.ok(await panel(page).isHidden());
  await lane.press("0");
  assert.deepEqual(await ticks(page), whole);
}));

test("one filter bar stays in reach, and narrows the lanes, the cards, the nodes and the panel", () => inReport([demo], {}, async (page) => {
  const cards = () => page.locator(".finding:not([hidden])").count();
  const [everyLane, everyCard] = [await lanes(page), await cards()];
  for (const [name, value] of [["state", "active"], ["severity", "error"], ["node", "10.20.0.11"]]) {
    await page.selectOption(`[name=${name}]`, value);
    const [some, someCards] = [await lanes(page), await cards()];
    assert.ok(some.length > 0 && some.length < everyLane.length && someCards > 0 && someCards < everyCard, name);
    await page.getByRole("button", { name: "Clear" }).click();
  }
  await track(page, "link-down").press("Enter");
  await page.selectOption("[name=node]", "10.20.0.21");
  assert.deepEqual([await panel(page).isVisible(), await page.locator(".lead").isVisible(), await page.locator(".nodes > li:visible").count()], [false, false, 1]);
  await unfoldAll(page);
  const places = await page.locator("#kubelet-csr-unapproved > .proofs .place:visible").allTextContents();
  assert.ok(places.length > 0 && places.every((place) => place.startsWith("10.20.0.21/")));
  await page.evaluate(() => scrollTo(0, document.body.scrollHeight));
  assert.equal((await page.locator(".filters").boundingBox()).y, 0);
}));

test("the search reads titles, nodes, paths and advice, and unfolds what it finds", () => inReport([demo], {}, async (page) => {
  const cases = [
    ["LOST ITS CARRIER", "link-down", "kubelet-csr-unapproved"],
    ["orchard-worker-2 carrier", "link-down", "kubelet-csr-unapproved"],
    ["10.20.0.22/resources/diagnostics", "kubelet-csr-unapproved", "link-down"],
    ["certificate approve", "kubelet-csr-unapproved", "link-down"],
  ];
  for (const [text, found, other] of cases) {
    await page.fill("[name=text]", text);
    const shown = [found, other].flatMap((key) => [page.locator(`#${key}`).isVisible(), track(page, key).isVisible()]);
    assert.deepEqual(await Promise.all(shown), [true, true, false, false], text);
  }
}));

test("on a phone the filters unfold from one line", () => inReport([demo], { viewport: PHONE }, async (page) => {
  assert.ok((await page.locator(".filters").boundingBox()).height < 50);
  await page.getByRole("button", { name: "Filters" }).click();
  await page.selectOption("[name=node]", "10.20.0.22");
  assert.equal(await page.locator(".nodes > li:visible").count(), 1);
}));

test("the address holds the view, through a reload, a new tab, Back and Forward", () => inReport([demo], {}, async (page) => {
  const view = async (tab) => ({
    ticks: await ticks(tab),
    lanes: await lanes(tab),
    controls: await tab.locator("select, input").evaluateAll((fields) => fields.map((field) => field.value)),
    panel: (await panel(tab).isVisible()) && (await panel(tab).innerText()),
  });
  const views = [await view(page)];
  for (const step of [
    () => page.selectOption("[name=node]", "10.20.0.22"),
    () => page.locator("[name=text]").pressSequentially("link"),
    () => track(page, "link-down").press("Enter"),
    () => page.getByRole("button", { name: "Zoom to it" }).click(),
    () => page.selectOption("[name=clock]", "boot:10.20.0.22"),
    () => page.locator("#_panel a").click(),
  ]) {
    await step();
    views.push(await view(page));
    assert.notDeepEqual(views.at(-1), views.at(-2));
  }
  for (const earlier of views.slice(0, -1).reverse()) assert.deepEqual((await page.goBack(), await view(page)), earlier);
  for (const later of views.slice(1, -1)) assert.deepEqual((await page.goForward(), await view(page)), later);
  await page.reload();
  assert.deepEqual(await view(page), views.at(-2));
  const tab = await page.context().newPage();
  await tab.goto(page.url());
  assert.deepEqual(await view(tab), views.at(-2));
  await page.bringToFront();
  await page.goto(`${page.url().split("#")[0]}#%zz?node=none&state=constructor&clock=boot:none&utc=x_1e999&open=link-down:99`);
  assert.deepEqual(await view(page), views[0]);
}));

test("times are on one named clock, wherever they stand", () => inReport([demo], { timezoneId: "Asia/Kolkata" }, async (page) => {
  const shown = async (mode) => (await page.selectOption("[name=clock]", mode), page.locator(".top time").textContent());
  const asUtc = (text) => Date.parse(`${text.slice(0, 19).replace(" ", "T")}Z`);
  assert.equal(asUtc(await shown("local")) - asUtc(await shown("")), 5.5 * 3600e3);
  assert.match(await shown("boot:10.20.0.23"), /^\+00:12:\d\d since 10\.20\.0\.23 booted$/);
  await track(page, "kubelet-csr-unapproved").press("Enter");
  const times = await page.locator("time").evaluateAll((all) => all.map((time) => [Number(time.dataset.at), time.textContent]));
  const seconds = (text) => (text[0] === "+" ? 1 : -1) * text.slice(1, 9).split(":").reduce((sum, part) => sum * 60 + Number(part), 0);
  const boots = times.map(([at, text]) => at / 1000 - seconds(text));
  assert.ok(times.length > 50 && Math.max(...boots) - Math.min(...boots) <= 2);
  assert.match(await panel(page).locator(".meta").first().innerText(), /since 10\.20\.0\.23 booted/);
  assert.doesNotMatch((await page.locator(".meta").allTextContents()).join(), /\d UTC/);
}));

test("a click or a double click moves nothing, and no lane hides", () => inReport([demo], {}, async (page) => {
  await page.selectOption("[name=state]", "all");
  assert.ok(await page.locator(".chart > .lanes").evaluate((box) => box.scrollHeight <= box.clientHeight));
  const lane = track(page, "link-down");
  for (const block of ["start", "center", "end"]) {
    await lane.evaluate((element, block) => element.scrollIntoView({ block }), block);
    if (block === "start") await page.evaluate(() => scrollBy(0, -40));
    const before = await lane.boundingBox();
    const [x, y] = [before.x + before.width * 0.3, before.y + before.height / 2];
    for (const press of ["click", "dblclick"]) {
      const earlier = await ticks(page);
      await page.mouse[press](x, y);
      assert.equal((await ticks(page)).join() === earlier.join(), press === "click");
      assert.deepEqual([await lane.boundingBox(), await panel(page).isVisible()], [before, true]);
      assert.ok(await lane.evaluate((element, [x, y]) => element.contains(document.elementFromPoint(x, y)), [x, y]), block);
    }
    await page.keyboard.press("0");
    await page.keyboard.press("Escape");
  }
}));

test("Enter takes the focus to the evidence, which steps through the lane, and Escape brings it back", () => inReport([slowEtcd(2)], {}, async (page) => {
  const lane = track(page, "etcd-slow-requests");
  await lane.press("Enter");
  const box = await panel(page).boundingBox();
  assert.ok((await isFocused(panel(page))) && box.y >= 0 && box.y + box.height <= 800);
  assert.ok(await panel(page).locator(".lines .hit").first().isVisible());
  for (const key of ["Tab", "Tab", "Tab", "Enter", "Enter"]) await page.keyboard.press(key);
  assert.equal(await panel(page).locator(".place").first().textContent(), "cp-1/service-logs/etcd.log:31");
  await page.keyboard.press("Escape");
  assert.ok((await panel(page).isHidden()) && (await isFocused(lane)));
}));
