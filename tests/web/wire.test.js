import assert from "node:assert/strict";
import { test } from "node:test";
import { Track, resolve, unpackScene } from "../../ui/web/player/wire.js";

function packed(...layers) {
  const text = new TextEncoder().encode(JSON.stringify({ type: "scene", captions: ["Fine"], panels: [{ type: "plot", layers }] }));
  return Uint8Array.from([...new Uint8Array(Uint32Array.of(text.length).buffer), ...text]);
}

test("a track glides only between arrays of one length, and holds its last value", () => {
  const track = new Track([[0, 10], [4, 20], [1]], true);
  assert.deepEqual(track.at({ frame: 1, from: 0, blend: 0.25 }), [1, 12.5]);
  assert.deepEqual(track.at({ frame: 2, from: 1, blend: 0.25 }), [1]);
  assert.deepEqual(track.at({ frame: 9, from: 9, blend: 1 }), [1]);
  assert.deepEqual(new Track([[0], [4]], false).at({ frame: 1, from: 0, blend: 0.25 }), [4]);
});

test("None on a frame is the same as a channel left out", () => {
  const mark = { ink: 0, upto: new Track([null, 0], false) };
  assert.deepEqual([0, 1].map((frame) => resolve(mark, { frame, from: frame, blend: 1 })), [{ ink: 0, upto: undefined }, { ink: 0, upto: 0 }]);
});

test("an unknown mark or channel is named in the picture's place", (context) => {
  const logged = context.mock.method(console, "error", () => {});
  assert.deepEqual(unpackScene(packed({ type: "line", dashed: true })).captions, ["Fine"]);
  for (const [mark, named] of [[{ type: "lien" }, /“lien”/], [{ type: "line", dahsed: true }, /“dahsed” of “line”/]]) {
    const { captions, panels } = unpackScene(packed(mark));
    assert.match(captions[0], /cannot be drawn/);
    assert.match(panels[0].foot, named);
  }
  assert.equal(logged.mock.callCount(), 2);
});
