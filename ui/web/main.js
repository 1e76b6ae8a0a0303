// Entry points: mounting inside Streamlit, and playing in a saved HTML file.
import { fromBase64 } from "./dom.js";
import { RawGrid } from "./grid.js";
import { nearestRegion } from "./maths.js";
import { outbox } from "./outbox.js";
import { Copyable } from "./copy.js";
import { Pad } from "./pad.js";
import { Player } from "./player.js";
import { Delivery } from "./delivery.js";
import { Shell } from "./shell.js";
import { Slide } from "./slide.js";

const KINDS = { player: Player, pad: Pad, grid: RawGrid, shell: Shell, delivery: Delivery, copyable: Copyable, slide: Slide };
/** @type {WeakMap<HTMLElement, Player | Pad | RawGrid | Shell | Delivery | Copyable | Slide>} */
const mounted = new WeakMap();

/** Streamlit calls this again for each new `data` or theme. @param {keyof KINDS} kind @param {Component} component */
export function mount(kind, component) {
  const parent = component.parentElement;
  /** @type {Emit} */
  const emit = (type, details) => outbox.post(kind, type, details);
  const widget = mounted.get(parent) ?? new KINDS[kind](parent, emit, component);
  mounted.set(parent, widget);
  // The tests and the browser's console reach a widget through its element.
  Object.assign(widget.element, { widget });
  widget.load(component.data);
  return () => {
    mounted.delete(parent);
    widget.close();
  };
}

/** @param {HTMLElement} parent @param {string} base64 */
export function playOffline(parent, base64) {
  const player = new Player(parent, null);
  const bytes = fromBase64(base64);
  Object.assign(player.element, { widget: player });
  player.load(bytes);
  matchMedia("(prefers-color-scheme: dark)").onchange = () => player.load(bytes);
}

export const maths = { nearestRegion };
