// Brings the issue's one comment and its labels in line with the answer.
import { readFile } from "node:fs/promises";
import * as core from "@actions/core";
import { IssueApi, explained } from "./api.js";
import { commentText, hasSomethingToSay, labelsAdded } from "./comment.js";

export async function reply() {
  /** @type {import("./comment.js").Answer} */
  const answer = JSON.parse(await readFile(core.getInput("answer"), "utf8"));
  const api = new IssueApi();
  const [own, ...doubles] = await api.ownComments();
  for (const double of doubles) await api.remove(double);
  const labels = await addLabels(api, answer.labels, labelsAdded(own?.body));

  if (!hasSomethingToSay(answer)) {
    core.info("Nothing useful to say.");
    // A download that failed today is no reason to take back yesterday's answer.
    if (own && !answer.isPartial) await api.remove(own);
    return;
  }
  const body = commentText(answer, labels, core.getInput("artifact_url"));
  const comment = !own ? await api.create(body) : own.body === body ? own : await api.update(own, body);
  core.setOutput("comment-url", comment.html_url);
  core.info(`The answer is at ${comment.html_url}`);
}

/**
 * A label that is refused must not cost the comment.
 * @param {IssueApi} api @param {string[]} wanted @param {string[]} earlier
 * @returns {Promise<string[]>} All that were ever added.
 */
async function addLabels(api, wanted, earlier) {
  const fresh = wanted.filter((label) => !earlier.includes(label));
  try {
    if (fresh.length) await api.label(fresh);
    return [...earlier, ...fresh];
  } catch (error) {
    core.warning(`The labels were not added. ${explained(error)}`);
    return earlier;
  }
}
