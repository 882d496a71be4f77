// One filter for the whole page. An `.item` can be filtered out, and a `.group` goes when all of its items do.

/** @typedef {{node: number | null, severity: number, state: string, words: string[], isSet: boolean}} Filter */

const FILTERS = ["text", "node", "severity", "state"];
/** @type {WeakMap<Element, string>} */
const searchTexts = new WeakMap();
/** @type {Set<HTMLElement>} */
const openedBySearch = new Set();

/** @returns {Filter} */
function currentFilter() {
  const found = data.nodes.findIndex((node) => node.name === address.get("node"));
  const [node, severity] = [found < 0 ? null : found, Math.max(0, SEVERITIES.indexOf(address.get("severity")))];
  const state = ["open", "active", "recurring", "resolved", "harmless", "all"].find((known) => known === address.get("state")) ?? "";
  const words = address.get("text").toLowerCase().split(/\s+/).filter(Boolean);
  return { node, severity, state, words, isSet: node !== null || severity > 0 || words.length > 0 || !["", "all"].includes(state) };
}

/** @returns {Clock} */
function currentClock() {
  const node = data.nodes.find((node) => `boot:${node.name}` === address.get("clock"));
  if (node && node.booted !== null) return { mode: "boot", boot: node.booted, node: node.name };
  return { mode: address.get("clock") === "local" ? "local" : "utc", boot: 0, node: "" };
}

/** @type {(element: Element | null | undefined) => number[] | undefined} */
const nodesOf = (element) => element?.closest("[data-nodes]")?.getAttribute("data-nodes")?.split(" ").filter(Boolean).map(Number);

/**
 * What an item says itself: not the findings under it, its links to others, or the neighbours of its quotes.
 * @param {Element} item
 * @returns {string}
 */
function searchText(item) {
  const known = searchTexts.get(item);
  if (known !== undefined) return known;
  /** @type {(node: Node) => string} */
  const own = (node) => {
    if (!(node instanceof Element)) return node.textContent ?? "";
    if (node.matches(".symptoms, .context, .explained, .further, .caption, .proofs > summary, time, button")) return "";
    return Array.from(node.childNodes, own).join(" ");
  };
  const names = (nodesOf(item) ?? []).map((node) => `${nodeName(node)} ${data.nodes[node]?.hostname ?? ""}`);
  const lines = findingOfKey.get(item.id)?.episodes.map(([, , , , , , quote]) => (quote ? `${quote[0]}:${quote[1]} ${quote[2]}` : "")) ?? [];
  const text = [own(item), ...names, ...lines].join(" ").toLowerCase();
  searchTexts.set(item, text);
  return text;
}

/**
 * @param {Element | null} item
 * @param {Filter} filter
 * @returns {boolean}
 */
function fits(item, filter) {
  if (!item) return false;
  const standsFor = item.getAttribute("data-finding");
  if (standsFor) return fits(document.getElementById(standsFor), filter);
  const finding = findingOfKey.get(item.id);
  const states = { "": null, all: null, open: ["active", "recurring"] }[filter.state];
  if (finding && (SEVERITIES.indexOf(finding.severity) < filter.severity || (states !== null && !(states ?? [filter.state]).includes(finding.state)))) return false;
  if (filter.node !== null && nodesOf(item)?.includes(filter.node) === false) return false;
  return filter.words.every((word) => searchText(item).includes(word));
}

/**
 * @param {Filter} filter
 * @returns {number} how many findings fit
 */
function filterPage(filter) {
  for (const fold of openedBySearch) fold.removeAttribute("open");
  openedBySearch.clear();
  const items = all(document, ".item");
  const fitting = new Set(items.filter((item) => fits(item, filter)));
  for (const item of items) item.hidden = !fitting.has(item);
  // A cause stays as the frame of a symptom that fits.
  for (const item of fitting) item.parentElement?.closest(".item")?.removeAttribute("hidden");
  for (const group of all(document, ".group")) {
    const members = all(group, ".item");
    group.hidden = members.length > 0 && members.every((item) => item.hidden);
    const count = group.querySelector(":scope > :first-child .count");
    if (!(count instanceof HTMLElement)) continue;
    count.dataset.whole ??= count.textContent ?? "";
    const own = members.filter((item) => !group.contains(item.parentElement?.closest(".item") ?? null));
    count.textContent = `${own.some((item) => item.hidden) ? `${own.filter((item) => !item.hidden).length} of ` : ""}${count.dataset.whole}`;
  }
  const findings = [...fitting].filter((item) => findingOfKey.has(item.id));
  for (const item of filter.words.length ? findings : []) {
    for (let fold = item.parentElement?.closest("details"); fold; fold = fold.parentElement?.closest("details")) {
      if (!fold.open) openedBySearch.add(filled(fold, { open: "" }, []));
    }
  }
  for (const list of all(document, ".quotes, .shares, .plot")) {
    const rows = all(list, "[data-node]");
    // What one node says of another is all the proof that there is.
    const hasOwn = rows.some((row) => Number(row.dataset.node) === filter.node);
    for (const row of rows) row.hidden = hasOwn && Number(row.dataset.node) !== filter.node;
  }
  return findings.length;
}

class FilterBar {
  constructor() {
    this.root = all(document, ".filters")[0];
    this.fields = /** @type {HTMLInputElement[]} */ (all(document, ".filters [name], [name=lanes]"));
    const field = (/** @type {string} */ name) => all(this.root, `[name=${name}]`)[0];
    field("node").append(...data.nodes.map(({ name, hostname }) => html("option", { value: name }, hostname ? `${name} (${hostname})` : name)));
    field("clock").append(...data.nodes.filter((node) => node.booted !== null).map(({ name }) => html("option", { value: `boot:${name}` }, `Since ${name} booted`)));
    for (const control of this.fields) {
      const needsNodes = ["node", "lanes"].includes(control.name) && !data.nodes.length;
      control.hidden = needsNodes || (control.name === "clock" && !document.querySelector("time, [data-axis=utc]"));
      control.addEventListener("input", () => address.set({ [control.name]: control.value }, control.name === "text" ? "text" : ""));
    }
    const unfold = all(this.root, ".unfold")[0];
    unfold.addEventListener("click", () => unfold.setAttribute("aria-expanded", String(unfold.getAttribute("aria-expanded") === "false")));
    all(this.root, ".clear")[0].addEventListener("click", () => {
      address.set(Object.fromEntries(FILTERS.map((name) => [name, ""])));
      field("text").focus({ preventScroll: true });
    });
    this.root.hidden = false;
    new ResizeObserver(() => this.measure()).observe(this.root);
    this.measure();
  }

  /** Whatever else sticks to the top, or is scrolled to, goes below the bar. */
  measure() {
    document.documentElement.style.setProperty("--bar", `${this.root.offsetHeight}px`);
  }

  /**
   * @param {Filter} filter
   * @param {number} fitting
   */
  show(filter, fitting) {
    for (const field of this.fields) {
      if (field.value !== address.get(field.name)) field.value = address.get(field.name);
      if (field instanceof HTMLSelectElement && field.selectedIndex < 0) field.selectedIndex = 0;
      field.classList.toggle("is-set", field.value !== "");
    }
    all(this.root, ".unfold")[0].classList.toggle("is-set", all(this.root, "select.is-set").length > 0);
    all(this.root, ".tally")[0].textContent = filter.isSet ? `${fitting} of ${data.findings.length} findings` : "";
    all(this.root, ".clear")[0].hidden = !filter.isSet;
    all(document, "#_nothing")[0].hidden = !filter.isSet || fitting > 0 || !data.findings.length;
  }
}
