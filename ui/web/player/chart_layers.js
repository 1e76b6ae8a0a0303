// The marks of the charts beside the plane. ui/scene/marks.py says what their channels mean.
import { clamp } from "../dom.js";
import { beside, samplePixels } from "./placing.js";
import { packRgb, raster } from "./raster.js";
import { clusterRgb, inkColour, setFont } from "./theme.js";

/** @param {Brush} brush @param {Now<Spec.Line>} mark */
export function line({ context, view, theme }, { xy, upto, ink, stairs, dots, dashed }) {
  const count = xy.length / 2;
  const reached = Math.min(upto ?? count, count);
  context.strokeStyle = context.fillStyle = inkColour(theme, ink);
  context.lineWidth = 1.8 * theme.scale;
  context.setLineDash(dashed ? [5, 4] : []);
  for (const [end, alpha] of [[theme.foresees ? count : 0, 0.2], [reached, 1]]) {
    context.globalAlpha = alpha;
    context.beginPath();
    for (let i = 0; i < end; i++) {
      if (stairs && i) context.lineTo(view.px(xy[2 * i]), view.py(xy[2 * i - 1]));
      context.lineTo(view.px(xy[2 * i]), view.py(xy[2 * i + 1]));
    }
    context.stroke();
    for (let i = 0; i < end; i++) {
      const current = upto !== undefined && i === upto - 1;
      if (!current && !(dots && count < 60)) continue;
      context.beginPath();
      context.arc(view.px(xy[2 * i]), view.py(xy[2 * i + 1]), (current ? 4.5 : 2.3) * theme.scale, 0, 2 * Math.PI);
      context.fill();
    }
  }
}

/** @param {Brush} brush @param {Now<Spec.Bars>} mark */
export function bars({ context, view, theme }, { xy, base, inks, current, width }) {
  const across = clamp(width * view.scaleX, 1, 64 * theme.scale);
  for (let i = 0; i < xy.length / 2; i++) {
    const [x, top, foot] = [view.px(xy[2 * i]) - across / 2, view.py(xy[2 * i + 1]), view.py(base?.[i] ?? 0)];
    const ink = inks[i % inks.length];
    context.fillStyle = inkColour(theme, ink, ink === -1 ? 0.55 : 1);
    context.fillRect(x, top - 0.5, across, foot - top + 1);
    if (i !== current) continue;
    context.strokeStyle = theme.text;
    context.lineWidth = 2 * theme.scale;
    context.strokeRect(x, top, across, foot - top);
  }
}

/** @param {Brush} brush @param {Now<Spec.Rules>} mark */
export function rules({ context, view, theme }, { x, y, ink }) {
  context.strokeStyle = inkColour(theme, ink);
  context.lineWidth = theme.scale;
  context.setLineDash([4, 4]);
  context.beginPath();
  for (const value of x) {
    context.moveTo(view.px(value), view.top);
    context.lineTo(view.px(value), view.top + view.height);
  }
  for (const value of y) {
    context.moveTo(view.left, view.py(value));
    context.lineTo(view.left + view.width, view.py(value));
  }
  context.stroke();
}

/** @param {Brush} brush @param {Now<Spec.Handle>} mark */
export function handle(brush, { y, text }) {
  const { context, view, theme } = brush;
  context.fillStyle = theme.accent;
  context.fillRect(view.left, view.py(y) - theme.scale, view.width, 2 * theme.scale);
  const xy = Float64Array.of(view.dataX(view.left), y);
  labels(brush, { type: "labels", xy, texts: [`↕ ${text}`], inks: ["accent"], rise: 11, size: 11.5 });
}

/** @param {Brush} brush @param {Now<Spec.Dendrogram>} mark */
export function dendrogram({ context, view, theme }, { merges, labels: clusters, upto, cut }) {
  const count = merges.length / 5;
  /** @type {Map<number, Path2D>} one path for each colour */
  const paths = new Map();
  const [faint, latest] = [new Path2D(), new Path2D()];
  for (let leg = 0; leg < 2 * count; leg++) {
    const at = 5 * (leg >> 1);
    const [x, foot, top] = [view.px(merges[at + 2 * (leg & 1)]), merges[at + 2 * (leg & 1) + 1], merges[at + 4]];
    /** @param {Path2D} path */
    const whole = (path) => {
      path.moveTo(x, view.py(foot));
      path.lineTo(x, view.py(top));
      path.lineTo(view.px((merges[at] + merges[at + 2]) / 2), view.py(top));
    };
    const colour = clusters[leg] % theme.palette.length;
    const path = paths.get(colour) ?? new Path2D();
    paths.set(colour, path);
    whole(leg >> 1 < upto ? path : faint);
    if (leg >> 1 === upto - 1) whole(latest);
    if (leg >> 1 < upto || foot > cut) continue;
    path.moveTo(x, view.py(foot));
    path.lineTo(x, view.py(cut));
  }
  const width = (count > 60 ? 1 : 2) * theme.scale;
  Object.assign(context, { lineWidth: width, strokeStyle: inkColour(theme, -1, 0.45) });
  if (theme.foresees) context.stroke(faint);
  for (const [colour, path] of paths) {
    context.strokeStyle = inkColour(theme, colour);
    context.stroke(path);
  }
  context.lineWidth = width + 1.5;
  context.strokeStyle = inkColour(theme, clusters[2 * upto - 1] ?? -1);
  context.stroke(latest);
}

/** @param {Brush} brush @param {Now<Spec.Labels>} mark */
export function labels({ context, view, theme, data }, { xy, texts, inks, rise, size }) {
  setFont(context, theme, size, 600);
  context.textAlign = "center";
  const pixels = inks && rise ? samplePixels(view, data) : [];
  texts.forEach((text, i) => {
    if (!text) return;
    const [half, high] = [context.measureText(text).width / 2 + (inks ? 6 : 1), 0.9 * size * theme.scale];
    const [across, down] = [view.px(xy[2 * i]), view.py(xy[2 * i + 1])];
    const spot = pixels.length ? beside(view, pixels, [across, down], half, high, 4) : [across, down - rise * theme.scale];
    const x = clamp(spot[0], view.left + half + 1, view.left + view.width - half - 1);
    const y = Math.max(spot[1], rise ? view.top + (inks ? high : 0.6 * high) : -Infinity);
    if (inks) {
      context.beginPath();
      context.roundRect(x - half, y - high, 2 * half, 2 * high, 6);
      context.fillStyle = theme.background;
      context.fill();
      context.strokeStyle = inkColour(theme, inks[i]);
      context.lineWidth = inks[i] === -1 ? 0.6 : 2;
      context.stroke();
    } else if (rise) {
      // A halo, for where it falls on a neighbouring mark.
      Object.assign(context, { strokeStyle: theme.background, lineWidth: 3 * theme.scale });
      context.strokeText(text, x, y + 0.5);
    }
    context.fillStyle = theme.text;
    context.fillText(text, x, y + 0.5);
  });
}

/** @param {Brush} brush @param {Now<Spec.Image>} mark */
export function image({ context, view, theme, memo }, { cells, width, labels: rows, ink }) {
  const height = cells.length / width;
  const picture = raster(memo, [cells, rows, theme], width, height, (pixels) => {
    const plain = ink === undefined ? (theme.dark ? 0xffffff : 0) : packRgb(...clusterRgb(theme, ink));
    cells.forEach((value, i) => {
      pixels[i] = (value << 24) | (rows ? packRgb(...clusterRgb(theme, rows[Math.floor(i / width)])) : plain);
    });
  });
  fillCells(context, view, picture);
}

/** @param {CanvasRenderingContext2D} context @param {Brush["view"]} view @param {HTMLCanvasElement} picture */
function fillCells(context, view, picture) {
  context.imageSmoothingEnabled = false;
  context.translate(view.px(-0.5), view.py(-0.5));
  context.scale(view.scaleX, -view.scaleY);
  context.drawImage(picture, 0, 0);
}

/** @param {Brush} brush @param {Now<Spec.Matrix>} mark */
export function matrix(brush, { order }) {
  const { context, view, theme, moment, memo } = brush;
  const { k, memberships } = /** @type {Soft} */ (moment.soft);
  const strongest = theme.dark ? 95 : 150; // Any more would drown the numbers.
  const picture = raster(memo, [memberships, theme], k, order.length, (pixels) => {
    for (let j = 0; j < k; j++) {
      const rgb = packRgb(...clusterRgb(theme, j));
      for (let row = 0; row < order.length; row++) pixels[row * k + j] = ((strongest * memberships[order[row] * k + j]) << 24) | rgb;
    }
  });
  context.save();
  fillCells(context, view, picture);
  context.restore();
  // The numbers shrink, then lose a digit, before they are left out.
  const digits = view.scaleX < 30 ? 2 : 3;
  const size = Math.min(10.5 * theme.scale, Math.abs(view.scaleY), view.scaleX / (digits === 3 ? 3 : 2));
  if (size < theme.leastType) return;
  const written = (/** @type {number} */ share) => (digits === 3 ? share.toFixed(3) : share.toFixed(2).replace(/^0|\.00$/g, "") || "0");
  const cells = Array.from(order).flatMap((point, row) => Array.from({ length: k }, (_, j) => [j, row, point * k + j]));
  const xy = Float64Array.from(cells.flatMap(([j, row]) => [j, row]));
  labels(brush, { type: "labels", xy, rise: 0, texts: cells.map(([, , at]) => written(memberships[at])), size: size / theme.scale });
}
