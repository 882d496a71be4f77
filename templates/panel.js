// What a bar or a milestone tells: a tip on hovering, and a panel with its line. Both float, so nothing moves.

const NO_LINE = "No line of the input marks this moment. It is worked out from the captured state.";
const NOT_QUOTED = "This harmless finding has too many episodes to quote. A report on one node (--node) quotes more of them.";

/**
 * @param {Spot} spot
 * @param {Clock} clock
 * @returns {{title: string, facts: string[]}}
 */
function describe(spot, clock) {
  if ("finding" in spot) return { title: spot.finding.title, facts: episodeFacts(spot.episode, clock) };
  const [node, axis, at, kind] = spot.mark;
  return { title: data.signs[kind].join(" "), facts: [nodeName(node), namedPoint(axis, clock, at)].filter(Boolean) };
}

/**
 * @param {Spot | undefined} spot nothing hides the tip
 * @param {MouseEvent} [event]
 */
function showTip(spot, event) {
  const tip = all(document, "#_tip")[0];
  tip.hidden = !spot;
  if (!spot || !event) return;
  const { title, facts } = describe(spot, currentClock());
  tip.replaceChildren(html("b", {}, title), html("div", {}, facts.join(" · ")));
  const isHigh = event.clientY < tip.offsetHeight + 20;
  tip.style.left = `${Math.max(4, Math.min(event.clientX + 10, document.documentElement.clientWidth - tip.offsetWidth - 4))}px`;
  tip.style.top = `${isHigh ? event.clientY + 20 : event.clientY - tip.offsetHeight - 12}px`;
}

/**
 * @param {Quote} quote
 * @returns {HTMLElement}
 */
function quoteElement([path, line, text, context]) {
  const rows = context.map(([number, words]) => html("div", number === line ? { class: "hit" } : {}, html("b", {}, String(number)), html("samp", {}, words)));
  const around = html("details", { class: "context", open: "" }, html("summary", {}, "Lines around it"), html("div", { class: "lines" }, ...rows));
  const place = html("p", { class: "meta" }, html("span", { class: "place" }, `${path}:${line}`));
  return html("div", { class: "evidence" }, place, html("pre", {}, text), rows.length ? around : "");
}

/**
 * The finding's other quotes that lie within a bar.
 * @param {Bar} bar
 * @returns {HTMLElement[]}
 */
function laterQuotes({ finding, episode: [node, axis, start, end, , , own] }) {
  const isWithin = (/** @type {HTMLElement} */ { dataset }) =>
    Number(dataset.node) === node && dataset.axis === axis && Number(dataset.at) >= start && Number(dataset.at) <= end;
  const quotes = evidenceOf(finding).filter((quote) => isWithin(quote) && quote.querySelector(".place")?.textContent !== `${own?.[0]}:${own?.[1]}`);
  return quotes.sort((a, b) => Number(a.dataset.at) - Number(b.dataset.at)).map((quote) => /** @type {HTMLElement} */ (quote.cloneNode(true)));
}

class Panel {
  constructor() {
    this.root = all(document, "#_panel")[0];
    /** @type {SVGElement | null} the lane that the focus goes back to */
    this.track = null;
    this.shown = "";
    addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || document.querySelector("dialog[open]")) return;
      showTip(undefined);
      if (!this.root.hidden) this.close();
    });
  }

  close() {
    const track = this.track;
    address.set({ open: "" });
    track?.focus({ preventScroll: true });
  }

  /**
   * Shows the spot that the address names, if a lane still has it.
   * @param {Chart[]} charts
   */
  update(charts) {
    const id = address.get("open");
    const rows = charts.flatMap((chart) => chart.rows.map((row) => ({ chart, ...row })));
    const row = id ? rows.find(({ lane }) => [...lane.bars, ...lane.marks].some((spot) => spot.id === id)) : undefined;
    const isUnchanged = row?.track === this.track && id === this.shown;
    [this.root.hidden, this.track, this.shown] = [!row, row?.track ?? null, id];
    if (!row || isUnchanged) return;

    const spots = spotsOf(row.lane);
    const index = spots.findIndex((spot) => spot.id === id);
    const spot = spots[index];
    const { title, facts } = describe(spot, currentClock());
    /** @type {(label: string, name: string, other: Spot | undefined) => HTMLElement} */
    const step = (label, name, other) => button(label, () => other && address.set({ open: other.id }), { "aria-label": name, "aria-disabled": String(!other) });
    const end = "finding" in spot ? spot.episode[3] : startOf(spot);
    const controls = [
      step("←", "Previous in this lane", spots[index - 1]),
      step("→", "Next in this lane", spots[index + 1]),
      button("Zoom to it", () => row.chart.frame(startOf(spot), end)),
      button("Close", () => this.close()),
    ];
    const focused = all(this.root, "header button").findIndex((control) => control === document.activeElement);
    const quote = "finding" in spot ? spot.episode[6] : spot.mark[4];
    const later = "finding" in spot ? laterQuotes(spot) : [];
    this.root.replaceChildren(
      html("header", {}, "finding" in spot ? html("a", { href: `#${spot.finding.key}` }, title) : html("span", {}, title), ...controls),
      html("p", { class: "meta" }, ...[...facts, `${index + 1} of ${spots.length} in this lane`].map((fact) => html("span", {}, fact))),
      quote ? quoteElement(quote) : html("p", { class: "meta" }, "finding" in spot ? NOT_QUOTED : NO_LINE),
      ...(later.length ? [html("p", { class: "caption" }, "Also within this bar"), ...later] : []),
    );
    this.root.scrollTop = 0;
    controls[focused]?.focus({ preventScroll: true });
  }

  /** Takes the edge of the window where it covers the least of the lanes, and never its own. */
  dock() {
    if (!this.track) return;
    const [own, lanes] = [this.track.closest(".lane"), this.track.closest(".lanes")].map((element) => element?.getBoundingClientRect());
    /** @type {(isAbove: boolean) => number} */
    const cost = (isAbove) => {
      this.root.classList.toggle("above", isAbove);
      const { top, bottom } = this.root.getBoundingClientRect();
      const overlap = (/** @type {DOMRect | undefined} */ box) => (box ? Math.max(0, Math.min(bottom, box.bottom) - Math.max(top, box.top)) : 0);
      return 1000 * overlap(own) + overlap(lanes);
    };
    this.root.classList.toggle("above", cost(true) < cost(false));
  }
}
