// The list of signatures, and a page for each, from `talosdiag signatures list --format json`.

import { hashOf, html, page, siteFiles } from "./html.js";

/**
 * @typedef {import("./html.js").Markup} Markup
 * @typedef {{name: string, cause?: string, fix?: string}} Suspect
 * @typedef {object} Signature
 * @property {string} id
 * @property {string} title
 * @property {string} severity
 * @property {boolean} harmless
 * @property {string} cause
 * @property {string} fix
 * @property {string[]} links
 * @property {string[]} explains
 * @property {string[]} matches The texts that show the failure. `literals` has those of its recovery too.
 * @property {Suspect[]} [suspects]
 * @property {string} [area]
 * @property {string[]} [aliases]
 */

/** @type {(text: string) => Markup} */
const withCode = (text) => html`${text.split("`").map((part, index) => (index % 2 ? html`<code>${part}</code>` : part))}`;

/** @type {(text: string) => string} */
const plain = (text) => text.replaceAll("`", "").replace(/\s+/g, " ").trim();

/** @type {(text?: string) => Markup[]} */
const paragraphs = (text) => (text ?? "").split(/\n\s*\n/).filter((part) => part.trim()).map((part) => html`<p>${withCode(part.trim())}</p>\n`);

/** @type {(heading: string, content: Markup[]) => Markup | false} */
const section = (heading, content) => content.length > 0 && html`<h2>${heading}</h2>\n${content}`;

/** @type {(items: Markup[]) => Markup[]} */
const list = (items) => (items.length ? [html`<ul>${items.map((item) => html`<li>${item}</li>\n`)}</ul>\n`] : []);

/** @type {(signature: Signature, folder: string) => Markup} */
const linkTo = ({ id, title }, folder) => html`<a href="${folder}${id}.html">${withCode(title)}</a>`;

/**
 * @param {Signature} signature
 * @returns {Markup}
 */
function traits({ id, severity, harmless, area }) {
  const weight = harmless ? "harmless" : severity;
  return html`<span class="${weight}">${weight}</span> · ${area && `${area} · `}${id}`;
}

/**
 * @param {Signature} signature
 * @param {Signature[]} symptoms
 * @param {Signature[]} causes
 * @returns {string}
 */
function signaturePage(signature, symptoms, causes) {
  const { id, title, cause, fix } = signature;
  const aliases = signature.aliases ?? [];
  const suspects = (signature.suspects ?? []).map(
    ({ name, cause, fix }) => html`<section class="card"><h3>${withCode(name)}</h3>\n${paragraphs(cause)}${paragraphs(fix)}</section>\n`,
  );
  const links = signature.links.filter((link) => /^https?:\/\//.test(link)).map((link) => html`<a href="${link}">${link}</a>`);
  return page({
    title: `${plain(title)} | Talos Linux | talosdiag`,
    description: plain(paragraphs(cause).length ? cause.trim().split(/\n\s*\n/)[0] : title),
    allowed: "style-src 'self'",
    root: "../",
    head: html`<link rel="stylesheet" href="../site.css">\n<link rel="canonical" href="${id}.html">`,
    body: html`<main><article>
<h1>${withCode(title)}</h1>
<p class="muted">${traits(signature)}${aliases.length > 0 && ` (also ${aliases.join(", ")})`}</p>
${section("What the output says", list([...new Set(signature.matches)].map((literal) => html`<code>${literal}</code>`)))}
${section("Cause", paragraphs(cause))}
${section("Fix", paragraphs(fix))}
${section("Possible causes", suspects)}
<p class="card">The same words can have another cause. <a href="../index.html">Analyse your bundle or output</a> to test this one against it, in your browser.</p>
${section("It can follow from", list(causes.map((other) => linkTo(other, ""))))}
${section("It can lead to", list(symptoms.map((other) => linkTo(other, ""))))}
${section("Sources", list(links))}
</article></main>`,
  });
}

/**
 * @param {Signature[]} signatures
 * @returns {string}
 */
function listPage(signatures) {
  const script = siteFiles("search.js");
  /** @type {(signature: Signature) => Markup} */
  const row = (signature) => {
    const text = plain([...(signature.aliases ?? []), signature.cause, ...(signature.suspects ?? []).map(({ name }) => name)].join(" "));
    return html`<li data-literals="${signature.matches.join("\n")}" data-text="${text}">${linkTo(signature, "signatures/")} <small class="muted">${traits(signature)}</small></li>\n`;
  };
  return page({
    title: "Known Talos Linux failures | talosdiag",
    description: "Talos Linux errors and failures, each with its cause and its fix.",
    allowed: `style-src 'self'; script-src ${hashOf(script)}`,
    root: "",
    head: html`<link rel="stylesheet" href="site.css">`,
    body: html`<main>
<h1>Known failures</h1>
<p><input id="search" type="search" aria-label="Search" placeholder="Type a few words, or paste an error" spellcheck="false" hidden></p>
<p id="count" class="muted" role="status"></p>
<ul id="signatures">
${signatures.map(row)}</ul>
</main>`,
    end: html`<script>${script}</script>`,
  });
}

/**
 * @param {Signature[]} signatures
 * @returns {Map<string, string>} Each page by its path. An alias has the page of the id that it stands for.
 */
export function cataloguePages(signatures) {
  const pages = new Map([["signatures.html", listPage(signatures)]]);
  /** @type {(cause: Signature, symptom: Signature) => boolean} */
  const explains = (cause, { id, aliases }) => cause.explains.some((name) => name === id || aliases?.includes(name));
  for (const signature of signatures) {
    const symptoms = signatures.filter((other) => explains(signature, other));
    const content = signaturePage(signature, symptoms, signatures.filter((other) => explains(other, signature)));
    const aliasesLikeIds = (signature.aliases ?? []).filter((alias) => /^[a-z0-9-]+$/.test(alias));
    for (const alias of aliasesLikeIds) if (!pages.has(`signatures/${alias}.html`)) pages.set(`signatures/${alias}.html`, content);
    pages.set(`signatures/${signature.id}.html`, content);
  }
  return pages;
}

/**
 * @param {Signature[]} signatures
 * @param {string} address Where the site is served.
 * @returns {string}
 */
export function sitemap(signatures, address) {
  const paths = ["", "signatures.html", ...signatures.map(({ id }) => `signatures/${id}.html`)];
  const entries = paths.map((path) => html`<url><loc>${new URL(path, address.replace(/\/*$/, "/")).href}</loc></url>\n`);
  return html`<?xml version="1.0" encoding="UTF-8"?>\n<urlset xmlns="http://www.sitemaps.org/schemas/sitemap/0.9">\n${entries}</urlset>\n`.source;
}
