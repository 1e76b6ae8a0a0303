import assert from "node:assert/strict";
import { test } from "node:test";
import { Steps, Temperatures } from "../../ui/web/player/timeline.js";

const temperatures = new Temperatures({ low: 0.01, high: 100, k: 2, distances: Float64Array.of(0, Math.log(3)) });

test("a step is kept within the run, and a negative one counts from its end", () => {
  const steps = new Steps({ captions: ["a", "b", "c"], pace: 900 });
  assert.deepEqual([-9, -1, 0.6, 7].map((position) => steps.valid(position)), [0, 2, 1, 2]);
  assert.equal(steps.caption(steps.moment(steps.fromNotch(Infinity))), "c");
});

test("the slider of τ is logarithmic, and every notch can be reached", () => {
  assert.deepEqual([-Infinity, 200, Infinity].map((notch) => temperatures.fromNotch(notch)), [0.01, 1, 100]);
  for (let notch = 0; notch <= temperatures.notches; notch++) assert.equal(temperatures.toNotch(temperatures.fromNotch(notch)), notch);
});

test("a typed τ may lie beyond the slider, but is above 0", () => {
  assert.equal(temperatures.valid(1e9), 1e9);
  assert.equal(temperatures.toNotch(1e9), temperatures.notches);
  assert.ok(temperatures.valid(-1) > 0);
});

test("the sentence for τ has its real numbers", () => {
  assert.match(temperatures.caption(temperatures.moment(1)), /gives 75\.0% .* would be 50\.0%\. Mean loss 0\.2747\./);
});
