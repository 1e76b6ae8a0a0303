// A file as it was read: each doubt with its remedies, and the raw rows with what was made of them.
import { button, make } from "../dom.js";

/** @typedef {{label: string, change: object}} Correction */
/** @typedef {{text: string, tone: string, remedies: Correction[]}} Doubt */
/** @typedef {{line: number, row: number | null, kind: string, mark: string, cells: string[], odd: number[], folded: boolean, actions: Correction[]}} GridRow */
/** @typedef {{file: string, doubts: Doubt[], columns: string[], rows: GridRow[], hint: string, hasLines: boolean}} Reading */

export class RawGrid {
  /** @param {HTMLElement} parent @param {Emit} emit */
  constructor(parent, emit) {
    this.element = parent.appendChild(make("div", { class: "cl-root cl-reading" }));
    this.emit = emit;
    /** @type {Reading | null} */
    this.reading = null;
    /** The line whose corrections are shown. */
    this.open = 0;
    this.unfolded = false;
  }

  /** @param {Reading} reading */
  load(reading) {
    if (JSON.stringify(reading) === JSON.stringify(this.reading)) return;
    if (reading.file !== this.reading?.file) this.unfolded = false;
    Object.assign(this, { reading, open: 0 });
    this.draw();
  }

  close() {
    this.element.remove();
  }

  draw() {
    if (!this.reading) return;
    const { doubts, columns, rows, hint, hasLines } = this.reading;
    const { scrollLeft = 0, scrollTop = 0 } = this.element.querySelector(".cl-raw") ?? {};
    const focused = this.element.querySelector(":focus")?.getAttribute("aria-label");
    this.element.replaceChildren(
      ...doubts.map(({ text, tone, remedies }) =>
        make("div", { class: `cl-notice cl-${tone} cl-doubt` }, make("p", {}, text), ...this.buttons(remedies)),
      ),
    );
    if (!rows.length) return;
    const corner = [hasLines ? "Line" : "", "Row"].map((title) => make(title ? "th" : "td", { class: "cl-number" }, title));
    const head = make("tr", {}, ...corner, ...columns.map((name) => make("th", {}, make("div", { title: name }, name))));
    const table = make("table", {}, make("thead", {}, head), make("tbody", {}, ...this.body(rows, columns.length + 2)));
    const box = make("div", { class: "cl-raw" }, table);
    this.element.append(box, make("p", { class: "cl-remark" }, hint));
    box.scrollTo(scrollLeft, scrollTop);
    box.querySelector(".cl-corrections")?.scrollIntoView({ block: "nearest" });
    if (focused) /** @type {HTMLElement | null} */ (box.querySelector(`[aria-label="${CSS.escape(focused)}"]`))?.focus();
  }

  /** @param {Correction[]} corrections */
  buttons(corrections) {
    return corrections.map(({ label, change }) => button(label, () => this.correct(change)));
  }

  /** @param {object} change */
  correct(change) {
    this.emit("correct", { ...change, file: this.reading?.file });
  }

  /** @param {GridRow[]} rows @param {number} width */
  *body(rows, width) {
    /** @param {string} kind @param {(Node | string)[]} content */
    const across = (kind, ...content) =>
      make("tr", { class: kind }, make("td", { colspan: width }, make("div", {}, ...content)));
    let next = 0;
    for (const each of rows.filter(({ folded }) => this.unfolded || !folded)) {
      if (each.row !== null && each.row > next) {
        const count = `⋯ ${(each.row - next).toLocaleString("en")} more row${each.row - next > 1 ? "s" : ""}`;
        yield across("cl-fold", this.unfolded ? count : button(count, () => this.show({ unfolded: true })));
      }
      next = each.row === null ? next : each.row + 1;
      yield this.row(each);
      if (each.line === this.open) yield across("cl-corrections", ...this.buttons(each.actions));
    }
  }

  /** @param {GridRow} row */
  row({ line, row, kind, mark, cells, odd }) {
    const isOpen = line === this.open;
    const hasLines = this.reading?.hasLines;
    const label = hasLines ? `Line ${line}` : `Row ${row}`;
    const opener = make("button", { type: "button", "aria-label": label, "aria-expanded": String(isOpen) }, hasLines ? String(line) : "›");
    const element = make(
      "tr",
      { "data-kind": kind },
      make("td", { class: "cl-number" }, opener),
      make("td", { class: "cl-number" }, mark || String(row)),
      ...cells.map((cell, at) => make("td", odd.includes(at) ? { class: "cl-odd", title: "Read as missing" } : { title: cell }, cell)),
    );
    element.onclick = () => this.show({ open: isOpen ? 0 : line });
    return element;
  }

  /** @param {{open?: number, unfolded?: boolean}} view */
  show(view) {
    Object.assign(this, view);
    this.draw();
  }
}
