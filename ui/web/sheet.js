// A panel of text in rows: pseudocode, a table of numbers, or one point's softmax arithmetic.
import { make, shortNumber } from "./dom.js";
import { resolve } from "./wire.js";

/** @param {number} exponent e to this power, even where a double would underflow */
function exponential(exponent) {
  if (exponent > -700) return shortNumber(Math.exp(exponent));
  const power = Math.floor(exponent / Math.LN10);
  return power < -1e6 ? "≈ 0" : `${(10 ** (exponent / Math.LN10 - power)).toFixed(2)}e${power}`;
}

/** @param {Moment} moment @param {number} point */
function arithmetic({ soft, tau }, point) {
  const { k, distances, memberships, labels } = /** @type {Soft} */ (soft);
  let loss = 0;
  const rows = Array.from({ length: k }, (_, j) => {
    const [distance, share] = [distances[point * k + j], memberships[point * k + j]];
    loss += share * distance;
    return [String(j), shortNumber(distance, 5), exponential(-distance / tau), share.toFixed(6)];
  });
  return { rows, active: labels[point], foot: `Loss = Σ membership × d² = ${shortNumber(loss, 6)}` };
}

export class Sheet {
  /** @param {Record<string, any>} spec */
  constructor(spec) {
    this.spec = spec;
    this.shown = "";
    this.element = make("div", { class: `cl-sheet ${spec.header ? "cl-numbers" : "cl-code"}`, role: "group", tabindex: 0 });
  }

  /** @param {Moment} moment */
  draw(moment) {
    const spec = resolve(this.spec, moment);
    const { title, header, rows, active, foot } = spec.point === undefined ? spec : { ...spec, ...arithmetic(moment, spec.point) };
    const content = JSON.stringify([title, rows, active, foot]);
    if (content === this.shown) return;
    this.shown = content;
    /** @param {"th" | "td"} tag @param {string[]} cells */
    const row = (tag, cells, current = false) =>
      make("tr", current ? { "aria-current": "true" } : {}, ...cells.map((cell) => make(tag, {}, make("span", {}, cell))));
    const body = rows.map((/** @type {string[]} */ cells, /** @type {number} */ i) => row("td", cells, i === active));
    this.element.setAttribute("aria-label", title);
    this.element.replaceChildren(
      make("p", { class: "cl-title" }, make("span", {}, title)),
      make("table", {}, make("tbody", {}, ...(header ? [row("th", header)] : []), ...body)),
      make("p", {}, make("span", {}, foot ?? "")),
    );
  }
}
