// Which lanes a chart has.

/** @typedef {{id: string, finding: Finding, episode: Episode}} Bar */
/** @typedef {{id: string, mark: Mark}} Milestone */
/** @typedef {Bar | Milestone} Spot something that can be opened. Its id is what the address calls it. */
/**
 * @typedef {object} Lane
 * @property {HTMLElement} label
 * @property {Bar[]} bars
 * @property {Milestone[]} marks
 * @property {[number, number][] | null} covered
 * @property {number[]} stripes the nodes that each have a stripe of the lane, if they do
 */

const MAX_STRIPES = 6;

/** @type {(spot: Spot) => number} */
const startOf = (spot) => ("mark" in spot ? spot.mark[2] : spot.episode[2]);

/** @type {(lane: Lane) => Spot[]} */
const spotsOf = (lane) => [...lane.bars, ...lane.marks].sort((a, b) => startOf(a) - startOf(b));

/**
 * @param {Axis} axis
 * @param {Filter} filter
 * @param {boolean} byNode
 * @returns {{findings: Lane[], logs: Lane[], marks: Milestone[]}}
 */
function lanesFor(axis, filter, byNode) {
  /** @type {(item: Episode | Coverage | Mark) => boolean} */
  const isShown = (item) => item[1] === axis && (filter.node === null || item[0] === filter.node);
  const coverage = data.coverage.filter(isShown);
  const marks = data.marks.map((mark, index) => ({ id: `_mark:${index}`, mark })).filter(({ mark }) => isShown(mark));
  /** @type {(logs: Coverage[]) => [number, number][] | null} */
  const spans = (logs) => (logs.length ? logs.map((log) => [log[2], log[3]]) : null);
  /** @type {(finding: Finding) => Bar[]} */
  const barsOf = (finding) => finding.episodes.map((episode, index) => ({ id: `${finding.key}:${index}`, finding, episode })).filter(({ episode }) => isShown(episode));
  const drawsHarmless = ["harmless", "all"].includes(filter.state) || filter.words.length > 0;
  const findings = inTreeOrder(data.findings.filter((finding) =>
    (drawsHarmless || finding.state !== "harmless") && fits(document.getElementById(finding.key), filter) && finding.episodes.some(isShown)));

  const logs = [...new Set(coverage.map((log) => log[4]))].sort().slice(0, 60).map((name) => ({
    label: html("span", { class: "label" }, html("span", {}, name)),
    bars: [], marks: [], stripes: [], covered: spans(coverage.filter((log) => log[4] === name)),
  }));
  if (byNode) {
    // The gravest are drawn last, on top.
    const bars = findings.flatMap(barsOf).sort((a, b) => gravity(a.finding) - gravity(b.finding));
    const quiet = filter.words.length ? [] : coverage.map((log) => log[0]);
    const nodes = [...new Set([...bars.map((bar) => bar.episode[0]), ...quiet])].sort((a, b) => a - b);
    return { logs, marks: [], findings: nodes.map((node) => ({
      label: html("span", { class: "label" }, html("span", {}, nodeName(node) || "no node named")),
      bars: bars.filter((bar) => bar.episode[0] === node),
      covered: spans(coverage.filter((log) => log[0] === node && ["dmesg.log", "controller-runtime.log"].includes(log[4]))),
      marks: marks.filter(({ mark }) => mark[0] === node),
      stripes: [],
    })) };
  }
  return { logs, marks, findings: findings.map((finding) => {
    const isNested = findings.some((other) => other.key === finding.root);
    const attributes = { class: isNested ? "label symptom" : "label", href: `#${finding.key}` };
    const bars = barsOf(finding);
    const nodes = [...new Set(bars.map((bar) => bar.episode[0]))].sort((a, b) => a - b);
    return {
      label: html("a", attributes, html("i", {}, `${finding.severity}, ${finding.state}`), html("span", {}, finding.title)),
      bars, marks: [], stripes: nodes.length > 1 && nodes.length <= MAX_STRIPES ? nodes : [],
      // Service events and captured state reach back further than any log.
      covered: finding.logs.some((name) => name.endsWith(".state")) ? null : spans(coverage.filter((log) => nodes.includes(log[0]) && finding.logs.includes(log[4]))),
    };
  }) };
}

/** @type {(finding: Finding) => number} */
const gravity = (finding) => SEVERITIES.indexOf(finding.severity) * (["active", "recurring"].includes(finding.state) ? 4 : 1);

/**
 * @param {Finding[]} findings
 * @returns {Finding[]} each cause followed by its symptoms
 */
function inTreeOrder(findings) {
  const roots = findings.filter((finding) => !findings.some((other) => other.key === finding.root));
  return roots.flatMap((root) => [root, ...findings.filter((finding) => finding.root === root.key)]);
}
