// What has come from Python. It outlasts the explorer, so that a return to the page sends nothing again.
import { CompressionType, setCompressionCodec, tableFromIPC } from "@uwdata/flechette";
import { decompress } from "fzstd";
import { Column } from "./column.js";

setCompressionCodec(CompressionType.ZSTD, {
  decode: (bytes, length) => decompress(bytes, new Uint8Array(length)),
  encode: (bytes) => bytes,
});

export const received = {
  /** @type {Partial<Record<Explore.Slot, Explore.Part>>} */
  parts: {},
  /** @type {Explore.Words[]} */
  words: [],
  onChange() {},
};

/** An Arrow table of one row, each cell of which is a whole array. @param {Uint8Array} bytes @returns {Explore.Part} */
export function unpack(bytes) {
  const arrays = /** @type {Record<string, any>} */ (tableFromIPC(bytes.slice()).toArray()[0]);
  /** @type {{slot: Explore.Slot, key: string, columns: Explore.ColumnSpec[]}} */
  const { slot, key, columns } = JSON.parse(arrays.about);
  return { slot, key, arrays, columns: columns.map((spec, at) => new Column(spec, arrays[`values ${at}`], arrays[`cells ${at}`])) };
}

/** @param {Uint8Array | Explore.Words[]} content */
export function receive(content) {
  if (Array.isArray(content)) {
    received.words = content;
  } else {
    const part = unpack(content);
    received.parts[part.slot] = part;
  }
  received.onChange();
}

/** An unseen widget, by which the server sends a part or words after the explorer itself. */
export class Feed {
  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.element = parent;
    /** @type {unknown} Streamlit hands the same content over again when the theme changes. */
    this.last = null;
  }

  /** @param {Uint8Array | Explore.Words[]} content */
  load(content) {
    if (content !== this.last) receive(content);
    this.last = content;
  }

  close() {}
}
