// The drawing's points. The browser owns them and sends them whole, so a slow or dropped rerun loses no stroke.

const UNDO_DEPTH = 100;

export const sketch = {
  /** Changes when the server replaces the drawing. */
  epoch: "",
  /** Counts finished strokes; the server echoes the last one it has. */
  revision: 0,
  /** @type {number[]} x and y in turn, in whole grid cells */
  cells: [],
  /** @type {number[][]} */
  undo: [],
  /** @type {() => void} set by the shell, which is on every page */
  send: () => {},
};

/** @param {{epoch: string, revision: number, cells: number[]}} drawing the server's copy */
export function adopt({ epoch, revision, cells }) {
  if (epoch !== sketch.epoch || revision > sketch.revision) Object.assign(sketch, { epoch, revision, cells, undo: [] });
}

/** @param {number[] | null} before the points that undo returns to */
export function finishStroke(before) {
  if (before) sketch.undo = [...sketch.undo.slice(1 - UNDO_DEPTH), before];
  sketch.revision += 1;
  sketch.send();
}
