// The buttons that every page has, and the browser's side of the visitor's state.
import { button, download, fromBase64, make } from "./dom.js";
import { sketch } from "./sketch.js";

/** @typedef {{state: string, drawing: string}} Kept tokens of the whole state and of the pad */

const KEPT = "clusterlab";
let lastDelivery = "";
let lastSession = "";
let wentBackTo = "";
addEventListener("popstate", () => (wentBackTo = new URLSearchParams(location.search).get("s") ?? ""));

/**
 * Store this tab's state, and return what was stored before. Storage can be full or, in an iframe,
 * forbidden; the address bar then has to do.
 * @param {Kept} [kept] @returns {Partial<Kept>}
 */
function keep(kept) {
  try {
    const earlier = JSON.parse(sessionStorage.getItem(KEPT) ?? "{}");
    if (kept) sessionStorage.setItem(KEPT, JSON.stringify(kept));
    return earlier;
  } catch {
    return {};
  }
}

export class Shell {
  /** @param {HTMLElement} parent @param {Emit} emit @param {Component} component */
  constructor(parent, emit, component) {
    this.emit = emit;
    /** Only the browser knows the step, so the buttons that need it live here. @param {string} type */
    const withPosition = (type) => () => {
      const position = /** @type {HTMLElement | null} */ (document.querySelector(".cl-player"))?.dataset.position;
      // st.context.url would give the address of the page around an iframe.
      emit(type, { position: position === undefined ? null : Number(position), address: location.origin + location.pathname });
    };
    this.results = button("Results", withPosition("results"));
    this.present = button("Present", () => emit("present"));
    this.element = make("div", { class: "cl-root cl-shell" }, this.results, button("Share", withPosition("share")), this.present);
    parent.append(this.element);
    sketch.send = () => component.setStateValue("drawing", { epoch: sketch.epoch, revision: sketch.revision, cells: sketch.cells });
    this.listening = new AbortController();
    document.addEventListener("keydown", (event) => {
      const presenting = document.body.classList.contains("cl-presenting");
      if (event.key === "Escape" && presenting && !document.querySelector("[role=dialog]")) emit("present");
    }, { signal: this.listening.signal });
  }

  /**
   * @param {{session: string, blank: boolean, link: string, kept: Kept, page: string, presenting: boolean,
   *   drawing: {epoch: string, revision: number}, delivery: {id: string, name: string, content: string} | null}} data
   */
  load({ session, blank, link, kept, page, presenting, drawing, delivery }) {
    this.results.hidden = page === "dataset";
    this.present.textContent = presenting ? "Stop presenting" : "Present";
    document.body.classList.toggle("cl-presenting", presenting);
    if (drawing.epoch === sketch.epoch && drawing.revision < sketch.revision) sketch.send();
    if (delivery && delivery.id !== lastDelivery) {
      lastDelivery = delivery.id;
      download(new Blob([fromBase64(delivery.content)]), delivery.name);
    }
    // A reload or a restarted server starts a new session. Hand back what this tab had and its link did not.
    if (session !== lastSession) {
      const earlier = keep();
      const state = (blank || lastSession) && earlier.state !== kept.state ? earlier.state : "";
      const spare = kept.drawing ? "" : earlier.drawing;
      lastSession = session;
      if (state || spare) return this.emit("restore", { state, drawing: spare });
    }
    const older = wentBackTo;
    wentBackTo = "";
    if (older && older !== link) this.emit("back", { state: older });
    keep(kept);
    // st.query_params would add an entry to the history for every change, and trap the Back button.
    const query = new URLSearchParams(location.search);
    for (const name of ["s", "lesson"]) query.delete(name);
    if (link) query.set("s", link);
    history.replaceState(history.state, "", location.pathname + (query.size ? `?${query}` : ""));
  }

  close() {
    this.listening.abort();
    this.element.remove();
  }
}
