// Functions that make no request. Addresses here are only strings.
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { test } from "node:test";
import { attachmentAt, attachmentsIn, redirectTarget, withoutAttachments } from "../src/addresses.js";
import { commentText, labelsAdded } from "../src/comment.js";
import { areasOf } from "../src/judge.js";
import { lines } from "../src/markdown.js";
import { sourceDigest } from "../src/plan.js";
import { withoutReports } from "../src/posts.js";
import { ACTION, PROJECT } from "./runner.js";

const SERVER = "https://github.com";
const FILE = `${SERVER}/user-attachments/files/12/support.zip`;

test("attachments are found in links, tags and prose", () => {
  const text = `[a](${FILE}) <a href="${SERVER}/orchard/my.cluster/files/13/dmesg%20(1).txt">, or see ${FILE}?raw=1#top, and ${FILE}.`;
  const found = attachmentsIn(text.replace("(1)", "%281%29"), SERVER);
  assert.deepEqual(found.map(({ name }) => name), ["support.zip", "dmesg_1_.txt", "support.zip", "support.zip"]);
  assert.deepEqual([found[0].url, found[2].url, found[3].url], [FILE, FILE, FILE]);
  assert.equal(withoutAttachments(`[a](${FILE}) ${SERVER}/x`, SERVER), `[a]() ${SERVER}/x`);
});

test("no other address is an attachment", () => {
  for (const address of [
    FILE.replace("https", "http"),
    FILE.replace("github.com", "example.com"),
    FILE.replace("github.com", "github.com.example.com"),
    FILE.replace("github.com", "github.com@example.com"),
    FILE.replace("github.com", "user:word@github.com"),
    FILE.replace("github.com", "github.com:8443"),
    FILE.replace("github.com", "gist.github.com"),
    FILE.replace("github.com", "192.0.2.1"),
    FILE.replace("support.zip", "../../../settings"),
    FILE.replace("support.zip", "%2e%2e/x"),
    FILE.replace("support.zip", "..%2F..%2Fsettings"),
    FILE.replace("support.zip", "screen.PNG"),
    `${SERVER}/user-attachments/assets/0b1c2d3e-aaaa-bbbb-cccc-0123456789ab`,
    `${SERVER}/orchard/cluster/raw/files/12/x.txt`,
    `${SERVER}/orchard/cluster/releases/download/v1/x.zip`,
    "https://",
  ]) {
    assert.equal(attachmentAt(address, SERVER), undefined, address);
  }
});

test("a redirect may lead only to GitHub's file storage", () => {
  const storage = "https://objects.githubusercontent.com/github-production-repository-file-5c1aeb/1/12?X-Amz-Signature=a%2Fb";
  assert.equal(redirectTarget(storage, FILE, SERVER), storage);
  assert.equal(redirectTarget("/orchard/renamed/files/12/a.zip", FILE, SERVER), `${SERVER}/orchard/renamed/files/12/a.zip`);
  for (const location of [
    storage.replace("https", "http"),
    storage.replace(".com/", ".com.example.com/"),
    storage.replace("objects", "raw"),
    "https://other-bucket.s3.amazonaws.com/12",
    "//example.com/12",
    "https://192.0.2.1/12",
    "file:///support.zip",
    `blob:${SERVER}/12`,
    "/login?return_to=12",
  ]) {
    assert.equal(redirectTarget(location, FILE, SERVER), undefined, location);
  }
  assert.equal(redirectTarget(storage, "https://git.example.com/a", "https://git.example.com"), undefined);
});

test("a pasted report is emptied, and the lines around it keep their numbers", () => {
  assert.equal(withoutReports("a\r\n## talosdiag: Problems\r\nb\r\n<sub>talosdiag 0.1.0.</sub>\r\nc"), "a\n\n\n\nc");
  assert.equal(withoutReports("> ## talosdiag: Problems\n> b\n\nc"), "\n\n\nc");
  assert.equal(withoutReports("```\n$ talosdiag x\nPROBLEMS: a\nb\n```\nc"), "```\n$ talosdiag x\n\n\n```\nc");
});

test("long reports are cut between sections, to what GitHub accepts", () => {
  const section = `### Cause\n\n<details><summary>Evidence</summary>\n\n\`\`\`\`text\n### quoted\n\`\`\`\n${"é".repeat(900)}\n\`\`\`\`\n\n</details>\n\n`;
  const report = { post: "comment-1", url: `${SERVER}/o/r/issues/7#issuecomment-1`, status: "problems", markdown: `## talosdiag: Problems\n\n${section.repeat(34)}` };
  const unread = Array(50).fill({ name: "n".repeat(80), reason: "it redirects too often" });
  const credentials = Array(2).fill({ what: "a private key", remedy: "replace it" });
  const text = commentText({ reports: Array(50).fill(report), credentials, withheld: [], unread, overLimit: 0 }, [], FILE);
  assert.ok(Buffer.byteLength(text) <= 65_536 && Buffer.byteLength(text) > 60_000);
  assert.equal(text.match(/<details>/g).length, text.match(/<\/details>/g).length);
  assert.equal([...lines(text)].at(-1).fenced, false);
  assert.equal(text.match(/^> - A private key: replace it\.$/gm).length, 1);
  assert.match(text, /The rest is left out[^]*Reports left out to fit a comment: \d+/);
});

test("labels survive in the marker, whatever they hold", () => {
  const labels = ["area: network", "a-->b&c"];
  assert.deepEqual(labelsAdded(commentText({ reports: [], credentials: [], withheld: [], unread: [] }, labels, "")), labels);
  assert.deepEqual(labelsAdded(undefined), []);
});

test("only open root causes with an area give one", () => {
  const cause = { state: "active", severity: "error", root: null };
  const others = [{ state: "resolved" }, { state: "harmless" }, { severity: "info" }, { root: "x" }, { area: "general" }, { area: undefined }];
  const findings = [{ ...cause, area: "etcd" }, ...others.map((other) => ({ ...cause, area: "disks", ...other }))];
  assert.deepEqual(areasOf({ findings }), ["etcd"]);
  const step = [{ ...cause, key: "step", area: "steps" }, { ...cause, root: "step", area: "network" }];
  assert.deepEqual(areasOf({ findings: step }), ["network"]);
});

test("the cache key follows everything that the package builds from", async (t) => {
  const folder = mkdtempSync(join(tmpdir(), "talosdiag-action-"));
  t.after(() => rmSync(folder, { recursive: true }));
  const packaged = JSON.parse(/^include = (.*)/m.exec(readFileSync(join(PROJECT, "Cargo.toml"), "utf8"))[1]);
  const files = ["Cargo.toml", "Cargo.lock", ...packaged.filter((name) => !/README|LICENSE/.test(name))].map((name) => {
    if (!name.includes(".")) mkdirSync(join(folder, name));
    return join(folder, name, name.includes(".") ? "" : "file");
  });
  for (const file of files) writeFileSync(file, "old");
  const digests = new Set([await sourceDigest(folder)]);
  for (const file of files) {
    writeFileSync(file, "new");
    digests.add(await sourceDigest(folder));
  }
  assert.equal(digests.size, files.length + 1);
});

test("no script holds an expression, and no step sees the event through one", () => {
  for (const step of ACTION.runs.steps) assert.doesNotMatch(step.run ?? "", /\$\{\{/);
  assert.doesNotMatch(JSON.stringify(ACTION), /github\.event/);
});

test("the manual names every input and output", () => {
  const manual = readFileSync(join(PROJECT, "docs/triage.md"), "utf8");
  for (const name of Object.keys({ ...ACTION.inputs, ...ACTION.outputs })) assert.ok(manual.includes(`\`${name}\``), name);
});

test("the lockfile pins content, and names no registry", () => {
  const { packages } = JSON.parse(readFileSync(join(PROJECT, "action/package-lock.json"), "utf8"));
  for (const [name, { integrity, resolved }] of Object.entries(packages)) assert.ok(!name || (integrity && !resolved), name);
});
