import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { PROJECT } from "./runner.js";

export const tar = (folder) => execFileSync("tar", ["czf", "-", "-C", folder, "."]);

export const DEMO = tar(join(PROJECT, "testdata/demo"));
export const HEALTHY = tar(join(PROJECT, "testdata/scenarios/healthy"));
export const DEMO_CAUSE = /orchard-worker-3 waits for a time server/;

export const LOG = `[  900.100000] [talos] service[etcd](Waiting): Waiting for time sync
[  905.000000] [talos] failed looking up "ntp.example.com", ignored {"component": "controller-runtime", "controller": "time.SyncController", "error": "lookup ntp.example.com on 10.20.0.1:53: no such host"}
`;
export const PASTE = `My node does not start.\n\n\`\`\`\n${LOG}\`\`\`\n`;
export const PROSE = "Please add a dark theme. I tried to patch one in, but it failed with an error.";

/** The text of the only comment of ours, after a job that succeeded. */
export function answer(job) {
  assert.equal(job.failed, false, job.log);
  assert.equal(job.github.answers.length, 1, job.log);
  return job.github.answers[0].body;
}

export function assertSilent(job) {
  assert.equal(job.failed, false, job.log);
  assert.deepEqual(job.github.writes, []);
  assert.equal(job.artifact, undefined);
}
