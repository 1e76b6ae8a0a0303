import assert from "node:assert/strict";
import { test } from "node:test";
import { Presenter } from "../../ui/web/player/presenter.js";

const LESSON = { question: "Why?", answer: "Because.", moments: [0, 2, 9] };

/** Each position until the lesson is left, marked ? while asking and ! once ended. */
function walk(lesson, direction) {
  const presenter = new Presenter(lesson, direction < 0);
  const seen = [];
  do seen.push(`${presenter.position}${presenter.isAsking(presenter.position) ? "?" : ""}${presenter.ended ? "!" : ""}`);
  while (presenter.press(direction, presenter.position));
  return seen.join(" ");
}

test("forward asks, stops at each moment and then answers, and back retraces that", () => {
  assert.equal(walk(LESSON, 1), "0? 2 9 9!");
  assert.equal(walk(LESSON, -1), "9! 9 2 0?");
});

test("no press is wasted where the answer or the question is missing", () => {
  assert.equal(walk({ ...LESSON, answer: "" }, 1), "0? 2 9!");
  assert.equal(walk({ question: "", answer: "", moments: [4] }, 1), "4!");
  assert.equal(walk({ question: "Why?", answer: "", moments: [4] }, 1), "4? 4!");
});

test("moments need not be in order", () => {
  assert.equal(walk({ ...LESSON, moments: [0, 5, 3] }, 1), "0? 5 3 3!");
});

test("after a run was moved by hand, a press goes on from there", () => {
  const after = (direction, position) => {
    const presenter = new Presenter(LESSON);
    assert.ok(presenter.press(direction, position));
    return [presenter.position, presenter.ended];
  };
  assert.deepEqual([after(1, 5), after(-1, 5), after(1, 9)], [[9, false], [2, false], [9, true]]);
  assert.equal(new Presenter(LESSON).isAsking(1), false);
});

test("an answer that is out is not given twice", () => {
  assert.equal(new Presenter(LESSON, true).press(1, 5), false);
});
