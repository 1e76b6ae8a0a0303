// The only maths in the browser: the softmax or nearest of given centres. A test holds it equal to Python.

/**
 * Write softmax(−cost/τ) of k costs into `out`, and return the index of the least cost (the lowest on a tie).
 * @param {Numbers} costs @param {number} k @param {number} tau 0 for a hard choice
 * @param {Numbers} out @param {number} at where the row starts in both arrays
 */
export function softmaxRow(costs, k, tau, out, at = 0) {
  let best = 0;
  for (let j = 1; j < k; j++) if (costs[at + j] < costs[at + best]) best = j;
  const least = costs[at + best];
  let sum = 0;
  for (let j = 0; j < k; j++) {
    const exponent = j === best ? 0 : (least - costs[at + j]) / tau;
    sum += out[at + j] = exponent > -30 ? Math.exp(exponent) : 0;
  }
  for (let j = 0; j < k; j++) out[at + j] /= sum;
  return best;
}

/** @param {Numbers} distances n×k, squared @param {number} k @param {number} tau @returns {Soft} */
export function softAssign(distances, k, tau) {
  const memberships = new Float32Array(distances.length);
  const labels = new Int16Array(distances.length / k);
  for (let i = 0; i < labels.length; i++) labels[i] = softmaxRow(distances, k, tau, memberships, i * k);
  return { k, distances, memberships, labels };
}

/**
 * The part of a convex polygon that is nearer to centre `own` than to any other.
 * @param {number[][]} polygon @param {number[][]} centres each [x, y, extra squared distance] @param {number} own
 */
export function nearestRegion(polygon, centres, own) {
  const [x, y, extra] = centres[own];
  centres.forEach(([otherX, otherY, otherExtra], other) => {
    if (other === own) return;
    const [dx, dy] = [otherX - x, otherY - y];
    const limit = dx * dx + dy * dy + otherExtra - extra;
    const excess = polygon.map(([px, py]) => 2 * ((px - x) * dx + (py - y) * dy) - limit);
    if (other < own && excess.every((value) => value === 0)) polygon = [];
    polygon = polygon.flatMap((corner, i, corners) => {
      const next = (i + 1) % corners.length;
      const kept = excess[i] <= 0 ? [corner] : [];
      if (excess[i] <= 0 === excess[next] <= 0) return kept;
      const share = excess[i] / (excess[i] - excess[next]);
      return [...kept, corner.map((value, axis) => value + (corners[next][axis] - value) * share)];
    });
  });
  return polygon;
}
