// Which addresses may be fetched. Nothing here makes a request.

/** @typedef {{ id: string, name: string, url: string }} Attachment */

const ADDRESS = /https?:\/\/[^\s<>()[\]"'`|]+/gi;
/** Today's form, and the one with the repository's name that older issues have. */
const FILE_PATH = /^\/(?:user-attachments|[\w-]+\/[\w.-]+)\/files\/(\d{1,20})\/([^/]+)$/;
/** Of the types that GitHub accepts, those that hold no log. The rest are told by their content. */
const NOT_A_LOG =
  /\.(png|gif|jpe?g|svg|bmp|tiff?|mp[34]|mov|webm|wav|pdf|rtf|docx?|pptx|xls[xm]?|f?od[tspgf]|drawio|patch|html?|css|[jt]sx?|c|cs|cpp|java|php|py|ipynb|sql|pdb|dmp|cpuprofile)$/i;
const GITHUB_STORAGE = ["https://objects.githubusercontent.com", "https://github-production-repository-file-5c1aeb.s3.amazonaws.com"];

/**
 * @param {string} text
 * @param {string} server
 * @returns {Attachment | undefined}
 */
export function attachmentAt(text, server) {
  const url = parsed(text.replace(/[.,;:!?*]$/, ""));
  if (!url || url.origin !== new URL(server).origin) return undefined;
  const [, id, name] = FILE_PATH.exec(url.pathname) ?? [];
  if (!id || /%2f|%5c/i.test(name) || NOT_A_LOG.test(name)) return undefined;
  return { id, name: fileName(name), url: url.origin + url.pathname };
}

/** @param {string} text @param {string} server */
export function attachmentsIn(text, server) {
  return (text.match(ADDRESS) ?? []).flatMap((address) => attachmentAt(address, server) ?? []);
}

/**
 * A report may quote a line, and must not keep a link that its reporter later removes.
 * @param {string} text @param {string} server
 */
export function withoutAttachments(text, server) {
  return text.replace(ADDRESS, (address) => (attachmentAt(address, server) ? "" : address));
}

/**
 * Where a redirect leads, if that is GitHub's own storage.
 * @param {string} location @param {string} from @param {string} server
 */
export function redirectTarget(location, from, server) {
  const [url, home] = [parsed(location, from), new URL(server)];
  // The sign-in page is what a private repository's attachment leads to.
  if (!url || /^\/login(\/|$)/.test(url.pathname)) return undefined;
  const storage = home.origin === "https://github.com" ? GITHUB_STORAGE : [];
  return [home.origin, ...storage].includes(url.origin) ? url.href : undefined;
}

/** @param {string} text @param {string} [base] */
function parsed(text, base) {
  const url = URL.canParse(text, base) ? new URL(text, base) : undefined;
  return url && /^https?:$/.test(url.protocol) && !url.username && !url.password ? url : undefined;
}

/**
 * Safe as a path, an argument and a code span.
 * @param {string} name
 */
function fileName(name) {
  return name.replace(/(%[\da-f]{2}|[^\w.-])+/gi, "_").slice(-80).replace(/^[.-]+/, "") || "attachment";
}
