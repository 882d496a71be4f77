// Times as text, and where to put ticks.

/** @typedef {{mode: "utc" | "local" | "boot", boot: number, node: string}} Clock `boot` is when `node` booted. */
/** @typedef {{axis: Axis, start: number, end: number}} View */

const SECOND = 1000;
const DAY = 86400 * SECOND;
const TIME_STEPS = [1, 2, 5, 15, 30, 60, 120, 300, 900, 1800, 3600, 7200, 10800, 21600, 43200].map((s) => s * SECOND);

/**
 * What to add to a time so that it reads, as UTC, what the clock shows.
 * @param {Clock} clock
 * @param {number} time
 * @returns {number}
 */
function shift(clock, time) {
  if (clock.mode === "boot") return -clock.boot;
  return clock.mode === "local" ? -new Date(time).getTimezoneOffset() * 60 * SECOND : 0;
}

/**
 * @param {number} millis
 * @returns {string}
 */
function elapsed(millis) {
  const days = Math.floor(Math.abs(millis) / DAY);
  return `${millis < 0 ? "−" : "+"}${days ? `${days}d ` : ""}${new Date(Math.abs(millis) % DAY).toISOString().slice(11, 19)}`;
}

/**
 * @param {Axis} axis
 * @param {Clock} clock
 * @param {number} value
 * @returns {string}
 */
function pointLabel(axis, clock, value) {
  if (axis === "line") return `line ${Math.round(value)}`;
  if (axis === "uptime") return elapsed(value);
  const shown = value + shift(clock, value);
  if (clock.mode === "boot") return elapsed(shown);
  return `${new Date(shown).toISOString().slice(0, 19).replace("T", " ")} ${clock.mode === "utc" ? "UTC" : "local"}`;
}

/**
 * A point, with the name of its clock.
 * @param {Axis} axis
 * @param {Clock} clock
 * @param {number} value
 * @returns {string}
 */
function namedPoint(axis, clock, value) {
  const label = pointLabel(axis, clock, value);
  if (axis === "uptime") return `${label} since boot`;
  return axis === "utc" && clock.mode === "boot" ? `${label} since ${clock.node} booted` : label;
}

/**
 * @param {Episode} episode
 * @param {Clock} clock
 * @returns {string[]} its node, its time and its count
 */
function episodeFacts([node, axis, start, end, count], clock) {
  const [first, last] = [pointLabel(axis, clock, start), pointLabel(axis, clock, end)];
  const time = `${first === last ? "" : `${first} to `}${namedPoint(axis, clock, end)}`;
  return [nodeName(node), time, count === 1 ? "once" : `${count} times`].filter(Boolean);
}

/**
 * @param {View} view
 * @param {Clock} clock
 * @param {number} room how many labels fit
 * @returns {{at: number, label: string}[]}
 */
function ticks(view, clock, room) {
  const least = (view.end - view.start) / room;
  /** @type {(unit: number) => number} */
  const roundStep = (unit) => {
    const power = unit * 10 ** Math.max(0, Math.floor(Math.log10(least / unit)));
    return power * ([1, 2, 5].find((factor) => power * factor >= least) ?? 10);
  };
  const step = view.axis === "line" ? roundStep(1) : (TIME_STEPS.find((step) => step >= least) ?? roundStep(DAY));
  const offset = view.axis === "utc" ? shift(clock, view.start) : 0;
  const found = [];
  for (let at = Math.ceil((view.start + offset) / step) * step - offset; at <= view.end; at += step) {
    const label = pointLabel(view.axis, clock, at);
    const isDate = view.axis === "utc" && clock.mode !== "boot";
    const dated = step >= DAY ? label.slice(0, 10) : label.slice(view.end - view.start > DAY / 2 ? 5 : 11, step >= 60 * SECOND ? 16 : 19);
    if (view.axis !== "line" || at >= 1) found.push({ at, label: isDate ? dated : label });
  }
  return found;
}
