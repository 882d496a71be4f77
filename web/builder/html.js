// Markup in which every value is text unless it is itself markup, and the frame that all pages share.

import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";

export class Markup {
  /** @param {string} source */
  constructor(source) {
    this.source = source;
  }
}

/** @typedef {Markup | string | false | undefined} Part */

/**
 * @param {Part | Part[]} value
 * @returns {string}
 */
function sourceOf(value) {
  if (Array.isArray(value)) return value.map(sourceOf).join("");
  return value instanceof Markup ? value.source : (value || "").replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
}

/**
 * @param {TemplateStringsArray} pieces
 * @param {...(Part | Part[])} values
 * @returns {Markup}
 */
export function html(pieces, ...values) {
  return new Markup(String.raw({ raw: pieces }, ...values.map(sourceOf)));
}

/**
 * Files of web/site, joined. A browser hashes them with plain line feeds, whatever a checkout made of those.
 * @param {...string} names
 * @returns {Markup}
 */
export function siteFiles(...names) {
  return new Markup(names.map((name) => readFileSync(new URL(`../site/${name}`, import.meta.url), "utf8").replaceAll("\r", "")).join("\n"));
}

/**
 * How a Content-Security-Policy names an inline script or style.
 * @param {Markup} inline
 * @returns {string}
 */
export function hashOf(inline) {
  return `'sha256-${createHash("sha256").update(inline.source).digest("base64")}'`;
}

/**
 * @param {{title: string, description: string, allowed: string, root: string, head: Markup, body: Markup, end?: Markup}} parts
 *   `allowed` holds the policy's exceptions, and `root` is the way up to the top of the site.
 * @returns {string}
 */
export function page({ title, description, allowed, root, head, body, end }) {
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; base-uri 'none'; form-action 'none'; img-src data:; ${new Markup(allowed)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<meta name="color-scheme" content="light dark">
<meta http-equiv="x-dns-prefetch-control" content="off">
<title>${title}</title>
<meta name="description" content="${description}">
<link rel="icon" href="data:,">
${head}
</head>
<body>
<header><b>talosdiag</b> <a href="${root}index.html">Analyse</a> <a href="${root}signatures.html">Known failures</a></header>
${body}
<footer>Read a command before you run it. Masking is by pattern, and can miss. talosdiag is not a Sidero Labs project.</footer>
${end}
</body>
</html>
`.source;
}
