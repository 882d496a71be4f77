// Makes the page follow its address. Everything can be read without this.

const panel = new Panel();
const filterBar = new FilterBar();
const charts = all(document, ".chart").map((root) => new Chart(root, panel));
/** The settings that the cards and lanes were last built for. Zooming need not build them again. */
let builtFor = "";

function showView() {
  const settings = JSON.stringify([...FILTERS, "clock", "lanes"].map((name) => address.get(name)));
  const isNew = settings !== builtFor;
  builtFor = settings;
  if (isNew) {
    const [filter, clock] = [currentFilter(), currentClock()];
    filterBar.show(filter, filterPage(filter));
    for (const chart of charts) chart.rebuild(filter);
    for (const time of all(document, "time")) time.textContent = namedPoint("utc", clock, Number(time.dataset.at));
  }
  for (const chart of charts) {
    chart.follow();
    if (isNew) chart.draw();
    else chart.requestDraw();
  }
  panel.update(charts);
}

function revealAnchor() {
  const target = document.getElementById(address.anchor);
  for (const earlier of all(document, ".is-target")) earlier.classList.remove("is-target");
  if (!target) return;
  for (let fold = target.closest("details"); fold; fold = fold.parentElement?.closest("details") ?? null) fold.open = true;
  target.classList.add("is-target");
  target.scrollIntoView();
  const summary = target.querySelector(":scope > summary");
  (summary instanceof HTMLElement ? summary : filled(target, { tabindex: -1 }, [])).focus({ preventScroll: true });
}

/**
 * Left to the browser, a link within the page would drop the view, and in a frame it would load the host's address.
 * @param {MouseEvent} event
 */
function followLink(event) {
  const href = event.target instanceof Element && event.target.closest("a")?.getAttribute("href");
  if (!href || !href.startsWith("#") || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  address.anchor = href.slice(1);
  const isFilteredOut = document.getElementById(address.anchor)?.closest("[hidden]");
  address.set(Object.fromEntries(["open", ...(isFilteredOut ? FILTERS : [])].map((name) => [name, ""])));
  revealAnchor();
}

/** @param {boolean} isFirst */
function followAddress(isFirst) {
  const anchor = address.anchor;
  address.read();
  showView();
  if (address.anchor !== anchor) revealAnchor();
  // Whoever shares a zoom or an open line means the timeline.
  const meansTimeline = ["open", ...charts.map((chart) => chart.whole.axis)].some((name) => address.get(name));
  if (isFirst && meansTimeline) (panel.track ?? document.getElementById("_timeline"))?.scrollIntoView({ block: panel.track ? "center" : "start" });
  panel.dock();
}

addCopyButtons();
// Another site would take the report's place in the frame.
if (parent !== window) for (const link of all(document, "a[href^=http]")) link.setAttribute("target", "_blank");
address.onChange = showView;
addEventListener("click", followLink);
addEventListener("hashchange", () => followAddress(false));
addEventListener("beforeprint", () => all(document, "#_causes > .row, .proofs, .symptoms, .notices").forEach((fold) => fold.setAttribute("open", "")));
followAddress(true);
