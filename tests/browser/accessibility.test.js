import assert from "node:assert/strict";
import test from "node:test";
import axe from "axe-core";
import { PHONE, inPage, inReport, track, unfoldAll } from "./chromium.js";
import { demo, slowEtcd, talosdiag } from "./support.js";

async function seriousFaults(page) {
  await page.evaluate(axe.source);
  const { violations, passes } = await page.evaluate(() => axe.run());
  assert.ok(passes.some(({ id }) => id === "color-contrast"));
  const serious = violations.filter(({ impact }) => ["serious", "critical"].includes(impact));
  return serious.map(({ id, nodes }) => `${id}: ${nodes[0].html} ${nodes[0].failureSummary}`);
}

for (const colorScheme of ["light", "dark"]) {
  test(`axe finds no serious fault in a report, in ${colorScheme}`, () => inReport([demo, slowEtcd(5), "--baseline", demo], { colorScheme }, async (page) => {
    await track(page, "link-down").press("Enter");
    await page.selectOption("[name=severity]", "warning");
    // The lists of facts and files are long, and each row is like the first.
    await page.evaluate(() => document.querySelectorAll("tr + tr, .evidence + .evidence").forEach((row) => row.remove()));
    await unfoldAll(page);
    assert.deepEqual(await seriousFaults(page), []);
  }));

  test(`axe finds no serious fault in a paste's report on a phone, or in the index, in ${colorScheme}`, async () => {
    const paste = "x509: Ed25519 verification failure\nthe loom failed\n";
    await inReport(["-"], { colorScheme, viewport: PHONE }, async (page) => assert.deepEqual(await seriousFaults(page), []), paste);
    talosdiag(["batch", demo, demo, slowEtcd(1), "-o", "all"]);
    await inPage("all/index.html", { colorScheme }, async (page) => assert.deepEqual(await seriousFaults(page), []));
  });
}
