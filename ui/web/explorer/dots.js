// The map's points. A few are drawn as shapes. Many are summed pixel by pixel, so that a pixel shows the mean colour of
// its rows, deeper where there are more, and no segment hides another.
import { make } from "../dom.js";
import { traceMarker } from "../player/raster.js";

export const MOST_SHAPES = 2500;
const LEVELS = 1024;

export class Dots {
  constructor() {
    this.canvas = make("canvas", { "aria-hidden": "true" });
    this.context = /** @type {CanvasRenderingContext2D} */ (this.canvas.getContext("2d"));
    this.image = new ImageData(1, 1);
    /** Red, green, blue and weight. */
    this.sums = new Float32Array(4);
  }

  /**
   * @param {{xs: Float32Array, ys: Float32Array, width: number, height: number, radius: number, count: number}} layout in CSS pixels
   * @param {import("./plane.js").Plane} plane
   * @param {Uint32Array} rows @param {import("./colouring.js").Colouring | null} colouring null for grey
   */
  paint(layout, plane, rows, colouring) {
    const ratio = Math.min(devicePixelRatio, layout.count > 30_000 ? 1.5 : 2);
    const [width, height] = [Math.ceil(layout.width * ratio), Math.ceil(layout.height * ratio)];
    if (this.image.width !== width || this.image.height !== height) {
      Object.assign(this.canvas, { width, height });
      this.image = new ImageData(width, height);
      this.sums = new Float32Array(4 * width * height);
    }
    if (layout.count <= MOST_SHAPES) this.trace(layout, rows, colouring, ratio);
    else this.shade(this.sum(layout, rows, colouring, ratio), rows.length > 30_000 ? 0.36 : rows.length > 2000 ? 0.55 : 0.85);
    // The ticks' labels are there.
    this.context.clearRect(0, 0, plane.left * ratio, height);
    this.context.clearRect(0, plane.height * ratio, width, height);
  }

  /** @param {{xs: Float32Array, ys: Float32Array, radius: number}} layout @param {Uint32Array} rows
   * @param {import("./colouring.js").Colouring | null} colouring @param {number} ratio */
  trace({ xs, ys, radius }, rows, colouring, ratio) {
    const { context, canvas } = this;
    context.clearRect(0, 0, canvas.width, canvas.height);
    context.globalAlpha = 0.8;
    for (const row of rows) {
      context.fillStyle = colouring?.colours[colouring.inks[row]] ?? "#8b93a1";
      traceMarker(context, colouring?.shape(colouring.inks[row]) ?? 0, xs[row] * ratio, ys[row] * ratio, radius * ratio);
      context.fill();
    }
  }

  /** Returns the weight of the fullest pixel. @param {{xs: Float32Array, ys: Float32Array, radius: number}} layout @param {Uint32Array} rows
   * @param {import("./colouring.js").Colouring | null} colouring @param {number} ratio */
  sum({ xs, ys, radius }, rows, colouring, ratio) {
    const { sums, image: { width, height } } = this;
    const reach = Math.floor(radius * ratio + 0.3);
    const [offsets, covers] = disc(radius * ratio, reach, width);
    let [red, green, blue, heaviest] = [139, 147, 161, 1];
    for (let at = 0; at < rows.length; at++) {
      const row = rows[at];
      const x = Math.floor(xs[row] * ratio);
      const y = Math.floor(ys[row] * ratio);
      if (!(x >= reach && x < width - reach && y >= reach && y < height - reach)) continue;
      if (colouring) {
        const ink = 3 * colouring.inks[row];
        red = colouring.rgb[ink];
        green = colouring.rgb[ink + 1];
        blue = colouring.rgb[ink + 2];
      }
      const centre = 4 * (y * width + x);
      for (let part = 0; part < offsets.length; part++) {
        const pixel = centre + offsets[part];
        const cover = covers[part];
        sums[pixel] += red * cover;
        sums[pixel + 1] += green * cover;
        sums[pixel + 2] += blue * cover;
        sums[pixel + 3] += cover;
      }
      if (sums[centre + 3] > heaviest) heaviest = sums[centre + 3];
    }
    return heaviest;
  }

  /** Opacity rises with the logarithm of the weight. This also empties the sums. @param {number} heaviest @param {number} lone the opacity of one point */
  shade(heaviest, lone) {
    const { sums, image } = this;
    const pixels = new Uint32Array(image.data.buffer).fill(0);
    const full = Math.min(Math.max(heaviest / 2, 3), LEVELS / 8);
    const opacities = Uint8ClampedArray.from({ length: LEVELS + 1 }, (_, level) => {
      const weight = level / 8;
      return 255 * (weight < 1 ? lone * weight : lone + ((1 - lone) * Math.log(weight)) / Math.log(full));
    });
    for (let pixel = 0, at = 0; pixel < pixels.length; pixel++, at += 4) {
      const weight = sums[at + 3];
      if (weight === 0) continue;
      const opacity = opacities[Math.min(Math.round(8 * weight), LEVELS)];
      pixels[pixel] = (opacity << 24) | ((sums[at + 2] / weight) << 16) | ((sums[at + 1] / weight) << 8) | (sums[at] / weight);
      sums[at] = sums[at + 1] = sums[at + 2] = sums[at + 3] = 0;
    }
    this.context.putImageData(image, 0, 0);
  }
}

/** The pixels of a disc: their offsets in the sums, and how much of each is covered.
 * @param {number} radius @param {number} reach @param {number} width @returns {[Int32Array, Float32Array]} */
function disc(radius, reach, width) {
  const [offsets, covers] = /** @type {number[][]} */ ([[], []]);
  for (let y = -reach; y <= reach; y++) {
    for (let x = -reach; x <= reach; x++) {
      const cover = Math.min(1, radius + 0.5 - Math.hypot(x, y));
      if (cover < 0.2) continue;
      offsets.push(4 * (y * width + x));
      covers.push(cover);
    }
  }
  return [Int32Array.from(offsets), Float32Array.from(covers)];
}
