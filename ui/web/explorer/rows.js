// The table of all rows, or of the selected ones. Only those in sight are in the page.
import { clamp, make } from "../dom.js";
import { leftOut } from "./answer.js";
import { whole } from "./column.js";
import { button, setText, swatch } from "./controls.js";

/** @typedef {import("./column.js").Column} Column */

const [LINES, LINE_HEIGHT] = [11, 28];
/** In pixels. Browsers refuse an element that is much higher, so a longer table scrolls faster. */
const HIGHEST = 8_000_000;
const MOST_COLLATED = 50_000;
const COLLATOR = new Intl.Collator("en", { numeric: true });

/** IDs that are numbers go by size. The collator would take seconds over a million words. @param {string[]} cells
 * @returns {(a: number, b: number) => number} */
function orderOf(cells) {
  const numbers = cells.map(Number);
  if (numbers.every(Number.isFinite)) return (a, b) => numbers[a] - numbers[b];
  if (cells.length <= MOST_COLLATED) return (a, b) => COLLATOR.compare(cells[a], cells[b]);
  const lower = cells.map((cell) => cell.toLowerCase());
  return (a, b) => (lower[a] < lower[b] ? -1 : Number(lower[a] > lower[b]));
}

/** All rows in the order of a column, with missing values last. @param {Column} column @param {boolean} descending */
export function sortedRows(column, descending) {
  let keys = column.isNumeric ? column.numbers : new Float64Array();
  if (!column.isNumeric) {
    const cells = [...column.cells.keys()];
    if (!column.spec.isOrdered) cells.sort(orderOf(column.cells));
    const ranks = new Float64Array(cells.length + 1).fill(NaN);
    cells.forEach((cell, rank) => (ranks[cell] = rank));
    keys = Float64Array.from(column.codes, (code) => ranks[code]);
  }
  const signed = keys.map((key) => (Number.isNaN(key) ? Number.MAX_VALUE : descending ? -key : key));
  return Uint32Array.from(signed.keys()).sort((a, b) => signed[a] - signed[b] || a - b);
}

export class RowsView {
  /** @param {import("./explorer.js").Explorer} explorer */
  constructor(explorer) {
    this.explorer = explorer;
    this.heading = make("b");
    this.table = make("table");
    this.spacer = make("div", {}, this.table);
    this.scroller = make("div", { class: "ex-scroller", tabindex: 0, role: "group", "aria-label": "Table of rows" }, this.spacer);
    this.scroller.style.maxHeight = `${(LINES + 1) * LINE_HEIGHT + 14}px`;
    this.scroller.onscroll = () => this.fill();
    this.hint = make("span");
    this.element = make("section", { class: "ex-rows", "aria-label": "Rows" }, make("header", {}, this.heading, this.hint), this.scroller);
    /** @type {Column[]} */
    this.columns = [];
    /** @type {{column: Column, descending: boolean, rows: Uint32Array} | null} */
    this.sorting = null;
    /** @type {Uint32Array | null} the rows listed, in order; null for all as they are in the table */
    this.listed = null;
    this.first = this.top = 0;
    /** @type {unknown[]} the sorting and the selection that are listed */
    this.shown = [];
    this.isInSight = true;
    this.watcher = new IntersectionObserver((entries) => (this.isInSight = entries[entries.length - 1].intersectionRatio > 0.1), { threshold: 0.1 });
    this.watcher.observe(this.scroller);
  }

  /** For other columns or other segments. */
  reset() {
    const { explorer } = this;
    const { namer, segment } = explorer;
    const own = [...explorer.columns.values()].filter((column) => !column.spec.isMade && column !== namer);
    this.columns = [namer, segment, ...own, ...explorer.withRole("borderline"), ...explorer.withRole("runner-up"), ...explorer.withRole("distance")];
    this.sorting = null;
    const widths = this.columns.map((column) => {
      const lengths = Array.from({ length: 40 }, (_, at) => column.text(Math.floor((at * explorer.count) / 40)).length);
      return clamp(Math.max(34 + 8 * column.title.length, 34 + 7 * Math.max(...lengths)), 70, 240);
    });
    const headings = this.columns.map((column, at) => {
      const heading = make("th", { scope: "col", class: column.isNumeric && at ? "ex-number" : "", title: column.title }, button("", () => this.sortBy(column), column.title));
      heading.style.width = `${widths[at]}px`;
      return heading;
    });
    const lines = Array.from({ length: LINES }, (_, line) => {
      const cells = this.columns.map((column, at) => {
        if (at === 0) return make("th", { scope: "row" }, button("", () => {}));
        return column === segment ? make("td", {}, swatch(""), make("span")) : make("td", { class: column.isNumeric ? "ex-number" : "" });
      });
      return Object.assign(make("tr", {}, ...cells), {
        onclick: () => {
          explorer.mark(this.rowOn(line));
          explorer.map.element.scrollIntoView({ block: "nearest", behavior: "smooth" });
        },
        onpointerenter: () => explorer.map.hover(this.rowOn(line), false),
        onpointerleave: () => explorer.map.hover(-1),
      });
    });
    this.spacer.style.minWidth = `${widths.reduce((sum, width) => sum + width)}px`;
    this.table.replaceChildren(make("thead", {}, make("tr", {}, ...headings)), make("tbody", {}, ...lines));
  }

  get size() {
    return this.listed?.length ?? this.explorer.count;
  }

  /** @param {number} line */
  rowOn(line) {
    return this.listed ? this.listed[this.first + line] : this.first + line;
  }

  /** Numbers begin with the largest. A third click ends the sorting. @param {Column} column */
  sortBy(column) {
    const isSecond = this.sorting?.column === column && this.sorting.descending === column.isNumeric;
    const descending = column.isNumeric !== isSecond;
    this.sorting = this.sorting?.column === column && !isSecond ? null : { column, descending, rows: sortedRows(column, descending) };
    this.table.querySelectorAll("thead th").forEach((heading, at) => {
      if (this.columns[at] === this.sorting?.column) heading.setAttribute("aria-sort", descending ? "descending" : "ascending");
      else heading.removeAttribute("aria-sort");
    });
    this.draw();
  }

  draw() {
    const { sorting, explorer: { selected, isSettled, count, cue } } = this;
    setText(this.heading, selected ? `Selected rows: ${whole(selected.list.length)}` : `All ${whole(count)} rows`);
    setText(this.hint, `${selected ? "" : leftOut(cue)} Click a heading to sort, or a row to find it on the map.`);
    if (!isSettled && !this.isInSight) return;
    const listed = sorting && selected ? sorting.rows.filter((row) => selected.mask[row]) : (sorting?.rows ?? selected?.list ?? null);
    if ((sorting !== this.shown[0] || selected !== this.shown[1]) && this.top) this.scroller.scrollTop = this.top = 0;
    this.shown = [sorting, selected];
    this.listed = listed;
    this.spacer.style.height = `${Math.min(HIGHEST, (this.size + 1) * LINE_HEIGHT)}px`;
    this.fill(this.top);
  }

  fill(top = this.scroller.scrollTop) {
    const { size, explorer } = this;
    const travel = Math.min(HIGHEST, (size + 1) * LINE_HEIGHT) - (LINES + 1) * LINE_HEIGHT - 14;
    this.top = top;
    this.first = size > LINES ? clamp(Math.round((top / travel) * (size - LINES)), 0, size - LINES) : 0;
    [...this.table.tBodies[0].rows].forEach((element, line) => {
      element.hidden = line >= size;
      if (element.hidden) return;
      const row = this.rowOn(line);
      element.classList.toggle("ex-marked", row === explorer.marked);
      this.columns.forEach((column, at) => {
        const cell = element.cells[at];
        setText(cell.lastElementChild ?? cell, at ? column.text(row) : explorer.nameOf(row));
        if (column === explorer.segment) /** @type {HTMLElement} */ (cell.firstChild).style.background = explorer.colourOfSegment(row);
      });
    });
  }
}
