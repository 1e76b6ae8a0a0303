// A panel of text in rows: pseudocode, a table of numbers, or one point's softmax arithmetic.
import { make, shortNumber } from "../dom.js";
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
  /** @param {Spec.Sheet} spec */
  constructor(spec) {
    this.spec = spec;
    this.shape = "";
    /** @type {Text[]} */
    this.texts = [];
    this.element = make("div", { class: `cl-sheet ${spec.header ? "cl-numbers" : "cl-code"}`, role: "group", tabindex: 0 });
  }

  /** Go on to a sheet of the same build. @param {Spec.Plot | Spec.Sheet} spec */
  takes(spec) {
    const alike = spec.type === "sheet" && spec.area === this.spec.area && !spec.header === !this.spec.header;
    if (alike) this.spec = spec;
    return alike;
  }

  /** @param {Moment} moment */
  draw(moment) {
    const spec = resolve(this.spec, moment);
    const { title, header, rows, active, foot } = spec.point === undefined ? spec : { ...spec, ...arithmetic(moment, spec.point) };
    const table = header ? [header, ...rows] : rows;
    const shape = table.map((cells) => cells.length).join();
    if (shape !== this.shape || !this.texts.length) this.build(table, Boolean(header));
    this.shape = shape;
    // Changing only the text spares the browser restyling the table while τ is dragged.
    [title, ...table.flat(), foot].forEach((text, i) => {
      if (this.texts[i].data !== text) this.texts[i].data = text;
    });
    this.element.querySelectorAll("tr:has(td)").forEach((row, i) => {
      if ((row.ariaCurrent === "true") !== (i === active)) row.ariaCurrent = i === active ? "true" : null;
    });
    if (this.element.ariaLabel !== title) this.element.ariaLabel = title;
  }

  /** @param {string[][]} table @param {boolean} headed */
  build(table, headed) {
    this.texts = [];
    const slot = () => make("span", {}, (this.texts[this.texts.length] = new Text()));
    this.element.replaceChildren(
      make("p", { class: "cl-title" }, slot()),
      make("table", {}, make("tbody", {}, ...table.map((cells, i) =>
        make("tr", {}, ...cells.map(() => make(headed && !i ? "th" : "td", {}, slot())))))),
      make("p", {}, slot()),
    );
  }
}
