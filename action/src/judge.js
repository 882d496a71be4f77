// What a report means for the issue.

/** @typedef {import("./binary.js").Report} Report */

/** Folders of signatures that name a kind of signature, not a part of the system. */
const NOT_AREAS = ["general", "noise", "steps"];

/**
 * Guesses and unrecognised errors do not count: on prose they would answer every feature request.
 * @param {Report} report @param {boolean} hasFiles
 */
export function isWorthSaying(report, hasFiles) {
  if (report.verdict.status === "problems") return true;
  return hasFiles && (report.nodes.length > 0 || !report.complete);
}

/** @param {Report | undefined} report */
export const holdsOutput = (report) => [report?.findings, report?.nodes, report?.facts, report?.unknown].some((list) => list?.length);

/**
 * The areas of the open root causes, the most important first. A cause without one takes that of its symptoms.
 * @param {Report} report
 */
export function areasOf(report) {
  const open = report.findings.filter(({ state, severity }) => ["active", "recurring"].includes(state) && severity !== "info");
  return open
    .filter(({ root }) => !root)
    .map((cause) => [cause, ...open.filter(({ root }) => root === cause.key)])
    .flatMap((family) => family.find(({ area }) => area && !NOT_AREAS.includes(area))?.area ?? []);
}
