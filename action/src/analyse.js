// Reads the issue and its attachments, and leaves the answer and the pages on disk. It writes nothing to GitHub.
import { existsSync, mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as core from "@actions/core";
import { IssueApi } from "./api.js";
import { Binary } from "./binary.js";
import { Unread, download } from "./download.js";
import { examine } from "./examine.js";
import { areasOf } from "./judge.js";
import { temporary } from "./plan.js";
import { postsOf } from "./posts.js";
import { address, readSettings } from "./settings.js";

const MAX_LABELS = 3;

/** @typedef {import("./posts.js").Post} Post */

export async function analyse() {
  const settings = readSettings();
  const api = new IssueApi();
  const scratch = mkdtempSync(join(temporary(), "talosdiag-input-"));
  try {
    const binary = new Binary(settings, scratch);
    binary.check();
    const issue = await api.issue();
    if (!issue || issue.locked) return core.info("Nothing to do: the issue is deleted or locked.");
    const analysis = new Analysis(settings, binary, scratch);
    for (const post of postsOf(issue, await api.comments(), analysis.server)) await analysis.add(post);
    analysis.finish();
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}

class Analysis {
  server = address("GITHUB_SERVER_URL");
  #results = mkdtempSync(join(temporary(), "talosdiag-results-"));
  /** @type {import("./comment.js").Answer} */
  #answer = { reports: [], credentials: [], withheld: [], unread: [], overLimit: 0, labels: [], isPartial: false };
  #fetched = 0;
  #settings;
  #binary;
  #scratch;

  /** @param {import("./settings.js").Settings} settings @param {Binary} binary @param {string} scratch */
  constructor(settings, binary, scratch) {
    this.#settings = settings;
    this.#binary = binary;
    this.#scratch = scratch;
  }

  /** @param {Post} post */
  async add(post) {
    const [folder, text] = [join(this.#scratch, post.name), `${post.name}.md`];
    mkdirSync(folder);
    // Never empty, so that there is a report to say why the attachments could not be read.
    writeFileSync(join(folder, text), post.text.trim() ? post.text : "(no text)");
    const files = await this.#fetch(post, folder);
    if (!files.length && post.name !== "issue") return;
    try {
      this.#record(post, examine(this.#binary, { folder, text, files }, this.#settings.identity !== ""));
    } catch (error) {
      this.#miss(post, files.length ? files : [text], error);
    }
    rmSync(folder, { recursive: true });
  }

  finish() {
    const answer = this.#answer;
    answer.labels = [...new Set(answer.labels)].slice(0, MAX_LABELS);
    writeFileSync(join(this.#results, "answer.json"), JSON.stringify(answer));
    core.setOutput("answer", join(this.#results, "answer.json"));
    core.setOutput("status", answer.reports[0]?.status ?? "");
    for (const name of ["pages", "decrypted"]) {
      if (existsSync(join(this.#results, name))) core.setOutput(name, join(this.#results, name));
    }
  }

  /** @param {Post} post @param {string} folder */
  async #fetch(post, folder) {
    const wanted = post.attachments.slice(0, this.#settings.maxAttachments - this.#fetched);
    this.#fetched += wanted.length;
    this.#answer.overLimit += post.attachments.length - wanted.length;
    const files = [];
    for (const attachment of wanted) {
      let { name } = attachment;
      while (existsSync(join(folder, name))) name = `${attachment.id}-${name}`;
      try {
        await download(attachment.url, join(folder, name), { ...this.#settings, server: this.server });
        files.push(name);
      } catch (error) {
        this.#miss(post, [name], error);
      }
    }
    return files;
  }

  /** @param {Post} post @param {string[]} names @param {unknown} error */
  #miss(post, names, error) {
    if (!(error instanceof Unread)) throw error;
    core.warning(`A file in ${post.name} was not read: ${error.message}.`);
    this.#answer.unread.push(...names.map((name) => ({ name, reason: error.message })));
    this.#answer.isPartial ||= error.mayPass;
  }

  /** @param {Post} post @param {import("./examine.js").Examined} examined */
  #record(post, { credentials, sealed, open, decrypted }) {
    const [answer, settings] = [this.#answer, this.#settings];
    /** The one place where something decrypted becomes public. @param {string} outlet */
    const viewFor = (outlet) => (decrypted && settings.publishDecrypted.includes(outlet) ? decrypted : open);
    const [comment, page, labelled] = ["comment", "artifact", "labels"].map(viewFor);

    answer.credentials.push(...credentials);
    if (comment !== decrypted) answer.withheld.push(...sealed);
    if (comment) {
      const markdown = this.#binary.render(comment.inputs, "md");
      answer.reports.push({ post: post.name, url: post.url, status: comment.report.verdict.status, markdown });
    }
    if (page && settings.artifact) this.#keep("pages", post, page.inputs, "html");
    if (labelled && settings.labels && post.byReporter) {
      answer.labels.push(...areasOf(labelled.report).map((area) => settings.labelPrefix + area));
    }
    if (decrypted) {
      for (const extension of /** @type {const} */ (["html", "md", "json"])) this.#keep("decrypted", post, decrypted.inputs, extension);
    }
  }

  /** @param {string} folder @param {Post} post @param {import("./binary.js").Inputs} inputs @param {"html" | "md" | "json"} extension */
  #keep(folder, post, inputs, extension) {
    const content = this.#binary.render(inputs, extension);
    mkdirSync(join(this.#results, folder), { recursive: true });
    writeFileSync(join(this.#results, folder, `${post.name}.${extension}`), content);
  }
}
