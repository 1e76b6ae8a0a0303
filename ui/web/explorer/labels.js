// What is written over the points: each segment's number, as on its card, and on a map of places the largest cities.

/** @typedef {import("./plane.js").Plane} Plane @typedef {{x: number, y: number, width: number}} Spot */

const SAMPLE = 150;
const BADGE = 18;
/** With more segments, their numbers would hide the points. */
const MOST_BADGES = 20;
const PIXELS_PER_CITY = 24_000;

/** The row in the thickest part of a group, where a ring's mean is not. Undefined if none is on the map.
 * @param {Uint32Array} rows @param {Plane} plane */
export function heartOf(rows, { x: { places: xs }, y: { places: ys } }) {
  const stride = Math.ceil(rows.length / SAMPLE);
  const sample = [...rows.filter((_, at) => at % stride === 0)].filter((row) => !Number.isNaN(xs[row] + ys[row]));
  const crowds = sample.map((row) => sample.reduce((sum, other) => sum + 1 / (0.05 + Math.hypot(xs[row] - xs[other], ys[row] - ys[other])), 0));
  return /** @type {number | undefined} */ (sample[crowds.indexOf(Math.max(...crowds))]);
}

/** @param {Spot} spot @param {Spot[]} taken @param {number} apart */
const isFree = (spot, taken, apart) => taken.every(({ x, y, width }) => Math.abs(y - spot.y) > BADGE + apart || x > spot.x + spot.width + apart || spot.x > x + width + apart);

/** @param {CanvasRenderingContext2D} context @param {import("./map.js").MapView} map */
export function drawBadges(context, { explorer, hearts, layout: { xs, ys } }) {
  const { theme, colouring, segment, selected, held, marked, cue } = explorer;
  /** @type {Spot[]} */
  const taken = [];
  if (colouring.column !== segment || selected || held || marked >= 0 || cue.segments.length > MOST_BADGES) return;
  Object.assign(context, { font: `650 11.5px ${theme.font}`, textAlign: "center", textBaseline: "middle", lineWidth: 2 });
  hearts.slice(0, cue.segments.length).forEach((row, at) => {
    if (row === undefined) return;
    const spot = { x: xs[row] - BADGE / 2, y: ys[row], width: BADGE };
    if (!isFree(spot, taken, 0)) return;
    taken.push(spot);
    context.beginPath();
    context.roundRect(spot.x, spot.y - BADGE / 2, BADGE, BADGE, 5);
    Object.assign(context, { fillStyle: theme.background, strokeStyle: colouring.colours[at] });
    context.fill();
    context.stroke();
    context.fillStyle = theme.text;
    context.fillText(String(at + 1), xs[row], ys[row] + 0.5);
  });
}

/** As many as have room, the largest first, so zooming in brings smaller ones.
 * @param {CanvasRenderingContext2D} context @param {Plane} plane @param {Explore.Theme} theme @param {Record<string, any>} surroundings */
export function drawCities(context, plane, theme, { "city names": names = [], "city places": places }) {
  /** @type {Spot[]} */
  const taken = [];
  Object.assign(context, { font: `11px ${theme.font}`, textAlign: "left", textBaseline: "middle", lineJoin: "round", lineWidth: 2.5 });
  Object.assign(context, { fillStyle: theme.text, strokeStyle: theme.background });
  for (let at = 0; at < names.length && taken.length < 3 + (plane.width * plane.height) / PIXELS_PER_CITY; at++) {
    const [x, y] = plane.pixelOf([places[2 * at], places[2 * at + 1]]);
    if (x < 0 || x > plane.width || y < 8 || y > plane.height - 8) continue;
    const width = context.measureText(names[at]).width;
    const spot = { x: x + width + 12 < plane.width ? x + 11 : x - 11 - width, y, width };
    if (!isFree(spot, taken, 10)) continue;
    taken.push(spot);
    context.strokeRect(x - 1.5, y - 1.5, 3, 3);
    context.fillRect(x - 1.5, y - 1.5, 3, 3);
    context.strokeText(names[at], spot.x, y);
    context.fillText(names[at], spot.x, y);
  }
}
