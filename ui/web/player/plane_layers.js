// The marks that show data and clusters in the plane. ui/scene/marks.py says what their channels mean.
import { clamp } from "../dom.js";
import { nearestRegion, softmaxRow } from "./maths.js";
import { beside, crowded, samplePixels } from "./placing.js";
import { markerStamps, packRgb, press, raster } from "./raster.js";
import { clusterRgb, inkColour, setFont } from "./theme.js";

/** The colours mixed in the given shares. @param {Rgb[]} colours @param {Numbers | Integers} shares @param {number} k */
function mixColours(colours, shares, k, at = 0, whole = 1) {
  let red = 0, green = 0, blue = 0;
  for (let j = 0; j < k; j++) {
    const rgb = colours[j % colours.length];
    red += shares[at + j] * rgb[0];
    green += shares[at + j] * rgb[1];
    blue += shares[at + j] * rgb[2];
  }
  return packRgb(red / whole, green / whole, blue / whole);
}

/**
 * Each point's place in an image that has a margin of twice `reach`, or -1 if it is out of sight.
 * @param {Brush["view"]} view @param {Numbers} xy @param {number} reach @param {number} width @param {number} height
 */
function pixelPlaces(view, xy, reach, width, height) {
  return new Int32Array(xy.length / 2).map((_, i) => {
    const x = Math.floor((view.px(xy[2 * i]) - view.left) * view.ratio) + 2 * reach;
    const y = Math.floor((view.py(xy[2 * i + 1]) - view.top) * view.ratio) + 2 * reach;
    return x >= reach && y >= reach && x < width - reach && y < height - reach ? y * width + x : -1;
  });
}

/** @param {Brush} brush @param {Now<Spec.Points>} mark */
export function points({ context, view, theme, moment, memo }, { xy, labels, soft, shares, hollow, radius }) {
  const count = xy.length / 2;
  const room = Math.sqrt((view.width * view.height * view.zoom.factor) / count);
  const size = (radius ?? clamp(0.75 * room ** 0.47, 0.9, 6)) * theme.scale ** 0.8 * view.ratio;
  const reach = Math.ceil(size * 1.4);
  const width = Math.ceil(view.width * view.ratio) + 4 * reach;
  const height = Math.ceil(view.height * view.ratio) + 4 * reach;
  const mixed = soft ? moment.soft : null;
  const clusters = mixed?.labels ?? labels;
  const picture = raster(memo, [xy, clusters, shares, hollow, view.state, theme], width, height, (pixels) => {
    if (memo.state !== view.state + theme.scale || memo.xy !== xy) {
      const stampsFor = `${size} ${width} ${!hollow}`;
      if (memo.stampsFor !== stampsFor) memo.stamps = (hollow ? [false, true] : [false]).map((open) => markerStamps(size, reach, width, open));
      const places = pixelPlaces(view, xy, reach, width, height);
      Object.assign(memo, { state: view.state + theme.scale, xy, places, stampsFor });
    }
    const { stamps: [solid, open], places } = memo;
    const k = shares ? shares.length / count : 0;
    const colours = theme.palette.map((rgb) => packRgb(...rgb));
    const grey = packRgb(...clusterRgb(theme, -1));
    for (let i = 0; i < count; i++) {
      if (places[i] < 0) continue;
      const cluster = clusters ? clusters[i] : -1;
      const plain = cluster < 0 ? grey : colours[cluster % colours.length];
      const rgb = mixed ? mixColours(theme.palette, mixed.memberships, mixed.k, i * mixed.k)
        : shares ? mixColours(theme.palette, shares, k, i * k, 255) : plain;
      const stamps = hollow?.[i] ? open : solid;
      press(pixels, stamps[Math.max(cluster, 0) % stamps.length], places[i], rgb);
    }
  });
  const margin = (2 * reach) / view.ratio;
  context.drawImage(picture, view.left - margin, view.top - margin, width / view.ratio, height / view.ratio);
}

/** @param {Brush} brush @param {Now<Spec.Edges>} mark */
export function edges({ context, view, theme }, { xy, pairs, labels, strength, ink, dashed, width }) {
  /** @type {Map<number, Path2D>} one path for each colour and level of strength */
  const paths = new Map();
  for (let e = 0; e < pairs.length / 2; e++) {
    const [i, j] = [pairs[2 * e], pairs[2 * e + 1]];
    const colour = labels ? labels[i] % theme.palette.length : -1;
    const group = 4 * colour + (strength ? strength[e] >> 6 : 3);
    const path = paths.get(group) ?? new Path2D();
    path.moveTo(view.px(xy[2 * i]), view.py(xy[2 * i + 1]));
    path.lineTo(view.px(xy[2 * j]), view.py(xy[2 * j + 1]));
    paths.set(group, path);
  }
  context.lineWidth = width * theme.scale;
  context.setLineDash(dashed ? [4, 3] : []);
  for (const [group, path] of paths) {
    context.globalAlpha = ink ? 0.2 * ((group & 3) + 1) : [0.07, 0.2, 0.34, 0.5][group & 3];
    context.strokeStyle = inkColour(theme, ink ?? group >> 2);
    context.stroke(path);
  }
}

/** @param {Brush} brush @param {Now<Spec.Regions>} mark */
export function regions({ context, view, theme }, { xy, offsets, outline }) {
  // Nearness is judged in pixels with the y axis brought to the scale of the x axis.
  const squash = view.scaleX / view.scaleY;
  const [left, top, right, bottom] = [view.left - 2, view.top - 2, view.left + view.width + 2, view.top + view.height + 2];
  const box = [[left, top], [right, top], [right, bottom], [left, bottom]].map(([x, y]) => [x, y * squash]);
  const sites = Array.from({ length: xy.length / 2 }, (_, j) => [
    view.px(xy[2 * j]),
    view.py(xy[2 * j + 1]) * squash,
    (offsets?.[j] ?? 0) * view.scaleX ** 2,
  ]);
  context.strokeStyle = inkColour(theme, -1, 0.4);
  sites.forEach((_, j) => {
    context.beginPath();
    for (const [x, y] of nearestRegion(box, sites, j)) context.lineTo(x, y / squash);
    context.closePath();
    context.fillStyle = inkColour(theme, j, theme.dark ? 0.15 : 0.11);
    if (!outline) context.fill();
    context.stroke();
  });
}

/** @param {Brush} brush @param {Now<Spec.Field>} mark */
export function field({ context, view, theme, moment, memo }, { xy, offsets, curvature, slope, strength, tau = moment.tau, show, numbers }) {
  const k = offsets.length;
  const cell = Math.max(tau ? 5 : 2, Math.ceil(Math.sqrt((view.width * view.height * k) / (tau ? 5e4 : 6e5))));
  const [width, height] = [Math.ceil(view.width / cell), Math.ceil(view.height / cell)];
  const picture = raster(memo, [xy, offsets, curvature, slope, tau, view.state, theme], width, height, (pixels) => {
    const [costs, shares] = [new Float64Array(k), new Float64Array(k)];
    const colours = Array.from({ length: k }, (_, j) => clusterRgb(theme, numbers?.[j] ?? j));
    const single = packRgb(...(typeof show === "number" ? clusterRgb(theme, show) : theme.palette[6]));
    for (let place = 0; place < pixels.length; place++) {
      const x = view.dataX(view.left + ((place % width) + 0.5) * cell);
      const y = view.dataY(view.top + (Math.floor(place / width) + 0.5) * cell);
      for (let j = 0; j < k; j++) {
        const dx = x - xy[2 * j], dy = y - xy[2 * j + 1];
        costs[j] = (curvature ? curvature[j] : 1) * (dx * dx + dy * dy) + offsets[j];
        if (slope) costs[j] += slope[2 * j] * dx + slope[2 * j + 1] * dy;
      }
      const best = softmaxRow(costs, k, tau, shares);
      if (show === "blend") {
        const certainty = k > 1 ? (k * shares[best] - 1) / (k - 1) : 1;
        pixels[place] = ((strength * (tau ? 30 + 62 * certainty : 36)) << 24) | mixColours(colours, shares, k);
      } else {
        const amount = typeof show === "number" ? shares[show] : entropyShare(shares);
        pixels[place] = ((150 * amount) << 24) | single;
      }
    }
  });
  context.drawImage(picture, view.left, view.top, width * cell, height * cell);
}

/** Entropy as a share of its greatest value, log k. @param {Numbers} shares */
function entropyShare(shares) {
  let entropy = 0;
  for (const share of shares) if (share > 0) entropy -= share * Math.log(share);
  return entropy / Math.log(Math.max(shares.length, 2));
}

/** @param {Brush} brush @param {Now<Spec.Centres>} mark */
export function centres({ context, view, theme, moment, data, memo }, { xy, trail, numbers, radius: usual }) {
  const k = xy.length / 2;
  const radius = Math.min(usual, k > 30 || view.width < 260 ? 8 : 11) * theme.scale;
  const earlier = trail.slice(0, moment.frame);
  for (let j = 0; j < k && earlier.length; j++) {
    context.beginPath();
    for (const place of [...earlier, xy]) context.lineTo(view.px(place[2 * j]), view.py(place[2 * j + 1]));
    context.strokeStyle = theme.text;
    context.lineWidth = 1.5 * theme.scale;
    context.stroke();
    context.fillStyle = theme.text;
    for (const place of earlier) context.fillRect(view.px(place[2 * j]) - 2, view.py(place[2 * j + 1]) - 2, 4, 4);
  }
  setFont(context, theme, (1.15 * radius) / theme.scale, 700);
  context.textAlign = "center";
  const [taken, places] = [samplePixels(view, data), samplePixels(view, xy)];
  // A badge that would hide most of its cluster stands beside it, on a pin.
  const hides = crowded(taken, places, radius);
  memo.badges = [];
  for (const [j, place] of places.entries()) {
    const [x, y] = hides[j] ? beside(view, taken, place, radius, radius, 1.3 * radius) : place;
    memo.badges.push(view.dataX(x), view.dataY(y));
    if (hides[j]) {
      taken.push([x, y]);
      Object.assign(context, { strokeStyle: theme.text, fillStyle: theme.text, lineWidth: 1.2 * theme.scale });
      context.beginPath();
      context.moveTo(x, y);
      context.lineTo(...place);
      context.stroke();
      context.beginPath();
      context.arc(...place, 2.2 * theme.scale, 0, 2 * Math.PI);
      context.fill();
    }
    context.beginPath();
    context.arc(x, y, radius, 0, 2 * Math.PI);
    context.fillStyle = theme.background;
    context.fill();
    context.strokeStyle = theme.text;
    context.lineWidth = 0.42 * radius;
    context.stroke();
    context.strokeStyle = inkColour(theme, numbers?.[j] ?? j);
    context.lineWidth = 0.28 * radius;
    context.stroke();
    context.fillStyle = theme.text;
    context.fillText(String(numbers?.[j] ?? j), x, y + 0.5);
  }
}

/** @param {Brush} brush @param {Now<Spec.Ellipses>} mark */
export function ellipses({ context, view, theme }, { shapes, ink, dashed, width }) {
  const lineWidth = (width ?? (dashed ? 1.2 : 2)) * theme.scale;
  context.setLineDash(dashed ? [5, 4] : []);
  for (let j = 0; j < shapes.length / 5; j++) {
    const [x, y, long, short, angle] = shapes.subarray(5 * j, 5 * j + 5);
    context.beginPath();
    // Corner by corner, since the axes may have unlike scales.
    const corners = clamp(Math.round(4 * Math.sqrt(long * view.scaleX)), view.equal ? 12 : 72, 120);
    const [cos, sin] = [Math.cos(angle), Math.sin(angle)];
    for (let corner = 0; corner < corners; corner++) {
      const turn = (2 * Math.PI * corner) / corners;
      const [along, across] = [long * Math.cos(turn), short * Math.sin(turn)];
      context.lineTo(view.px(x + along * cos - across * sin), view.py(y + along * sin + across * cos));
    }
    context.closePath();
    if (ink === undefined && !dashed) {
      // A halo, or it would vanish among its own cluster's points.
      Object.assign(context, { strokeStyle: theme.background, lineWidth: lineWidth + 2 });
      context.stroke();
    }
    Object.assign(context, { strokeStyle: inkColour(theme, ink ?? j), lineWidth });
    context.stroke();
  }
}

/** @param {Brush} brush @param {Now<Spec.Rings>} mark */
export function rings({ context, view, theme }, { xy, radius }) {
  context.strokeStyle = theme.accent;
  context.lineWidth = (radius > 6 ? 2.5 : 1.2) * theme.scale;
  for (let i = 0; i < xy.length; i += 2) {
    context.beginPath();
    context.arc(view.px(xy[i]), view.py(xy[i + 1]), radius * theme.scale, 0, 2 * Math.PI);
    context.stroke();
  }
}
