// The mapping between data and pixels, with zoom, and the axes that show it.
import { clamp, shortNumber } from "../dom.js";
import { setFont } from "./theme.js";

export class Viewport {
  /** @param {Axis} x @param {Axis} y @param {boolean} equal one unit is equally long on both axes */
  constructor(x, y, equal) {
    this.x = x;
    this.y = y;
    this.equal = equal;
    this.zoom = { factor: 1, x: 0, y: 0 };
    this.left = this.top = this.width = this.height = this.middleX = this.middleY = 0;
    this.scaleX = this.scaleY = this.ratio = 1;
    /** Pixels that labels need above the highest mark. */
    this.headroom = 0;
  }

  /** @param {number} left @param {number} top @param {number} width @param {number} height */
  place(left, top, width, height) {
    Object.assign(this, { left, top, width: Math.max(width, 10), height: Math.max(height, 10) });
    const [x0, x1] = this.x.log ? this.x.range.map(Math.log10) : this.x.range;
    const [y0, y1] = this.y.log ? this.y.range.map(Math.log10) : this.y.range;
    this.scaleX = (this.zoom.factor * this.width) / (x1 - x0);
    // An axis has a margin of its own, of about a twentieth.
    const spared = clamp(this.headroom - this.height / 20, 0, this.height / 3);
    this.scaleY = (this.zoom.factor * (this.height - spared)) / (y1 - y0);
    if (this.equal) {
      this.scaleX = Math.min(this.scaleX, Math.abs(this.scaleY));
      this.scaleY = this.scaleX * Math.sign(this.scaleY);
    }
    this.middleX = (x0 + x1) / 2 + this.zoom.x;
    this.middleY = (y0 + y1) / 2 + this.zoom.y + (this.zoom.factor * spared) / 2 / this.scaleY;
  }

  /** Whether its axes have the same ranges. @param {{x: Axis, y: Axis}} other */
  spans({ x, y }) {
    return String([this.x.range, this.y.range]) === String([x.range, y.range]);
  }

  /** Changes whenever anything drawn would move. */
  get state() {
    const { left, top, width, height, scaleX, scaleY, middleX, middleY, ratio } = this;
    return [left, top, width, height, scaleX, scaleY, middleX, middleY, ratio].join();
  }

  /** @param {number} x */
  px(x) {
    return this.left + this.width / 2 + ((this.x.log ? Math.log10(x) : x) - this.middleX) * this.scaleX;
  }

  /** @param {number} y */
  py(y) {
    return this.top + this.height / 2 - ((this.y.log ? Math.log10(y) : y) - this.middleY) * this.scaleY;
  }

  /** @param {number} px */
  dataX(px) {
    const x = this.middleX + (px - this.left - this.width / 2) / this.scaleX;
    return this.x.log ? 10 ** x : x;
  }

  /** @param {number} py */
  dataY(py) {
    const y = this.middleY - (py - this.top - this.height / 2) / this.scaleY;
    return this.y.log ? 10 ** y : y;
  }

  /** @param {number} dx @param {number} dy in pixels */
  pan(dx, dy) {
    this.zoom.x -= dx / this.scaleX;
    this.zoom.y += dy / this.scaleY;
  }

  /** Zoom so that the given pixel stays where it is. @param {number} factor */
  zoomBy(factor, px = this.left + this.width / 2, py = this.top + this.height / 2) {
    const next = clamp(this.zoom.factor * factor, 0.25, 1e4);
    const shrink = this.zoom.factor / next - 1;
    this.pan((px - this.left - this.width / 2) * shrink, (py - this.top - this.height / 2) * shrink);
    this.zoom.factor = next;
  }

  reset() {
    this.zoom = { factor: 1, x: 0, y: 0 };
  }

  /** The point of `xy` nearest to a pixel, or -1 if none is within `reach`.
   * @param {Numbers} xy @param {number} px @param {number} py @param {number} reach */
  nearest(xy, px, py, reach) {
    let best = -1;
    let least = reach * reach;
    for (let i = 0; i < xy.length; i += 2) {
      const distance = (this.px(xy[i]) - px) ** 2 + (this.py(xy[i + 1]) - py) ** 2;
      if (distance < least) [best, least] = [i / 2, distance];
    }
    return best;
  }
}

/**
 * About `count` round values between two ends, with their labels.
 * @param {Axis} axis @param {number} from @param {number} to @param {number} count @returns {[number, string][]}
 */
export function ticks(axis, from, to, count) {
  if (axis.hidden) return [];
  if (axis.names) return axis.names.map((name, i) => [i, name]);
  const [low, high] = [Math.min(from, to), Math.max(from, to)];
  if (axis.log && high / low > 300) {
    const powers = ticks({ ...axis, log: false, whole: true }, Math.log10(low), Math.log10(high), count);
    return powers.map(([power]) => [10 ** power, shortNumber(10 ** power)]);
  }
  if (axis.log && high / low > 5) {
    const power = 10 ** Math.floor(Math.log10(low));
    const values = [1, 10, 100, 1000].flatMap((ten) => (count > 5 ? [1, 2, 5] : [1, 3]).map((digit) => digit * ten * power));
    const within = values.filter((value) => value >= low && value <= high);
    if (within.length > 1) return within.map((value) => [value, shortNumber(value)]);
  }
  const rough = Math.max((high - low) / Math.max(count, 2), axis.whole ? 1 : 0);
  const power = 10 ** Math.floor(Math.log10(rough));
  const steps = [0.2, 0.5, 1, 2, 5, 10].map((multiple) => multiple * power).filter((each) => !axis.whole || each >= 1);
  const usual = steps.find((each) => each >= rough * 0.8) ?? power;
  // One number alone gives no scale.
  const step = steps.findLast((each) => each <= usual && Math.floor(high / each) > Math.ceil(low / each)) ?? usual;
  const digits = clamp(Math.ceil(Math.log10(Math.max(-low, high) / step)) + 1, 1, 17);
  const first = Math.ceil(low / step);
  const length = clamp(Math.floor(high / step) - first + 1, 0, 40) || 0;
  return Array.from({ length }, (_, i) => [(first + i) * step, shortNumber((first + i) * step, digits)]);
}

/**
 * Fit the viewport into a canvas below `top`, leaving room for the axes, and draw them.
 * @param {CanvasRenderingContext2D} context @param {Viewport} view @param {Theme} theme
 * @param {number} top @param {number} width @param {number} height
 */
export function drawAxes(context, view, theme, top, width, height) {
  const line = 15 * theme.scale;
  const bottom = 3 + (view.x.hidden ? 0 : line) + (view.x.label ? line : 0);
  const yTicks = () => ticks(view.y, view.dataY(view.top + view.height), view.dataY(top), view.height / (3.5 * line));
  setFont(context, theme, 11.5);
  view.place(0, top, width - 3 * line, height - top - bottom);
  const widest = Math.max(0, ...yTicks().map(([, text]) => context.measureText(text).width));
  const left = Math.round((view.y.hidden ? 1 : Math.max(widest, line) + 6) + (view.y.label ? line + 2 : 0));
  view.place(left, top, width - left - 2, height - top - bottom);

  context.fillStyle = theme.muted;
  context.strokeStyle = theme.grid;
  context.lineWidth = 1;
  context.textBaseline = "middle";
  context.textAlign = "right";
  context.beginPath();
  let taken = -line;
  for (const [value, text] of yTicks()) {
    const y = Math.round(view.py(value)) + 0.5;
    if (Math.abs(y - taken) < 0.7 * line) continue;
    taken = y;
    context.moveTo(left, y);
    if (!view.y.cells) context.lineTo(left + view.width, y);
    context.fillText(text, left - 5, y);
  }
  context.textAlign = "center";
  let free = 0;
  for (const [value, text] of ticks(view.x, view.dataX(left), view.dataX(width), view.width / (4 * line))) {
    const x = Math.round(view.px(value)) + 0.5;
    const half = context.measureText(text).width / 2;
    if (x - half < free || x + half > width) continue;
    context.moveTo(x, top);
    if (!view.x.cells) context.lineTo(x, top + view.height);
    context.fillText(text, x, top + view.height + 0.7 * line);
    free = x + half + 10;
  }
  if (!view.x.hidden || !view.y.hidden) context.rect(left + 0.5, top + 0.5, view.width, view.height);
  context.stroke();
  context.fillText(view.x.label ?? "", left + view.width / 2, height - line / 2, view.width);
  context.save();
  context.rotate(-Math.PI / 2);
  context.fillText(view.y.label ?? "", -top - view.height / 2, line / 2, view.height);
  context.restore();
}
