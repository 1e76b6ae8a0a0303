// One column of the table: its values, and how they are written.
import { END_OF_DAY, Scale } from "./scale.js";

export const DAY = 86_400_000;
export const MISSING = "missing";
/** Stands between the tags of a cell. */
const BETWEEN_TAGS = "\x1f";
const EXACT = new Intl.NumberFormat("en", { maximumSignificantDigits: 10 });
const SHORT = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, maximumFractionDigits: 0, roundingPriority: "morePrecision", roundingMode: "halfEven" });
const COMPACT = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 4 });

/** @param {number} count */
export const whole = (count) => count.toLocaleString("en");

/** Never 0% for some, nor 100% for less than all. @param {number} share */
export function percent(share) {
  if (share > 0 && share < 0.005) return "<1%";
  return share < 1 && share >= 0.995 ? ">99%" : `${Math.round(100 * share)}%`;
}

export class Column {
  /** @type {Float64Array | undefined} */
  #numbers;
  /** @type {Scale | undefined} */
  #scale;

  /**
   * @param {Explore.ColumnSpec} spec
   * @param {Numbers | Integers} codes numbers as they were packed, or places in `cells`, where one past the last is a missing value
   * @param {string[]} cells the different cells of a column of words
   */
  constructor(spec, codes, cells = []) {
    this.spec = spec;
    this.name = spec.name;
    this.title = spec.title;
    this.codes = codes;
    this.isNumeric = spec.type === "number" || spec.type === "date";
    const tags = spec.type === "tags" ? cells.map((cell) => cell.split(BETWEEN_TAGS).filter(Boolean)) : null;
    /** What a condition names. */
    this.levels = tags ? [...new Set(tags.flat())] : cells;
    /** What is shown for each level. */
    this.labels = this.levels;
    this.cells = tags ? tags.map((each) => each.join(", ")) : cells;
    const places = new Map(tags ? this.levels.map((level, at) => [level, at]) : []);
    /** For tags, the levels of each cell. */
    this.tags = tags?.map((each) => each.map((tag) => places.get(tag) ?? 0));
  }

  /** With NaN for a missing value. */
  get numbers() {
    if (!this.#numbers) {
      const { codes, spec: { divisor = 1, missing } } = this;
      this.#numbers = codes instanceof Float64Array ? codes : new Float64Array(codes);
      if (missing !== undefined) for (let row = 0; row < codes.length; row++) this.#numbers[row] = codes[row] === missing ? NaN : codes[row] / divisor;
    }
    return this.#numbers;
  }

  get scale() {
    return (this.#scale ??= new Scale(this.numbers, this.spec));
  }

  /** A column of a few whole numbers as levels, since those are often labels. Null for any other. @returns {Column | null} */
  get asLevels() {
    if (this.spec.type !== "number" || !this.scale.isStepped) return null;
    const values = [...new Set(this.numbers)].filter((value) => !Number.isNaN(value)).sort((a, b) => a - b);
    const codes = Uint8Array.from(this.numbers, (value) => (Number.isNaN(value) ? values.length : values.indexOf(value)));
    return new Column({ ...this.spec, type: "levels", isOrdered: true }, codes, values.map(String));
  }

  /** Other words for its levels, such as the segments' names. @param {string[]} labels */
  relabel(labels) {
    this.labels = this.cells = labels;
  }

  /** A row's value as text, or nothing for a missing one. @param {number} row */
  text(row) {
    if (!this.isNumeric) return this.cells[this.codes[row]] ?? "";
    return this.write(this.numbers[row], this.spec.isMade ? "short" : "exact");
  }

  /** @param {number} value @param {"exact" | "short" | "compact"} style */
  write(value, style = "exact") {
    if (Number.isNaN(value)) return "";
    if (this.spec.type === "date") {
      const [day, time] = new Date(Math.round((value * DAY) / 1000) * 1000).toISOString().split("T");
      return style === "exact" && !/^(00:00:00|23:59:59)/.test(time) ? `${day} ${time.slice(0, 8).replace(/:00$/, "")}` : day;
    }
    if (this.spec.isHour) return `${Math.floor(Math.round(60 * value) / 60)}:${String(Math.round(60 * value) % 60).padStart(2, "0")}`;
    const size = Math.abs(value);
    if (this.spec.isYear) return String(Math.round(value * 100) / 100);
    if (size >= 1e15 || (size && size < 1e-6)) return value.toExponential(2).replace(/^-/, "−");
    const isDegrees = this.spec.role === "latitude" || this.spec.role === "longitude";
    if (isDegrees && style === "short") return value.toFixed(2).replace("-", "−");
    const format = style === "compact" && size >= 1e4 ? COMPACT : style === "short" ? SHORT : EXACT;
    return format.format(value || 0).replace("-", "−");
  }

  /** A typed end of a range, or NaN. A day alone lasts to its end if it is the `high` one. @param {string} text @param {boolean} isHigh */
  read(text, isHigh) {
    const typed = text.trim().replace("−", "-");
    const time = this.spec.isHour && typed.match(/^(\d\d?):(\d\d)$/);
    if (time) return Number(time[1]) + Number(time[2]) / 60;
    if (this.spec.type !== "date") return Number(typed.replace(/,(?=\d{3}\b)/g, "").replace(",", ".").replace(/k$/i, "e3").replace(/m$/i, "e6"));
    if (!/^\d{4}-\d\d-\d\d/.test(typed)) return NaN;
    if (typed.length > 10) return Date.parse(`${typed.replace(" ", "T")}Z`) / DAY;
    return Date.parse(typed) / DAY + (isHigh && !this.scale.isWhole ? END_OF_DAY : 0);
  }
}
