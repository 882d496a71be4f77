// Decides whether an event needs an answer, and where the binary comes from.
import { createHash } from "node:crypto";
import { readFile, readdir, stat } from "node:fs/promises";
import { tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import * as core from "@actions/core";
import { context } from "@actions/github";
import { attachmentsIn } from "./addresses.js";
import { isMarked } from "./comment.js";
import { address } from "./settings.js";

const CHECKOUT = fileURLToPath(new URL("../..", import.meta.url));
const SOURCES = ["Cargo.toml", "Cargo.lock", "build.rs", "src", "signatures", "data", "templates"];

export const temporary = () => process.env.RUNNER_TEMP ?? tmpdir();

export async function plan() {
  if (context.eventName !== "issues" && context.eventName !== "issue_comment") {
    core.setOutput("task", "build");
  } else {
    const reason = reasonToSkip();
    if (reason) return core.info(`Nothing to do: ${reason}.`);
    core.setOutput("task", "answer");
  }
  const given = core.getInput("binary");
  if (given) return core.setOutput("binary", /[\\/]/.test(given) ? resolve(given) : given);

  const root = join(temporary(), "talosdiag-build");
  const system = [process.env.ImageOS ?? process.platform, process.arch].join("-");
  const manifest = await readFile(join(CHECKOUT, "Cargo.toml"), "utf8");
  core.setOutput("root", root);
  core.setOutput("binary", join(root, "bin", "talosdiag"));
  core.setOutput("rust", /^rust-version = "([\d.]+)"/m.exec(manifest)?.[1] ?? "stable");
  core.setOutput("cache-key", `talosdiag-${system}-${await sourceDigest(CHECKOUT)}`);
}

function reasonToSkip() {
  const { action, issue, comment, changes } = context.payload;
  if (!issue || issue.pull_request) return "this is not an issue";
  if (!comment) {
    if (action === "edited") return changes?.body ? undefined : "the issue's text is the same";
    return action === "opened" || action === "reopened" ? undefined : "the issue was neither opened nor edited";
  }
  if (comment.user?.type === "Bot" || isMarked(comment.body)) return "the comment is a bot's";
  // An edit that takes an attachment away changes the answer too.
  const text = `${comment.body}\n${changes?.body?.from ?? ""}`;
  return attachmentsIn(text, address("GITHUB_SERVER_URL")).length ? undefined : "the comment has no attachment";
}

/**
 * `hashFiles` sees only the workspace, and a branch name says nothing about what it holds today.
 * @param {string} checkout
 */
export async function sourceDigest(checkout) {
  const hash = createHash("sha256");
  /** @param {string} name */
  async function add(name) {
    const path = join(checkout, name);
    if ((await stat(path)).isDirectory()) {
      for (const child of (await readdir(path)).sort()) await add(`${name}/${child}`);
    } else {
      const content = await readFile(path);
      hash.update(`${name}\0${content.length}\0`).update(content);
    }
  }
  for (const name of SOURCES) await add(name);
  return hash.digest("hex");
}
