// The map: its points, which glide when the axes change, the selection's outline, and the marked row.
import { clamp, make } from "../dom.js";
import { Axis, scatter } from "./axis.js";
import { MISSING, whole } from "./column.js";
import { rangeOn } from "./conditions.js";
import { button, cleared, iconButton, setText, swatch } from "./controls.js";
import { Dots, MOST_SHAPES } from "./dots.js";
import { Gestures } from "./gestures.js";
import { drawBadges, drawCities, heartOf } from "./labels.js";
import { Plane, fitted } from "./plane.js";

/** @typedef {import("./column.js").Column} Column */

const MOST_DRAWN = 200_000;
const GLIDE_MILLISECONDS = 550;
/** A phone's map has little room. */
const [TIP_COLUMNS, NARROW_TIP_COLUMNS, NARROW] = [7, 3, 400];

export class MapView {
  /** @param {import("./explorer.js").Explorer} explorer */
  constructor(explorer) {
    this.explorer = explorer;
    this.ground = make("canvas", { "aria-hidden": "true" });
    this.canvas = make("canvas", {
      tabindex: 0, role: "application", "aria-roledescription": "map",
      "aria-label": "Map of the rows. Arrow keys move a pointer, with Shift they draw a box, Enter marks the nearest row, and plus and minus zoom.",
    });
    this.tip = make("div", { class: "ex-tip", role: "status", hidden: "" });
    this.remark = make("span");
    this.showFar = button("ex-link", () => this.fit(true), "Show them");
    this.note = make("p", { class: "ex-note" }, this.remark, this.showFar);
    this.zooms = make("div", { class: "ex-zooms" },
      iconButton("plus", "Zoom in", () => this.zoom(1.6)), iconButton("minus", "Zoom out", () => this.zoom(1 / 1.6)), iconButton("fit", "Show the whole map", () => this.fit(false)));
    this.dots = new Dots();
    this.element = make("div", { class: "ex-map" }, this.ground, this.dots.canvas, this.canvas, this.tip);
    this.gestures = new Gestures(this);
    /** Where each row is drawn. */
    this.layout = { xs: new Float32Array(), ys: new Float32Array(), width: 0, height: 0, radius: 1, count: 0 };
    this.drawn = new Uint32Array();
    /** @type {{xs: Float32Array, ys: Float32Array, began: number} | null} where the rows were when the axes changed */
    this.glide = null;
    /** @type {Plane | undefined} */
    this.plane = undefined;
    /** @type {unknown[]} what the ground was drawn from */
    this.grounds = [];
    /** @type {unknown[]} */
    this.painted = [];
    this.hovered = -1;
    /** @type {(number | undefined)[]} for each segment, the row that bears its number */
    this.hearts = [];
    this.size = { width: 0, height: 0 };
    this.watcher = new ResizeObserver(([{ contentRect: { width, height } }]) => {
      this.size = { width, height };
      explorer.redraw();
    });
    this.watcher.observe(this.element);
  }

  get hasShapes() {
    return this.explorer.count <= MOST_SHAPES;
  }

  /** @param {Column} x @param {Column} y */
  setAxes(x, y) {
    const { plane, layout, explorer: { count } } = this;
    if (plane?.x.column === x && plane.y.column === y) return;
    const glides = layout.xs.length === count && !matchMedia("(prefers-reduced-motion: reduce)").matches;
    this.glide = glides ? { xs: layout.xs.slice(), ys: layout.ys.slice(), began: performance.now() } : null;
    this.plane = new Plane(new Axis(x, 0), new Axis(y, 1));
    if (plane?.x.column.name === x.name && plane.y.column.name === y.name && layout.xs.length === count) this.plane.zoom = plane.zoom;
    if (layout.xs.length === count) return;
    this.drawn = Uint32Array.from({ length: count }, (_, row) => row).filter((row) => count <= MOST_DRAWN || scatter(row, 2) + 0.5 < MOST_DRAWN / count);
    Object.assign(layout, { xs: new Float32Array(count), ys: new Float32Array(count), count: this.drawn.length });
    this.hovered = -1;
  }

  /** @param {number} by @param {number[]} [from] @param {number[]} [to] */
  zoom(by, from = [this.size.width / 2, this.size.height / 2], to = from) {
    this.plane?.move(by, from, to);
    this.plane?.place(this.size.width, this.size.height);
    this.hover(-1);
  }

  /** @param {boolean} withFar whether far values are to be seen too */
  fit(withFar) {
    if (!this.plane) return;
    const [[x0, x1], [y0, y1]] = [this.plane.x, this.plane.y].map(({ column }) => {
      if (!withFar || !column.isNumeric) return [0, 1];
      return [Math.min(0, column.scale.place(column.scale.least)), Math.max(1, column.scale.place(column.scale.most))];
    });
    this.plane.zoom = { factor: 1 / Math.max(x1 - x0, y1 - y0), x: (x0 + x1) / 2, y: (y0 + y1) / 2 };
    this.explorer.redraw();
  }

  draw() {
    const { plane, layout, explorer, size: { width, height } } = this;
    if (!plane || !width || !height) return;
    const { theme, colouring, selected, held } = explorer;
    const isDimmed = Boolean(selected || held);
    const grounds = [plane, plane.zoom, this.size, theme, devicePixelRatio, this.glide && performance.now()];
    const hasMoved = grounds.some((each, at) => each !== this.grounds[at]);
    if (hasMoved) this.lay(plane);
    if (hasMoved || this.grounds.at(-1) !== isDimmed) {
      const context = cleared(this.ground, width, height);
      plane.drawGround(context, theme, explorer.parts.table?.arrays ?? {});
      if (isDimmed) {
        this.dots.paint(layout, plane, this.drawn, null);
        context.globalAlpha = 0.34;
        context.drawImage(this.dots.canvas, 0, 0, width, height);
        context.globalAlpha = 1;
      }
      this.grounds = [...grounds, isDimmed];
      this.painted = [];
    }
    if ([colouring, selected, held].some((each, at) => each !== this.painted[at])) {
      this.dots.paint(layout, plane, this.inFront(), colouring);
      this.painted = [colouring, selected, held];
    }
    explorer.when("hearts", [plane, explorer.charts.groups], () => (this.hearts = explorer.charts.groups.map((rows) => heartOf(rows, plane))));
    const context = cleared(this.canvas, width, height);
    this.dots.canvas.style.opacity = explorer.marked >= 0 && this.hasShapes ? "0.55" : "";
    context.save();
    plane.clip(context);
    if (!this.glide) {
      if (plane.isEarth) drawCities(context, plane, theme, explorer.parts.table?.arrays ?? {});
      drawBadges(context, this);
      this.drawOutlines(context, plane, explorer.view.held, theme.held);
      this.drawOutlines(context, plane, explorer.view.selection, theme.selected);
    }
    this.drawMarks(context);
    this.gestures.draw(context, theme);
    context.restore();
  }

  /** The rows in colour. A small selection of a large table is drawn whole. */
  inFront() {
    const { selected, held } = this.explorer;
    const chosen = selected && held ? Uint32Array.from([...held.list.filter((row) => !selected.mask[row]), ...selected.list]) : (selected ?? held)?.list;
    if (!chosen) return this.drawn;
    return chosen.length <= MOST_DRAWN ? chosen : this.drawn.filter((row) => selected?.mask[row] || held?.mask[row]);
  }

  /** Work out where each row is drawn, and say which are not. @param {Plane} plane */
  lay(plane) {
    const { layout, glide, size: { width, height } } = this;
    const { xs, ys } = layout;
    plane.place(width, height);
    const time = glide ? Math.min(1, (performance.now() - glide.began) / GLIDE_MILLISECONDS) : 1;
    const remaining = 1 - time * time * (3 - 2 * time);
    let [missing, outside] = [0, 0];
    for (let row = 0; row < xs.length; row++) {
      const x = plane.px(plane.x.places[row]);
      const y = plane.py(plane.y.places[row]);
      if (Number.isNaN(x + y)) missing++;
      else if (x < plane.left || x > width || y < 0 || y > plane.height) outside++;
      xs[row] = glide && remaining ? x + (glide.xs[row] - x || 0) * remaining : x;
      ys[row] = glide && remaining ? y + (glide.ys[row] - y || 0) * remaining : y;
    }
    const room = Math.sqrt((width * height) / layout.count) * Math.max(1, plane.zoom.factor) ** 0.6;
    Object.assign(layout, { width, height, radius: Math.min(4.2, Math.max(1, 0.62 * room ** 0.58)) });
    if (time < 1) this.explorer.redraw();
    else this.glide = null;

    const isWhole = plane.zoom.factor === 1 && plane.zoom.x === 0.5 && plane.zoom.y === 0.5;
    this.showFar.hidden = !(isWhole && outside);
    setText(this.remark, [
      plane.x.isBare && "Rows that are alike lie together. Sizes and distances mean nothing here.",
      this.explorer.awaitsNeighbours && "The neighbour map is being drawn…",
      layout.count < xs.length && `A sample of ${whole(layout.count)} is drawn; counts are of all rows.`,
      missing && `${whole(missing)} not drawn, for a missing value.`,
      isWhole && outside && `${whole(outside)} far off the map.`,
    ].filter(Boolean).join(" "));
  }

  /** @param {CanvasRenderingContext2D} context @param {Plane} plane @param {Explore.Condition[]} conditions @param {string} colour */
  drawOutlines(context, plane, conditions, colour) {
    const [x, y] = [plane.x.column, plane.y.column];
    context.beginPath();
    for (const condition of conditions) {
      if (condition.type !== "outline" || condition.x !== x.name || condition.y !== y.name) continue;
      for (const ring of condition.rings) {
        ring.map((corner) => plane.pixelOf(corner)).forEach(([px, py], at) => (at ? context.lineTo(px, py) : context.moveTo(px, py)));
        context.closePath();
      }
    }
    const [across, up] = [rangeOn(conditions, x.name), rangeOn(conditions, y.name)];
    if (across || up) {
      /** @param {Column} column @param {Explore.Range | undefined} range */
      const ends = (column, range) => {
        if (!range) return [-1e3, 1e3];
        const half = column.scale.isStepped ? 0.5 : 0;
        return [column.scale.place((range.low ?? NaN) - half), column.scale.place((range.high ?? NaN) + half)].map((place, at) => (Number.isNaN(place) ? [-1e3, 1e3][at] : place));
      };
      const [[left, right], [bottom, top]] = [ends(x, across).map((place) => plane.px(place)), ends(y, up).map((place) => plane.py(place))];
      context.rect(left, top, right - left, bottom - top);
    }
    Object.assign(context, { strokeStyle: colour, fillStyle: colour, lineWidth: 1.5, lineJoin: "round", globalAlpha: 0.05 });
    context.fill("evenodd");
    context.globalAlpha = 1;
    context.stroke();
  }

  /** The marked row with a line to each that is like it, and a ring on the row under the pointer. @param {CanvasRenderingContext2D} context */
  drawMarks(context) {
    const { marked, alike, theme, colouring } = this.explorer;
    const { xs, ys } = this.layout;
    context.beginPath();
    for (const row of Number.isNaN(xs[marked] + ys[marked]) ? [] : alike) {
      context.moveTo(xs[marked], ys[marked]);
      context.lineTo(xs[row], ys[row]);
    }
    Object.assign(context, { strokeStyle: theme.muted, lineWidth: 0.8 });
    context.stroke();
    for (const row of [...alike, marked, this.hovered].filter((each) => each >= 0)) {
      context.beginPath();
      context.arc(xs[row], ys[row], row === marked ? 7.5 : row === this.hovered ? 6 : 4.5, 0, 2 * Math.PI);
      Object.assign(context, { fillStyle: colouring.colours[colouring.inks[row]], strokeStyle: theme.text, lineWidth: row === marked ? 2.5 : 1.4 });
      context.fill();
      context.stroke();
    }
    if (marked < 0) return;
    Object.assign(context, { font: `600 13px ${theme.font}`, textAlign: "center", textBaseline: "alphabetic", fillStyle: theme.text, strokeStyle: theme.background, lineWidth: 4 });
    const name = fitted(context, this.explorer.nameOf(marked), 220);
    const half = context.measureText(name).width / 2 + 4;
    const [x, y] = [Math.min(Math.max(xs[marked], (this.plane?.left ?? 0) + half), this.size.width - half), ys[marked] + (ys[marked] < 32 ? 24 : -14)];
    context.strokeText(name, x, y);
    context.fillText(name, x, y);
  }

  /** The row nearest to a pixel, or -1. @param {number[]} pixel @param {number} within */
  rowAt([x, y], within) {
    const { xs, ys } = this.layout;
    const { selected, alike } = this.explorer;
    let [nearest, least] = [-1, within ** 2];
    // The rows that stand out are the ones that are aimed at.
    for (const rows of [alike, selected?.list ?? [], this.drawn]) {
      for (let at = 0; at < rows.length; at++) {
        const distance = (xs[rows[at]] - x) ** 2 + (ys[rows[at]] - y) ** 2;
        if (distance < least) [nearest, least] = [rows[at], distance];
      }
      if (least < 25) break;
    }
    return nearest;
  }

  /** @param {number} row or -1 @param {boolean} withTip */
  hover(row, withTip = true) {
    const { tip, explorer, plane, layout: { xs, ys }, size: { width, height } } = this;
    const isNew = row !== this.hovered;
    this.hovered = row;
    tip.hidden = row < 0 || !withTip;
    explorer.redraw();
    if (tip.hidden || !isNew || !plane) return;
    const first = [plane.x.column, plane.y.column, explorer.colouring.column].flatMap(({ name, spec }) => (spec.isMade ? [] : (explorer.columns.get(name) ?? [])));
    const columns = [...new Set([...first, ...explorer.charts.order])].slice(0, width < NARROW ? NARROW_TIP_COLUMNS : TIP_COLUMNS);
    tip.replaceChildren(
      make("b", {}, explorer.nameOf(row)),
      make("p", {}, swatch(explorer.colourOfSegment(row)), explorer.segment.text(row) || "Noise"),
      make("dl", {}, ...columns.flatMap((column) => [make("dt", {}, column.title), make("dd", {}, column.text(row) || MISSING)])),
    );
    const { offsetWidth: across, offsetHeight: down } = tip;
    // Beside the point if there is room, and otherwise above or below it.
    const beside = [xs[row] + 14, xs[row] - 14 - across].find((left) => left >= 0 && left + across <= width);
    const top = beside === undefined ? (ys[row] > height / 2 ? ys[row] - 30 - down : ys[row] + 20) : ys[row] + 10;
    tip.style.left = `${beside ?? clamp(xs[row] - across / 2, 0, width - across)}px`;
    tip.style.top = `${Math.max(0, Math.min(top, height - down))}px`;
  }
}
