import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { BOT, person, send } from "./mock.js";
import { BINARY, PROJECT, repository } from "./runner.js";
import { DEMO, DEMO_CAUSE, HEALTHY, LOG, PASTE, PROSE, answer, assertSilent } from "./samples.js";

describe("the answer", { concurrency: 3 }, () => {
  it("diagnoses a bundle, and links to the uploaded page", async (t) => {
    const { github, open } = await repository(t);
    const job = await open(`It hangs. ${github.attach("support.tgz", DEMO)}`);
    assert.match(answer(job), DEMO_CAUSE);
    assert.match(answer(job), /\]\(http:\S+\/artifacts\/2\)/);
    assert.doesNotMatch(answer(job), /It hangs/);
    assert.deepEqual(Object.keys(job.artifact), ["issue.html"]);
    assert.match(job.artifact["issue.html"], DEMO_CAUSE);
    assert.deepEqual(job.outputs, { status: "problems", "comment-url": github.answers[0].html_url, decrypted: "" });
    assert.deepEqual(github.labels, []);
    assert.deepEqual(readdirSync(job.temp).filter((name) => name.startsWith("talosdiag-input")), []);
  });

  it("is one comment, which follows the issue and goes with its cause", async (t) => {
    const { github, open, edit } = await repository(t);
    assert.match(answer(await open(PASTE)), /issue\.md:5\b/);
    await edit(`${PASTE}\nThanks.`);
    assert.deepEqual(github.writes, ["POST"]);
    assert.match(answer(await edit(github.attach("support.tgz", DEMO))), DEMO_CAUSE);
    await edit(PROSE);
    assert.deepEqual(github.writes, ["POST", "PATCH", "DELETE"]);
    assert.deepEqual(github.comments, []);
  });

  it("is silence for prose, an empty issue and files that hold no failure", async (t) => {
    const { github, open } = await repository(t);
    assertSilent(await open(null));
    assertSilent(await open(`${PROSE} ${github.attach("idea.pdf", "%PDF-")} ${github.attach("notes.txt", PROSE)}`));
    assert.equal(github.downloads.length, 2, "only notes.txt, and its redirect");
  });

  it("joins pasted output and attachments in one report", async (t) => {
    const { github, open } = await repository(t);
    assert.match(answer(await open(PASTE + github.attach("support.tgz", HEALTHY))), /issue\.md:5\b/);
    assert.match(github.answers[0].body, /\| Node \|/);
  });

  it("says why an attached bundle cannot be read", async (t) => {
    const { github, open } = await repository(t);
    assert.match(answer(await open(github.attach("support.zip", ""))), /support\.zip is empty/);
  });

  it("leads with the reporter's newest bundle, and keeps other captures apart", async (t) => {
    const { github, comment } = await repository(t);
    github.issue.body = github.attach("support.tgz", DEMO);
    const fixed = github.comment(`After the fix: ${github.attach("support.tgz", HEALTHY, "orchard/cluster")}`);
    const job = await comment(`Me too ${github.attach("dmesg.txt", LOG)}`, person("passer-by"));
    const [lead, earlier, other] = answer(job).split("<details><summary>From ");
    assert.ok(lead.includes(fixed.html_url) && lead.includes("## talosdiag: Healthy"));
    assert.match(earlier, DEMO_CAUSE);
    assert.match(other, /dmesg\.txt:2/);
    assert.equal(Object.keys(job.artifact).length, 3);
    assert.equal(job.outputs.status, "healthy");
  });

  it("goes when the comment with the attachment is edited or deleted", async (t) => {
    const { github, comment, trigger } = await repository(t);
    const link = github.attach("dmesg.txt", LOG);
    answer(await comment(link));
    github.comments[0].body = "removed";
    await trigger("issue_comment", { action: "edited", comment: github.comments[0], changes: { body: { from: link } } });
    assert.equal(github.answers.length, 0);
    answer(await comment(link));
    await trigger("issue_comment", { action: "deleted", comment: github.comments.splice(1, 1)[0] });
    assert.equal(github.answers.length, 0);
  });

  it("makes no request for events that change nothing", async (t) => {
    const { github, comment, trigger } = await repository(t);
    const link = github.attach("dmesg.txt", LOG);
    assertSilent(await comment(PASTE));
    assertSilent(await comment(link, { login: "other[bot]", type: "Bot" }));
    assertSilent(await comment(`<!-- talosdiag-action  -->\n${link}`, person("maintainer")));
    assertSilent(await trigger("issues", { action: "edited", changes: { title: { from: "old" } } }));
    assertSilent(await trigger("issues", { action: "labeled" }));
    github.issue.pull_request = {};
    assertSilent(await comment(link));
    assert.deepEqual(github.requests, []);
  });

  it("never analyses a report, whether pasted, quoted or attached", async (t) => {
    const { github, open, comment } = await repository(t);
    const [markdown, text] = ["markdown", "text"].map((format) =>
      execFileSync(BINARY, [join(PROJECT, "testdata/demo"), "-f", format], { encoding: "utf8", stdio: "pipe" }),
    );
    assertSilent(await open(`### Summary\n\n${markdown}\nAnd in the terminal:\n\`\`\`\n${text}\`\`\`\n${PROSE}`));
    assertSilent(await comment(`${LOG.replace(/^/gm, "> ")}\n\n${github.attach("report.md", markdown)}`));
    assert.match(answer(await open(`${markdown}\n${PASTE}`)), /ntp\.example\.com/);
    assert.doesNotMatch(github.answers[0].body, DEMO_CAUSE);
  });

  it("leaves alone a person's comment that copies the marker", async (t) => {
    const { github, open } = await repository(t);
    const copy = github.comment("<!-- talosdiag-action  -->\nmine", person("passer-by"));
    answer(await open(PASTE));
    assert.match(copy.body, /mine$/);
  });

  it("finds its comment under a person's token, and removes a double", async (t) => {
    const { github, open } = await repository(t);
    github.tokenUser = person("maintainer");
    for (const user of [BOT, github.tokenUser, github.tokenUser]) github.comment("<!-- talosdiag-action  -->\nold", user);
    assert.match(answer(await open(PASTE)), /talosdiag: Problems/);
    assert.deepEqual(github.writes, ["DELETE", "PATCH"]);
  });

  it("keeps the issue's text out of the shell, the log and the comment's markup", async (t) => {
    const { github, home, open } = await repository(t);
    const words = "$(touch made) `touch made` @somebody";
    const links = ["--redact=none", "..%60%24%28touch%20made%29.txt", "issue.md"].map((name) => github.attach(name, LOG));
    const job = await open(`::error::${words}\n${PASTE.replace("no such host", `no such host ${words}`)}\n${links.join("\n")}`);
    assert.match(answer(job), /Redaction: standard/);
    assert.doesNotMatch(answer(job).replace(/^(`{3,})text\n[^]*?\n\1$/gm, "").replace(/(`+).+?\1/g, ""), /@somebody/);
    assert.doesNotMatch(job.log, /touch|::error/);
    assert.ok(!readdirSync(home, { recursive: true }).some((name) => name.endsWith("made")));
  });

  it("takes the workflow's masking, signatures, ignored ids and choice of no artifact", async (t) => {
    const { github, home, open } = await repository(t);
    mkdirSync(join(home, "ours"));
    const shown = execFileSync(BINARY, ["signatures", "show", "kubelet-csr-unapproved", "--toml"], { encoding: "utf8" });
    writeFileSync(join(home, "ours/kubelet-csr-unapproved.toml"), shown.replace(/^title = .*/m, 'title = "Ask the certificate desk"'));
    const inputs = { redact: "strict", signatures: "ours", ignore: "time-not-synced, link-down", artifact: "false" };
    const job = await open(github.attach("support.tgz", DEMO), inputs);
    assert.match(answer(job), /Ask the certificate desk/);
    assert.doesNotMatch(answer(job), /orchard-worker|`time-not-synced`|Download the full report/);
    assert.equal(job.artifact, undefined);
  });

  it("labels by area, once, and only for the reporter's posts", async (t) => {
    const { github, open, edit, comment } = await repository(t);
    const inputs = { labels: "true" };
    answer(await comment(github.attach("support.tgz", DEMO), person("passer-by"), inputs));
    assert.deepEqual(github.labels, []);
    github.fault("POST", /labels$/, (response) => send(response, 422, { message: "Validation Failed" }));
    assert.match((await open(github.attach("support.tgz", DEMO), inputs)).log, /::warning::The labels were not added/);
    await edit(github.issue.body, inputs);
    assert.deepEqual(github.labels, ["area/network", "area/tls"]);
    github.labels = [];
    answer(await edit(github.issue.body, inputs));
    assert.deepEqual(github.labels, []);
  });
});
