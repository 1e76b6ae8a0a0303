// Counting rows into a column's bins or levels, and how far two such counts differ. The last count is of missing values.
import { clamp } from "../dom.js";

/** @typedef {import("./column.js").Column} Column */

/** @type {WeakMap<Column, Uint8Array>} */
const binned = new WeakMap();

/** Each row's bin or cell. Far values go into the bins at the ends. @param {Column} column */
function codesOf(column) {
  if (!column.isNumeric) return column.codes;
  let bins = binned.get(column);
  if (!bins) {
    const { scale, numbers } = column;
    binned.set(column, (bins = new Uint8Array(numbers.length)));
    for (let row = 0; row < bins.length; row++) {
      bins[row] = Number.isNaN(numbers[row]) ? scale.bins : clamp(Math.floor(scale.place(numbers[row]) * scale.bins), 0, scale.bins - 1);
    }
  }
  return bins;
}

/** @param {Column} column @param {ArrayLike<number> | null} rows null for all */
export function countLevels(column, rows) {
  const codes = codesOf(column);
  const counts = new Uint32Array(1 + (column.isNumeric ? column.scale.bins : column.cells.length));
  if (rows) for (let at = 0; at < rows.length; at++) counts[codes[rows[at]]]++;
  else for (let row = 0; row < codes.length; row++) counts[codes[row]]++;
  if (!column.tags) return counts;
  const byTag = new Uint32Array(column.levels.length + 1);
  column.tags.forEach((tags, cell) => tags.forEach((tag) => (byTag[tag] += counts[cell])));
  byTag[column.levels.length] = counts[column.cells.length];
  return byTag;
}

/** The rows of each level. @param {Column} column */
export function rowsByLevel(column) {
  /** @type {number[][]} */
  const groups = Array.from({ length: column.levels.length + 1 }, () => []);
  for (let row = 0; row < column.codes.length; row++) groups[column.codes[row]].push(row);
  return groups.map((rows) => Uint32Array.from(rows));
}

/**
 * From about 0 to 1: the Kolmogorov-Smirnov distance for numbers, the total variation for levels, and the largest
 * difference for tags. What chance alone would give is taken off, or a column of many levels would always lead.
 * @param {Column} column @param {Uint32Array} counts @param {number} size @param {Uint32Array} others @param {number} otherSize
 */
export function difference(column, counts, size, others, otherSize) {
  if (!size || !otherSize) return 0;
  const error = Math.sqrt(1 / size + 1 / otherSize);
  let [running, largest, total] = [0, 0, 0];
  for (let at = 0; at < counts.length; at++) {
    const apart = counts[at] / size - others[at] / otherSize;
    const share = (counts[at] + others[at]) / (size + otherSize);
    running = column.tags ? apart : running + apart;
    largest = Math.max(largest, Math.abs(running));
    total += (Math.abs(apart) - 0.8 * error * Math.sqrt(share * (1 - share))) / 2;
  }
  return column.isNumeric || column.tags ? largest - 0.6 * error : total;
}
