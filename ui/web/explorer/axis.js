// One axis of the map: where each row lies along it, its ticks, and the condition that a stretch of it stands for.
import { scaleLinear, scaleLog, scaleUtc } from "d3-scale";
import { clamp } from "../dom.js";
import { DAY, MISSING } from "./column.js";
import { withLevels, withRange } from "./conditions.js";
import { countLevels } from "./counts.js";

/** @typedef {import("./column.js").Column} Column */

/** The share of a step over which its rows are spread. */
const SPREAD = 0.66;

/** A fixed number from -0.5 to 0.5. @param {number} row @param {number} salt */
export function scatter(row, salt) {
  let bits = Math.imul(row + 1 + salt * 0x3c6ef372, 0x9e3779b1);
  bits = Math.imul(bits ^ (bits >>> 15), 0x85ebca6b);
  return ((bits ^ (bits >>> 13)) >>> 0) / 2 ** 32 - 0.5;
}

export class Axis {
  /** @param {Column} column @param {number} salt */
  constructor(column, salt) {
    this.column = column;
    /** From 0 to 1, but for far values. NaN where the value is missing. */
    this.places = new Float32Array(column.codes.length);
    /** @type {number[]} the levels along it, missing values among them */
    this.levels = [];
    /** Its rows are spread out, so only whole steps can be selected. */
    this.isStepped = !column.isNumeric || column.scale.isStepped;
    this.isLog = column.isNumeric && column.scale.isLog;
    /** Whether its numbers mean nothing. */
    this.isBare = column.spec.role === "neighbours";
    if (column.isNumeric) {
      const { scale, numbers } = column;
      const spread = scale.isStepped ? SPREAD / scale.span : 0;
      for (let row = 0; row < numbers.length; row++) this.places[row] = scale.place(numbers[row]) + (spread && spread * scatter(row, salt));
    } else {
      const counts = countLevels(column, null);
      this.levels = [...counts.keys()].filter((level) => counts[level]);
      const slots = new Map(this.levels.map((level, slot) => [level, slot]));
      for (let row = 0; row < this.places.length; row++) {
        this.places[row] = ((slots.get(column.codes[row]) ?? 0) + 0.5 + SPREAD * scatter(row, salt)) / slots.size;
      }
    }
  }

  /** @param {number} from @param {number} to places @param {number} most @returns {{place: number, label: string}[]} */
  ticks(from, to, most) {
    const { column, levels } = this;
    if (this.isBare) return [];
    if (!column.isNumeric) {
      const shown = levels.map((level, slot) => ({ place: (slot + 0.5) / levels.length, label: column.labels[level] ?? MISSING })).filter(({ place }) => place > from && place < to);
      return shown.filter((_, at) => at % Math.ceil(shown.length / (2 * most)) === 0);
    }
    const { scale, spec } = column;
    const ends = [scale.value(from), scale.value(to)];
    if (spec.type === "date") {
      const time = scaleUtc(ends.map((days) => days * DAY), [0, 1]);
      return time.ticks(most).map((date) => ({ place: scale.place(+date / DAY), label: time.tickFormat()(date) }));
    }
    const log = scaleLog(ends, [0, 1]);
    const values = scale.isLog && ends[1] > 10 * ends[0] ? log.ticks(most).filter((value) => log.tickFormat(most + 2, "g")(value)) : scaleLinear(ends, [0, 1]).ticks(most);
    const unit = spec.role === "longitude" || spec.role === "latitude" ? "°" : "";
    return values.filter((value) => !scale.isWhole || Number.isInteger(value)).map((value) => ({ place: scale.place(value), label: column.write(value, "compact") + unit }));
  }

  /** The conditions, with this axis held to a stretch. @param {Explore.Condition[]} conditions @param {number} from @param {number} to @param {number} within */
  limit(conditions, from, to, within) {
    const { column, levels } = this;
    // A step counts as soon as the stretch touches its rows.
    const margin = this.isStepped ? SPREAD / 2 / (levels.length || column.scale.span) : 0;
    const [low, high] = [Math.min(from, to) - margin, Math.max(from, to) + margin];
    if (column.isNumeric) return withRange(conditions, column.name, column.scale.range(low, high, within));
    const inside = levels.filter((_, slot) => (slot + 0.5) / levels.length >= low && (slot + 0.5) / levels.length <= high);
    if (!inside.length) inside.push(levels[clamp(Math.floor(((low + high) / 2) * levels.length), 0, levels.length - 1)]);
    return withLevels(conditions, column.name, inside.length < levels.length ? inside.map((level) => column.levels[level] ?? null) : []);
  }
}
