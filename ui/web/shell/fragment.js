// Links whose token follows "#". The server never sees that part, so the shell hands it over.
import { keep, recall } from "./kept.js";
import { tellHost } from "./streamlit.js";

const MARK = "#s=";
/** A token ends with its checksum, which names it and holds none of its rows. */
const CHECKSUM = -6;

/** This window, and the page around it if that is ours too, as on Community Cloud. @returns {Window[]} */
function windows() {
  return frameElement ? [window, parent] : [window];
}

/** @returns {string | null} */
export function linkInFragment() {
  return windows().find(({ location }) => location.hash.startsWith(MARK))?.location.hash.slice(MARK.length) ?? null;
}

/** Whether this tab has gone on from that link. A frame gets its first address again at each reload. @param {string} token */
export function wasOpened(token) {
  return recall("opened") === token.slice(CHECKSUM);
}

/** A link that is pasted over one to the same page loads nothing. @param {(token: string) => void} open */
export function watchFragment(open) {
  for (const each of windows()) {
    const listener = () => each.location.hash.startsWith(MARK) && open(each.location.hash.slice(MARK.length));
    each.addEventListener("hashchange", listener);
    addEventListener("pagehide", () => each.removeEventListener("hashchange", listener));
  }
}

/** Once the tab keeps the work, its rows leave the address, and so the entry of the history. */
export function dropFragment() {
  const token = linkInFragment();
  if (token === null) return;
  keep("opened", token.slice(CHECKSUM));
  for (const { history, location } of windows()) {
    if (location.hash.startsWith(MARK)) history.replaceState(history.state, "", location.pathname + location.search);
  }
  tellHost({ type: "UPDATE_HASH", hash: "" });
}
