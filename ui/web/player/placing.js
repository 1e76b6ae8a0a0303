// Where a badge can stand without hiding the points that it is about.

const MOST_SAMPLED = 400;

/** @typedef {[number, number]} Pixel */

/** The pixels of an even sample of the points. @param {Brush["view"]} view @param {Numbers | undefined} xy @returns {Pixel[]} */
export function samplePixels(view, xy) {
  if (!xy) return [];
  const count = xy.length / 2, length = Math.min(count, MOST_SAMPLED);
  return Array.from({ length }, (_, at) => {
    const i = Math.floor((at * count) / length);
    return [view.px(xy[2 * i]), view.py(xy[2 * i + 1])];
  });
}

/** How many of the pixels lie in a box. @param {Pixel[]} pixels @param {Pixel} middle @param {number} half its width @param {number} high half its height */
function covered(pixels, [x, y], half, high) {
  return pixels.filter(([across, down]) => Math.abs(across - x) < half && Math.abs(down - y) < high).length;
}

/** For each place, whether most of the pixels nearest to it lie within a radius. @param {Pixel[]} pixels @param {Pixel[]} places @param {number} radius */
export function crowded(pixels, places, radius) {
  const balance = places.map(() => 0);
  for (const [x, y] of pixels) {
    const squares = places.map(([across, down]) => (across - x) ** 2 + (down - y) ** 2);
    const least = Math.min(...squares);
    balance[squares.indexOf(least)] += least < radius ** 2 ? 1 : -1;
  }
  return balance.map((each) => each > 0);
}

/**
 * The middle of the box, `gap` clear of a place and within the plot, that covers least. Above wins a tie.
 * @param {Brush["view"]} view @param {Pixel[]} pixels @param {Pixel} place @param {number} half @param {number} high @param {number} gap
 */
export function beside(view, pixels, [x, y], half, high, gap) {
  const ways = [[0, -1], [1, 0], [-1, 0], [0, 1], [0.75, -0.75], [-0.75, -0.75], [0.75, 0.75], [-0.75, 0.75]];
  const spots = ways.map(([right, down]) => /** @type {Pixel} */ ([x + right * (half + gap), y + down * (high + gap)]));
  const costs = spots.map(([across, down]) => {
    const out = across < view.left + half || across > view.left + view.width - half || down < view.top + high || down > view.top + view.height - high;
    return out ? Infinity : covered(pixels, [across, down], half + 3, high + 3);
  });
  return spots[costs.indexOf(Math.min(...costs))];
}
