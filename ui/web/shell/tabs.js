// This tab among the others of the browser: its name, which of them are open, and what all are told.
import { keep, keptNames, recall } from "./kept.js";

const ANSWER_MILLISECONDS = 1000;

export const randomName = () => Math.random().toString(36).slice(2);

/** Fires an event for each message from another tab. */
class Tabs extends EventTarget {
  name = "";
  /** Changes when the browser is cleared. What was kept in another era, out of reach of the clearing, is void. */
  era = "";
  /** @type {BroadcastChannel | undefined} */
  channel;

  open() {
    this.era = recall("era", "localStorage") ?? recall("era") ?? "";
    if (this.era !== (recall("era") ?? "")) for (const name of keptNames("sessionStorage")) keep(name, null);
    keep("era", this.era);
    // A duplicate starts with a copy of its original's storage, which then says that the name is in use.
    this.name = (!recall("open") && recall("tab")) || randomName();
    keep("tab", this.name);
    keep("open", true);
    addEventListener("pageshow", () => keep("open", true));
    addEventListener("pagehide", () => keep("open", false));
    this.channel = new BroadcastChannel("clusterlab");
    this.channel.onmessage = ({ data }) => this.dispatchEvent(new CustomEvent(data.type, { detail: data.name }));
    this.addEventListener("call", () => this.tell("here"));
  }

  /** @param {string} type */
  tell(type) {
    this.channel?.postMessage({ type, name: this.name });
  }

  /** Those that do not answer a call. Web Locks would say at once, but plain http has none. @param {string[]} names */
  async closedAmong(names) {
    const silent = new Set(names);
    const listening = new AbortController();
    await new Promise((done) => {
      this.addEventListener("here", (event) => {
        silent.delete(/** @type {CustomEvent} */ (event).detail);
        if (!silent.size) done(null);
      }, { signal: listening.signal });
      this.tell("call");
      setTimeout(done, silent.size ? ANSWER_MILLISECONDS : 0);
    });
    listening.abort();
    return [...silent];
  }
}

export const tabs = new Tabs();
