// Each row's colour, by the segments or by any column, and the legend that says which is which.
import { scaleLinear } from "d3-scale";
import { clamp, make } from "../dom.js";
import { traceMarker } from "../player/raster.js";
import { MISSING, whole } from "./column.js";
import { levelsOn, togglingLevel } from "./conditions.js";
import { button, cleared, swatch } from "./controls.js";
import { countLevels } from "./counts.js";

/** @typedef {import("./column.js").Column} Column */

// After viridis. High values stand out from the page: dark on a light one, and bright on a dark one.
const RAMPS = { light: ["#e8d53a", "#6cc760", "#21a187", "#2f6c8e", "#443983", "#3b0a4d"], dark: ["#55409a", "#3a6ea5", "#21999a", "#3fbf78", "#a5db36", "#fdf06a"] };
// For a column's levels. They begin unlike the segments' colours, which stay in sight beside them.
const PALETTES = {
  light: ["#7a4fd3", "#e0522f", "#0e9aa7", "#8a9a1b", "#d6409f", "#8c5a35", "#2f4b8f", "#e8a33d", "#3d8b48", "#5c6370"],
  dark: ["#ab8bf5", "#ff8562", "#35c8d6", "#bfd04a", "#f27cc6", "#c99569", "#7f9ff0", "#ffcb78", "#6fc47b", "#d5dae3"],
};
const SHADES = 64;
export const GREY = "#8b93a1";

/** @param {string} colour as #rrggbb or rgb() */
function channels(colour) {
  return colour.startsWith("#") ? [1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)) : (colour.match(/\d+/g) ?? []).map(Number);
}

export class Colouring {
  /** @param {Column} column @param {Explore.Cue} cue @param {Explore.Theme} theme */
  constructor(column, cue, theme) {
    this.column = column;
    const mode = theme.dark ? "dark" : "light";
    /** Each row's place in `colours`. The last is grey, for missing values and rare levels. */
    this.inks = new Uint8Array(column.codes.length);
    /** @type {number[]} the levels that have a colour of their own */
    this.levels = [];
    this.counts = column.isNumeric ? new Uint32Array() : countLevels(column, null);
    const ramp = scaleLinear(RAMPS[mode].map((_, at) => at / (RAMPS[mode].length - 1)), RAMPS[mode]);
    if (column.isNumeric) {
      const { scale, numbers } = column;
      const [low, high] = scale.usual.map((end) => scale.place(end));
      this.colours = Array.from({ length: SHADES }, (_, at) => ramp(at / (SHADES - 1)));
      for (let row = 0; row < numbers.length; row++) {
        const share = clamp((scale.place(numbers[row]) - low) / (high - low || 1), 0, 1);
        this.inks[row] = Number.isNaN(share) ? SHADES : Math.round(share * (SHADES - 1));
      }
    } else {
      const all = column.levels.map((_, at) => at);
      if (column.spec.role === "segment" || column.spec.role === "runner-up") {
        this.levels = all;
        this.colours = cue.segments.map((segment) => segment[mode]);
      } else if (column.spec.isOrdered && all.length > 2 && all.length <= SHADES) {
        this.levels = all;
        this.colours = all.map((at) => ramp(at / (all.length - 1)));
      } else {
        this.levels = all.sort((a, b) => this.counts[b] - this.counts[a]).slice(0, PALETTES[mode].length).sort((a, b) => a - b);
        this.colours = PALETTES[mode].slice(0, this.levels.length);
      }
      const inkOf = new Uint8Array(column.levels.length + 1).fill(this.levels.length);
      this.levels.forEach((level, ink) => (inkOf[level] = ink));
      for (let row = 0; row < this.inks.length; row++) this.inks[row] = inkOf[column.codes[row]];
    }
    this.colours.push(GREY);
    this.rgb = Float32Array.from(this.colours.flatMap(channels));
  }

  /** The marker's shape, so that colour is never the only sign. @param {number} ink */
  shape(ink) {
    return ink < this.levels.length ? ink : 0;
  }

  /** What each colour stands for. */
  get entries() {
    const { column, counts } = this;
    /** @type {{level: string | null, label: string, count: number, ink: number}[]} */
    const entries = this.levels.map((at, ink) => ({ level: column.levels[at], label: column.labels[at], count: counts[at], ink }));
    const label = column.spec.role === "segment" ? "Noise" : MISSING;
    return [...entries, { level: null, label, count: counts[column.levels.length] ?? 0, ink: this.levels.length }].filter(({ count }) => count);
  }

  /** The ends of the ramp, in words. */
  get ends() {
    const { column } = this;
    const { usual: [low, high], least, most } = column.scale;
    return [`${low > least ? "≤ " : ""}${column.write(low, "short")}`, `${high < most ? "≥ " : ""}${column.write(high, "short")}`];
  }
}

export class Legend {
  /** @param {import("./explorer.js").Explorer} explorer */
  constructor(explorer) {
    this.explorer = explorer;
    this.element = make("div", { class: "ex-legend", role: "group", "aria-label": "Legend" });
    /** @type {Map<string | null, HTMLElement>} */
    this.buttons = new Map();
    /** @type {Colouring | null} */
    this.colouring = null;
  }

  /** @param {Colouring} colouring @param {boolean} hasShapes */
  draw(colouring, hasShapes) {
    const { column } = colouring;
    if (colouring !== this.colouring) {
      this.colouring = colouring;
      this.buttons.clear();
      this.element.replaceChildren(...(column.isNumeric ? this.ramp(colouring) : this.keys(colouring, hasShapes)));
    }
    const chosen = levelsOn(this.explorer.view.selection, column.name);
    for (const [level, element] of this.buttons) element.setAttribute("aria-pressed", String(chosen?.levels.includes(level) === !chosen?.negated));
  }

  /** @param {Colouring} colouring */
  ramp({ column, colours, ends, inks }) {
    const bar = make("i", { class: "ex-ramp" });
    bar.style.background = `linear-gradient(to right, ${colours.slice(0, -1).join()})`;
    const missing = inks.includes(SHADES) ? [make("span", {}, swatch(GREY), MISSING)] : [];
    return [make("span", {}, make("b", {}, column.title), ends[0], bar, ends[1]), ...missing];
  }

  /** @param {Colouring} colouring @param {boolean} hasShapes */
  keys(colouring, hasShapes) {
    const { explorer } = this;
    const { column } = colouring;
    for (const { level, label, count, ink } of colouring.entries) {
      const marker = make("canvas");
      const context = cleared(marker, 14, 14);
      context.fillStyle = colouring.colours[ink];
      traceMarker(context, hasShapes ? colouring.shape(ink) : 0, 7, 7, 5);
      context.fill();
      const number = make("b", {}, String(ink + 1));
      number.style.borderColor = colouring.colours[ink];
      const signs = column.spec.role !== "segment" || level === null ? [marker] : hasShapes ? [number, marker] : [number];
      const toggle = () => explorer.change({ selection: togglingLevel(explorer.view.selection, column.name, level) });
      this.buttons.set(level, Object.assign(button("ex-key", toggle, ...signs, make("span", {}, label)), { title: `${label}: ${whole(count)}. Click to select.` }));
    }
    const others = column.levels.length - colouring.levels.length;
    return [...this.buttons.values(), ...(others ? [make("span", {}, swatch(GREY), `${whole(others)} others`)] : [])];
  }
}
