// The drawing pad: spray, single points and eraser, for mouse, pen and touch.
import { button, make } from "../dom.js";
import { outbox } from "../shell/outbox.js";
import { Plot } from "../player/plot.js";
import { readTheme } from "../player/theme.js";

/** @typedef {{origin: number[], step: number[], cells: number[], names: string[], limit: number}} Sheet */

const STILL = { frame: 0, from: 0, blend: 1, tau: 0, soft: null };
/** @type {Axis} until load() gives the real axes */
const UNIT = { range: [0, 1], label: "" };
/** In cells. The paper is larger, so that it fills a screen of any shape. */
const HALF_WINDOW = [700, 500];
const choice = { tool: "Spray", size: 16, density: 5 };

export class Pad {
  /** @param {HTMLElement} parent @param {Emit} emit */
  constructor(parent, emit) {
    this.emit = emit;
    /** @type {number[]} x and y in turn, in whole grid cells */
    this.cells = [];
    this.sheet = /** @type {Sheet} */ ({}); // Set by load(), which follows at once.
    /** @type {Spec.Points} */
    this.dots = { type: "points", xy: new Float64Array(), labels: new Int8Array(), radius: 3 };
    this.plot = new Plot({ type: "plot", area: "pad", title: "", x: UNIT, y: UNIT, layers: [this.dots] });
    this.plot.element.classList.add("cl-paper", "cl-wide");
    this.cursor = this.plot.element.appendChild(make("div", { class: "cl-cursor", hidden: "" }));
    this.tools = ["Spray", "Point", "Erase"].map((tool) => button(tool, () => {
      choice.tool = tool;
      this.draw();
    }));
    this.status = make("p", { class: "cl-note", role: "status" });
    /** @param {string} label @param {"size" | "density"} name @param {number} min @param {number} max */
    const slider = (label, name, min, max) => {
      const input = make("input", { type: "range", min, max, value: choice[name] });
      input.oninput = () => (choice[name] = input.valueAsNumber);
      return make("label", {}, label, input);
    };
    this.element = make("div", { class: "cl-root cl-pad" },
      make("div", { class: "cl-tools" },
        make("div", { role: "group", "aria-label": "Tool" }, ...this.tools),
        slider("Size", "size", 4, 70),
        slider("Density", "density", 1, 10),
        make("div", {}, button("Undo", () => emit("undo")), button("Clear", () => this.clear()))),
      this.plot.element,
      this.status);
    parent.append(this.element);
    this.theme = readTheme(this.element, 1);
    /** @type {{id: number, x: number, y: number, owed: number, before: number, timer: number} | null} */
    this.stroke = null;
    this.listen();
    this.resizing = new ResizeObserver(() => this.draw());
    this.resizing.observe(this.plot.element);
  }

  /** @param {{sheet: Sheet, cells: number[], heard: Heard}} data */
  load(data) {
    const paper = (/** @type {Sheet} */ { origin, step, names }) => String([origin, step, names]);
    const reframe = paper(data.sheet) !== paper(this.sheet);
    this.sheet = data.sheet;
    this.theme = readTheme(this.element, 1);
    // Strokes that the server has yet to hear of stay on the pad.
    if (reframe || !(this.stroke || outbox.isAhead("pad", data.heard))) this.cells = [...data.cells];
    if (reframe) Object.assign(this.plot.spec, { x: this.window(0), y: this.window(1) });
    this.plot.view.equal = data.sheet.step[0] === data.sheet.step[1];
    this.draw();
  }

  /** The middle of the paper, widened to hold every point. @param {number} axis @returns {Axis} */
  window(axis) {
    const { origin, step, cells, names } = this.sheet;
    const drawn = this.cells.filter((_, i) => i % 2 === axis);
    const low = Math.min(cells[axis] / 2 - HALF_WINDOW[axis], Math.min(...drawn) - 40);
    const high = Math.max(cells[axis] / 2 + HALF_WINDOW[axis], Math.max(...drawn) + 40);
    return { label: names[axis], range: [origin[axis] + step[axis] * low, origin[axis] + step[axis] * high] };
  }

  listen() {
    const { canvas } = this.plot;
    canvas.onpointerdown = (event) => {
      if (this.stroke || event.button) return;
      canvas.setPointerCapture(event.pointerId);
      // Like a spray can, the brush goes on while it is held still.
      const timer = setInterval(() => choice.tool === "Spray" && this.apply(choice.density / 10), 60);
      this.stroke = { id: event.pointerId, x: event.offsetX, y: event.offsetY, owed: 0, before: this.cells.length, timer };
      if (choice.tool === "Point") this.add(event.offsetX, event.offsetY);
      this.apply(choice.density);
    };
    canvas.onpointermove = (event) => {
      const { offsetX: x, offsetY: y } = event;
      this.cursor.hidden = choice.tool === "Point" || event.pointerType === "touch";
      this.cursor.style.cssText = `left:${x}px;top:${y}px;width:${2 * choice.size}px;height:${2 * choice.size}px`;
      if (this.stroke?.id === event.pointerId) this.sweep(x, y);
    };
    canvas.onpointerup = canvas.onpointercancel = (event) => this.stroke?.id === event.pointerId && this.finish();
    canvas.onpointerleave = () => (this.cursor.hidden = true);
  }

  /** Walk the brush to a place in small steps, so that a quick hand leaves no gap. @param {number} x @param {number} y */
  sweep(x, y) {
    const stroke = /** @type {NonNullable<Pad["stroke"]>} */ (this.stroke);
    const length = Math.hypot(x - stroke.x, y - stroke.y);
    for (let left = Math.ceil(length / 3), share = length / left; left > 0; left--) {
      stroke.x += (x - stroke.x) / left;
      stroke.y += (y - stroke.y) / left;
      this.apply((share * choice.density * Math.sqrt(choice.size)) / 60, left === 1);
    }
  }

  /** Use the tool where the stroke stands. @param {number} amount of points to spray */
  apply(amount, show = true) {
    const { stroke } = this;
    const { view } = this.plot;
    if (!stroke) return;
    if (choice.tool === "Erase") {
      /** @param {number} i */
      const away = (i) => Math.hypot(view.px(this.place(i)) - stroke.x, view.py(this.place(i + 1)) - stroke.y);
      this.cells = this.cells.filter((_, i) => away(i - (i % 2)) > choice.size);
    } else if (choice.tool === "Spray") {
      for (stroke.owed += amount; stroke.owed >= 1; stroke.owed--) {
        const [radius, angle] = [choice.size * Math.random() ** 0.65, 2 * Math.PI * Math.random()];
        this.add(stroke.x + radius * Math.cos(angle), stroke.y + radius * Math.sin(angle));
      }
    }
    if (show) this.draw();
  }

  /** The data coordinate of one entry of the cells. @param {number} i */
  place(i) {
    return this.sheet.origin[i % 2] + this.sheet.step[i % 2] * this.cells[i];
  }

  /** @param {number} px @param {number} py */
  add(px, py) {
    const { origin, step, cells, limit } = this.sheet;
    const { view } = this.plot;
    const cell = [view.dataX(px), view.dataY(py)].map((value, axis) => Math.round((value - origin[axis]) / step[axis]));
    if (cell.every((value, axis) => value >= 0 && value <= cells[axis]) && this.cells.length < 2 * limit) this.cells.push(...cell);
  }

  finish() {
    if (!this.stroke) return;
    const { before, timer } = this.stroke;
    clearInterval(timer);
    this.stroke = null;
    if (before !== this.cells.length) this.emit("stroke", { cells: [...this.cells] });
    this.draw();
  }

  clear() {
    if (this.cells.length) this.emit("stroke", { cells: [] });
    this.cells = [];
    this.draw();
  }

  draw() {
    if (!this.sheet.cells) return;
    const count = this.cells.length / 2;
    Object.assign(this.dots, { xy: Float64Array.from(this.cells, (_, i) => this.place(i)), labels: new Int8Array(count) });
    this.plot.spec.title = count ? `${count.toLocaleString("en")} ${count === 1 ? "point" : "points"}` : "Drag here to spray points";
    this.plot.draw(STILL, this.theme);
    this.shadeMargins();
    this.tools.forEach((tool) => tool.setAttribute("aria-pressed", String(tool.textContent === choice.tool)));
    this.element.dataset.count = String(count);
    this.status.textContent = count >= this.sheet.limit ? "The pad is full. Erase some points to draw more." : "";
  }

  /** Where the window reaches past the paper, nothing can be drawn. */
  shadeMargins() {
    const { context, view } = this.plot;
    const { origin: [x0, y0], step, cells } = this.sheet;
    const [x1, y1] = [x0 + step[0] * cells[0], y0 + step[1] * cells[1]];
    context.save();
    context.beginPath();
    context.rect(view.left, view.top, view.width, view.height);
    context.clip();
    context.rect(view.px(x0), view.py(y1), view.px(x1) - view.px(x0), view.py(y0) - view.py(y1));
    context.fillStyle = this.theme.grid;
    context.fill("evenodd");
    context.restore();
  }

  close() {
    this.finish();
    this.resizing.disconnect();
    this.element.remove();
  }
}
