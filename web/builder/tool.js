// The page that analyses. It is one file, so its policy can forbid every request from the start.

import { execFileSync } from "node:child_process";
import { readFileSync, readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { runInNewContext } from "node:vm";
import { gzipSync } from "node:zlib";
import { Markup, hashOf, html, page, siteFiles } from "./html.js";

/** @returns {Buffer} */
function demoArchive() {
  const cwd = fileURLToPath(new URL("../../testdata/demo", import.meta.url));
  const files = readdirSync(cwd, { recursive: true, encoding: "utf8" }).filter((name) => statSync(join(cwd, name)).isFile());
  // Without the variable, macOS adds a file of attributes for each.
  return execFileSync("tar", ["-cf", "-", ...files.sort()], { cwd, env: { ...process.env, COPYFILE_DISABLE: "1" }, maxBuffer: 1 << 28 });
}

/**
 * A third smaller than gzip, and the same whether or not the server compresses.
 * @param {Buffer | string} input
 * @returns {Buffer}
 */
function xz(input) {
  return execFileSync("xz", ["--check=crc32", "--threads=1"], { input, maxBuffer: 1 << 28 });
}

/**
 * A frame inherits the page's policy, which must therefore name the style and script of this module's reports.
 * @param {string} bindings
 * @param {Buffer} module
 * @returns {{script: string, style: string}}
 */
function reportHashes(bindings, module) {
  const scope = { TextDecoder, TextEncoder, crypto, console, bytes: module, onEntry() {}, onPanic: console.error };
  const analysis = runInNewContext(
    `${bindings}
    wasm_bindgen.initSync({ module: bytes });
    const job = new wasm_bindgen.Job("standard");
    job.add("paste.txt", new TextEncoder().encode("error"));
    job.analyse();`,
    scope,
  );
  /** @type {(kind: string) => string} */
  const hashes = (kind) => {
    const found = JSON.parse(analysis).html.match(`${kind}-src((?: 'sha256-[^']+')+)`);
    if (!found) throw new Error(`the report's policy names no ${kind}`);
    return found[1].trim();
  };
  return { script: hashes("script"), style: hashes("style") };
}

/**
 * @param {string} folder What wasm-bindgen wrote.
 * @returns {string}
 */
export function toolPage(folder) {
  const bindings = readFileSync(join(folder, "talosdiag.js"), "utf8");
  const module = readFileSync(join(folder, "talosdiag_bg.wasm"));
  const report = reportHashes(bindings, module);
  const [style, frameScript] = [siteFiles("site.css"), siteFiles("frame.js")];
  const script = siteFiles("engine.js", "activity.js", "result.js", "inputs.js");
  const decoder = new Markup(readFileSync(new URL("node_modules/xz-decompress/dist/package/xz-decompress.min.js", import.meta.url), "utf8"));
  const worker = `${bindings}\n${siteFiles("worker.js").source}`;
  const embedded = Object.entries({ worker: xz(worker), demo: gzipSync(demoArchive()), module: xz(module) }).map(
    ([name, content]) => html`<script type="text/plain" id="embedded-${name}">${content.toString("base64")}</script>\n`,
  );
  return page({
    title: "talosdiag: diagnose a Talos Linux support bundle",
    description: "Finds the cause and the fix in a Talos Linux support bundle or pasted log. It runs in your browser, and uploads nothing.",
    allowed: `script-src 'wasm-unsafe-eval' ${[decoder, script, frameScript].map(hashOf).join(" ")} ${report.script}; style-src ${hashOf(style)} ${report.style}; worker-src blob:`,
    root: "",
    head: html`<style>${style}</style>`,
    body: siteFiles("tool.html"),
    // The module comes last, so that the page can be used while it arrives.
    end: html`<script type="text/plain" id="frame-script">${frameScript}</script>\n<script>${decoder}</script>\n<script>${script}</script>\n${embedded}`,
  });
}
