import assert from "node:assert/strict";
import { test } from "node:test";
import { nearestRegion, softAssign, softmaxRow } from "../../ui/web/player/maths.js";

const BOX = [[0, 0], [4, 0], [4, 4], [0, 4]];
const area = (corners) =>
  corners.reduce((sum, [x, y], i) => sum + x * corners.at(i + 1 - corners.length)[1] - y * corners.at(i + 1 - corners.length)[0], 0) / 2;

test("softmax depends on differences alone, however large the costs", () => {
  const shares = new Float64Array(2);
  assert.equal(softmaxRow([1e6 + Math.log(3), 1e6], 2, 1, shares), 1);
  assert.ok(Math.abs(shares[0] - 0.25) < 1e-9 && Math.abs(shares[1] - 0.75) < 1e-9);
});

test("at τ = 0 a tie goes wholly to the lowest number", () => {
  const { labels, memberships } = softAssign([2, 1, 1, 0, 5, 5], 3, 0);
  assert.deepEqual([...labels], [1, 0]);
  assert.deepEqual([...memberships], [0, 1, 0, 1, 0, 0]);
});

test("regions share the plane out, and a centre off the plane gets less", () => {
  const areas = (centres) => centres.map((_, own) => area(nearestRegion(BOX, centres, own)));
  assert.deepEqual(areas([[1, 2, 0], [3, 2, 0]]), [8, 8]);
  assert.deepEqual(areas([[1, 2, 0], [3, 2, 4]]), [12, 4]);
  assert.deepEqual(areas([[1, 2, 0], [1, 2, 0]]), [16, 0]);
});
