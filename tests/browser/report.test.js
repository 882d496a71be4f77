// What the page says, and that it is safe, small and readable.

import assert from "node:assert/strict";
import { cpSync, mkdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import test from "node:test";
import { PHONE, inPage, inReport, lanes, ticks, track, unfoldAll } from "./chromium.js";
import { bundles, demo, folder, put, root, slowEtcd, talosdiag } from "./support.js";

for (const bundle of bundles()) {
  test(`${basename(bundle)} is small, answers in two screens, quotes every bar and fits a phone`, () => inReport([bundle], {}, async (page) => {
    assert.ok(statSync(join(folder, "report.html")).size < 2e6);
    const firstLane = await page.locator(".lane:not(.axis)").first().boundingBox();
    assert.ok(firstLane.y + firstLane.height < 1600, `the timeline starts at ${firstLane.y}`);
    assert.equal(await page.locator("#_causes .advice:visible").count(), 0);
    const { findings } = JSON.parse(await page.locator("#_data").textContent());
    assert.deepEqual(findings.filter(({ episodes }) => episodes.some((episode) => !episode[6])).map(({ key }) => key), []);

    await page.selectOption("[name=state]", "all");
    await page.setViewportSize(PHONE);
    const isCut = (label) => label.scrollWidth > label.clientWidth + 1 || label.scrollHeight > label.clientHeight + 2;
    assert.equal(await page.evaluate(`[...document.querySelectorAll(".lane .label span")].filter(${isCut}).length`), 0);
    await page.selectOption("[name=lanes]", "node");
    await page.locator(".lane svg[tabindex]").first().click();
    await page.getByRole("button", { name: "Zoom to it" }).click();
    await unfoldAll(page);
    assert.ok(await page.evaluate((width) => document.documentElement.scrollWidth <= width, PHONE.width));
  }));
}

test("the lead opens with its step and its proof, and another cause is one line until it is opened", () => inReport([demo], {}, async (page) => {
  assert.deepEqual(await page.locator(".lead > .advice .caption").allTextContents(), ["What to do", "Why"]);
  assert.ok(await page.locator(".lead .proof").first().isVisible());
  const other = page.locator("#kubelet-csr-unapproved");
  assert.ok((await other.boundingBox()).height < 45);
  await other.locator("summary").first().click();
  assert.ok(await other.locator(".proof").first().isVisible());
}));

test("commands stand apart with a button, and they and the Markdown can be copied", () => inReport([demo], {}, async (page) => {
  const clipboard = async (toast) => (await page.getByText(toast).waitFor(), page.evaluate(() => navigator.clipboard.readText()));
  await page.locator("a.label[href='#kubelet-csr-unapproved']").click();
  const command = page.locator("#kubelet-csr-unapproved .command").first();
  await command.getByRole("button").click();
  assert.match(await clipboard("Copied the command"), /^kubectl /);
  assert.equal(await clipboard("Copied the command"), await command.locator("code").textContent());
  await page.getByRole("button", { name: "Copy as Markdown" }).click();
  assert.equal(await clipboard("Copied the Markdown"), talosdiag([demo, "-f", "markdown"]));
}));

test("a risky procedure opens as a whole", () => {
  put("own/belt.toml", `id = "belt"\ntitle = "The belt is torn"\nseverity = "error"\ncause = "Age."\nfix = "Last, {procedure:wipe-var}."\n[[match]]\ncontains = "the belt is torn"\n`);
  return inReport(["-", "--signatures", "own"], {}, async (page) => {
    assert.equal(await page.locator(".lead .command:visible").count(), 0);
    await page.locator(".lead details.paragraph summary").click();
    assert.match(await page.locator(".lead details.paragraph").innerText(), /What is lost[^]*Check first[^]*Back up[^]*reset/);
  }, "the belt is torn\n");
});

test("a fix of several paragraphs is shown whole, and a command that it forbids has no button", () => {
  const paragraphs = ["Oil the gears.", "First save them with `talosctl -n a etcd snapshot db`.", "Do not run `talosctl -n a reset` yet.", "Then run `talosctl -n a wipe disk sdb`.", "Last, check the loom."];
  put("own/gears.toml", `id = "gears"\ntitle = "The gears are dry"\nseverity = "error"\ncause = "No oil."\nfix = ${JSON.stringify(paragraphs.join("\n\n"))}\n[[match]]\ncontains = "the gears are grinding"\n`);
  return inReport(["-", "--signatures", "own"], {}, async (page) => {
    assert.equal(await page.locator(".lead .paragraph:visible").count(), 5);
    assert.deepEqual(await page.locator(".lead .command code").allTextContents(), ["talosctl -n a etcd snapshot db", "talosctl -n a wipe disk sdb"]);
    assert.match(await page.locator(".lead .command", { hasText: "Destructive" }).innerText(), /wipe disk/);
    assert.equal((await page.locator(".lead .paragraph").last().innerText()).trim(), paragraphs[4]);
  }, "the gears are grinding\n");
});

test("a measure is plotted for each node on one scale, the worst first", () => inReport([slowEtcd(3)], {}, async (page) => {
  const rows = page.locator("#etcd-slow-requests .series");
  const labels = (await rows.allTextContents()).map((text) => text.trim().replace(/\s+/g, " "));
  assert.deepEqual(labels, ["cp-3 worst 411 ms", "cp-2 worst 311 ms", "cp-1 worst 211 ms"]);
  const heights = await rows.locator("path").evaluateAll((paths) => paths.map((path) => path.getBBox().height));
  assert.deepEqual(heights, [100, 75, 51]);
}));

test("the nodes past the first few can be opened", () => inReport([slowEtcd(9)], {}, async (page) => {
  await page.locator("a.label[href='#etcd-slow-requests']").click();
  const names = page.locator("#etcd-slow-requests .names").first();
  assert.equal((await names.innerText()).match(/cp-\d/g).length, 4);
  await names.getByText("and 5 more").click();
  assert.equal(new Set((await names.innerText()).match(/cp-\d/g)).size, 9);
}));

test("what explains a finding is named by its title, and linked", () => inReport([demo], {}, async (page) => {
  await unfoldAll(page);
  const link = page.locator(".explained a[href='#kubelet-csr-unapproved']").first();
  assert.equal(await link.textContent(), await page.locator("#kubelet-csr-unapproved > summary .title").textContent());
  await link.click();
  assert.ok((await page.locator("#kubelet-csr-unapproved").boundingBox()).y < 100);
}));

test("an empty timeline blames the filters only when one is set", () => inReport([join(root, "testdata/scenarios/healthy")], {}, async (page) => {
  assert.doesNotMatch(await page.locator("main").innerText(), /fits the filters/);
  await page.fill("[name=text]", "zebra");
  assert.match(await page.locator("main").innerText(), /No finding fits the filters/);
}));

test("with a baseline, new findings come first, then upgrades, and the other facts are folded", () => {
  cpSync(demo, join(folder, "before"), { recursive: true });
  for (const node of ["10.20.0.11", "10.20.0.21"]) {
    for (const [file, from, to] of [["summary", "v1.11.2", "v1.10.7"], ["resources/timeserverstatuses.net.talos.dev.yaml", "time.cloudflare.com", "pool.ntp.org"]]) {
      put(`before/${node}/${file}`, readFileSync(join(demo, node, file), "utf8").replaceAll(from, to));
    }
  }
  return inReport([demo, slowEtcd(1), "--baseline", "before"], {}, async (page) => {
    const shown = (await page.locator("#_baseline .change:visible").allInnerTexts()).map((text) => text.replace(/\s+/g, " "));
    assert.match(shown[0], /^New /);
    assert.equal(shown.at(-1), "Version talos: v1.10.7 → v1.11.2 on 10.20.0.11, 10.20.0.21");
    assert.doesNotMatch(shown.join(), /pool\.ntp\.org → /);
    await page.getByText("Other changed facts").click();
    assert.match(await page.locator("#_baseline").innerText(), /pool\.ntp\.org → time\.cloudflare\.com/);
  });
});

test("the index ranks an error above a warning, says why, puts junk last, and its reports link back", async () => {
  const signature = (id, severity) => `id = "${id}"\ntitle = "The ${id} is stuck"\nseverity = "${severity}"\ncause = "Rust."\nfix = "Oil it."\n[[match]]\ncontains = "the ${id} will not move"\n`;
  put("ranked/crank.toml", signature("crank", "error"));
  put("ranked/lever.toml", signature("lever", "warning"));
  const log = (hours, words) => hours.map((hour) => `kern: info: [2025-03-03T${hour}:00:00Z]: ${words}\n`).join("");
  put("inbox/error/a/dmesg.log", log(["02", "05", "08", "11"], "the crank will not move") + log(["12"], "all is quiet"));
  put("inbox/warning/a/dmesg.log", log(["12"], "the lever will not move"));
  put("inbox/junk", "qwert");
  cpSync(join(root, "testdata/scenarios/healthy"), join(folder, "inbox/healthy"), { recursive: true });
  talosdiag(["batch", ...["junk", "healthy", "warning", "error"].map((name) => `inbox/${name}`), "--signatures", "ranked", "-o", "triage"]);
  await inPage("triage/index.html", {}, async (page) => {
    assert.deepEqual(await page.locator("tbody th").allInnerTexts(), ["error", "warning", "healthy", "junk"]);
    assert.deepEqual((await page.locator(".reason").allInnerTexts()).slice(0, 2), ["error at worst, comes and goes, 1 open cause", "warning at worst, going on now, 1 open cause"]);
    assert.match(await page.locator("tbody tr").last().innerText(), /nothing recognised/);
    await page.getByRole("link", { name: "warning", exact: true }).click();
    await page.getByRole("link", { name: "All inputs" }).click();
    await page.getByText("4 inputs, the worst first").waitFor();
  });
});

test("in a sandboxed frame, filters, zoom, links and copying work without an address or a clipboard", () => {
  const report = talosdiag([demo, "-f", "html", "-o", "-"]).replaceAll("&", "&amp;").replaceAll('"', "&quot;");
  put("host.html", `<!doctype html><meta charset="utf-8"><iframe sandbox="allow-scripts" width="1200" height="700" srcdoc="${report}"></iframe>`);
  return inPage("host.html", { permissions: [], allowed: /Clipboard API|permissions policy/i }, async (page) => {
    const [frame, entries] = [page.frames()[1], await page.evaluate(() => history.length)];
    await frame.fill("[name=text]", "carrier");
    await frame.press("[name=text]", "Enter");
    const whole = await ticks(frame);
    await track(frame, "link-down").press("Enter");
    await frame.getByRole("button", { name: "Zoom to it" }).click();
    assert.notDeepEqual(await ticks(frame), whole);
    await frame.locator("#_panel a").click();
    assert.ok(await frame.locator("#link-down > .advice").isVisible());
    await frame.getByRole("button", { name: "Copy as Markdown" }).click();
    await frame.getByText("Copied the Markdown").waitFor();
    await frame.evaluate(() => (document.execCommand = () => false));
    await frame.getByRole("button", { name: "Copy as Markdown" }).click();
    assert.match(await frame.getByLabel("Text to copy").last().inputValue(), /^## talosdiag/);
    assert.deepEqual([frame.url(), await page.evaluate(() => history.length)], ["about:srcdoc", entries]);
  });
});

test("without scripts the answer, its proof and the timeline are there", () => inReport([demo], { javaScriptEnabled: false }, async (page) => {
  assert.match(await page.locator("h1").textContent(), /waits for a time server/);
  await page.getByText("Evidence and sources").first().click();
  assert.ok(await page.locator(".evidence pre").first().isVisible());
  assert.ok((await page.locator(".lane rect.bar").count()) > 3 && (await page.locator(".mark").count()) > 1);
  assert.ok(await page.locator(".filters").isHidden());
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
    await page.locator(".lane:has(a) svg").click();
    assert.ok((await page.locator("#_panel pre").textContent()).includes(hostile));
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
    assert.ok((await page.locator(".lead h2").first().boundingBox()).y < 600);
    await page.selectOption("[name=lanes]", "node");
    assert.equal((await lanes(page)).length, 50);
  });
});
