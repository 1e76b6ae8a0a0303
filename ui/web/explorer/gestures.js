// What a mouse, fingers and keys do on the map.
import { clamp } from "../dom.js";
import { rangeOn, withRange } from "./conditions.js";

/** @typedef {"lasso" | "box" | "move"} Tool */

/** As in data/conditions.py. */
const [MOST_CORNERS, MOST_RINGS] = [500, 20];
/** In pixels: less than this is a click. */
const DRAG = 5;
const ARROWS = /** @type {Record<string, number[]>} */ ({ ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] });

/** @param {number[]} one @param {number[]} other */
const apart = (one, other) => Math.hypot(one[0] - other[0], one[1] - other[1]);

export class Gestures {
  /** @param {import("./map.js").MapView} map */
  constructor(map) {
    this.map = map;
    /** @type {Tool | null} With none, an upright swipe scrolls the page. */
    this.tool = matchMedia("(pointer: coarse)").matches ? null : "lasso";
    /** @type {Map<number, number[]>} */
    this.pointers = new Map();
    /** @type {{tool: Tool, path: number[][], adds: boolean, before: Explore.Condition[]} | null} */
    this.stroke = null;
    /** @type {number[] | null} the keyboard's pointer */
    this.cursor = null;
    const { canvas } = map;
    canvas.onpointerdown = (event) => this.onDown(event);
    canvas.onpointermove = (event) => this.onMove(event);
    canvas.onpointerup = (event) => this.onUp(event);
    canvas.onpointercancel = (event) => {
      this.pointers.delete(event.pointerId);
      this.abandon();
    };
    // A finger leaves as it lifts, and what it tapped should stay on show.
    canvas.onpointerleave = (event) => void (event.pointerType !== "touch" && map.hover(-1));
    canvas.onkeydown = (event) => this.onKey(event);
    canvas.onkeyup = (event) => void (event.key === "Shift" && !this.pointers.size && this.finish());
    canvas.onblur = () => {
      if (!this.pointers.size) this.finish();
      this.cursor = null;
      map.hover(-1);
    };
    canvas.addEventListener("wheel", (event) => {
      // The wheel alone scrolls the page. A pinch on a touchpad comes with Ctrl.
      if (!event.ctrlKey && !event.metaKey && this.tool !== "move") return;
      event.preventDefault();
      map.zoom(Math.exp(-clamp(event.deltaY, -30, 30) / 100), this.pixel(event));
    }, { passive: false });
  }

  /** @param {MouseEvent} event */
  pixel({ clientX, clientY }) {
    const box = this.map.canvas.getBoundingClientRect();
    return [clientX - box.left, clientY - box.top];
  }

  /** @param {Tool} tool @param {number[]} pixel @param {boolean} adds */
  begin(tool, pixel, adds) {
    this.stroke = { tool, path: [pixel], adds, before: this.map.explorer.view.selection };
  }

  /** @param {PointerEvent} event */
  onDown(event) {
    if (event.button > 1) return;
    this.map.canvas.setPointerCapture(event.pointerId);
    this.pointers.set(event.pointerId, this.pixel(event));
    this.cursor = null;
    if (this.pointers.size > 1) this.abandon();
    else this.begin(event.button === 1 || event.altKey ? "move" : (this.tool ?? "lasso"), this.pixel(event), event.shiftKey);
  }

  /** @param {PointerEvent} event */
  onMove(event) {
    const { map, stroke, pointers } = this;
    const [pixel, last] = [this.pixel(event), pointers.get(event.pointerId)];
    if (!last) return map.hover(map.rowAt(pixel, 14));
    const other = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    pointers.set(event.pointerId, pixel);
    if (other) {
      const [from, to] = [last, pixel].map((each) => each.map((part, at) => (part + other[at]) / 2));
      return map.zoom(apart(pixel, other) / (apart(last, other) || 1), from, to);
    }
    if (!stroke || (stroke.tool === "lasso" || stroke.path.length === 1) && apart(pixel, stroke.path[stroke.path.length - 1]) < DRAG) return;
    stroke.path.push(pixel);
    if (stroke.tool === "move") return map.zoom(1, last, pixel);
    map.hover(-1);
    this.select();
  }

  /** @param {PointerEvent} event */
  onUp(event) {
    const { map, map: { explorer } } = this;
    this.pointers.delete(event.pointerId);
    if (this.stroke?.path.length !== 1) return this.finish();
    this.stroke = null;
    const row = map.rowAt(this.pixel(event), event.pointerType === "touch" ? 22 : 10);
    map.hover(row);
    if (row >= 0 && event.shiftKey) explorer.pick(row);
    else if (row >= 0 || explorer.marked >= 0) explorer.mark(row);
    else explorer.change({ selection: this.undrawn(explorer.view.selection) });
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    const { map, map: { size: { width, height } } } = this;
    const from = this.cursor ?? [width / 2, height / 2];
    if (event.ctrlKey || event.metaKey || event.altKey) return;
    if (event.key in ARROWS) {
      this.cursor = from.map((part, at) => clamp(part + 12 * ARROWS[event.key][at], 0, [width, height][at]));
      if (event.shiftKey && !this.stroke) this.begin("box", from, false);
      this.stroke?.path.push(this.cursor);
      this.select();
      map.hover(this.stroke ? -1 : map.rowAt(this.cursor, 24));
    } else if (event.key === "Enter") map.explorer.mark(map.rowAt(from, Infinity));
    else if (event.key === "+" || event.key === "=") map.zoom(1.6, from);
    else if (event.key === "-") map.zoom(1 / 1.6, from);
    else if (event.key === "Escape" && this.stroke) this.abandon();
    else if (event.key === "Escape" && (map.explorer.selected || map.explorer.marked >= 0)) map.explorer.change({ selection: [], row: null });
    else return;
    event.preventDefault();
  }

  /** The conditions, less the lasso or box that was drawn on these axes. @param {Explore.Condition[]} conditions */
  undrawn(conditions) {
    const [x, y] = [this.map.plane?.x.column.name ?? "", this.map.plane?.y.column.name ?? ""];
    const rest = conditions.filter((each) => !(each.type === "outline" && each.x === x && each.y === y));
    return rangeOn(rest, x) && rangeOn(rest, y) ? withRange(withRange(rest, x, {}), y, {}) : rest;
  }

  /** Two corners, if the stroke selects a box. Among rows that are spread out over steps, a lasso selects the box around it. */
  get box() {
    const { stroke, map: { plane } } = this;
    if (stroke?.tool === "box") return [stroke.path[0], stroke.path[stroke.path.length - 1]];
    if (stroke?.tool !== "lasso" || !(plane?.x.isStepped || plane?.y.isStepped)) return null;
    return [Math.min, Math.max].map((end) => [0, 1].map((at) => end(...stroke.path.map((pixel) => pixel[at]))));
  }

  /** Show what the stroke holds so far. */
  select() {
    const { stroke, map: { plane, explorer } } = this;
    if (!stroke || !plane) return;
    const [x, y] = [plane.x.column, plane.y.column];
    let selection = this.undrawn(stroke.before);
    if (this.box) {
      const [[x0, y0], [x1, y1]] = this.box.map((pixel) => plane.placeOf(pixel));
      selection = plane.y.limit(plane.x.limit(selection, x0, x1, 2 / plane.perX), y0, y1, 2 / plane.perY);
    } else if (stroke.path.length > 2) {
      const corners = stroke.path.filter((_, at) => at % Math.ceil(stroke.path.length / MOST_CORNERS) === 0).map((pixel) => plane.placeOf(pixel));
      const ring = corners.map(([across, up]) => [x.scale.roundValue(across, 0.5 / plane.perX), y.scale.roundValue(up, 0.5 / plane.perY)]);
      const earlier = stroke.before.flatMap((each) => (stroke.adds && each.type === "outline" && !selection.includes(each) ? each.rings : []));
      selection = [...selection, { type: "outline", x: x.name, y: y.name, rings: [...earlier, ring].slice(-MOST_RINGS), log_x: plane.x.isLog, log_y: plane.y.isLog }];
    }
    explorer.preview({ selection });
  }

  finish() {
    const { stroke, map: { explorer } } = this;
    this.stroke = null;
    if (stroke && stroke.tool !== "move") explorer.change({ selection: explorer.view.selection, row: null });
  }

  abandon() {
    if (this.stroke) this.map.explorer.change({ selection: this.stroke.before });
    this.stroke = null;
  }

  /** The box as it is dragged, since its ends snap to whole steps, and the keyboard's pointer.
   * @param {CanvasRenderingContext2D} context @param {Explore.Theme} theme */
  draw(context, theme) {
    context.beginPath();
    if (this.box) {
      const [[x0, y0], [x1, y1]] = this.box;
      context.rect(x0, y0, x1 - x0, y1 - y0);
    }
    if (this.cursor) {
      context.rect(this.cursor[0] - 9, this.cursor[1], 18, 0);
      context.rect(this.cursor[0], this.cursor[1] - 9, 0, 18);
    }
    Object.assign(context, { strokeStyle: theme.selected, lineWidth: 1 });
    context.stroke();
  }
}
