// Runs the binary that TALOSDIAG names, in a folder of its own.

import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join, resolve } from "node:path";

export const root = resolve(import.meta.dirname, "../..");
export const demo = join(root, "testdata/demo");
export const folder = mkdtempSync(join(tmpdir(), "talosdiag-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
const binary = resolve(process.env.TALOSDIAG ?? join(root, "target/release/talosdiag"));

export function talosdiag(args, input = "") {
  return execFileSync(binary, args, { cwd: folder, input, encoding: "utf8", stdio: "pipe", maxBuffer: 1 << 28 });
}

/** The invented bundles, and the real ones in the folder that REAL_BUNDLES names. */
export function bundles() {
  const inside = (parent) => (parent && existsSync(parent) ? readdirSync(parent).map((name) => resolve(parent, name)) : []);
  const real = inside(process.env.REAL_BUNDLES).filter((path) => path.endsWith(".zip"));
  return [demo, ...inside(join(root, "testdata/scenarios")), ...real];
}

export function onPath(...names) {
  return names.flatMap((name) => process.env.PATH.split(delimiter).map((dir) => join(dir, name))).find(existsSync);
}

export function put(path, text) {
  mkdirSync(dirname(join(folder, path)), { recursive: true });
  writeFileSync(join(folder, path), text);
}

/** Nodes whose etcd is slow in twelve bursts of 30 lines, an hour apart. Each node starts 10 minutes later and is 100 ms slower. */
export function slowEtcd(nodes) {
  for (let node = 1; node <= nodes; node++) {
    const lines = Array.from({ length: 12 * 30 }, (_, index) => {
      const burst = Math.floor(index / 30);
      const ts = new Date(Date.UTC(2025, 9, 13, burst, 10 * node, 5 * (index % 30))).toISOString();
      return JSON.stringify({ level: "warn", ts, msg: "apply request took too long", took: `${100 * (node + 1) + burst}.2ms`, "expected-duration": "100ms" });
    });
    put(`slow-${nodes}/cp-${node}/service-logs/etcd.log`, `${lines.join("\n")}\n`);
  }
  return `slow-${nodes}`;
}
