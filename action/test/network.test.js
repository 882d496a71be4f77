import assert from "node:assert/strict";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { BOT, ISSUE, TOKEN, person, send } from "./mock.js";
import { BINARY, repository } from "./runner.js";
import { LOG, PASTE, answer, assertSilent } from "./samples.js";

const redirect = (location) => (response) => response.writeHead(302, { location }).end();
const status = (code, message, headers) => (response) => send(response, code, { message }, headers);

describe("downloads", { concurrency: 4 }, () => {
  it("follow the redirect, once for each file, and never carry the token", async (t) => {
    const { github, open } = await repository(t);
    const link = github.attach("dmesg.txt", LOG);
    github.comment(`Again: ${link}`);
    assert.match(answer(await open(`${link} ${link}`)), /dmesg\.txt:2/);
    assert.deepEqual(github.downloads.map(({ path }) => path), ["/user-attachments/files/101/dmesg.txt", "/storage/101"]);
    for (const request of github.downloads) assert.ok(!JSON.stringify(request).includes(TOKEN) && !request.headers.authorization);
  });

  it("stop at the number, the reporter's first", async (t) => {
    const { github, open } = await repository(t);
    github.comment(github.attach("other.txt", LOG), person("passer-by"));
    const job = await open(["a", "b", "c"].map((name) => github.attach(`${name}.txt`, LOG)).join(" "), { "max-attachments": "2" });
    assert.match(answer(job), /too many: 2\./);
    assert.deepEqual(github.downloads.flatMap(({ path }) => /\w+\.txt$/.exec(path) ?? []), ["a.txt", "b.txt"]);
  });

  it("stop at the size, declared or not", async (t) => {
    const { github, open } = await repository(t);
    const links = [
      github.attach("declared.txt", (response) => response.writeHead(200, { "content-length": 2 ** 30 }).write("x")),
      github.attach("endless.txt", (response) => response.write("x\n".repeat(2 ** 19 + 1))),
      github.attach("exact.txt", LOG.padEnd(2 ** 20, "\n")),
    ];
    const text = answer(await open(links.join(" "), { "max-megabytes": "1" }));
    assert.match(text, /`declared\.txt` was not read: it is over 1 MiB\.\n- `endless\.txt` was not read: it is over 1 MiB/);
    assert.match(text, /exact\.txt:2/);
  });

  it("stop at the time, before the headers or after", async (t) => {
    const { github, open } = await repository(t);
    const drip = (response) => {
      const timer = setInterval(() => response.write("x"), 100);
      response.on("close", () => clearInterval(timer));
    };
    const job = await open(PASTE + github.attach("mute.txt", () => {}) + github.attach("slow.txt", drip), { "timeout-seconds": "5" });
    assert.match(answer(job), /`mute\.txt` was not read: it took over 5 s.*\n- `slow\.txt` was not read: it took over 5 s/);
  });

  it("name each failure, and go on", async (t) => {
    const { github, open } = await repository(t);
    const links = [
      github.attach("gone.txt", status(404)),
      github.attach("loop.txt", redirect("?again")),
      github.attach("private.txt", redirect("/login?return_to=x")),
      github.attach("cut.txt", (response) => response.writeHead(200, { "content-length": 999 }).write("x", () => response.destroy())),
      github.attach("dmesg.txt", LOG),
    ];
    const text = answer(await open(links.join(" ")));
    const reasons = [/gone.*answered 404/, /loop.*too often/, /private.*other than GitHub's/, /cut.*connection failed/, /dmesg\.txt:2/];
    for (const reason of reasons) assert.match(text, reason);
    assert.ok(!github.requests.some(({ path }) => path === "/login"));
  });

  it("are tried again after the wait that GitHub asks for", async (t) => {
    const { github, open } = await repository(t);
    github.fault("GET", /files/, status(429, "", { "retry-after": "2" }));
    github.fault("GET", /storage/, status(503));
    assert.match(answer(await open(github.attach("dmesg.txt", LOG))), /dmesg\.txt:2/);
    assert.ok(github.downloads[1].at - github.downloads[0].at >= 1990);
  });

  it("that fail for now leave the earlier answer", async (t) => {
    const { github, open, edit } = await repository(t);
    const before = answer(await open(github.attach("dmesg.txt", LOG)));
    github.fault("GET", /storage/, status(503, "", { "retry-after": "600" }));
    const job = await edit(github.issue.body);
    assert.equal(answer(job), before);
    assert.match(job.log, /::warning::.*answered 503/);
  });
});

describe("the API", { concurrency: 4 }, () => {
  it("is paged, for attachments and for the comment", async (t) => {
    const { github, open } = await repository(t);
    for (let index = 0; index < 230; index++) github.comment("+1", person("passer-by"));
    github.comment(github.attach("dmesg.txt", LOG));
    github.comment("<!-- talosdiag-action  -->\nold", BOT);
    assert.match(answer(await open("It hangs.")), /dmesg\.txt:2/);
    assert.deepEqual(github.writes, ["PATCH"]);
    assert.equal(github.requests.filter(({ path }) => path === `${ISSUE}/comments`).length, 6);
  });

  it("is not paged without end", async (t) => {
    const { github, open } = await repository(t);
    github.fault("GET", /comments$/, (response) => send(response, 200, [], { link: `<${github.url}${ISSUE}/comments>; rel="next"` }), 99);
    assert.match((await open(PASTE)).log, /::error::The issue has over 30 pages/);
  });

  it("is left alone until the primary limit resets", async (t) => {
    const { github, open } = await repository(t);
    let reset;
    github.fault("GET", /issues\/7$/, (response) => {
      reset = Math.ceil(Date.now() / 1000) + 1;
      send(response, 403, { message: "API rate limit exceeded" }, { "x-ratelimit-remaining": "0", "x-ratelimit-reset": reset });
    });
    answer(await open(PASTE));
    assert.ok(github.requests[1].at >= reset * 1000);
  });

  it("is left alone for as long as a secondary limit asks", async (t) => {
    const { github, open } = await repository(t);
    github.fault("POST", /comments$/, status(429, "You have exceeded a secondary rate limit", { "retry-after": "4" }));
    answer(await open(PASTE));
    const [refused, accepted] = github.requests.filter(({ method }) => method === "POST");
    assert.ok(accepted.at - refused.at >= 3990);
  });

  it("fails the job when the limit lasts too long", async (t) => {
    const { github, open } = await repository(t);
    const headers = { "x-ratelimit-remaining": "0", "x-ratelimit-reset": Math.ceil(Date.now() / 1000) + 3000 };
    github.fault("GET", /./, status(429, "API rate limit exceeded", headers), 99);
    const job = await open(PASTE);
    assert.ok(job.failed);
    assert.match(job.log, /::error::GitHub's API answered 429: API rate limit exceeded/);
    assert.equal(github.requests.length, 1);
  });

  it("is asked again after a server error, but not for ever", async (t) => {
    const { github, open } = await repository(t);
    github.fault("GET", /comments$/, status(502, "Bad Gateway"));
    answer(await open(PASTE));
    github.fault("GET", /issues\/7$/, status(500, "Server Error"), 3);
    assert.match((await open(PASTE)).log, /::error::GitHub's API answered 500/);
  });

  for (const isStored of [true, false]) {
    it(`ends with one comment when posting fails ${isStored ? "after" : "before"} it is stored`, async (t) => {
      const { github, open } = await repository(t);
      github.fault("POST", /comments$/, (response, { body }) => {
        if (isStored) github.comment(body, BOT);
        send(response, 502, { message: "Bad Gateway" });
      });
      answer(await open(PASTE));
      assert.equal(github.writes.length, isStored ? 1 : 2);
    });
  }

  it("gets a new comment when the old one is deleted meanwhile", async (t) => {
    const { github, open } = await repository(t);
    github.comment("<!-- talosdiag-action  -->\nold", BOT);
    github.fault("PATCH", /./, (response) => {
      github.comments = [];
      send(response, 404, { message: "Not Found" });
    });
    assert.match(answer(await open(PASTE)), /talosdiag: Problems/);
  });

  it("refuses a job without the permission, and the log names it", async (t) => {
    const { github, open } = await repository(t);
    github.fault("POST", /./, status(403, "Resource not accessible by integration"));
    const job = await open(PASTE);
    assert.ok(job.failed);
    assert.match(job.log, /::error::.*403.*`issues: write`/);
    assert.match((await open(PASTE, { token: "expired" })).log, /::error::.*401: Bad credentials/);
  });

  it("gets no write for a deleted or locked issue", async (t) => {
    const { github, open } = await repository(t);
    github.fault("GET", /issues\/7$/, status(410, "This issue was deleted"));
    assertSilent(await open(PASTE));
    github.issue.locked = true;
    assertSilent(await open(PASTE));
  });
});

describe("the binary", { concurrency: 3 }, () => {
  it("is built from the checkout, and then comes from the cache", async (t) => {
    const { open, trigger, github } = await repository(t);
    const builds = /\$ rustup toolchain install (1\.\d+) .*\n\$ cargo \+\1 install --locked/;
    assert.match((await trigger("schedule", { issue: undefined }, { binary: "" })).log, builds);
    assert.deepEqual(github.requests, []);
    const job = await open(PASTE, { binary: "" });
    assert.match(answer(job), /talosdiag: Problems/);
    assert.doesNotMatch(job.log, builds);
  });

  it("is built for an issue when the cache is empty", async (t) => {
    const { open } = await repository(t);
    const job = await open(PASTE, { binary: "" });
    assert.match(answer(job), /talosdiag: Problems/);
    assert.match(job.log, /\$ cargo/);
  });

  it("sees no token, and its crash or delay costs only that post", async (t) => {
    const { github, home, open } = await repository(t);
    const script = `env | grep -q ${TOKEN} && exit 9
      case "$*" in *crash.txt*) echo "words of the input" >&2; exit 101;; *hang.txt*) exec sleep 60;; esac
      exec '${BINARY}' "$@"`;
    writeFileSync(join(home, "faulty"), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
    for (const name of ["crash.txt", "hang.txt"]) github.comment(github.attach(name, LOG));
    const job = await open(PASTE, { binary: "./faulty", "timeout-seconds": "5" });
    assert.match(answer(job), /talosdiag: Problems[^]*`hang\.txt`.*took over 5 s\.\n- `crash\.txt`.*its analysis failed/);
    assert.doesNotMatch(job.log + answer(job), /words of the input/);
  });

  it("and the other inputs are checked before any request", async (t) => {
    const { github, open } = await repository(t);
    for (const [inputs, message] of [
      [{ binary: "./absent" }, /does not run.*ENOENT/],
      [{ identity: "not-a-key" }, /no age or SSH private key/],
      [{ ignore: "no-such-id" }, /no signature has the id/],
      [{ redact: "none" }, /redact takes standard or strict/],
      [{ "publish-decrypted": "true" }, /publish-decrypted takes comment or/],
      [{ "max-megabytes": "lots" }, /max-megabytes takes a whole number/],
    ]) {
      const job = await open(PASTE, inputs);
      assert.ok(job.failed);
      assert.match(job.log, message);
    }
    assert.deepEqual(github.requests, []);
  });
});
