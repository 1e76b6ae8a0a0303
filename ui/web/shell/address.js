// The address bar and the browser's history. Each state of the visitor's work is one entry, so Back returns to it.
import { keep, recall } from "./kept.js";

/** @typedef {{session: string, step: number, state: string, drawing: string, file: string, content: string}} Kept a state, and its tokens */

export class Address {
  /** @param {(kept: Kept) => void} onReturn told of the state that Back or Forward has reached */
  constructor(onReturn) {
    /** Whether the next state belongs to the entry that the browser is on. */
    this.amends = true;
    /** @type {Kept | null} */
    this.shown = null;
    addEventListener("popstate", ({ state }) => {
      if (!state?.clusterlab || sameStep(state.clusterlab, this.shown)) return;
      this.amends = true;
      this.shown = state.clusterlab;
      onReturn(state.clusterlab);
    });
  }

  /** What this entry held when it was last shown, or else what the tab last showed. @returns {Kept | null} */
  earlier() {
    this.amends = true;
    return history.state?.clusterlab ?? recall("state");
  }

  /** @param {Kept} kept @param {string} link the token for the address, if the state may stand there */
  write(kept, link) {
    const query = new URLSearchParams(location.search);
    for (const name of ["s", "lesson"]) query.delete(name);
    if (link) query.set("s", link);
    const address = location.pathname + (String(query) && `?${query}`);
    // An entry without our mark is one that Streamlit has just added for a page.
    const entry = history.state?.clusterlab;
    if (!this.amends && entry && !sameStep(entry, kept)) history.pushState({ clusterlab: kept }, "", address);
    else if (JSON.stringify(entry) !== JSON.stringify(kept) || address !== location.pathname + location.search) {
      history.replaceState({ clusterlab: kept }, "", address);
    }
    // A host that frames the app, as Community Cloud does, keeps its own address in step by this message.
    if (parent !== window) parent.postMessage({ stCommVersion: 1, type: "SET_QUERY_PARAM", queryParams: location.search }, "*");
    this.amends = false;
    this.shown = kept;
    keep("state", kept);
  }
}

/** @param {Kept} one @param {Kept | null} other */
function sameStep(one, other) {
  return one.session === other?.session && one.step === other.step;
}
