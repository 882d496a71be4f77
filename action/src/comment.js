// The text of the one comment.
import { leadingSections } from "./markdown.js";

/**
 * @typedef {object} Answer
 * @property {{ post: string, url: string, status: string, markdown: string }[]} reports The first one leads.
 * @property {import("./binary.js").Credential[]} credentials
 * @property {string[]} withheld Encrypted files that were opened, and stay out of the comment.
 * @property {{ name: string, reason: string }[]} unread
 * @property {number} overLimit How many attachments were not fetched for their number.
 * @property {string[]} labels
 * @property {boolean} isPartial Something failed that may work in another run.
 */

const MARKER = "<!-- talosdiag-action";
/** GitHub counts characters, of which there are never more than bytes. */
const MAX_BYTES = 65_536;
/** For the words around a report. */
const FRAME_BYTES = 600;

/** @param {string | null | undefined} body */
export const isMarked = (body) => body?.startsWith(MARKER) ?? false;

/**
 * The labels that earlier runs added. They are not added twice, so one that a maintainer removes stays away.
 * @param {string | null | undefined} body
 */
export function labelsAdded(body) {
  const query = /^<!-- talosdiag-action (\S*) -->/.exec(body ?? "")?.[1];
  return new URLSearchParams(query).getAll("label");
}

/** @param {Answer} answer */
export const hasSomethingToSay = (answer) => answer.reports.length + answer.credentials.length + answer.withheld.length > 0;

/** @param {Answer} answer @param {string[]} labels @param {string} artifactUrl */
export function commentText(answer, labels, artifactUrl) {
  const marker = `${MARKER} ${new URLSearchParams(labels.map((label) => ["label", label]))} -->`;
  const head = [marker, credentialWarning(answer.credentials)];
  const page = artifactUrl && `[Download the full report](${artifactUrl}), with its timeline. `;
  const foot = [notes(answer), `<sub>${page}This automatic comment is updated when the issue or its attachments change.</sub>`];

  let room = MAX_BYTES - Buffer.byteLength([...head, ...foot].join("\n\n")) - FRAME_BYTES;
  const sections = answer.reports.flatMap(({ post, url, status, markdown }, index) => {
    const source = post === "issue" ? "the issue's text and attachments" : `<a href="${url}">this comment</a>`;
    const text = leadingSections(markdown, room - FRAME_BYTES);
    if (!text) return [];
    room -= Buffer.byteLength(text) + FRAME_BYTES;
    return index === 0 ? `From ${source}:\n\n${text}` : `<details><summary>From ${source}: ${status}</summary>\n\n${text}\n</details>`;
  });
  const omitted = answer.reports.length - sections.length;
  if (omitted) sections.push(`Reports left out to fit a comment: ${omitted}.`);
  return [...head, ...sections, ...foot].filter(Boolean).join("\n\n");
}

/**
 * It names no post, file or line, since everybody can read it.
 * @param {import("./binary.js").Credential[]} credentials
 */
function credentialWarning(credentials) {
  if (!credentials.length) return "";
  return [
    "[!CAUTION]",
    "**Something posted in this issue holds a credential.** If you posted files or output here, please remove them, and delete those revisions from the edit history. Copies may remain, so also rotate:",
    "",
    ...new Set(credentials.map(({ what, remedy }) => `- ${what[0].toUpperCase()}${what.slice(1)}: ${remedy}.`)),
    "",
    "`talosdiag redact support.zip -o support-masked.zip` makes a copy to attach instead.",
  ]
    .map((line) => `> ${line}`.trimEnd())
    .join("\n");
}

/** @param {Answer} answer */
function notes({ withheld, unread, overLimit }) {
  return [
    ...withheld.map((name) => `- \`${name}\` is encrypted to the maintainers' key. Nothing from it is shown in this comment.`),
    ...unread.map(({ name, reason }) => `- \`${name}\` was not read: ${reason}.`),
    ...(overLimit ? [`- Attachments not read, because the issue has too many: ${overLimit}.`] : []),
  ].join("\n");
}
