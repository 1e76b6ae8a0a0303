// A small chart for each column, the most different first.
import { make } from "../dom.js";
import { Bars } from "./bars.js";
import { GREY } from "./colouring.js";
import { button, setText, swatch } from "./controls.js";
import { countLevels, difference, rowsByLevel } from "./counts.js";
import { Histogram } from "./histogram.js";

/** @typedef {import("./column.js").Column} Column */
/** @typedef {{counts: Uint32Array, size: number, colour: string, rows: Uint32Array | null}} Series */
/** With no selection, all rows are `stacked` by segment. Otherwise `front` is held against `back`, each as shares of itself.
 * @typedef {{stacked: Series[], back: Series, front: Series | null}} Drawing */

const AT_A_TIME = 24;

export class Charts {
  /** @param {import("./explorer.js").Explorer} explorer */
  constructor(explorer) {
    this.explorer = explorer;
    this.heading = make("span");
    this.key = make("span", { class: "ex-charts-key" });
    this.list = make("div", { class: "ex-chart-list" });
    this.sort = button("ex-link", () => this.arrange(), "Put the most different first");
    this.more = button("ex-link", () => {
      this.most += AT_A_TIME;
      this.show();
    });
    this.element = make("section", { class: "ex-charts", "aria-label": "Columns" }, make("header", {}, this.heading, this.sort, this.key), this.list, this.more);
    // A chart that is being used keeps its place until the pointer has left.
    this.element.onpointerleave = (event) => void (event.pointerType === "mouse" && !this.sort.hidden && !this.list.querySelector("input:focus") && this.arrange());
    /** @type {Map<Column, Histogram | Bars>} */
    this.charts = new Map();
    /** @type {Map<Column, {all: Uint32Array, bySegment: Uint32Array[]}>} */
    this.counted = new Map();
    /** @type {Column[]} */
    this.order = [];
    /** @type {Uint32Array[]} */
    this.groups = [];
    this.most = AT_A_TIME;
    /** @type {Set<Element>} Only these are painted while a selection moves. */
    this.inSight = new Set();
    this.watcher = new IntersectionObserver((entries) => {
      for (const { target, isIntersecting } of entries) this.inSight[isIntersecting ? "add" : "delete"](target);
      const arrived = new Set(entries.filter(({ isIntersecting }) => isIntersecting).map(({ target }) => target));
      for (const [column, chart] of this.charts) if (arrived.has(chart.element)) chart.draw(this.drawing(column), explorer.isSettled);
    });
    /** Whether the last change of the selection was made in a chart. */
    this.isInUse = false;
  }

  /** For other columns or other segments. */
  reset() {
    const { explorer } = this;
    this.order = [...explorer.columns.values()].filter(({ spec }) => spec.type !== "text" && !spec.isMade);
    this.groups = rowsByLevel(explorer.segment);
    this.watcher.disconnect();
    this.inSight.clear();
    this.charts.clear();
    this.counted.clear();
    this.isInUse = false;
  }

  /** @param {Explore.Condition[]} selection @param {boolean} isSettled */
  select(selection, isSettled = true) {
    this.isInUse = true;
    if (isSettled) this.explorer.change({ selection });
    else this.explorer.preview({ selection });
  }

  /** @param {Column} column @param {Uint32Array} rows @param {string} colour @returns {Series} */
  series(column, rows, colour) {
    return { counts: countLevels(column, rows), size: rows.length, colour, rows };
  }

  /** @param {Column} column @returns {Drawing} */
  drawing(column) {
    const { selected, held, theme, count, cue } = this.explorer;
    const counted = this.counted.get(column) ?? { all: countLevels(column, null), bySegment: this.groups.map((rows) => countLevels(column, rows)) };
    this.counted.set(column, counted);
    /** @param {Explore.Rows} rows @param {string} colour */
    const series = ({ list }, colour) => this.series(column, list, colour);
    const all = { counts: counted.all, size: count, colour: theme.faint, rows: null };
    const stacked = this.groups.map((rows, at) => ({ counts: counted.bySegment[at], size: rows.length, colour: cue.segments[at]?.[theme.dark ? "dark" : "light"] ?? GREY, rows }));
    if (selected) return { stacked, back: held ? series(held, theme.held) : all, front: series(selected, theme.selected) };
    return { stacked, back: all, front: held && series(held, theme.held) };
  }

  /** How far the selection differs from the other rows, or with none, each segment. @param {Column} column */
  score(column) {
    const { stacked, back, front } = this.drawing(column);
    /** @param {Series} part */
    const fromRest = ({ counts, size }) => difference(column, counts, size, back.counts.map((count, at) => count - counts[at]), back.size - size);
    if (front) return back.rows ? difference(column, front.counts, front.size, back.counts, back.size) : fromRest(front);
    return stacked.reduce((sum, part) => sum + part.size * fromRest(part), 0);
  }

  arrange() {
    const scores = new Map(this.order.map((column) => [column, this.score(column)]));
    const { selected, held, view, columns } = this.explorer;
    // The column that colours the map is the likeliest to be asked about next.
    const colour = columns.get(view.colour ?? "");
    if (colour && !selected && !held) scores.set(colour, Infinity);
    this.order.sort((a, b) => (scores.get(b) ?? 0) - (scores.get(a) ?? 0));
    [this.heading.hidden, this.sort.hidden] = [false, true];
    this.show();
    this.element.parentElement?.scrollTo(0, 0);
  }

  show() {
    const shown = this.order.slice(0, this.most).map((column) => {
      const chart = this.charts.get(column) ?? (column.isNumeric ? new Histogram(this, column) : new Bars(this, column));
      this.charts.set(column, chart);
      this.watcher.observe(chart.element);
      return chart.element;
    });
    if (shown.length !== this.list.children.length || shown.some((element, at) => element !== this.list.children[at])) this.list.replaceChildren(...shown);
    this.more.hidden = this.order.length <= this.most;
    setText(this.more, `Show more of the ${this.order.length} columns`);
    this.paint(true);
  }

  /** @param {boolean} isSettled */
  paint(isSettled) {
    for (const [column, chart] of this.charts) {
      const isInSight = this.inSight.has(chart.element);
      // A histogram's medians wait until it is seen.
      if (isInSight || (isSettled && chart.element.isConnected)) chart.draw(this.drawing(column), isSettled && (isInSight || chart instanceof Bars));
    }
  }

  /** @param {boolean} isSettled */
  draw(isSettled) {
    const { selected, held, theme } = this.explorer;
    setText(this.heading, selected || held ? "Most different first" : "Columns, by segment");
    const series = [selected && [theme.selected, "selected"], held && [theme.held, "held"], !(selected && held) && (selected || held) && [theme.faint, "all rows"]];
    this.key.replaceChildren(...series.flatMap((each) => (each ? [swatch(each[0]), each[1]] : [])));
    if (isSettled && !this.isInUse) return this.arrange();
    this.paint(isSettled);
    if (isSettled) [this.heading.hidden, this.sort.hidden, this.isInUse] = [true, false, false];
  }
}
