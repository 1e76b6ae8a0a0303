// Entry points: mounting inside Streamlit, and playing in a saved HTML file.
import { fromBase64 } from "./dom.js";
import { ColumnGrid } from "./widgets/columns.js";
import { RawGrid } from "./widgets/grid.js";
import { nearestRegion } from "./player/maths.js";
import { outbox } from "./shell/outbox.js";
import { Copyable } from "./widgets/copy.js";
import { Pad } from "./widgets/pad.js";
import { Player } from "./player/player.js";
import { Delivery } from "./widgets/delivery.js";
import { Shell } from "./shell/shell.js";
import { Stored } from "./widgets/stored.js";
import { PARTS, withParts } from "./shell/streamlit.js";
import { Slide } from "./widgets/slide.js";

const KINDS = { player: Player, pad: Pad, grid: RawGrid, columns: ColumnGrid, shell: Shell, delivery: Delivery, copyable: Copyable, slide: Slide, stored: Stored };
/** @typedef {typeof import("./explorer/main.js").widgets} ExplorerKinds */
/** @type {(kinds: ExplorerKinds) => void} is called by the explorer's own bundle */
export let takeExplorer;
/** @type {Promise<ExplorerKinds>} */
const explorerKinds = new Promise((resolve) => (takeExplorer = resolve));
/** @type {WeakMap<HTMLElement, {element: HTMLElement, load(data: any): unknown, close(): void}>} */
const mounted = new WeakMap();
/** @type {WeakMap<HTMLElement, Component>} the call whose data is on show */
const latest = new WeakMap();

/** Streamlit calls this again for each new `data` or theme. @param {keyof KINDS | keyof ExplorerKinds} kind @param {Component} component */
export async function mount(kind, component) {
  const parent = component.parentElement;
  /** @type {Emit} */
  const emit = (type, details) => outbox.post(kind, type, details);
  const host = { emit, isAhead: (/** @type {Heard | undefined} */ heard) => outbox.isAhead(kind, heard) };
  let widget;
  if (kind === "explorer" || kind === "explorer_feed") {
    const Kind = (await explorerKinds)[kind];
    widget = mounted.get(parent) ?? new Kind(parent, host);
  } else {
    widget = mounted.get(parent) ?? new KINDS[kind](parent, emit, component);
  }
  mounted.set(parent, widget);
  const before = latest.get(parent);
  latest.set(parent, component);
  // The tests and the browser's console reach a widget through its element.
  Object.assign(widget.element, { widget });
  widget.load(component.data);
  return () => {
    // Streamlit also cleans up after a call that newer data overtook, which may even have arrived last.
    if (parent.isConnected) {
      if (!before || latest.get(parent) !== component) return;
      latest.set(parent, before);
      return widget.load(before.data);
    }
    mounted.delete(parent);
    widget.close();
  };
}

/**
 * Play one run, or a course, whose place is kept in the address through a reload.
 * @param {HTMLElement} parent @param {[string, string][]} runs each one's name, and its bytes in base64
 */
export function playOffline(parent, runs) {
  const player = new Player(parent, null);
  const show = () => player.load(fromBase64((runs.find(([name]) => `#${name}` === location.hash) ?? runs[0])[1]));
  Object.assign(player.element, { widget: player });
  player.openLesson = (name) => {
    history.replaceState(null, "", `#${name}`);
    show();
  };
  show();
  matchMedia("(prefers-color-scheme: dark)").onchange = show;
}

export const maths = { nearestRegion };
export const streamlit = { PARTS, withParts };
