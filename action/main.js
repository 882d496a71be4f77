// The three steps of action.yml that are ours. The cache and the upload run between them.
import * as core from "@actions/core";
import { analyse } from "./src/analyse.js";
import { explained } from "./src/api.js";
import { plan } from "./src/plan.js";
import { reply } from "./src/reply.js";

/** @type {Record<string, () => Promise<void>>} */
const steps = { plan, analyse, reply };

try {
  await steps[process.argv[2]]();
} catch (error) {
  core.setFailed(explained(error));
}
