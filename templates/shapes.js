// How a lane is drawn, and what lies under the pointer.

/** @typedef {{spot: Spot, left: number, right: number, top: number, bottom: number}} Box where a spot was drawn */

const LANE_HEIGHT = 24;
const STRIPE_HEIGHT = 8;
const THINNEST_BAR = 4;
const SIGN_WIDTH = 12;

/** @type {(lane: Lane) => number} */
const laneHeight = (lane) => Math.max(LANE_HEIGHT, lane.stripes.length * STRIPE_HEIGHT + 6);

/**
 * @param {Lane} lane
 * @param {View} view
 * @param {number} width
 * @param {{at: number, kind: string}[]} lines
 * @returns {{shapes: SVGElement[], boxes: Box[]}}
 */
function laneShapes(lane, view, width, lines) {
  const height = laneHeight(lane);
  /** @type {(value: number) => number} */
  const x = (value) => Math.round(((value - view.start) / (view.end - view.start)) * width);
  /** @type {SVGElement[]} */
  const shapes = [];
  /** @type {Box[]} */
  const boxes = [];
  // Fifty nodes draw the same pixels again and again.
  const drawn = new Set();
  /** @type {(kind: string, start: number, end: number, top: number, bottom: number, spot?: Spot) => void} */
  const box = (kind, start, end, top, bottom, spot) => {
    if (end < view.start || start > view.end) return;
    const left = Math.max(x(start), -2);
    const size = Math.max(Math.min(x(end), width + 2) - left, THINNEST_BAR);
    const key = `${kind} ${left} ${size} ${top}`;
    if (!drawn.has(key)) shapes.push(svg("rect", { class: kind, x: left, width: size, y: top, height: bottom - top }));
    drawn.add(key);
    if (spot) boxes.push({ spot, left, right: left + size, top, bottom });
  };
  for (const [start, end] of lane.covered ?? []) box(lane.bars.length || lane.marks.length ? "covered" : "bar info", start, end, 0, height);
  for (const { at, kind } of lines) shapes.push(svg("line", { class: kind, x1: x(at), x2: x(at), y2: height }));
  for (const bar of lane.bars) {
    const { finding, episode: [node, , start, end, , runs] } = bar;
    const pitch = (height - 6) / Math.max(1, lane.stripes.length);
    const top = 4 + Math.max(0, lane.stripes.indexOf(node)) * pitch;
    const bottom = top + pitch - 2;
    const tone = `${finding.severity} ${finding.state}`;
    const showsDensity = runs.length > 1 && x(end) - x(start) > 3 * THINNEST_BAR;
    box(`bar ${tone}${showsDensity ? " dense" : ""}`, start, end, top, bottom, bar);
    /** @type {(run: Run) => number} */
    const rate = ([from, to, count]) => Math.log1p(count / Math.max(1, (to - from) / (60 * SECOND)));
    const peak = Math.max(...runs.map(rate));
    for (const run of showsDensity ? runs : []) box(`run ${tone}`, run[0], run[1], Math.round(bottom - (bottom - top) * (0.25 + (0.75 * rate(run)) / peak)), bottom);
  }
  let free = -Infinity;
  for (const spot of lane.marks.filter(({ mark }) => mark[2] >= view.start && mark[2] <= view.end).sort((a, b) => a.mark[2] - b.mark[2])) {
    // Different signs on one spot stand side by side.
    const [, , at, kind] = spot.mark;
    const key = `${kind} ${Math.round(x(at) / SIGN_WIDTH)}`;
    if (drawn.has(key)) continue;
    drawn.add(key);
    const middle = Math.min(Math.max(x(at), free), x(at) + 3 * SIGN_WIDTH);
    free = middle + SIGN_WIDTH;
    shapes.push(svg("text", { class: "mark", x: middle, y: 17 }, data.signs[kind][0]));
    boxes.push({ spot, left: middle - SIGN_WIDTH / 2, right: middle + SIGN_WIDTH / 2, top: 4, bottom: 20 });
  }
  return { shapes, boxes };
}

/**
 * Of those that are equally near, the one whose start is nearest, so that a short bar on a long one can be reached.
 * @param {Box[]} boxes
 * @param {number} x
 * @param {number} y
 * @param {number} reach in pixels
 * @returns {Box | undefined}
 */
function nearestBox(boxes, x, y, reach) {
  /** @type {(box: Box) => number} */
  const distance = (box) => Math.hypot(Math.max(box.left - x, x - box.right, 0), Math.max(box.top - y, y - box.bottom, 0));
  /** @type {(box: Box) => number} */
  const fromStart = (box) => ("mark" in box.spot ? 0 : Math.max(THINNEST_BAR, Math.abs(x - box.left)));
  const near = boxes.filter((box) => distance(box) <= reach);
  return near.sort((a, b) => distance(a) - distance(b) || fromStart(a) - fromStart(b) || startOf(a.spot) - startOf(b.spot))[0];
}
