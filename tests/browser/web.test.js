import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, readFileSync, readdirSync, statSync, truncateSync, writeFileSync } from "node:fs";
import { basename, join } from "node:path";
import test from "node:test";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { parse } from "smol-toml";
import { dist, downloaded, inTool, launch, outcome, served, site, visit } from "./site.js";
import { bundles, folder, root, talosdiag } from "./support.js";

const PASTE = "error executing bootstrap: x509: Ed25519 verification failure\n";
const run = (program, ...args) => execFileSync(program, args, { cwd: folder, encoding: "utf8", stdio: "pipe" });

function put(name, content) {
  writeFileSync(join(folder, name), content);
  return join(folder, name);
}

/** A browser takes files, so a folder is packed. */
function asFile(path) {
  if (statSync(path).isFile()) return path;
  const archive = join(folder, `${basename(path)}.tar.gz`);
  const files = readdirSync(path, { recursive: true }).filter((name) => statSync(join(path, name)).isFile());
  run("tar", "-czf", archive, "-C", path, ...files.sort());
  return archive;
}

function signatureSamples() {
  const [signatures, samples] = [join(root, "signatures"), join(folder, "signature-samples")];
  mkdirSync(samples);
  for (const name of readdirSync(signatures, { recursive: true }).filter((name) => name.endsWith(".toml"))) {
    const sample = parse(readFileSync(join(signatures, name), "utf8")).test?.find(({ input }) => input);
    if (sample) writeFileSync(join(samples, `${basename(name, ".toml")}.txt`), sample.input);
  }
  return samples;
}

function binaryError(args) {
  try {
    talosdiag([...args, "-f", "json"]);
  } catch (error) {
    return error.stderr.replace(/^talosdiag: /, "").trim();
  }
  assert.fail("the binary took it");
}

async function assertSameJson(page, args) {
  assert.equal(await outcome(page), "");
  assert.equal(String((await downloaded(page, "Download the JSON")).bytes), talosdiag([...args, "-f", "json"]));
}

async function paste(page, text) {
  await page.locator("#paste").fill(text);
  await page.locator("#analyse").click();
}

const choose = (page, ...files) => page.locator("#files").setInputFiles(files);
const remove = (page) => page.getByRole("button", { name: "Remove" }).click();
const samples = [...bundles(), signatureSamples()].map(asFile);
const [demo] = samples;

test("the download is under 2.5 MB gzipped", () => {
  assert.ok(gzipSync(readFileSync(join(dist, "index.html"))).length < 2.5e6);
});

for (const sample of samples) {
  test(`${basename(sample)} gives the binary's JSON`, () =>
    inTool(async (page) => {
      await choose(page, sample);
      await assertSameJson(page, [sample]);
    }));
}

test("the demo gives the binary's report, Markdown and masked copy at each level", () =>
  inTool(async (page) => {
    await page.locator("#demo").click();
    assert.equal(await outcome(page), "");
    for (const level of ["standard", "strict", "none"]) {
      await page.locator("#level").selectOption(level);
      const args = [demo, "--redact", level];
      await assertSameJson(page, args);
      const report = await downloaded(page, "Download the report");
      assert.deepEqual([report.name, String(report.bytes)], ["demo-report.html", talosdiag([...args, "-o", "-"])]);
      await page.locator("#copy-markdown").click();
      await page.getByText("Copied the Markdown").waitFor();
      assert.equal(await page.evaluate(() => navigator.clipboard.readText()), talosdiag([...args, "-f", "markdown"]));
      assert.equal(await page.locator("#unmasked").isVisible(), level === "none");
      assert.equal(await page.locator("#copies button").count(), level === "none" ? 0 : 1);
      if (level === "none") continue;
      const copy = await downloaded(page, "masked copy");
      talosdiag(["redact", ...args, "-o", copy.name]);
      assert.equal(copy.name, "demo-masked.zip");
      const unzipped = (zip) => run("python3", "-c", "import sys, zipfile; print([(e.filename, e.CRC) for e in zipfile.ZipFile(sys.argv[1]).infolist()])", zip);
      assert.equal(unzipped(put("from-page.zip", copy.bytes)), unzipped(copy.name));
    }
  }));

test("chosen, dropped and pasted inputs make one report, without the demo", () =>
  inTool(async (page) => {
    await page.locator("#demo").click();
    await outcome(page);
    await choose(page, samples[1]);
    const dropped = "kernel: Out of memory: Killed process 12 (etcd)\n";
    await page.evaluate((text) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([text], "dropped.log"));
      document.body.dispatchEvent(new DragEvent("drop", { dataTransfer, bubbles: true, cancelable: true }));
    }, dropped);
    await paste(page, PASTE);
    await assertSameJson(page, [samples[1], put("dropped.log", dropped), put("paste.txt", PASTE)]);
  }));

test("the report works in a frame that cannot reach the page, and all fits a phone", () =>
  inTool(
    async (page) => {
      await page.locator("#demo").click();
      const report = page.frameLocator("iframe");
      await report.locator(".axis text").first().waitFor();
      const frame = page.frames()[1];
      assert.deepEqual(await frame.evaluate(() => [origin, getComputedStyle(document.body).boxSizing]), ["null", "border-box"]);
      await report.locator('a[href="#_timeline"]').first().click();
      await frame.waitForFunction(() => location.href === "about:srcdoc#_timeline" && scrollY > 0);
      const target = await report.locator('a[href^="https:"]').first().evaluate((link) => {
        addEventListener("click", (event) => event.preventDefault());
        link.click();
        return link.target;
      });
      assert.equal(target, "_blank");
      assert.ok(await page.evaluate(() => document.documentElement.scrollWidth <= innerWidth));
    },
    { viewport: { width: 375, height: 800 } },
  ));

test("the policy stops a request from the page, the frame and a worker", async () => {
  await visit("index.html", async (page) => {
    await paste(page, PASTE);
    await page.frameLocator("iframe").locator("h1").waitFor();
    const attempt = `fetch("${site}site.css", { mode: "no-cors" }).then(() => "sent", () => "stopped")`;
    for (const frame of page.frames()) assert.equal(await frame.evaluate(attempt), "stopped");
    const inWorker = (code) => new Promise((done) => (new Worker(URL.createObjectURL(new Blob([code]))).onmessage = ({ data }) => done(data)));
    assert.equal(await page.evaluate(inWorker, `${attempt}.then(postMessage)`), "stopped");
  });
  assert.equal(served.length, 1);
});

test("the page works from a file, offline", async () => {
  const check = async (page) => {
    await paste(page, PASTE);
    await assertSameJson(page, [put("paste.txt", PASTE)]);
  };
  assert.deepEqual(await visit(pathToFileURL(join(dist, "index.html")).href, check, { offline: true }), []);
});

test("a credential is warned of with its place, and markup stays text", () =>
  inTool(async (page) => {
    const name = "<img src=x onerror=alert(1)>.yaml";
    const config = `version: v1alpha1\nmachine:\n  type: worker\n  token: a1b2c3.d4e5f6g7h8i9j0k1\n# </script><script>alert(1)</script>\n${PASTE}`;
    await choose(page, put(name, config));
    await assertSameJson(page, [name]);
    assert.ok((await page.locator("#credentials:visible").textContent()).includes(`${name}:4`));
    assert.equal(await page.locator("img").count(), 0);
    await remove(page);
    await paste(page, PASTE);
    await outcome(page);
    assert.ok(await page.locator("#credentials").isHidden());
  }));

test("an encrypted bundle is explained, and opens with its key", async () => {
  run("age-keygen", "-o", "age.key");
  run("age-keygen", "-o", "other.key");
  run("ssh-keygen", "-q", "-t", "ed25519", "-N", "open sesame", "-f", "ssh.key");
  run("age", "-r", run("age-keygen", "-y", "age.key").trim(), "-R", "ssh.key.pub", "-o", "locked.age", demo);
  const decrypt = (page) => page.getByRole("button", { name: "Decrypt" }).click().then(() => outcome(page));
  const opened = ["locked.age", "-i", "age.key"];
  await inTool(async (page) => {
    await choose(page, join(folder, "locked.age"));
    assert.equal(await outcome(page), binaryError(["locked.age"]));
    await page.locator("#key").fill(readFileSync(join(folder, "other.key"), "utf8"));
    assert.equal(await decrypt(page), binaryError(["locked.age", "-i", "other.key"]));
    await page.locator("#key-file").setInputFiles(join(folder, "ssh.key"));
    assert.match(await decrypt(page), /has a passphrase/);
    await page.locator("#passphrase").fill("wrong");
    assert.match(await decrypt(page), /passphrase is wrong/);
    await page.locator("#passphrase").fill("open sesame");
    await decrypt(page);
    await assertSameJson(page, opened);
    assert.equal((await downloaded(page, "masked copy")).name, "locked-masked.zip");
  });
  await inTool(async (page) => {
    await choose(page, join(folder, "locked.age"), put("paste.txt", PASTE));
    await assertSameJson(page, ["locked.age", "paste.txt"]);
    await page.locator("#key").fill(readFileSync(join(folder, "age.key"), "utf8"));
    await decrypt(page);
    await assertSameJson(page, [...opened, "paste.txt"]);
  });
});

test("bad input gets its cause, and the page goes on", () =>
  inTool(async (page) => {
    await page.locator("#analyse").click();
    assert.match(await outcome(page), /Choose a file/);
    const bad = { "empty.zip": "", "shot.png": readFileSync(join(root, "docs/demo.png")), "stub.zip": "PK\x03\x04" };
    for (const [name, content] of Object.entries(bad)) {
      await choose(page, put(name, content));
      assert.equal(await outcome(page), binaryError([name]));
      await remove(page);
    }
    truncateSync(put("huge.log", ""), 3 * 2 ** 29);
    await choose(page, join(folder, "huge.log"));
    assert.match(await outcome(page), /1\.5 GiB, and this page can hold 1 GiB/);
    await remove(page);
    await choose(page, put("cut.tar.gz", readFileSync(demo).subarray(0, 20_000)));
    await assertSameJson(page, ["cut.tar.gz"]);
  }));

test("a lack of memory is told in words, and the page goes on", async (context) => {
  const browser = await launch("--js-flags=--wasm-max-mem-pages=1024");
  context.after(() => browser.close());
  const check = async (page) => {
    truncateSync(put("large.log", PASTE), 2 ** 27);
    await choose(page, join(folder, "large.log"));
    assert.match(await outcome(page), /more than the browser can hold/);
    await remove(page);
    await paste(page, PASTE);
    assert.equal(await outcome(page), "");
  };
  await inTool(check, { browser });
});

test("a long run shows progress, and cancelling ends its worker", () =>
  inTool(async (page) => {
    const endless = Buffer.concat(Array(900).fill(gzipSync(PASTE.repeat(16_000))));
    await choose(page, put("short.log", PASTE), put("long.log.gz", endless));
    await page.getByText("1 file read").waitFor();
    const closed = new Promise((done) => page.workers()[0].on("close", done));
    await page.locator("#cancel").click();
    await closed;
    assert.equal(await page.locator("#status").textContent(), "Cancelled.");
    await page.getByRole("button", { name: "Remove long" }).click();
    await assertSameJson(page, ["short.log"]);
  }));
