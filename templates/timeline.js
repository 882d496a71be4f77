// Makes a static chart zoom, pan and open evidence.

/** @typedef {{lane: Lane, track: SVGElement, boxes: Box[]}} Row */

/** In pixels: how near the pointer must be for a tip, and how far it moves before a click is a drag. */
const HOVER_REACH = 4;
const DRAG_START = 4;

class Chart {
  /**
   * @param {HTMLElement} root
   * @param {Panel} panel
   */
  constructor(root, panel) {
    this.root = root;
    this.panel = panel;
    /** @type {View} */
    this.whole = { axis: /** @type {Axis} */ (root.dataset.axis), start: Number(root.dataset.start), end: Number(root.dataset.end) };
    this.view = this.whole;
    this.caption = all(root, ".axis .label")[0].textContent ?? "";
    /** @type {Row[]} */
    this.rows = [];
    /** @type {Milestone[]} */
    this.marks = [];
    this.axis = svg("svg", { height: 22, "aria-hidden": "true" });
    this.axisLabel = html("span", { class: "label" });
    this.isDrawPending = false;
    /** @type {{x: number, view: View, gesture: string, hasMoved: boolean} | null} */
    this.drag = null;
    all(root, ".zoom")[0].hidden = false;
    for (const control of all(root, "[data-move]")) control.addEventListener("click", () => this.move(control.dataset.move ?? ""));
    all(root, ".logs")[0]?.addEventListener("toggle", () => this.draw());
    new ResizeObserver(() => this.requestDraw()).observe(root);
    addEventListener("beforeprint", () => this.draw());
    addEventListener("pointermove", (event) => this.continueDrag(event));
    for (const end of ["pointerup", "pointercancel"]) addEventListener(end, () => {
      const ended = this.drag;
      setTimeout(() => this.drag === ended && (this.drag = null));
    });
  }

  /** @param {Filter} filter */
  rebuild(filter) {
    const byNode = address.get("lanes") === "node";
    const { findings, logs, marks } = lanesFor(this.whole.axis, filter, byNode);
    const milestones = { label: html("span", { class: "label muted" }, "Milestones"), bars: [], stripes: [], covered: null, marks };
    [this.marks, this.rows] = [marks, []];
    const [main, coverage] = all(this.root, ".lanes");
    const emptiness = filter.isSet ? "No finding on this clock fits the filters." : "There is no finding to draw. Harmless ones are left out.";
    main.classList.toggle("by-node", byNode);
    main.replaceChildren(
      html("div", { class: "lane axis" }, this.axisLabel, this.axis),
      ...[...(marks.length ? [milestones] : []), ...findings].map((lane) => this.row(lane)),
      ...(findings.length ? [] : [html("p", { class: "empty" }, emptiness)]),
    );
    coverage?.replaceChildren(...logs.map((lane) => this.row(lane)));
  }

  /** Takes the range from the address, where anybody may have typed anything. */
  follow() {
    const [start, end] = address.get(this.whole.axis).split("_").map(Number);
    this.view = Number.isFinite(start) && Number.isFinite(end) ? this.bounded(start, end - start) : this.whole;
  }

  /**
   * @param {Lane} lane
   * @returns {HTMLElement}
   */
  row(lane) {
    const track = svg("svg", { height: laneHeight(lane), class: lane.covered ? "partial" : "" });
    /** @type {Row} */
    const row = { lane, track, boxes: [] };
    this.rows.push(row);
    /** @type {(event: MouseEvent) => number} */
    const valueAt = (event) => this.view.start + this.span() * ((event.clientX - track.getBoundingClientRect().left) / this.width());
    /** @type {(event: MouseEvent, reach: number) => Spot | undefined} */
    const spotAt = (event, reach) => {
      const { left, top } = track.getBoundingClientRect();
      return nearestBox(row.boxes, event.clientX - left, event.clientY - top, reach)?.spot;
    };
    track.addEventListener("pointerdown", (event) => {
      if (event.button === 0) this.drag = { x: event.clientX, view: this.view, gesture: `drag ${event.timeStamp}`, hasMoved: false };
    });
    track.addEventListener("dblclick", (event) => this.zoom(1 / 4, valueAt(event)));
    track.addEventListener("wheel", (event) => {
      if (!event.ctrlKey && !event.metaKey) return;
      event.preventDefault();
      this.zoom(event.deltaY > 0 ? 1.3 : 1 / 1.3, valueAt(event), "wheel");
    }, { passive: false });
    if (lane.bars.length || lane.marks.length) {
      const name = (lane.label.querySelector("span") ?? lane.label).textContent;
      filled(track, { tabindex: 0, role: "button", "aria-label": `Evidence for ${name}. Plus, minus and the arrow keys zoom and pan.` }, []);
      track.addEventListener("pointermove", (event) => showTip(this.drag || event.pointerType === "touch" ? undefined : spotAt(event, HOVER_REACH), event));
      track.addEventListener("pointerleave", () => showTip(undefined));
      // A browser would scroll a lane that is partly out of sight as it takes the focus.
      track.addEventListener("mousedown", (event) => (event.preventDefault(), track.focus({ preventScroll: true })));
      track.addEventListener("click", (event) => this.drag?.hasMoved || this.open(spotAt(event, Infinity)));
      track.addEventListener("keydown", (event) => this.press(event, lane));
    }
    return html("div", { class: "lane" }, lane.label, track);
  }

  /**
   * @param {KeyboardEvent} event
   * @param {Lane} lane
   */
  press(event, lane) {
    const move = { "+": "in", "=": "in", "-": "out", ArrowLeft: "left", ArrowRight: "right", 0: "reset" }[event.key];
    if (event.ctrlKey || event.metaKey || event.altKey || (!move && event.key !== "Enter" && event.key !== " ")) return;
    event.preventDefault();
    if (move) return this.move(move, "keys");
    const spots = spotsOf(lane);
    this.open(spots.find((spot) => ("mark" in spot ? spot.mark[2] : spot.episode[3]) >= this.view.start) ?? spots.at(-1));
    this.panel.root.focus({ preventScroll: true });
  }

  /** @param {Spot | undefined} spot */
  open(spot) {
    if (!spot) return;
    showTip(undefined);
    address.set({ open: spot.id });
    this.panel.dock();
  }

  /** @returns {number} */
  span() {
    return this.view.end - this.view.start;
  }

  /** @returns {number} */
  width() {
    return this.axis.getBoundingClientRect().width;
  }

  /** @param {PointerEvent} event */
  continueDrag(event) {
    if (!this.drag || !event.buttons || (!this.drag.hasMoved && Math.abs(event.clientX - this.drag.x) < DRAG_START)) return;
    this.drag.hasMoved = true;
    this.show(this.drag.view.start - (this.span() * (event.clientX - this.drag.x)) / this.width(), this.span(), this.drag.gesture);
  }

  /**
   * @param {string} direction
   * @param {string} [gesture]
   */
  move(direction, gesture) {
    if (direction === "in" || direction === "out") this.zoom(direction === "in" ? 1 / 2 : 2, this.view.start + this.span() / 2, gesture);
    else if (direction === "reset") this.show(this.whole.start, Infinity);
    else this.show(this.view.start + (this.span() / 4) * (direction === "left" ? -1 : 1), this.span(), gesture);
  }

  /**
   * @param {number} factor
   * @param {number} pivot the value that stays in place
   * @param {string} [gesture]
   */
  zoom(factor, pivot, gesture) {
    const span = Math.max(this.span() * factor, this.narrowest());
    this.show(pivot - ((pivot - this.view.start) * span) / this.span(), span, gesture);
  }

  /**
   * @param {number} start
   * @param {number} end
   */
  frame(start, end) {
    const margin = Math.max((end - start) / 10, 6 * this.narrowest());
    this.show(start - margin, end - start + 2 * margin);
  }

  /** @returns {number} */
  narrowest() {
    return this.whole.axis === "line" ? 5 : 5 * SECOND;
  }

  /**
   * @param {number} start
   * @param {number} wanted
   * @returns {View}
   */
  bounded(start, wanted) {
    const span = Math.min(Math.round(Math.max(wanted, this.narrowest())), this.whole.end - this.whole.start);
    const from = Math.min(Math.max(Math.round(start), this.whole.start), this.whole.end - span);
    return { axis: this.whole.axis, start: from, end: from + span };
  }

  /**
   * @param {number} start
   * @param {number} span
   * @param {string} [gesture]
   */
  show(start, span, gesture) {
    const view = this.bounded(start, span);
    const isWhole = view.start === this.whole.start && view.end === this.whole.end;
    address.set({ [view.axis]: isWhole ? "" : `${view.start}_${view.end}` }, gesture);
  }

  requestDraw() {
    if (!this.isDrawPending) requestAnimationFrame(() => this.draw());
    this.isDrawPending = true;
  }

  draw() {
    this.isDrawPending = false;
    const [view, width, clock] = [this.view, this.width(), currentClock()];
    const labels = ticks(view, clock, Math.max(2, width / (this.span() > DAY / 2 ? 85 : 65)));
    const place = (/** @type {number} */ at) => ((at - view.start) / this.span()) * width;
    const fitting = labels.filter(({ at }) => place(at) > 34 && place(at) < width - 34);
    this.axis.replaceChildren(...fitting.map(({ at, label }) => svg("text", { x: place(at), y: 15 }, label)));
    this.axisLabel.textContent = view.axis === "utc" ? `From ${namedPoint("utc", clock, view.start)}` : this.caption;
    const bounds = this.marks.filter(({ mark }) => ["boot", "capture"].includes(mark[3]) && mark[2] >= view.start && mark[2] <= view.end);
    const lines = [...labels.map(({ at }) => ({ at, kind: "grid" })), ...bounds.slice(0, 8).map(({ mark }) => ({ at: mark[2], kind: "milestone" }))];
    for (const row of this.rows.filter(({ track }) => !track.closest("details:not([open])"))) {
      const { shapes, boxes } = laneShapes(row.lane, view, width, lines);
      const chosen = boxes.filter(({ spot }) => spot.id === address.get("open"));
      const outlines = chosen.map(({ left, right, top, bottom }) => svg("rect", { class: "chosen", x: left - 1, y: top - 1, width: right - left + 2, height: bottom - top + 2 }));
      // The box lets a printer scale what was drawn for the screen.
      filled(row.track, { viewBox: `0 0 ${width} ${laneHeight(row.lane)}`, preserveAspectRatio: "none" }, []).replaceChildren(...shapes, ...outlines);
      row.boxes = boxes;
    }
    filled(this.axis, { viewBox: `0 0 ${width} 22`, preserveAspectRatio: "none" }, []);
  }
}
