// Runs talosdiag, without a shell. Its stderr says where credentials lie, so it is never shown for an issue's input.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { Unread } from "./download.js";

/**
 * The part of docs/report.schema.json that the Action reads.
 * @typedef {{ key: string, severity: string, state: string, root: string | null, area?: string | null }} Finding
 * @typedef {{ what: string, remedy: string }} Credential
 * @typedef {object} Report
 * @property {{ status: "problems" | "inconclusive" | "healthy" }} verdict
 * @property {boolean} complete
 * @property {Finding[]} findings
 * @property {unknown[]} nodes
 * @property {unknown[]} facts
 * @property {unknown[]} unknown
 * @property {unknown[]} files
 * @property {Credential[]} [credentials]
 */

/** @typedef {{ folder: string, names: string[], decrypts: boolean }} Inputs */

const NOTHING_ANALYSED = 2;

export class Binary {
  #settings;
  #scratch;
  #options;

  /** @param {import("./settings.js").Settings} settings @param {string} scratch A folder that the caller removes. */
  constructor(settings, scratch) {
    this.#settings = settings;
    this.#scratch = scratch;
    this.#options = [`--redact=${settings.redact}`, ...settings.ignore.map((id) => `--ignore=${id}`)];
    if (settings.signatures) this.#options.push(`--signatures=${settings.signatures}`);
    if (settings.identity) writeFileSync(join(scratch, "identity"), `${settings.identity}\n`, { mode: 0o600 });
  }

  /** Wrong usage and unreadable input share an exit status, so the options are tried on a line of our own. */
  check() {
    writeFileSync(join(this.#scratch, "probe.txt"), "probe\n");
    const inputs = { folder: this.#scratch, names: ["probe.txt"], decrypts: this.#settings.identity !== "" };
    const { status, stderr, error } = this.#run(inputs, join(this.#scratch, "probe.json"));
    if (status !== 0) throw new Error(`talosdiag does not run with these inputs: ${error?.message ?? stderr.trim()}`);
  }

  /** @param {Inputs} inputs @returns {Report | undefined} Nothing if none of them can be analysed. */
  report(inputs) {
    const text = this.render(inputs, "json");
    return text ? JSON.parse(text) : undefined;
  }

  /** @param {Inputs} inputs @param {"json" | "md" | "html"} extension */
  render(inputs, extension) {
    const output = join(this.#scratch, `output.${extension}`);
    const { status, error } = this.#run(inputs, output);
    if (status === 0) return readFileSync(output, "utf8");
    if (status === NOTHING_ANALYSED) return "";
    const isLate = error && "code" in error && error.code === "ETIMEDOUT";
    throw new Unread(isLate ? `its analysis took over ${this.#settings.timeoutSeconds} s` : "its analysis failed", true);
  }

  /** @param {Inputs} inputs @param {string} output */
  #run({ folder, names, decrypts }, output) {
    const identity = decrypts ? [`--identity=${join(this.#scratch, "identity")}`] : [];
    return spawnSync(this.#settings.binary, [...this.#options, ...identity, `--output=${output}`, "--", ...names], {
      cwd: folder,
      env: { PATH: process.env.PATH, SystemRoot: process.env.SystemRoot },
      stdio: ["ignore", "ignore", "pipe"],
      encoding: "utf8",
      maxBuffer: 64 * 2 ** 20,
      timeout: this.#settings.timeoutSeconds * 1000,
      killSignal: "SIGKILL",
    });
  }
}
