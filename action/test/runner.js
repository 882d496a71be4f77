// Runs the steps of action.yml as GitHub's runner would, so that the tests cover its wiring too.
// GitHub's own actions, npm, rustup and cargo are stand-ins, and the environment names no server but the mock.
import { spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { parse } from "yaml";
import { Mock, TOKEN } from "./mock.js";

export const PROJECT = resolve(import.meta.dirname, "../..");
export const BINARY = resolve(process.env.TALOSDIAG ?? join(PROJECT, "target/debug/talosdiag"));
export const ACTION = parse(readFileSync(join(PROJECT, "action.yml"), "utf8"));

const TOOLS = {
  npm: "",
  rustup: "",
  cargo: `root="\${@: -1}"; mkdir -p "$root/bin"; ln -s '${BINARY}' "$root/bin/talosdiag"`,
};

export const filesIn = (folder) => Object.fromEntries(readdirSync(folder).map((name) => [name, readFileSync(join(folder, name), "utf8")]));

export async function repository(test) {
  const github = await Mock.start(test);
  const home = mkdtempSync(join(tmpdir(), "talosdiag-action-"));
  test.after(() => rmSync(home, { recursive: true }));
  mkdirSync(join(home, "bin"));
  for (const [name, script] of Object.entries(TOOLS)) {
    writeFileSync(join(home, "bin", name), `#!/bin/bash\necho "$ ${name} $*"\n${script}\n`, { mode: 0o755 });
  }
  const trigger = (event, payload, inputs) => new Job(github, home).run(event, { issue: github.issue, ...payload }, inputs);
  return {
    github,
    home,
    trigger,
    open(body, inputs) {
      github.issue.body = body;
      return trigger("issues", { action: "opened" }, inputs);
    },
    edit(body, inputs) {
      const changes = { body: { from: github.issue.body } };
      github.issue.body = body;
      return trigger("issues", { action: "edited", changes }, inputs);
    },
    comment: (body, user, inputs) => trigger("issue_comment", { action: "created", comment: github.comment(body, user) }, inputs),
  };
}

class Job {
  log = "";
  failed = false;
  #values = new Map([["github.token", TOKEN], ["github.action_path", PROJECT]]);

  constructor(github, home) {
    Object.assign(this, { github, home, temp: join(home, "temp") });
    rmSync(this.temp, { recursive: true, force: true });
    mkdirSync(this.temp);
  }

  async run(event, payload, inputs = {}) {
    this.event = event;
    writeFileSync(join(this.home, "event.json"), JSON.stringify(payload));
    for (const name of Object.keys(inputs)) if (!ACTION.inputs[name]) throw new Error(`no input ${name}`);
    for (const [name, input] of Object.entries(ACTION.inputs)) {
      this.#values.set(`inputs.${name}`, { binary: BINARY, ...inputs }[name] ?? this.#expand(input.default ?? ""));
    }
    for (const step of ACTION.runs.steps) {
      if (this.failed || !this.#holds(step.if)) continue;
      const outputs = step.uses ? this.#use(step.uses.split("@")[0], this.#expandAll(step.with)) : await this.#shell(step);
      for (const [name, value] of Object.entries(outputs ?? {})) this.#values.set(`steps.${step.id}.outputs.${name}`, value);
    }
    this.outputs = Object.fromEntries(Object.entries(ACTION.outputs).map(([name, { value }]) => [name, this.#expand(value)]));
    return this;
  }

  #expand = (text) => String(text).replace(/\$\{\{ (\S+) \}\}/g, (_, name) => this.#values.get(name) ?? "");
  #expandAll = (table = {}) => Object.fromEntries(Object.entries(table).map(([name, value]) => [name, this.#expand(value)]));

  #holds(condition) {
    return (condition?.split(" && ") ?? []).every((term) => {
      const [, name, operator, value] = /^(\S+) (==|!=) '(.*)'$/.exec(term);
      return ((this.#values.get(name) ?? "") === value) === (operator === "==");
    });
  }

  #use(action, { key, path }) {
    const cache = join(this.home, "cache");
    switch (action) {
      case "actions/setup-node":
        return {};
      case "actions/cache/save":
        if (this.event.startsWith("issue")) throw new Error("cache write denied");
        return cpSync(path, join(cache, key), { recursive: true });
      case "actions/cache/restore":
        mkdirSync(cache, { recursive: true });
        if (!readdirSync(cache).includes(key)) return {};
        cpSync(join(cache, key), path, { recursive: true });
        return { "cache-hit": "true" };
      case "actions/upload-artifact":
        this.artifact = filesIn(path);
        return { "artifact-url": `${this.github.url}/orchard/cluster/actions/runs/1/artifacts/2` };
      default:
        throw new Error(`no stand-in for ${action}`);
    }
  }

  async #shell(step) {
    const output = join(this.home, "output");
    writeFileSync(output, "");
    const child = spawn("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", step.run], {
      cwd: this.#expand(step["working-directory"] ?? this.home),
      stdio: ["ignore", "pipe", "pipe"],
      env: {
        PATH: [join(this.home, "bin"), dirname(process.execPath), "/usr/bin", "/bin"].join(":"),
        GITHUB_SERVER_URL: this.github.url,
        GITHUB_API_URL: `${this.github.url}/api`,
        GITHUB_GRAPHQL_URL: `${this.github.url}/api/graphql`,
        GITHUB_REPOSITORY: "orchard/cluster",
        GITHUB_ACTION_PATH: PROJECT,
        GITHUB_EVENT_NAME: this.event,
        GITHUB_EVENT_PATH: join(this.home, "event.json"),
        GITHUB_OUTPUT: output,
        RUNNER_TEMP: this.temp,
        ...this.#expandAll(step.env),
      },
    });
    let printed = "";
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (chunk) => (printed += chunk));
    const [status] = await once(child, "close");
    this.log += printed.replace(/^::add-mask::.*\n/gm, "");
    this.failed = status !== 0;
    return Object.fromEntries([...readFileSync(output, "utf8").matchAll(/^(.+)<<(.+)\n([^]*?)\n\2$/gm)].map((match) => [match[1], match[3]]));
  }
}
