// The address bar and the browser's history. Each state of the visitor's work is one entry, so Back returns to it.
import { dropFragment } from "./fragment.js";
import { keep, recall } from "./kept.js";
import { tellHost } from "./streamlit.js";
import { tabs } from "./tabs.js";
import { sameStep } from "./withheld.js";

const RETRY_MILLISECONDS = 1000;

/** @typedef {{session: string, step: number, state: string, content: string, link?: string, era?: string}} Kept
 *   a step of the history, and its tokens from ui/session/tokens.py */

export class Address {
  /** @param {(kept: Kept) => void} onReturn told of the state that Back or Forward has reached */
  constructor(onReturn) {
    /** Whether the next state belongs to the entry that the browser is on. */
    this.amends = true;
    /** @type {Kept | null} */
    this.shown = null;
    this.retry = 0;
    addEventListener("popstate", ({ state }) => {
      if (!state?.clusterlab || sameStep(state.clusterlab, this.shown)) return;
      clearTimeout(this.retry);
      this.amends = true;
      if (!isValid(state.clusterlab)) return void (this.shown && this.write(this.shown, this.shown.link ?? ""));
      this.shown = state.clusterlab;
      onReturn(state.clusterlab);
    });
  }

  /** What this entry held when it was last shown, or else what the tab last showed. @returns {Kept | null} */
  earlier() {
    this.amends = true;
    const entry = history.state?.clusterlab;
    return isValid(entry) && !recall("behind") ? entry : recall("state");
  }

  /** @param {Kept} step @param {string} link the token for the address, if the state may stand there */
  write(step, link) {
    const kept = { ...step, link, era: tabs.era };
    clearTimeout(this.retry);
    keep("state", kept);
    try {
      this.enter(kept, link);
      keep("behind", false);
    } catch {
      // Safari allows 100 changes of the history in 10 seconds. The steps in between share one entry.
      keep("behind", true);
      this.retry = setTimeout(() => this.write(kept, link), RETRY_MILLISECONDS);
    }
  }

  /** @param {Kept} kept @param {string} link */
  enter(kept, link) {
    dropFragment();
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
    tellHost({ type: "SET_QUERY_PARAM", queryParams: location.search });
    this.amends = false;
    this.shown = kept;
  }
}

/** Entries from before the browser was cleared are not. @param {Kept | undefined} entry */
function isValid(entry) {
  return Boolean(entry) && (entry?.era ?? "") === tabs.era;
}
