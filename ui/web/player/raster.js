// Pictures written pixel by pixel: far quicker than one canvas path for each of 100,000 points.

/** Corners of each cluster's marker, so that colour is never the only sign. Null is a disc. */
const SHAPES = [
  null,
  [[-0.9, -0.9], [0.9, -0.9], [0.9, 0.9], [-0.9, 0.9]],
  [[0, -1.3], [1.25, 0.9], [-1.25, 0.9]],
  [[0, -1.3], [1.15, 0], [0, 1.3], [-1.15, 0]],
  [[0, 1.3], [1.25, -0.9], [-1.25, -0.9]],
  cross(0),
  cross(Math.PI / 4),
  [[1.3, 0], [-0.9, 1.25], [-0.9, -1.25]],
  [[-1.3, 0], [0.9, 1.25], [0.9, -1.25]],
];

/** @param {number} turn */
function cross(turn) {
  return [0, 1, 2, 3].flatMap((quarter) => {
    const [cos, sin] = [Math.cos(turn + (quarter * Math.PI) / 2), Math.sin(turn + (quarter * Math.PI) / 2)];
    return [[1.3, -0.42], [1.3, 0.42], [0.42, 0.42]].map(([x, y]) => [x * cos - y * sin, x * sin + y * cos]);
  });
}

/** @param {CanvasRenderingContext2D} context @param {number} cluster @param {number} x @param {number} y @param {number} radius */
export function traceMarker(context, cluster, x, y, radius) {
  const corners = SHAPES[Math.max(cluster, 0) % SHAPES.length];
  context.beginPath();
  if (corners) for (const [dx, dy] of corners) context.lineTo(x + dx * radius, y + dy * radius);
  else context.arc(x, y, radius, 0, 2 * Math.PI);
  context.closePath();
}

/** @param {number} width @param {number} height */
export function scratchCanvas(width, height) {
  const canvas = Object.assign(document.createElement("canvas"), { width, height });
  return /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d", { willReadFrequently: true }));
}

/** @param {number} red @param {number} green @param {number} blue */
export function packRgb(red, green, blue) {
  return red | (green << 8) | (blue << 16);
}

/**
 * A canvas of the given size, repainted by `paint` only when one of `inputs` has changed.
 * @param {Record<string, any>} memo @param {unknown[]} inputs @param {number} width @param {number} height
 * @param {(pixels: Uint32Array) => void} paint @returns {HTMLCanvasElement}
 */
export function raster(memo, inputs, width, height, paint) {
  if (memo.image?.width !== width || memo.image?.height !== height) {
    Object.assign(memo, { context: scratchCanvas(width, height), image: new ImageData(width, height), inputs: null });
  }
  if (!memo.inputs || inputs.some((input, i) => input !== memo.inputs[i])) {
    paint(new Uint32Array(memo.image.data.buffer).fill(0));
    memo.context.putImageData(memo.image, 0, 0);
    memo.inputs = inputs;
  }
  return memo.context.canvas;
}

/**
 * Each marker as pairs of (offset in an image `width` wide, opacity).
 * @param {number} radius @param {number} reach @param {number} width
 */
export function markerStamps(radius, reach, width, hollow = false) {
  const side = 2 * reach + 1;
  const context = scratchCanvas(side, side);
  context.lineWidth = 0.36 * radius;
  return SHAPES.map((_, shape) => {
    context.clearRect(0, 0, side, side);
    traceMarker(context, shape, side / 2, side / 2, hollow ? 0.8 * radius : radius);
    if (hollow && radius >= 1.6) context.stroke();
    else context.fill();
    const { data } = context.getImageData(0, 0, side, side);
    const stamp = [];
    for (let i = 0; i < side * side; i++) {
      const offset = (Math.floor(i / side) - reach) * width + (i % side) - reach;
      // Specks are solid: blending their edges would treble the time for no visible gain.
      if (radius >= 1.6 && data[4 * i + 3] > 12) stamp.push(offset, Math.round(data[4 * i + 3] * 0.92));
      else if (data[4 * i + 3] > 110) stamp.push(offset, hollow ? 110 : 255);
    }
    return Int32Array.from(stamp);
  });
}

/** @param {Uint32Array} pixels @param {Int32Array} stamp @param {number} at @param {number} rgb */
export function press(pixels, stamp, at, rgb) {
  for (let i = 0; i < stamp.length; i += 2) {
    const place = at + stamp[i];
    const alpha = stamp[i + 1];
    const under = alpha === 255 ? 0 : pixels[place];
    if (under === 0) {
      pixels[place] = (alpha << 24) | rgb;
      continue;
    }
    const total = alpha + ((under >>> 24) * (255 - alpha)) / 255;
    const ours = Math.round((256 * alpha) / total);
    const redBlue = (((rgb & 0xff00ff) * ours + (under & 0xff00ff) * (256 - ours)) >>> 8) & 0xff00ff;
    const green = (((rgb & 0xff00) * ours + (under & 0xff00) * (256 - ours)) >>> 8) & 0xff00;
    pixels[place] = (total << 24) | redBlue | green;
  }
}
