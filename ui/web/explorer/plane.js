// Two axes in a box on the screen, with zoom, and what lies beneath the points: a grid, or land and borders.
import { clamp } from "../dom.js";

/** @typedef {import("./axis.js").Axis} Axis */

const MARGIN = 0.04;
const TYPE_SIZE = 11.5;

export class Plane {
  /** @param {Axis} x @param {Axis} y */
  constructor(x, y) {
    this.x = x;
    this.y = y;
    this.isEarth = x.column.spec.role === "longitude" && y.column.spec.role === "latitude";
    this.zoom = { factor: 1, x: 0.5, y: 0.5 };
    this.left = 0;
    this.width = this.height = this.perX = this.perY = 1;
  }

  /** @param {number} width @param {number} height of the whole canvas */
  place(width, height) {
    const { x, y } = this;
    const bottom = x.isBare || this.isEarth ? 0 : 20;
    this.left = y.isBare || this.isEarth ? 0 : y.column.isNumeric && y.column.spec.type !== "date" ? 44 : Math.min(96, width / 4);
    [this.width, this.height] = [width - this.left, height - bottom];
    [this.perX, this.perY] = [this.width, this.height].map((pixels) => pixels * (1 - 2 * MARGIN) * this.zoom.factor);
    if (this.isEarth || (x.column.spec.unit && x.column.spec.unit === y.column.spec.unit)) {
      // A degree of longitude is shorter away from the equator.
      const squeeze = this.isEarth ? Math.max(0.2, Math.cos((y.column.scale.value(0.5) * Math.PI) / 180)) : 1;
      const shape = (squeeze * x.column.scale.span) / y.column.scale.span;
      this.perY = Math.min(this.perY, this.perX / shape);
      this.perX = this.perY * shape;
    }
  }

  /** @param {number} place */
  px(place) {
    return this.left + this.width / 2 + (place - this.zoom.x) * this.perX;
  }

  /** @param {number} place */
  py(place) {
    return this.height / 2 - (place - this.zoom.y) * this.perY;
  }

  /** @param {number[]} pixel */
  placeOf([px, py]) {
    return [this.zoom.x + (px - this.left - this.width / 2) / this.perX, this.zoom.y - (py - this.height / 2) / this.perY];
  }

  /** Where two values lie. @param {number[]} values */
  pixelOf([x, y]) {
    return [this.px(this.x.column.scale.place(x)), this.py(this.y.column.scale.place(y))];
  }

  /** Zoom by a factor, with what lay at one pixel ending at another. @param {number} by @param {number[]} from @param {number[]} to */
  move(by, from, to) {
    const [[x0, y0], [x1, y1], { zoom }] = [this.placeOf(from), this.placeOf(to), this];
    const factor = clamp(zoom.factor * by, 0.02, 5000);
    const shrink = zoom.factor / factor;
    this.zoom = { factor, x: x0 - (x1 - zoom.x) * shrink, y: y0 - (y1 - zoom.y) * shrink };
  }

  /** @param {CanvasRenderingContext2D} context */
  clip(context) {
    context.beginPath();
    context.roundRect(this.left, 0, this.width, this.height, 8);
    context.clip();
  }

  /** @param {CanvasRenderingContext2D} context @param {Explore.Theme} theme @param {Record<string, any>} coasts */
  drawGround(context, theme, coasts) {
    context.save();
    this.clip(context);
    const [sea, land] = theme.dark ? ["#0d1826", "#1c222c"] : ["#e6eff8", "#fcfcfa"];
    context.fillStyle = this.isEarth ? sea : theme.dark ? "#ffffff07" : "#1f263306";
    context.fillRect(this.left, 0, this.width, this.height);
    context.lineJoin = "round";
    for (const [layer, fill] of this.isEarth ? [["land", land], ["lakes", sea], ["states"], ["borders"]] : []) {
      this.trace(context, coasts[layer] ?? []);
      context.fillStyle = fill;
      if (fill) context.fill("evenodd");
      Object.assign(context, { strokeStyle: theme.faint, lineWidth: layer === "borders" ? 1.4 : 0.8 });
      context.stroke();
    }
    context.restore();
    if (!this.isEarth) return this.drawTicks(context, theme);
    Object.assign(context, { font: `10px ${theme.font}`, textAlign: "left", textBaseline: "alphabetic", fillStyle: theme.muted });
    context.fillText("Natural Earth, GeoNames", 7, this.height - 6);
  }

  /** @param {CanvasRenderingContext2D} context @param {ArrayLike<number>} degrees pairs, with a pair of NaN before each line */
  trace(context, degrees) {
    context.beginPath();
    // Some tables count longitudes from 0 to 360.
    for (const turn of this.x.column.scale.most > 180 ? [0, 360] : [0]) {
      for (let at = 2; at < degrees.length; at += 2) {
        if (Number.isNaN(degrees[at])) continue;
        const [x, y] = [this.px(this.x.column.scale.place(degrees[at] + turn)), this.py(this.y.column.scale.place(degrees[at + 1]))];
        if (Number.isNaN(degrees[at - 2])) context.moveTo(x, y);
        else context.lineTo(x, y);
      }
    }
  }

  /** @param {CanvasRenderingContext2D} context @param {Explore.Theme} theme */
  drawTicks(context, theme) {
    const { left, width, height } = this;
    const [[x0, y0], [x1, y1]] = [this.placeOf([left, height]), this.placeOf([left + width, 0])];
    Object.assign(context, { font: `${TYPE_SIZE}px ${theme.font}`, textBaseline: "middle", textAlign: "center" });
    const across = this.x.ticks(x0, x1, Math.max(3, width / 85));
    for (const { place, label } of across) {
      const [x, text] = [Math.round(this.px(place)), fitted(context, label, width / across.length - 6)];
      const half = context.measureText(text).width / 2;
      context.fillStyle = theme.grid;
      context.fillRect(x, 0, 1, height);
      context.fillStyle = theme.muted;
      context.fillText(text, Math.min(x, left + width - half), height + 12);
    }
    context.textAlign = "right";
    for (const { place, label } of this.y.ticks(y0, y1, Math.max(3, height / 60))) {
      const y = Math.round(this.py(place));
      context.fillStyle = theme.grid;
      context.fillRect(left, y, width, 1);
      context.fillStyle = theme.muted;
      context.fillText(this.y.column.isNumeric ? label : fitted(context, label, left - 6), left - 6, Math.max(y, 6), left - 6);
    }
  }
}

/** @param {CanvasRenderingContext2D} context @param {string} text @param {number} room */
export function fitted(context, text, room) {
  if (context.measureText(text).width <= room) return text;
  let kept = Math.min(text.length, 80);
  while (kept > 1 && context.measureText(`${text.slice(0, kept)}…`).width > room) kept--;
  return `${text.slice(0, kept)}…`;
}
