// Entry points of the explorer's own bundle, which only Segments and a saved explorer load.
/*! Includes Flechette (BSD-3-Clause, UW Interactive Data Lab), fzstd (MIT, Arjun Barrett) and parts of D3 (ISC, Mike Bostock). Their licences are in segments/explorer/LICENSES.txt of Cluster Lab. */
import { fromBase64, make } from "../dom.js";
import style from "./explorer.css";
import { Explorer } from "./explorer.js";
import { Feed, receive } from "./parts.js";

document.head.append(make("style", {}, style));

/** @param {HTMLElement} parent @param {{cue: Explore.Cue, parts: string[], words: Explore.Words[]}} saved */
export function showOffline(parent, { cue, parts, words }) {
  for (const part of parts) receive(fromBase64(part));
  receive(words);
  const explorer = new Explorer(parent, null);
  Object.assign(explorer.element, { widget: explorer });
  explorer.load(cue);
  matchMedia("(prefers-color-scheme: dark)").onchange = () => explorer.load({ ...cue, view: explorer.view });
}

export const widgets = { explorer: Explorer, explorer_feed: Feed };
