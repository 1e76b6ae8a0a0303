import assert from "node:assert/strict";
import { test } from "node:test";
import { Outbox } from "../../ui/web/shell/outbox.js";

function opened(context) {
  context.mock.timers.enable({ apis: ["setTimeout"] });
  const [outbox, sent] = [new Outbox(), []];
  outbox.restart("one");
  outbox.send = ({ events }) => sent.push(events.map(({ type }) => type));
  return { outbox, sent, wait: () => context.mock.timers.tick(10_000) };
}

test("an event is sent again until it has been heard", (context) => {
  const { outbox, sent, wait } = opened(context);
  outbox.post("shell", "undo");
  outbox.post("pad", "stroke");
  outbox.confirm(1);
  wait();
  outbox.confirm(2);
  wait();
  assert.deepEqual(sent, [["undo"], ["undo", "stroke"], ["stroke"]]);
});

test("a widget is ahead only of data that its own session sent too early", (context) => {
  const { outbox } = opened(context);
  outbox.post("pad", "stroke");
  const ahead = (from, session, id) => outbox.isAhead(from, { session, id });
  assert.deepEqual([ahead("pad", "one", 0), ahead("pad", "one", 1), ahead("pad", "two", 0), ahead("player", "one", 0)], [true, false, false, false]);
});

test("a new session is owed all but the player's events, once it is ready for them", (context) => {
  const { outbox } = opened(context);
  outbox.post("player", "click");
  outbox.post("pad", "stroke", { cells: [1, 2] });
  outbox.restart("two");
  assert.deepEqual(outbox.waiting, []);
  assert.ok(outbox.isAhead("pad", { session: "two", id: 0 }));
  outbox.release();
  assert.deepEqual(outbox.waiting.map(({ cells }) => cells), [[1, 2]]);
});

test("a GIF's frames are taken out of the widget's value once heard", (context) => {
  const { outbox, sent } = opened(context);
  outbox.post("player", "gif");
  outbox.confirm(1);
  assert.deepEqual(sent, [["gif"], []]);
});
