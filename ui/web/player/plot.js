// A canvas panel: title, legend, axes and layers.
import { bars, dendrogram, handle, image, labels, line, matrix, rules } from "./chart_layers.js";
import { make } from "../dom.js";
import { centres, edges, ellipses, field, points, regions, rings } from "./plane_layers.js";
import { traceMarker } from "./raster.js";
import { inkColour, setFont } from "./theme.js";
import { Viewport, drawAxes } from "./viewport.js";
import { resolve } from "./wire.js";

/** @type {{[Mark in Spec.Mark as Mark["type"]]: (brush: Brush, mark: Now<Mark>) => void}} */
const LAYERS = {
  points, edges, regions, field, centres, ellipses, rings, line, bars, rules, handle, dendrogram, labels, image, matrix,
};

/** @type {Moment} */
export const STILL = { frame: 0, from: 0, blend: 1, tau: 0, soft: null };

/** @param {Spec.Plot} spec */
const build = ({ area, wide, equal, zoom, layers }) => String([area, wide, equal, zoom, layers.map((mark) => mark.type)]);

export class Plot {
  /** @param {Spec.Plot} spec */
  constructor(spec) {
    this.spec = spec;
    this.canvas = make("canvas", { role: "img" });
    this.element = make("div", { class: "cl-panel" }, this.canvas);
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    const { x, y } = resolve(spec, STILL);
    this.view = new Viewport(x, y, Boolean(spec.equal));
    /** @type {Brush["memo"][]} */
    this.memos = spec.layers.map(() => ({}));
    /** @type {Now<Spec.Mark>[]} the layers as last drawn */
    this.layers = [];
    /** @type {Moment | null} */
    this.moment = null;
    /** @type {{frame: number, xy: Float64Array} | null} centres that the user has moved on one frame */
    this.moved = null;
    /** @type {Numbers} where the scene itself has the centres on this frame */
    this.home = new Float64Array();
    /** @type {{y: number, text?: string} | null} where the user is holding the handle */
    this.held = null;
  }

  get hasHandle() {
    return this.spec.layers.some((mark) => mark.type === "handle");
  }

  /** Where the centres' badges were last drawn, which can be beside them. @returns {Numbers} */
  get badges() {
    return Float64Array.from(this.memos.find((memo) => memo.badges)?.badges ?? []);
  }

  /** Go on to a plot of the same build, since new canvases would be much of a new scene's time. @param {Spec.Plot | Spec.Sheet} spec */
  takes(spec) {
    if (spec.type !== "plot" || this.hasHandle || build(spec) !== build(this.spec)) return false;
    if (!this.view.spans(resolve(spec, STILL))) this.view.reset();
    Object.assign(this, { spec, moved: null });
    return true;
  }

  /** @template {Spec.Mark["type"]} Type @param {Type} type */
  layer(type) {
    return /** @type {Extract<Now<Spec.Mark>, {type: Type}> | undefined} */ (this.layers.find((layer) => layer.type === type));
  }

  /** @param {Moment} moment @param {Theme} theme */
  draw(moment, theme) {
    const { canvas, context, view } = this;
    const { clientWidth: width, clientHeight: height } = this.element;
    if (!width || !height) return;
    view.ratio = Math.min(devicePixelRatio, 2);
    const [across, down] = [Math.round(width * view.ratio), Math.round(height * view.ratio)];
    if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
    context.setTransform(view.ratio, 0, 0, view.ratio, 0, 0);
    context.clearRect(0, 0, width, height);

    const { title, legend, x, y } = resolve(this.spec, moment);
    const risen = this.spec.layers.map((mark) => (mark.type === "labels" && mark.rise && !mark.inks ? mark.rise + 0.7 * mark.size : 0));
    Object.assign(view, { x, y, headroom: Math.max(0, ...risen) * theme.scale });
    if (canvas.ariaLabel !== title) canvas.ariaLabel = title;
    drawAxes(context, view, theme, this.drawHeading(title, legend ?? [], theme, width), width, height);

    if (this.moved?.frame !== moment.frame) this.moved = null;
    this.moment = moment;
    this.layers = this.spec.layers.map((layer) => resolve(layer, moment));
    this.home = this.layer("centres")?.xy ?? this.home;
    const data = this.layer("points")?.xy;
    this.layers.forEach((layer, i) => {
      if (layer.hidden) return;
      if (this.moved && (layer.type === "centres" || (layer.type === "regions" && this.layer("centres")?.drag === "place"))) {
        layer.xy = this.moved.xy;
      }
      if (layer.type === "handle") Object.assign(layer, this.held);
      context.save();
      context.beginPath();
      context.rect(view.left, view.top, view.width, view.height);
      context.clip();
      context.lineJoin = "round";
      LAYERS[layer.type]({ context, view, theme, moment, data, memo: this.memos[i] }, /** @type {never} */ (layer));
      context.restore();
    });
  }

  /**
   * Draw the title and, beside or below it, the legend. Returns the height used.
   * @param {string} title @param {[number, string][]} legend @param {Theme} theme @param {number} width
   */
  drawHeading(title, legend, theme, width) {
    const { context } = this;
    const row = Math.round(20 * theme.scale);
    setFont(context, theme, 13, 600);
    Object.assign(context, { fillStyle: theme.text, textAlign: "left", textBaseline: "middle" });
    let [x, y] = [0, row / 2];
    for (const word of title.split(" ")) {
      const wide = context.measureText(`${word} `).width;
      if (x && x + wide > width + 3) [x, y] = [0, y + 0.8 * row];
      context.fillText(word, x, y);
      x += wide;
    }
    x += row / 2;
    setFont(context, theme, 12);
    for (const [cluster, name] of legend) {
      const wide = context.measureText(name).width + 1.1 * row;
      if (x + wide > width) [x, y] = [0, y + 0.8 * row];
      context.fillStyle = inkColour(theme, cluster);
      traceMarker(context, cluster, x + row / 4, y, row / 5);
      context.fill();
      context.fillStyle = theme.text;
      context.fillText(name, x + 0.6 * row, y);
      x += wide;
    }
    return Math.round(y + row / 2) + 2;
  }
}
