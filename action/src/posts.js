// Splits an issue into posts. Each gets its own report: a later bundle, or somebody else's, is not the same capture.
import { attachmentsIn, withoutAttachments } from "./addresses.js";
import { isMarked } from "./comment.js";
import { lines } from "./markdown.js";

/**
 * @typedef {object} Post
 * @property {string} name `issue`, or `comment-ID`.
 * @property {string} url
 * @property {boolean} byReporter
 * @property {string} text
 * @property {import("./addresses.js").Attachment[]} attachments Those that no earlier post has.
 */

/**
 * The issue's text and each comment with an attachment: the reporter's before the others', and the newest first.
 * @param {import("./api.js").Entry} issue @param {import("./api.js").Entry[]} comments @param {string} server
 * @returns {Post[]}
 */
export function postsOf(issue, comments, server) {
  const seen = new Set();
  const byPeople = comments.filter((comment) => comment.user?.type !== "Bot" && !isMarked(comment.body));
  const posts = [issue, ...byPeople].map((entry) => {
    const text = entry === issue ? (entry.body ?? "") : withoutQuotes(entry.body ?? "");
    return {
      name: entry === issue ? "issue" : `comment-${entry.id}`,
      url: entry.html_url,
      byReporter: entry.user?.login === issue.user?.login,
      text: withoutReports(withoutAttachments(text, server)),
      attachments: attachmentsIn(text, server).filter(({ id }) => !seen.has(id) && seen.add(id)),
    };
  });
  return posts
    .filter((post) => post.name === "issue" || post.attachments.length)
    .reverse()
    .sort((a, b) => Number(b.byReporter) - Number(a.byReporter));
}

/**
 * In a comment, a quote repeats an earlier post, which may be ours. Lines are emptied, so that their numbers hold.
 * @param {string} text
 */
function withoutQuotes(text) {
  return Array.from(lines(text), ({ line, fenced }) => (!fenced && /^ {0,3}>/.test(line) ? "" : line)).join("\n");
}

/**
 * A pasted report quotes errors and describes failures, so reading it would raise alarms.
 * @param {string} text
 */
export function withoutReports(text) {
  /** @type {"markdown" | "quote" | "terminal" | undefined} */
  let inside;
  return Array.from(lines(text), ({ line, fenced }) => {
    const bare = line.replace(/^[>\s]+/, "");
    if ((inside === "quote" && !line.trimStart().startsWith(">")) || (inside === "terminal" && !fenced)) inside = undefined;
    if (!inside && bare.startsWith("## talosdiag: ")) inside = line.trimStart().startsWith(">") ? "quote" : "markdown";
    if (!inside && fenced && /^(PROBLEMS|INCONCLUSIVE|HEALTHY): /.test(bare)) inside = "terminal";
    if (!inside) return line;
    const closesBlock = inside === "terminal" && /^(```|~~~)/.test(bare);
    if (closesBlock || bare.startsWith("<sub>talosdiag ")) inside = undefined;
    return closesBlock ? line : "";
  }).join("\n");
}
