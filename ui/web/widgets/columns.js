// The grid of a table's columns: each one's kind and role, and on demand its weight, scale or order.
import { button, make } from "../dom.js";
import { outbox } from "../shell/outbox.js";

/**
 * @typedef {{name: string, kind: string, kinds: string[], role: string, roles: string[], isSpare: boolean,
 *   reason: string, sample: string, missing: string, order: string[], date_order: string | null,
 *   weight?: number, curve?: string | null}} ColumnRow
 * @typedef {"kind" | "role" | "curve" | "date_order"} Field
 * @typedef {{rows: ColumnRow[], labels: Record<Field, Record<string, string>>, mostWeight: number, heard: Heard}} Columns
 */

const FEW_COLUMNS = 12;
const MOST_SHOWN = 100;
/** @type {Record<string, string>} for a column whose role has another one in use, or none */
const TAKING_UP = { ID: "Name the rows by it", "known groups": "Colour and score by it", outcome: "Explain this outcome" };

export class ColumnGrid {
  /** @param {HTMLElement} parent @param {Emit} emit */
  constructor(parent, emit) {
    this.emit = emit;
    /** @type {Columns | null} */
    this.columns = null;
    /** The column whose details are shown. */
    this.open = "";
    this.count = make("p", { role: "status" });
    this.search = make("input", { type: "search", placeholder: "Find columns", "aria-label": "Find columns" });
    this.search.oninput = () => this.draw();
    this.together = make("div", { class: "cl-column-actions" });
    this.body = make("tbody");
    const head = make("tr", {}, ...["Column", "Kind", "Role"].map((title) => make("th", { scope: "col" }, title)));
    this.element = parent.appendChild(
      make(
        "div",
        { class: "cl-root cl-columns" },
        make("div", { class: "cl-columns-top" }, this.count, this.search),
        this.together,
        make("div", { class: "cl-columns-box" }, make("table", {}, make("thead", {}, head), this.body)),
      ),
    );
  }

  /** @param {Columns} columns */
  load(columns) {
    // Choices that the server has yet to hear of stay on show.
    if (this.columns && outbox.isAhead("columns", columns.heard)) return;
    const isSame = JSON.stringify(columns.rows) === JSON.stringify(this.columns?.rows);
    this.columns = structuredClone(columns);
    if (!isSame) this.draw(); // Drawing anew would close a menu that is open.
  }

  close() {
    this.element.remove();
  }

  /** Show a change at once, and send it. @param {ColumnRow[]} rows @param {object} change */
  edit(rows, change) {
    this.emit("columns", { columns: rows.map(({ name }) => name), ...change });
    for (const row of rows) Object.assign(row, change);
    this.draw();
  }

  draw() {
    if (!this.columns) return;
    const { rows } = this.columns;
    const focused = this.body.querySelector(":focus")?.getAttribute("aria-label");
    this.search.hidden = rows.length <= FEW_COLUMNS;
    const wanted = this.search.hidden ? "" : this.search.value.trim().toLowerCase();
    const found = rows.filter(({ name }) => name.toLowerCase().includes(wanted));
    const clustered = rows.filter(({ role }) => role === "clustered").length;
    this.count.textContent = `${clustered.toLocaleString("en")} of ${rows.length.toLocaleString("en")} columns clustered`;
    this.together.replaceChildren(...(wanted ? this.actionsFor(found) : []));
    this.body.replaceChildren(...found.slice(0, MOST_SHOWN).flatMap((row) => this.lines(row)));
    if (!found.length) this.body.append(across("No column has that in its name."));
    if (found.length > MOST_SHOWN) this.body.append(across(`And ${found.length - MOST_SHOWN} more. Find them by name.`));
    if (focused) /** @type {HTMLElement | null} */ (this.body.querySelector(`[aria-label="${CSS.escape(focused)}"]`))?.focus();
  }

  /** @param {ColumnRow[]} found */
  actionsFor(found) {
    const usable = found.filter(({ roles }) => roles.includes("clustered"));
    const used = found.filter(({ role }) => role === "clustered");
    if (!usable.length) return [];
    const actions = [button("Cluster only these", () => this.edit(usable, { role: "clustered", alone: true }))];
    if (used.length < usable.length) actions.push(button("Add them", () => this.edit(usable, { role: "clustered" })));
    if (used.length) actions.push(button("Take them out", () => this.edit(used, { role: "describing" })));
    return actions;
  }

  /** @param {ColumnRow} row */
  lines(row) {
    const isOpen = row.name === this.open;
    const summary = row.reason || row.sample;
    const opener = make(
      "button",
      { type: "button", title: `${row.name}\n${summary}`, "aria-expanded": String(isOpen) },
      make("span", {}, row.name),
      make("small", {}, summary),
    );
    opener.onclick = () => {
      this.open = isOpen ? "" : row.name;
      this.draw();
      this.body.querySelector(".cl-column-details")?.scrollIntoView({ block: "nearest" });
    };
    const line = make(
      "tr",
      { "data-role": row.role },
      make("th", { scope: "row" }, opener),
      make("td", {}, this.menu(row, "kind", "Kind", row.kinds)),
      make("td", {}, this.menu(row, "role", "Role", row.roles)),
    );
    return isOpen ? [line, across(make("div", { class: "cl-column-details" }, ...this.details(row)))] : [line];
  }

  /** @param {ColumnRow} row @param {Field} field @param {string} title @param {string[]} [choices] */
  menu(row, field, title, choices) {
    const labels = this.columns?.labels[field] ?? {};
    const options = (choices ?? Object.keys(labels)).map((value) => make("option", { value }, labels[value]));
    const menu = make("select", { "aria-label": `${title} of ${row.name}` }, ...options);
    menu.value = row[field] ?? "";
    menu.onchange = () => this.edit([row], { [field]: menu.value });
    return menu;
  }

  /** @param {ColumnRow} row */
  *details(row) {
    const reason = row.reason && row.role !== "clustered" ? `Not clustered: ${row.reason}` : "";
    yield make("p", {}, [row.sample, row.missing, reason].filter(Boolean).join(" · "));
    if (row.weight !== undefined) yield make("label", {}, "Weight", this.weightBox(row, row.weight));
    if (typeof row.curve === "string") yield make("label", {}, "Scale", this.menu(row, "curve", "Scale"));
    if (row.date_order) yield make("label", {}, "Dates start with", this.menu(row, "date_order", "Date order"));
    if (row.order.length) yield this.ordering(row);
    if (row.isSpare) yield button(TAKING_UP[row.role], () => this.edit([row], { role: row.role }));
    if (row.roles.includes("clustered")) yield button("Cluster only this", () => this.edit([row], { role: "clustered", alone: true }));
  }

  /** @param {ColumnRow} row @param {number} weight */
  weightBox(row, weight) {
    const box = make("input", {
      type: "number",
      min: 0,
      max: this.columns?.mostWeight ?? 1,
      step: "any",
      value: weight < 0 ? "" : weight,
      title: "1 is a whole column. Leave it empty for the automatic weight.",
      "aria-label": `Weight of ${row.name}`,
    });
    box.onchange = () => {
      if (!box.reportValidity()) return;
      box.onchange = null; // Taking it off the page would fire this again.
      this.edit([row], { weight: box.value ? box.valueAsNumber : -1 });
    };
    return box;
  }

  /** @param {ColumnRow} row */
  ordering(row) {
    const items = row.order.map((word, at) => {
      const up = make("button", { type: "button", class: "cl-button", "aria-label": `Move ${word} up` }, "↑");
      up.disabled = at === 0;
      up.onclick = () => {
        const order = [...row.order];
        order.splice(at - 1, 2, word, order[at - 1]);
        this.edit([row], { order });
      };
      return make("li", {}, up, word);
    });
    return make("div", { class: "cl-column-order" }, "From least to most", make("ol", {}, ...items));
  }
}

/** @param {Node | string} content */
function across(content) {
  return make("tr", {}, make("td", { colspan: 3 }, content));
}
