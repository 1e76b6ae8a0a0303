// A selection in words, for a saved explorer, which has no Python to ask. It reads them off the charts' counts.
import { quantileSorted } from "d3-array";
import { MISSING, percent, whole } from "./column.js";
import { labelOf } from "./conditions.js";
import { median } from "./histogram.js";

/** @typedef {import("./column.js").Column} Column @typedef {import("./charts.js").Series} Series */
/** Two groups of rows, counted into one column's bins or levels. @typedef {{column: Column, own: Series, others: Series}} Contrast */

const [MOST_TRAITS, MOST_CONDITIONS, MOST_LEVELS] = [4, 3, 3];
/** Of `difference` in counts.js, and of a level's shares. */
const TELLING = 0.2;
/** A rule must overlap the selection this much (Jaccard), and each of its conditions must add `GAIN`. */
const [GOOD, GAIN] = [0.55, 0.03];
const SAMPLE = 2000;

/** The levels that these rows have more often than the others, by how much. @param {Contrast} contrast */
function commoner({ own, others }) {
  const leads = [...own.counts].map((count, level) => ({ level, lead: count / own.size - others.counts[level] / others.size }));
  return leads.filter(({ lead }) => lead > 0).sort((a, b) => b.lead - a.lead).map(({ level }) => level);
}

/** @param {Contrast} contrast @param {number} level */
function shares({ column, own, others }, level) {
  const label = (column.isNumeric ? undefined : column.labels[level]) ?? MISSING;
  return `${column.title}: ${label} in ${percent(own.counts[level] / own.size)}, against ${percent(others.counts[level] / others.size)}`;
}

/** @param {Contrast} contrast */
function trait(contrast) {
  const { column, own, others } = contrast;
  if (!column.isNumeric) {
    const [level] = commoner(contrast);
    return own.counts[level] / own.size - others.counts[level] / others.size >= TELLING ? shares(contrast, level) : "";
  }
  const { bins } = column.scale;
  if (Math.abs(own.counts[bins] / own.size - others.counts[bins] / others.size) > 0.5) return shares(contrast, bins);
  const [ours, theirs] = [own, others].map(({ rows }) => median(column.numbers, rows));
  const style = column.write(ours, "short") === column.write(theirs, "short") ? "exact" : "short";
  return ours === theirs || Number.isNaN(ours + theirs) ? "" : `${column.title}: median ${column.write(ours, style)}, against ${column.write(theirs, style)}`;
}

/** An outcome is told by its mean, or by the share of its rarest level. @param {Contrast} contrast */
function outcome(contrast) {
  const { column, own, others } = contrast;
  const totals = column.levels.map((_, level) => own.counts[level] + others.counts[level]);
  if (!column.isNumeric) return shares(contrast, totals.indexOf(Math.min(...totals)));
  const means = [own, others].map(({ rows }) => {
    const known = Float64Array.from(rows ?? [], (row) => column.numbers[row]).filter((value) => !Number.isNaN(value));
    return column.write(known.reduce((sum, value) => sum + value, 0) / known.length, "short") || "unknown";
  });
  return `${column.title}: mean ${means[0]}, against ${means[1]}`;
}

/** The conditions on one column that a rule may use. @param {Contrast} contrast @returns {Explore.Condition[]} */
function candidates(contrast) {
  const { column, column: { name }, own } = contrast;
  if (!column.isNumeric) {
    const levels = commoner(contrast).slice(0, MOST_LEVELS).map((level) => column.levels[level] ?? null);
    return levels.map((_, at) => ({ type: "levels", column: name, levels: levels.slice(0, at + 1) }));
  }
  const stride = Math.ceil(own.size / SAMPLE);
  const values = Array.from(own.rows?.filter((_, at) => at % stride === 0) ?? [], (row) => column.numbers[row]).filter((value) => !Number.isNaN(value)).sort((a, b) => a - b);
  if (!values.length) return [];
  const { scale } = column;
  return [0, 0.03, 0.1].flatMap((tail) => {
    const [from, to] = [tail, 1 - tail].map((share) => scale.place(quantileSorted(values, share) ?? 0));
    const { low, high } = scale.range(from - 0.002, to + 0.002, 0.002);
    const ranges = [{ low, high: null }, { low: null, high }, { low, high }].filter((ends) => ends.low !== null || ends.high !== null);
    return ranges.map((ends) => /** @type {Explore.Range} */ ({ type: "range", column: name, ...ends }));
  });
}

/** Greedily, the few conditions that best pick out these rows. @param {import("./explorer.js").Explorer} explorer @param {Contrast[]} contrasts */
function rule({ selector, columns }, contrasts) {
  let offered = contrasts.flatMap((each) => candidates(each).map((condition) => ({ column: each.column, condition, meets: selector.meets(condition) })));
  let [own, others] = [contrasts[0].own.rows ?? new Uint32Array(), contrasts[0].others.rows ?? new Uint32Array()];
  const size = own.length;
  /** @type {Explore.Condition[]} */
  const chosen = [];
  /** @param {Uint32Array} rows @param {Uint8Array} meets */
  const count = (rows, meets) => rows.reduce((sum, row) => sum + meets[row], 0);
  while (chosen.length < MOST_CONDITIONS && offered.length) {
    const overlaps = offered.map(({ meets }) => count(own, meets) / (size + count(others, meets)));
    if (Math.max(...overlaps) < own.length / (size + others.length) * (1 + GAIN)) break;
    const best = offered[overlaps.indexOf(Math.max(...overlaps))];
    [own, others] = [own, others].map((rows) => rows.filter((row) => best.meets[row]));
    chosen.push(best.condition);
    offered = offered.filter(({ column }) => column !== best.column);
  }
  if (!chosen.length || own.length / (size + others.length) < GOOD) return "";
  const record = `catches ${whole(own.length)} of the ${whole(size)}, and ${others.length ? whole(others.length) : "none"} of the others`;
  return `${chosen.map((condition) => labelOf(condition, columns)).join(" and ")}: ${record}.`;
}

/** @param {import("./explorer.js").Explorer} explorer @param {Explore.Rows} selected @returns {Omit<Explore.Words, "selection" | "held">} */
export function sketch(explorer, selected) {
  const { charts, held, columns, cue } = explorer;
  const rest = held?.list ?? Uint32Array.from(selected.mask.keys()).filter((row) => !selected.mask[row]);
  if (!rest.length) return { traits: ["There are no other rows to compare with."], rule: "", outcome: "" };
  /** @param {Column} column @returns {Contrast} */
  const contrast = (column) => ({ column, own: charts.series(column, selected.list, ""), others: charts.series(column, rest, "") });
  const scored = charts.order.filter(({ name }) => name !== cue.outcome).map((column) => ({ column, score: charts.score(column) }));
  const telling = scored.filter(({ score }) => score >= TELLING).sort((a, b) => b.score - a.score).slice(0, MOST_TRAITS + 1).map(({ column }) => contrast(column));
  const traits = telling.map(trait).filter(Boolean).slice(0, MOST_TRAITS);
  const outcomeColumn = columns.get(cue.outcome ?? "");
  return {
    traits: traits.length ? traits : ["Nothing sets them apart."],
    rule: telling.length ? rule(explorer, telling) : "",
    outcome: outcomeColumn ? `${outcome(contrast(outcomeColumn))}.` : "",
  };
}
