// Unpacks what ui/scene/wire.py packs: JSON whose arrays lie in one binary block.
import { KEYS } from "./spec_keys.js";

const ARRAY_TYPES = {
  uint8: Uint8Array,
  int8: Int8Array,
  int16: Int16Array,
  uint16: Uint16Array,
  int32: Int32Array,
  float32: Float32Array,
  float64: Float64Array,
};

/** A property that has one value for each frame. */
export class Track {
  /** @param {any[]} values @param {boolean} glides */
  constructor(values, glides) {
    this.values = values.map((value, frame) => {
      if (value?.$changed) {
        const patched = values[frame - 1].slice();
        for (let i = 0; i < value.$changed.length; i++) patched[value.$changed[i]] = value.to[i];
        values[frame] = patched;
      } else if (value?.$same) {
        values[frame] = values[frame - 1];
      }
      return values[frame];
    });
    this.glides = glides;
  }

  /** @param {Moment} moment */
  at({ frame, from, blend }) {
    const last = this.values.length - 1;
    const end = this.values[Math.min(frame, last)];
    const start = this.values[Math.min(from, last)];
    if (!this.glides || blend >= 1 || !start || !end || start === end || start.length !== end.length) return end;
    return end.map((/** @type {number} */ value, /** @type {number} */ i) => start[i] + (value - start[i]) * blend);
  }
}

/**
 * The plain values of a panel or mark at one moment.
 * @template {object} Part @param {Part} spec @param {Moment} moment
 */
export function resolve(spec, moment) {
  const now = Object.entries(spec).map(([name, value]) => [name, value instanceof Track ? (value.at(moment) ?? undefined) : value]);
  return /** @type {Now<Part>} */ (Object.fromEntries(now));
}

/**
 * Split off a length-prefixed JSON text.
 * @param {Uint8Array} bytes @returns {[string, Uint8Array]}
 */
export function splitText(bytes) {
  const length = new DataView(bytes.buffer, bytes.byteOffset).getUint32(0, true);
  return [new TextDecoder().decode(bytes.subarray(4, 4 + length)), bytes.subarray(4 + length)];
}

/** Throw unless the part's type and keys are known. @param {{type?: string}} part */
function check({ type = "", ...channels }) {
  if (!Object.hasOwn(KEYS, type)) throw new TypeError(`The player knows no “${type}”.`);
  const unknown = Object.keys(channels).find((key) => !KEYS[/** @type {keyof KEYS} */ (type)].includes(key));
  if (unknown) throw new TypeError(`The player knows no “${unknown}” of “${type}”.`);
}

/** @param {Uint8Array} bytes @returns {Scene} */
function parse(bytes) {
  const [text, rest] = splitText(bytes);
  const block = new Uint8Array(rest).buffer; // A copy, so that typed arrays are aligned.
  const arrays = new Map();
  return JSON.parse(text, (_, value) => {
    if (value?.constructor !== Object || value.$same || value.$changed) return value;
    if (value.$track) return new Track(value.$track, value.glides);
    if (!value.$array) {
      check(value);
      return value;
    }
    const id = `${value.$array} ${value.at} ${value.length}`;
    const type = ARRAY_TYPES[/** @type {keyof ARRAY_TYPES} */ (value.$array)];
    if (!arrays.has(id)) arrays.set(id, new type(block, value.at, value.length));
    return arrays.get(id);
  });
}

/** The scene or, rather than a picture with something missing, one that says what is wrong with it.
 * @param {Uint8Array} bytes @returns {Scene} */
export function unpackScene(bytes) {
  try {
    return parse(bytes);
  } catch (error) {
    console.error(error);
    return {
      captions: ["This picture cannot be drawn. The fault is ours; reloading the page may mend it."],
      panels: [{ type: "sheet", area: "main", title: "What went wrong", rows: [], foot: String(error) }],
      grid: { areas: ["main"], columns: "1fr", rows: "none" },
      note: "",
      invitation: "",
      pace: 0,
      actions: [],
    };
  }
}
