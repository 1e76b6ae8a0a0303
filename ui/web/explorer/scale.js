// How a column's numbers are laid along an axis, a histogram or a ramp of colour: from 0 to 1.
import { quantileSorted } from "d3-array";

const SAMPLE = 5000;
/** A value is left off the scale if it lies this many times the spread of the middle 90% beyond them. */
const FAR = 4;
/** Up to this many different whole numbers are drawn as steps. */
const FEW_STEPS = 12;
const BINS = 28;
/** The last second, as a share of its day. */
export const END_OF_DAY = 0.99999;

export class Scale {
  /** @param {Float64Array} numbers @param {Explore.ColumnSpec} spec */
  constructor(numbers, spec) {
    let [least, most, isWhole] = [Infinity, -Infinity, true];
    const stride = Math.ceil(numbers.length / SAMPLE);
    /** @type {number[]} */
    const sample = [];
    for (let row = 0, known = 0; row < numbers.length; row++) {
      const value = numbers[row];
      if (Number.isNaN(value)) continue;
      if (value < least) least = value;
      if (value > most) most = value;
      isWhole &&= Number.isInteger(value);
      if (known++ % stride === 0) sample.push(value);
    }
    if (!sample.length) least = most = 0;
    sample.sort((a, b) => a - b);
    const [low, high] = [0.05, 0.95].map((share) => quantileSorted(sample, share) ?? 0);
    this.least = least;
    this.most = most;
    this.isWhole = isWhole;
    /** Whether a range of these times is one of whole days. */
    this.isInDays = spec.type === "date" && most - least > 7;
    this.isLog = Boolean(spec.isLog);
    /** Whether it has so few values that its rows would hide each other. */
    this.isStepped = isWhole && most - least < FEW_STEPS && !spec.role && !spec.unit && !spec.isLog;

    const reach = this.isStepped || high === low ? Infinity : FAR * (this.bend(high) - this.bend(low));
    const [floor, ceiling] = [this.straighten(this.bend(low) - reach), this.straighten(this.bend(high) + reach)];
    /** The ends, without far values. */
    this.low = least >= floor ? least : numbers.reduce((end, value) => (value >= floor && value < end ? value : end), low);
    this.high = most <= ceiling ? most : numbers.reduce((end, value) => (value <= ceiling && value > end ? value : end), high);
    /** The ends of a ramp of colour, which a few rows should not stretch. */
    this.usual = [0.02, 0.98].map((share) => quantileSorted(sample, share) ?? 0);
    if (this.usual[0] === this.usual[1]) this.usual = [this.low, this.high];

    // Whole numbers get bins of equally many, or the histogram would be a comb.
    const isCounted = isWhole && !this.isLog;
    const width = Math.ceil((this.high - this.low + 1) / BINS);
    this.bins = isCounted ? Math.ceil((this.high - this.low + 1) / width) : BINS;
    this.start = isCounted ? this.low - 0.5 : this.bend(this.low);
    this.span = isCounted ? this.bins * width : this.bend(this.high) - this.start || 1;
  }

  /** @param {number} value */
  bend(value) {
    return this.isLog ? Math.log10(value) : value;
  }

  /** @param {number} bent */
  straighten(bent) {
    return this.isLog ? 10 ** bent : bent;
  }

  /** @param {number} value */
  place(value) {
    return (this.bend(value) - this.start) / this.span;
  }

  /** @param {number} place */
  value(place) {
    return this.straighten(this.start + place * this.span);
  }

  /** The value at a place, with no more digits than tell it from one that is `within` away. @param {number} place @param {number} within */
  roundValue(place, within) {
    const value = this.value(place);
    const power = Math.floor(Math.log10(Math.abs(this.value(place + within) - value)));
    return Number(`${Math.round(value / 10 ** power)}e${power}`);
  }

  /** The range between two places. An end that leaves no row out is open. @param {number} from @param {number} to @param {number} within */
  range(from, to, within) {
    let [low, high] = [Math.min(from, to), Math.max(from, to)].map((place) => this.roundValue(place, within));
    if (this.isWhole) [low, high] = [Math.ceil(low), Math.floor(high)];
    else if (this.isInDays) [low, high] = [Math.floor(low), Math.floor(high) + END_OF_DAY];
    return { low: low <= this.least ? null : low, high: high >= this.most ? null : high };
  }
}
