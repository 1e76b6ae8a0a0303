// Which rows meet a condition, by the same arithmetic as data/conditions.py, and what a chip calls it.
import { MISSING, whole } from "./column.js";

/** @typedef {import("./column.js").Column} Column @typedef {Map<string, Column>} Columns */

/** An outline's sides are sorted into this many bands of height, so that a row is held against only a few. */
const BANDS = 256;

/** Equal for equal conditions, however they were written. @param {unknown} conditions */
export function keyOf(conditions) {
  return JSON.stringify(conditions, (_, value) => {
    if (value?.constructor !== Object) return value;
    return Object.fromEntries(Object.entries(value).filter(([, each]) => each !== null && each !== false).sort(([a], [b]) => (a < b ? -1 : 1)));
  });
}

/** @param {Explore.Condition} condition */
export function columnsOf(condition) {
  if (condition.type === "search") return condition.columns ?? [];
  return condition.type === "outline" ? [condition.x, condition.y] : [condition.column];
}

/** @param {Explore.Condition[]} conditions @param {"range" | "levels"} type @param {string} column */
function placeOf(conditions, type, column) {
  return conditions.findIndex((each) => each.type === type && each.column === column);
}

/** @param {Explore.Condition[]} conditions @param {string} column */
export const rangeOn = (conditions, column) => /** @type {Explore.Range | undefined} */ (conditions[placeOf(conditions, "range", column)]);

/** @param {Explore.Condition[]} conditions @param {string} column */
export const levelsOn = (conditions, column) => /** @type {Explore.Levels | undefined} */ (conditions[placeOf(conditions, "levels", column)]);

/** With `next` in the place of `old`. Either may be absent.
 * @param {Explore.Condition[]} conditions @param {Explore.Condition | undefined} old @param {Explore.Condition | undefined} next */
export function replacing(conditions, old, next) {
  const all = old ? conditions.map((each) => (each === old ? next : each)) : [...conditions, next];
  return all.filter((each) => each !== undefined);
}

/** @param {Explore.Condition[]} conditions @param {string} column @param {{low?: number | null, high?: number | null}} ends */
export function withRange(conditions, column, { low = null, high = null }) {
  return replacing(conditions, rangeOn(conditions, column), low === null && high === null ? undefined : { type: "range", column, low, high });
}

/** @param {Explore.Condition[]} conditions @param {string} column @param {(string | null)[]} levels */
export function withLevels(conditions, column, levels) {
  return replacing(conditions, levelsOn(conditions, column), levels.length ? { type: "levels", column, levels } : undefined);
}

/** @param {Explore.Condition[]} conditions @param {string} column @param {string | null} level */
export function togglingLevel(conditions, column, level) {
  const old = levelsOn(conditions, column);
  const levels = old && !old.negated ? old.levels : [];
  return withLevels(conditions, column, levels.includes(level) ? levels.filter((each) => each !== level) : [...levels, level]);
}

/** Finds the rows of a selection. While one of its conditions moves, the others are not worked out again. */
export class Selector {
  /** @param {Columns} columns @param {number} count of rows */
  constructor(columns, count) {
    this.columns = columns;
    this.count = count;
    /** @type {WeakMap<Explore.Condition, Uint8Array>} */
    this.masks = new WeakMap();
  }

  /** Null for no conditions, and while a column is still on its way. @param {Explore.Condition[]} conditions @returns {Explore.Rows | null} */
  rows(conditions) {
    if (!conditions.length || !conditions.flatMap(columnsOf).every((name) => this.columns.has(name))) return null;
    // Rows that were picked one by one are added to those that meet the rest.
    const picked = conditions.filter((each) => each.type === "levels" && !each.negated && this.columns.get(each.column)?.spec.role === "row");
    const rest = conditions.filter((each) => !picked.includes(each));
    const mask = new Uint8Array(this.count).fill(rest.length ? 1 : 0);
    for (const condition of [...rest, ...picked]) {
      const meets = this.masks.get(condition) ?? this.meets(condition);
      this.masks.set(condition, meets);
      const flip = condition.negated ? 1 : 0;
      if (picked.includes(condition)) for (let row = 0; row < mask.length; row++) mask[row] |= meets[row];
      else for (let row = 0; row < mask.length; row++) mask[row] &= meets[row] ^ flip;
    }
    const list = new Uint32Array(this.count);
    let size = 0;
    for (let row = 0; row < mask.length; row++) if (mask[row]) list[size++] = row;
    return { mask, list: list.subarray(0, size) };
  }

  /** @param {Explore.Condition} condition */
  meets(condition) {
    const mask = new Uint8Array(this.count);
    const named = columnsOf(condition).map((name) => /** @type {Column} */ (this.columns.get(name)));
    if (condition.type === "range") markRange(mask, named[0].numbers, condition.low ?? -Infinity, condition.high ?? Infinity);
    else if (condition.type === "levels") markLevels(mask, named[0], condition.levels);
    else if (condition.type === "outline") for (const ring of condition.rings) markRing(mask, named[0].numbers, named[1].numbers, ring, condition);
    else markWords(mask, named.length ? named : [...this.columns.values()].filter(isSearched), condition.text);
    return mask;
  }
}

/** @param {Column} column */
const isSearched = (column) => !column.isNumeric && (!column.spec.isMade || column.spec.role === "name");

/** @param {Uint8Array} mask @param {Float64Array} numbers @param {number} low @param {number} high */
function markRange(mask, numbers, low, high) {
  for (let row = 0; row < mask.length; row++) if (numbers[row] >= low && numbers[row] <= high) mask[row] = 1;
}

/** @param {Uint8Array} mask @param {Column} column @param {(string | null)[]} levels */
function markLevels(mask, column, levels) {
  if (column.isNumeric) {
    const [wanted, { numbers }] = [new Set(levels.map((level) => Number(level ?? NaN))), column];
    for (let row = 0; row < mask.length; row++) if (wanted.has(numbers[row])) mask[row] = 1;
    return;
  }
  const wanted = new Set(levels);
  const has = column.tags?.map((tags) => tags.some((tag) => wanted.has(column.levels[tag]))) ?? column.levels.map((level) => wanted.has(level));
  markCells(mask, column, [...has, wanted.has(null)]);
}

/** @param {Uint8Array} mask @param {Column} column @param {boolean[]} has for each cell */
function markCells(mask, { codes }, has) {
  for (let row = 0; row < mask.length; row++) if (has[codes[row]]) mask[row] = 1;
}

/** @param {Uint8Array} mask @param {Column[]} columns @param {string} text */
function markWords(mask, columns, text) {
  mask.fill(1);
  for (const word of text.toLowerCase().split(/\s+/).filter(Boolean)) {
    const found = new Uint8Array(mask.length);
    for (const column of columns) markCells(found, column, [...column.cells.map((cell) => cell.toLowerCase().includes(word)), false]);
    for (let row = 0; row < mask.length; row++) mask[row] &= found[row];
  }
}

/** @param {Uint8Array} mask @param {Float64Array} xs @param {Float64Array} ys @param {number[][]} ring @param {Explore.Outline} outline */
function markRing(mask, xs, ys, ring, { log_x, log_y }) {
  const corners = ring.map(([x, y]) => [log_x ? Math.log10(x) : x, log_y ? Math.log10(y) : y]);
  const [bottom, top] = [Math.min(...corners.map(([, y]) => y)), Math.max(...corners.map(([, y]) => y))];
  if (!(top > bottom)) return;
  const perUnit = BANDS / (top - bottom);
  /** @type {number[][]} */
  const bands = Array.from({ length: BANDS + 1 }, () => []);
  corners.forEach(([x0, y0], at) => {
    const [x1, y1] = corners[(at + 1) % corners.length];
    if (y0 === y1) return;
    for (let band = Math.floor((Math.min(y0, y1) - bottom) * perUnit); band <= (Math.max(y0, y1) - bottom) * perUnit; band++) {
      bands[band].push(x0, y0, y1, (x1 - x0) / (y1 - y0));
    }
  });
  for (let row = 0; row < mask.length; row++) {
    const y = log_y ? Math.log10(ys[row]) : ys[row];
    if (!(y >= bottom && y < top) || (log_x && xs[row] <= 0)) continue;
    const x = log_x ? Math.log10(xs[row]) : xs[row];
    const sides = bands[Math.floor((y - bottom) * perUnit)];
    let inside = 0;
    for (let at = 0; at < sides.length; at += 4) {
      if (sides[at + 1] > y !== sides[at + 2] > y && x < sides[at] + (y - sides[at + 1]) * sides[at + 3]) inside ^= 1;
    }
    mask[row] |= inside;
  }
}

/** @param {Explore.Condition} condition @param {Columns} columns */
export function labelOf(condition, columns) {
  const [column, other] = columnsOf(condition).map((name) => columns.get(name));
  if (condition.type === "search") return `“${condition.text.trim()}”`;
  if (!column || condition.type === "outline") return !column || !other || column.spec.role ? "Lasso" : `Lasso on ${column.title}, ${other.title}`;
  if (condition.type === "range") {
    const [low, high] = [condition.low, condition.high].map((end) => column.write(end ?? NaN));
    if (low && high) return `${column.title}: ${low === high ? low : `${low} to ${high}`}`;
    return low ? `${column.title} ≥ ${low}` : `${column.title} ≤ ${high}`;
  }
  if (column.spec.role === "row") return `${whole(condition.levels.length)} picked ${condition.levels.length > 1 ? "rows" : "row"}`;
  const labels = condition.levels.map((level) => (level === null ? MISSING : (column.labels[column.levels.indexOf(level)] ?? level)));
  const listed = labels.length > 3 ? `${labels.slice(0, 2).join(", ")} and ${labels.length - 2} more` : labels.join(" or ");
  return column.spec.role === "segment" ? listed : `${column.title}: ${listed}`;
}
