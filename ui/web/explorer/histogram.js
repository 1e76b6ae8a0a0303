// A column of numbers or dates. A range is dragged on its histogram, or typed into its two ends.
import { quickselect } from "d3-array";
import { clamp, make } from "../dom.js";
import { percent } from "./column.js";
import { rangeOn, togglingLevel, withRange } from "./conditions.js";
import { button, cleared, setText } from "./controls.js";

/** The canvas is stretched to its place, so that painting never has to measure the page. */
const [WIDTH, HEIGHT] = [308, 44];
/** In pixels: how near to a range's end a drag takes hold of it. */
const GRIP = 7;

/** Of the values that are not missing. @param {Float64Array} numbers @param {Uint32Array | null} rows null for all */
export function median(numbers, rows) {
  const size = (rows ?? numbers).length;
  const values = new Float64Array(size);
  let count = 0;
  for (let at = 0; at < size; at++) {
    values[count] = numbers[rows ? rows[at] : at];
    if (!Number.isNaN(values[count])) count++;
  }
  if (!count) return NaN;
  const [lower, upper] = [(count - 1) >> 1, count >> 1];
  quickselect(values, upper, 0, count - 1);
  return (values[upper] + values.subarray(0, lower + 1).reduce((a, b) => Math.max(a, b))) / 2;
}

export class Histogram {
  /** @param {import("./charts.js").Charts} charts @param {import("./column.js").Column} column */
  constructor(charts, column) {
    this.charts = charts;
    this.column = column;
    this.summary = make("small");
    this.canvas = make("canvas", { "aria-hidden": "true" });
    this.ends = ["from", "to"].map((word, at) => {
      const end = at ? column.scale.high : column.scale.low;
      const placeholder = column.write(end, "short") + (at && end < column.scale.most ? "+" : "");
      const input = make("input", { type: "text", "aria-label": `${column.title}, ${word}`, placeholder, autocomplete: "off" });
      return Object.assign(input, { onchange: () => this.onTyped() });
    });
    this.missing = button("ex-link", () => charts.select(togglingLevel(withRange(this.selection, column.name, {}), column.name, null)));
    this.element = make("div", { class: "ex-chart", role: "group", "aria-label": column.title },
      make("div", { class: "ex-chart-title" }, make("b", { title: column.title }, column.title), this.summary),
      this.canvas, make("div", { class: "ex-ends" }, this.ends[0], this.missing, this.ends[1]));
    /** @type {{began: number, stretch: (place: number) => number[], before: Explore.Condition[], hasMoved: boolean} | null} */
    this.drag = null;
    this.canvas.onpointerdown = (event) => this.onDown(event);
    this.canvas.onpointermove = (event) => this.onMove(event);
    this.canvas.onpointerup = () => this.onUp();
    this.canvas.onpointercancel = () => {
      if (this.drag?.hasMoved) charts.select(this.drag.before);
      this.drag = null;
    };
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    this.timer = undefined;
    /** @type {number | undefined} of all rows */
    this.median = undefined;
  }

  get selection() {
    return this.charts.explorer.view.selection;
  }

  /** Where the range begins and ends, if there is one. */
  get places() {
    const [range, { scale }] = [rangeOn(this.selection, this.column.name), this.column];
    const half = scale.isWhole && !scale.isLog ? 0.5 : 0;
    return range && [scale.place((range.low ?? -Infinity) - half) || 0, scale.place((range.high ?? Infinity) + half) || 0].map((place) => clamp(place, 0, 1));
  }

  /** @param {PointerEvent} event */
  placeOf({ clientX }) {
    const box = this.canvas.getBoundingClientRect();
    return clamp((clientX - box.left) / box.width, 0, 1);
  }

  /** @param {PointerEvent} event */
  onDown(event) {
    if (event.button) return;
    this.canvas.setPointerCapture(event.pointerId);
    const began = this.placeOf(event);
    const [low, high] = this.places ?? [NaN, NaN];
    const anchor = Math.abs(began - low) < GRIP / WIDTH ? high : Math.abs(began - high) < GRIP / WIDTH ? low : began;
    /** @param {number} place */
    const slide = (place) => [low, high].map((end) => end + clamp(place - began, -low, 1 - high));
    const stretch = anchor === began && began > low && began < high ? slide : (/** @type {number} */ place) => [anchor, place];
    this.drag = { began, stretch, before: this.selection, hasMoved: false };
  }

  /** @param {PointerEvent} event */
  onMove(event) {
    const { drag } = this;
    if (!drag) return;
    const place = this.placeOf(event);
    drag.hasMoved ||= Math.abs(place - drag.began) > 3 / WIDTH;
    if (drag.hasMoved) this.charts.select(this.between(drag.stretch(place)), false);
  }

  /** A click selects a bar, or ends the range. */
  onUp() {
    const { drag, column: { name, scale: { bins } } } = this;
    this.drag = null;
    if (!drag) return;
    const bin = Math.min(Math.floor(drag.began * bins), bins - 1);
    if (drag.hasMoved) this.charts.select(this.selection);
    else this.charts.select(this.places ? withRange(this.selection, name, {}) : this.between([bin / bins, (bin + 1) / bins]));
  }

  /** The bars at the ends hold the far values too, so a range that reaches an end is open. @param {number[]} places */
  between(places) {
    const [from, to] = [Math.min(...places), Math.max(...places)];
    const { low, high } = this.column.scale.range(from, to, 3 / WIDTH);
    if (low !== null && high !== null && low > high) return this.selection;
    return withRange(this.selection, this.column.name, { low: from > 1e-9 ? low : null, high: to < 1 - 1e-9 ? high : null });
  }

  onTyped() {
    const ends = this.ends.map((input, at) => (input.value.trim() ? this.column.read(input.value, at === 1) : null));
    const wanted = this.column.spec.type === "date" ? "Type a date such as 2024-01-31." : "Type a number.";
    this.ends.forEach((input, at) => input.setCustomValidity(Number.isFinite(ends[at] ?? 0) ? "" : wanted));
    if (this.ends.every((input) => input.reportValidity())) this.charts.select(withRange(this.selection, this.column.name, { low: ends[0], high: ends[1] }));
  }

  /** @param {import("./charts.js").Drawing} drawing @param {boolean} isSettled */
  draw({ stacked, back, front }, isSettled) {
    const { column, places, charts: { explorer: { theme } } } = this;
    const { bins } = column.scale;
    const context = cleared(this.canvas, WIDTH, HEIGHT);
    const step = WIDTH / bins;
    /** @param {import("./charts.js").Series} series */
    const peak = ({ counts, size }) => Math.max(...counts.subarray(0, bins)) / (size || 1);
    // A narrow selection would flatten all the other rows.
    const [backPeak, frontPeak] = [peak(back), front ? peak(front) : 0];
    const top = Math.max(backPeak, frontPeak) || 1;
    /** @param {number} bin @param {number} from @param {number} share @param {number} inset */
    const bar = (bin, from, share, inset) => context.fillRect(bin * step + inset, HEIGHT * (1 - from - share), step - 2 * inset, HEIGHT * share);
    const gap = Math.max(0.6, step * 0.05);
    for (let bin = 0; bin < bins; bin++) {
      if (!back.counts[bin] && !front?.counts[bin]) continue;
      const height = back.counts[bin] && Math.max(1 / HEIGHT, back.counts[bin] / back.size / Math.min(top, 2 * backPeak));
      if (front) {
        Object.assign(context, { fillStyle: back.colour, globalAlpha: back.rows ? 0.6 : 1 });
        bar(bin, 0, height, gap);
        Object.assign(context, { fillStyle: front.colour, globalAlpha: 1 });
        if (front.counts[bin]) bar(bin, 0, Math.max(1 / HEIGHT, front.counts[bin] / front.size / top), step * 0.24);
        continue;
      }
      let filled = 0;
      for (const { counts, colour } of stacked) {
        context.fillStyle = colour;
        bar(bin, filled, (height * counts[bin]) / back.counts[bin], gap);
        filled += (height * counts[bin]) / back.counts[bin];
      }
    }
    if (places) {
      const [left, right] = places.map((place) => place * WIDTH);
      Object.assign(context, { fillStyle: theme.selected, globalAlpha: 0.1 });
      context.fillRect(left, 0, right - left, HEIGHT);
      context.globalAlpha = 1;
      for (const x of [left, right]) context.fillRect(clamp(x - 0.75, 0, WIDTH - 1.5), 0, 1.5, HEIGHT);
    }
    const range = rangeOn(this.selection, column.name);
    [range?.low, range?.high].forEach((end, at) => {
      const text = column.write(end ?? NaN);
      if (this.ends[at].value !== text) Object.assign(this.ends[at], { value: text }).setCustomValidity("");
    });
    const shown = front ?? back;
    this.missing.hidden = !shown.counts[bins];
    setText(this.missing, `${percent(shown.counts[bins] / (shown.size || 1))} missing`);

    // A median takes longer than all else, so it waits for the hand to rest.
    clearTimeout(this.timer);
    if (isSettled) this.timer = setTimeout(() => this.summarise(back, front));
    else setText(this.summary, "");
  }

  /** @param {import("./charts.js").Series} back @param {import("./charts.js").Series | null} front */
  summarise(back, front) {
    const { column, column: { numbers } } = this;
    /** @param {Uint32Array | null} rows */
    const middle = (rows) => {
      const value = rows ? median(numbers, rows) : (this.median ??= median(numbers, null));
      return column.write(value, Math.abs(value) >= 1e5 ? "compact" : "short") || "none";
    };
    const text = front ? `median ${middle(front.rows)} (${back.rows ? "held" : "all"} ${middle(back.rows)})` : `median ${middle(null)}`;
    setText(this.summary, text + (column.scale.isLog ? " · log" : ""));
  }
}
