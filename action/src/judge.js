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

/**
 * The areas of the open root causes, the most important first.
 * @param {Report} report
 */
export function areasOf(report) {
  return report.findings
    .filter(({ state, severity, root }) => ["active", "recurring"].includes(state) && severity !== "info" && !root)
    .flatMap(({ area }) => (area && !NOT_AREAS.includes(area) ? [area] : []));
}
