import assert from "node:assert/strict";
import { existsSync, readFileSync } from "node:fs";
import { dirname, join } from "node:path";
import test from "node:test";
import { cataloguePages, sitemap } from "../../web/builder/catalogue.js";
import { dist, visit } from "./site.js";
import { talosdiag } from "./support.js";

const signatures = JSON.parse(talosdiag(["signatures", "list", "--format", "json"]));

test("every id has a page, and no link within the site is broken", () => {
  for (const path of ["index.html", "signatures.html", ...signatures.map(({ id }) => `signatures/${id}.html`)]) {
    for (const [, link] of readFileSync(join(dist, path), "utf8").matchAll(/ href="(?!https?:|data:)([^"]*)"/g)) {
      assert.ok(existsSync(join(dist, dirname(path), link)), `${path} links to ${link}`);
    }
  }
});

test("words and pasted errors find a signature, whose page has its fix", async () => {
  const { id, fix } = signatures.find(({ id }) => id === "kubelet-csr-unapproved");
  const events = await visit("signatures.html", async (page) => {
    const found = (query) => page.locator("#search").fill(query).then(() => page.locator("#signatures small").allTextContents());
    assert.deepEqual(await found("no such zebra"), []);
    assert.equal((await found("")).length, signatures.length);
    assert.ok((await found("Approval KUBELET")).some((traits) => traits.endsWith(id)));
    const [first] = await found("[ 61.2] [talos] diagnostic still active: kubelet server certificate rotation is enabled, but CSR is not approved");
    assert.ok(first.endsWith(id));
    await page.locator("#signatures a").first().click();
    const article = await page.locator("article").textContent();
    assert.ok(article.includes(fix.trim().split("\n")[0].replaceAll("`", "")));
    assert.ok(article.includes("but CSR is not approved") && !article.includes("diagnostic resolved"));
  });
  assert.deepEqual(events, []);
});

test("a page shows paragraphs, suspects, the area and aliases, all as text", () => {
  const signature = {
    ...{ id: "jam", title: "A <b>jam</b>", severity: "error", cause: "One.\n\nTwo `<node>`.", fix: "", area: "kernel", aliases: ["old-jam", "../x"] },
    ...{ links: ["javascript:alert(1)"], explains: [], matches: ['"><i>'], suspects: [{ name: "it is stuck", cause: "Dust.", fix: "Blow." }] },
  };
  const pages = cataloguePages([signature]);
  assert.deepEqual([...pages.keys()], ["signatures.html", "signatures/old-jam.html", "signatures/jam.html"]);
  const page = pages.get("signatures/old-jam.html");
  for (const part of ["<p>One.</p>", "<p>Two <code>&#60;node&#62;</code>.</p>", "it is stuck", "<p>Blow.</p>", "kernel", 'canonical" href="jam.html"']) {
    assert.ok(page.includes(part), part);
  }
  assert.doesNotMatch([...pages.values()].join(), /<b>jam|<i>|javascript:|<h2>Fix/);
  assert.match(sitemap([signature], "https://example.org/tool"), /<loc>https:\/\/example.org\/tool\/signatures\/jam.html</);
});
