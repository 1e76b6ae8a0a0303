import assert from "node:assert/strict";
import { test } from "node:test";
import { shortNumber } from "../../ui/web/dom.js";
import { Viewport, ticks } from "../../ui/web/player/viewport.js";

function placed(x, y, equal = false) {
  const view = new Viewport(x, y, equal);
  view.place(10, 20, 200, 100);
  return view;
}
const texts = (...axis) => ticks(...axis).map(([, text]) => text);

test("data maps to pixels and back, on plain and logarithmic axes", () => {
  const view = placed({ range: [0, 10] }, { range: [1, 100], log: true });
  assert.deepEqual([view.px(0), view.px(10), view.py(1), view.py(10)], [10, 210, 120, 70]);
  assert.deepEqual([view.dataX(110), view.dataY(20)], [5, 100]);
});

test("equal scales show the whole of both ranges, also downwards", () => {
  const view = placed({ range: [0, 10] }, { range: [10, 0] }, true);
  assert.deepEqual([view.scaleX, view.scaleY], [10, -10]);
});

test("zooming keeps the point under the pointer in place", () => {
  const view = placed({ range: [0, 10] }, { range: [0, 10] });
  const [x, y] = [view.dataX(60), view.dataY(45)];
  view.zoomBy(4, 60, 45);
  view.place(10, 20, 200, 100);
  assert.deepEqual([view.px(x), view.py(y), view.scaleX], [60, 45, 80]);
});

test("the nearest point must be within reach", () => {
  const view = placed({ range: [0, 10] }, { range: [0, 10] });
  assert.deepEqual([6, 4].map((reach) => view.nearest([0, 0, 5, 5], 115, 70, reach)), [1, -1]);
});

test("ticks are round, and differ however narrow the range", () => {
  assert.deepEqual(texts({}, -0.25, 0.45, 4), ["−0.2", "0", "0.2", "0.4"]);
  assert.deepEqual(texts({ whole: true }, 0, 2, 10), ["0", "1", "2"]);
  assert.deepEqual(texts({ log: true }, 1e-3, 1e3, 3), ["0.01", "1", "100"]);
  assert.deepEqual(texts({}, 1e9, 1e9 + 2, 2), ["1000000000", "1000000001", "1000000002"]);
  assert.deepEqual(texts({}, 3, 3, 5), []);
});

test("numbers are short, with a real minus sign", () => {
  assert.deepEqual([0, -1.23456, 123456, 1.5e7, 2e-5].map((value) => shortNumber(value)), ["0", "−1.235", "123500", "1.5e7", "2e-5"]);
});

test("headroom lowers the top of the range and leaves its foot", () => {
  const view = new Viewport({ range: [0, 10] }, { range: [0, 10] }, false);
  view.headroom = 25;
  view.place(10, 20, 200, 100);
  assert.deepEqual([view.py(10), view.py(0), view.dataY(40)], [40, 120, 10]);
});

test("an axis with little room still has two numbers", () => {
  for (const [from, to] of [[-4.9, 4.9], [0.3, 1.9], [101, 198], [-0.9, -0.1], [1.1, 9]]) {
    for (const log of from > 0 ? [false, true] : [false]) assert.ok(ticks({ range: [from, to], log }, from, to, 1).length > 1);
  }
});
