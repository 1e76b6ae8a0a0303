// The explorer: one view of the table (axes, colour and selection), from which the map, the charts and the rows are drawn.
import { make } from "../dom.js";
import { aboutRow, aboutSelection, mostAlike } from "./answer.js";
import { Charts } from "./charts.js";
import { Chips } from "./chips.js";
import { Colouring, GREY, Legend } from "./colouring.js";
import { Selector, keyOf, togglingLevel } from "./conditions.js";
import { readTheme } from "./controls.js";
import { crossTable } from "./crosstable.js";
import { saveRows } from "./files.js";
import { MapView } from "./map.js";
import { received } from "./parts.js";
import { RowsView } from "./rows.js";
import { Toolbar } from "./toolbar.js";

/** @typedef {import("./column.js").Column} Column */

export class Explorer {
  /** @type {Explore.View} */
  view = { selection: [], held: [] };
  /** False while a lasso, a range or a search is being changed. */
  isSettled = true;
  /** @type {typeof received.parts} those on show */
  parts = {};
  /** @type {Map<string, Column>} */
  columns = new Map();
  count = 0;
  selector = new Selector(this.columns, 0);
  /** @type {Explore.Rows | null} */
  selected = null;
  /** @type {Explore.Rows | null} */
  held = null;
  marked = -1;
  /** @type {number[]} */
  alike = [];
  // These are set before anything is drawn.
  segment = /** @type {Column} */ ({});
  /** Each row's place in the table. */
  position = /** @type {Column} */ ({});
  /** What the rows are called by. */
  namer = /** @type {Column} */ ({});
  cue = /** @type {Explore.Cue} */ ({});
  theme = /** @type {Explore.Theme} */ ({});
  colouring = /** @type {Colouring} */ ({});
  /** @type {Map<string, unknown[]>} what each step of `draw` was last done with */
  inputs = new Map();
  frame = 0;
  /** The view as the server has it. */
  told = "";

  /** @param {HTMLElement} parent @param {Explore.Host | null} host */
  constructor(parent, host) {
    this.host = host;
    this.map = new MapView(this);
    this.legend = new Legend(this);
    this.charts = new Charts(this);
    this.rows = new RowsView(this);
    this.chips = new Chips(this);
    this.toolbar = new Toolbar(this);
    this.answer = make("div", { class: "ex-answer", role: "region", "aria-label": "About the selection", "aria-live": "polite", tabindex: 0 });
    this.row = make("div", { class: "ex-row", role: "region", "aria-label": "The marked row", hidden: "" });
    this.cross = make("div", { class: "ex-cross" });
    this.element = make("div", { class: "ex-root ex-waiting" }, make("div", { class: "ex-layout" },
      this.toolbar.element, this.toolbar.finder,
      make("div", { class: "ex-picture" },
        make("div", { class: "ex-edge" }, this.toolbar.up, this.map.zooms), this.map.element,
        make("div", { class: "ex-edge ex-foot" }, this.toolbar.across, this.legend.element), this.map.note),
      this.chips.element,
      make("div", { class: "ex-side" }, this.answer, make("div", { class: "ex-columns" }, this.cross, this.charts.element), this.row),
      this.rows.element));
    this.element.addEventListener("pointerdown", ({ target }) => void (this.toolbar.files.contains(/** @type {Node} */ (target)) || (this.toolbar.files.open = false)));
    this.element.addEventListener("keydown", (event) => {
      if (event.key !== "Escape" || event.defaultPrevented) return;
      if (this.toolbar.files.open) this.toolbar.files.open = false;
      else this.toolbar.enlarge(false);
    });
    parent.append(this.element);
    received.onChange = () => this.redraw();
  }

  /** @param {Explore.Cue} cue */
  load(cue) {
    this.cue = cue;
    const theme = readTheme(this.element);
    if (keyOf(theme) !== keyOf(this.theme)) this.theme = theme;
    if (this.isSettled && !this.host?.isAhead(cue.heard)) {
      this.told = keyOf(cue.view);
      if (this.told !== keyOf(this.view)) this.view = cue.view;
    }
    const slots = /** @type {Explore.Slot[]} */ (Object.keys(cue.keys));
    const lacking = slots.filter((slot) => received.parts[slot]?.key !== cue.keys[slot] && !cue.coming.includes(slot));
    if (lacking.length && !this.host?.isAhead(cue.heard)) this.host?.emit("explorer_lacks", { keys: lacking.map((slot) => cue.keys[slot]) });
    this.redraw();
  }

  close() {
    cancelAnimationFrame(this.frame);
    clearTimeout(this.toolbar.timer);
    for (const { watcher } of [this.map, this.charts, this.rows]) watcher.disconnect();
    this.element.remove();
  }

  /** Show a change that is still being made. The server hears nothing of it. @param {Partial<Explore.View>} change */
  preview(change) {
    this.view = { ...this.view, ...change };
    this.isSettled = false;
    this.redraw();
  }

  /** @param {Partial<Explore.View>} change */
  change(change) {
    this.preview(change);
    this.isSettled = true;
    if (keyOf(this.view) !== this.told) this.host?.emit("explore", { view: this.view });
    this.told = keyOf(this.view);
  }

  /** @param {number} row or -1 for none */
  mark(row) {
    this.change({ row: row < 0 ? null : this.position.numbers[row] });
  }

  /** Add a row to the selection, or take it out again. The search that found it has done its job. @param {number} row */
  pick(row) {
    const selection = this.view.selection.filter(({ type }) => type !== "search");
    this.change({ selection: togglingLevel(selection, this.position.name, String(this.position.numbers[row])), row: null });
  }

  downloadRows() {
    if (this.host) this.host.emit("explorer_rows", { view: this.view });
    else saveRows(this);
  }

  /** The names of the columns across and up. */
  get wanted() {
    return [this.view.x ?? this.cue.opening[0], this.view.y ?? this.cue.opening[1]];
  }

  get awaitsNeighbours() {
    return this.wanted.some((name) => !this.columns.has(name));
  }

  /** From the view rather than the map, which is a frame behind it. */
  get axes() {
    return this.wanted.map((name, at) => this.columns.get(name) ?? this.withRole("component")[at] ?? this.position);
  }

  /** @param {Explore.ColumnSpec["role"]} role */
  withRole(role) {
    return [...this.columns.values()].filter(({ spec }) => spec.role === role);
  }

  /** @param {number} row */
  nameOf(row) {
    return (this.namer !== this.position && this.namer.text(row)) || `Row ${this.position.text(row)}`;
  }

  /** @param {number} row */
  colourOfSegment(row) {
    return this.cue.segments[this.segment.codes[row]]?.[this.theme.dark ? "dark" : "light"] ?? GREY;
  }

  redraw() {
    this.frame ||= requestAnimationFrame(() => {
      this.frame = 0;
      this.draw();
    });
  }

  /** Do a step only if one of its inputs is not what it was. @param {string} name @param {unknown[]} inputs @param {() => void} step */
  when(name, inputs, step) {
    const before = this.inputs.get(name);
    this.inputs.set(name, inputs);
    if (!before || inputs.some((input, at) => input !== before[at])) step();
  }

  /** Take up the parts that the cue names. Returns whether those that nothing can be drawn without are here. */
  gather() {
    const { cue } = this;
    const [table, answer, neighbours, space] = /** @type {const} */ (["table", "answer", "neighbours", "space"]).map((slot) => {
      return received.parts[slot]?.key === cue.keys[slot] ? received.parts[slot] : undefined;
    });
    if (!table || !answer) return false;
    this.parts = { table, answer, neighbours, space };
    this.when("columns", [table, answer, neighbours], () => {
      this.columns = new Map([table, answer, neighbours].flatMap((part) => part?.columns ?? []).map((column) => [column.name, column]));
      this.count = table.columns[0].codes.length;
      this.selector = new Selector(this.columns, this.count);
    });
    [this.segment] = this.withRole("segment");
    [this.position] = this.withRole("row");
    this.namer = this.withRole("name")[0] ?? this.position;
    for (const column of [this.segment, ...this.withRole("runner-up")]) column.relabel(cue.segments.map(({ name }) => name));
    this.when("answer", [table, answer], () => {
      this.charts.reset();
      this.rows.reset();
    });
    return true;
  }

  draw() {
    if (!this.gather()) return;
    this.element.classList.remove("ex-waiting");
    const { view, cue, theme, columns, isSettled, parts, axes, wanted } = this;
    const segments = JSON.stringify(cue.segments);
    const colour = columns.get(view.colour ?? "") ?? this.segment;

    this.when("selected", [columns, keyOf(view.selection)], () => (this.selected = this.selector.rows(view.selection)));
    this.when("held", [columns, keyOf(view.held)], () => (this.held = this.selector.rows(view.held)));
    this.when("marked", [columns, view.row, parts.space], () => {
      this.marked = this.position.numbers.indexOf(view.row ?? NaN);
      this.alike = this.marked >= 0 && parts.space ? mostAlike(parts.space.columns.map(({ codes }) => codes), this.marked) : [];
    });
    this.when("colour", [colour, parts.answer, theme, segments], () => {
      this.colouring = new Colouring(colour.asLevels ?? colour, cue, theme);
      this.cross.replaceChildren(...crossTable(this));
      this.cross.parentElement?.scrollTo(0, 0);
    });
    const { selected, held, marked, alike } = this;
    const shown = [columns, selected, held, theme, segments];
    this.map.setAxes(axes[0], axes[1]);
    this.map.draw();
    this.when("legend", [this.colouring, selected], () => this.legend.draw(this.colouring, this.map.hasShapes));
    this.when("charts", [...shown, colour, isSettled && keyOf(view.selection)], () => this.charts.draw(isSettled));
    this.when("rows", [...shown, marked, isSettled], () => this.rows.draw());
    this.when("chips", [...shown, view.selection, view.held, keyOf(cue.actions)], () => this.chips.draw());
    this.when("words", [...shown, isSettled, received.words], () => this.answer.replaceChildren(...aboutSelection(this)));
    this.when("row", [alike, theme, segments], () => {
      const hadFocus = this.element.querySelector(".ex-side")?.contains(document.activeElement);
      this.row.hidden = marked < 0;
      this.row.replaceChildren(...(marked < 0 ? [] : aboutRow(this)));
      if (hadFocus) this.row.querySelector("button")?.focus({ preventScroll: true });
    });
    if (isSettled) this.when("toolbar", [...shown, view, ...wanted], () => this.toolbar.draw());
  }
}
