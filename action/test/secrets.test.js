import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { filesIn, repository } from "./runner.js";
import { DEMO, DEMO_CAUSE, PASTE, answer, tar } from "./samples.js";

const FROM_DEMO = /orchard-(worker|cp)|10\.20\.0\.2|bootstrap token|kubelet-csr/;

function keyPair() {
  const identity = execFileSync("age-keygen", { encoding: "utf8", stdio: "pipe" });
  return { identity, sealed: execFileSync("age", ["-r", /age1\w+/.exec(identity)[0]], { input: DEMO }) };
}

const published = (job) => [job.log, ...job.github.answers.map(({ body }) => body), ...Object.values(job.artifact ?? {})].join("\n");

describe("credentials", { concurrency: 3 }, () => {
  it("says what to rotate, and nowhere where it is", async (t) => {
    const { github, open } = await repository(t);
    const job = await open(github.attach("support.tgz", DEMO));
    assert.match(answer(job), /bootstrap token.*set a new cluster\.token/);
    assert.doesNotMatch(answer(job) + job.log, /manifests\.kubernetes/);
    assert.doesNotMatch(published(job), /manifests\.kubernetes\.talos\.dev\.yaml:\d/);
  });

  it("asks for removal, even when there is nothing to diagnose", async (t) => {
    const { github, open } = await repository(t);
    const job = await open(github.attach("worker.yaml", "machine:\n  token: k3x9qa.0f7d2m5s8w1z4c6b\n"));
    assert.match(answer(job), /\[!CAUTION\]\n.*please remove them[^]*The machine token.*set a new machine\.token/);
    assert.doesNotMatch(published(job), /k3x9qa|worker\.yaml/);
  });
});

describe("an encrypted bundle", { concurrency: 3 }, () => {
  const { identity, sealed } = keyPair();

  it("gets the binary's explanation when no key fits", async (t) => {
    const { github, open } = await repository(t);
    const link = github.attach("support.zip", sealed);
    assert.match(answer(await open(link)), /is encrypted with age/);
    const job = await open(link, { identity: keyPair().identity });
    assert.match(answer(job), /is encrypted with age/);
    assert.equal(job.outputs.decrypted, "");
  });

  it("is opened for later steps, and nothing from it is published", async (t) => {
    const { github, open } = await repository(t);
    const job = await open(PASTE + github.attach("support.zip", sealed), { identity, labels: "true" });
    assert.match(answer(job), /ntp\.example\.com[^]*`support\.zip` is encrypted to the maintainers' key/);
    assert.doesNotMatch(answer(job), /--no-encryption/);
    assert.doesNotMatch(published(job), FROM_DEMO);
    assert.ok(!github.labels.includes("area/tls"));
    const reports = filesIn(job.outputs.decrypted);
    assert.deepEqual(Object.keys(reports), ["issue.html", "issue.json", "issue.md"]);
    assert.match(reports["issue.md"], /orchard-worker-3[^]*kubelet-csr-unapproved/);

    const left = readdirSync(job.temp, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile());
    const onDisk = left.map((entry) => readFileSync(join(entry.parentPath, entry.name), "utf8"));
    assert.doesNotMatch(published(job) + onDisk.join(), /AGE-SECRET-KEY/);
  });

  it("stays private inside another archive", async (t) => {
    const { github, home, open } = await repository(t);
    mkdirSync(join(home, "wrapped"));
    writeFileSync(join(home, "wrapped/support.zip.age"), sealed);
    writeFileSync(join(home, "wrapped/notes.txt"), "collected this morning\n");
    const job = await open(github.attach("wrapped.tgz", tar(join(home, "wrapped"))), { identity });
    assert.match(answer(job), /`wrapped\.tgz` is encrypted/);
    assert.doesNotMatch(published(job), FROM_DEMO);
    assert.equal(job.outputs.status, "");
    assert.match(filesIn(job.outputs.decrypted)["issue.md"], DEMO_CAUSE);
  });

  it("goes only where the workflow sends it", async (t) => {
    const { github, open } = await repository(t);
    const link = github.attach("support.zip", sealed);
    const uploaded = await open(link, { identity, "publish-decrypted": "artifact" });
    assert.match(uploaded.artifact["issue.html"], DEMO_CAUSE);
    assert.doesNotMatch(answer(uploaded) + uploaded.log, FROM_DEMO);
    const commented = await open(link, { identity, "publish-decrypted": "comment" });
    assert.match(answer(commented), DEMO_CAUSE);
    assert.equal(commented.artifact, undefined);
    assert.doesNotMatch(commented.log, FROM_DEMO);
  });
});
