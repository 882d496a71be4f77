"use strict";
// The data that src/render/script_data.rs embeds, and small DOM helpers. Text from the input is only ever set as text.

/** @typedef {"utc" | "uptime" | "line"} Axis */
/** @typedef {[path: string, line: number, text: string, context: [line: number, text: string][]]} Quote */
/** @typedef {[start: number, end: number, count: number]} Run */
/** @typedef {[node: number, axis: Axis, start: number, end: number, count: number, runs: Run[], quote: Quote | null]} Episode */
/** @typedef {[node: number, axis: Axis, start: number, end: number, log: string]} Coverage */
/** @typedef {[node: number, axis: Axis, at: number, kind: string, quote: Quote | null]} Mark */
/**
 * @typedef {object} Finding
 * @property {string} key
 * @property {string} title
 * @property {string} severity
 * @property {string} state
 * @property {string | null} root
 * @property {string[]} logs
 * @property {Episode[]} episodes
 */
/**
 * @typedef {object} Data
 * @property {string} markdown
 * @property {{name: string, hostname: string | null, booted: number | null}[]} nodes
 * @property {Finding[]} findings
 * @property {Coverage[]} coverage
 * @property {Mark[]} marks
 * @property {Record<string, [sign: string, name: string]>} signs
 */

/** @type {Data} */
const data = JSON.parse(document.getElementById("_data")?.textContent ?? "");
const SEVERITIES = ["info", "warning", "error", "critical"];
const findingOfKey = new Map(data.findings.map((finding) => [finding.key, finding]));

/**
 * @param {ParentNode} parent
 * @param {string} selector
 * @returns {HTMLElement[]}
 */
function all(parent, selector) {
  return Array.from(parent.querySelectorAll(selector));
}

/**
 * @template {Element} T
 * @param {T} element
 * @param {Record<string, string | number>} attributes
 * @param {(Node | string)[]} children
 * @returns {T}
 */
function filled(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  element.append(...children);
  return element;
}

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]) => HTMLElement} */
const html = (tag, attributes, ...children) => filled(document.createElement(tag), attributes, children);

/** @type {(tag: string, attributes: Record<string, string | number>, ...children: (Node | string)[]) => SVGElement} */
const svg = (tag, attributes, ...children) =>
  filled(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);

/**
 * A finding's own quotes, without those of the symptoms under it.
 * @param {Finding} finding
 * @returns {HTMLElement[]}
 */
function evidenceOf(finding) {
  const quotes = document.getElementById(finding.key)?.querySelector(".quotes");
  return quotes ? all(quotes, ".evidence") : [];
}

/** @type {(node: number) => string} */
const nodeName = (node) => data.nodes[node]?.name ?? "";

/** @type {(label: string, onClick: () => void, attributes?: Record<string, string>) => HTMLElement} */
function button(label, onClick, attributes = {}) {
  const element = html("button", { type: "button", ...attributes }, label);
  element.addEventListener("click", onClick);
  return element;
}
