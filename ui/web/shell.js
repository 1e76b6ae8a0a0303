// The buttons that every page has, and the browser's side of the visitor's state.
import { Address } from "./address.js";
import { button, download, make } from "./dom.js";
import { isReturn } from "./kept.js";
import { outbox } from "./outbox.js";
import { splitText } from "./wire.js";

/** Where Ctrl+Z belongs to the text that is being typed. */
const TYPING = "textarea, [role=grid], input[type=text]:not([role=combobox], .cl-player *)";

/** @type {Address | undefined} one for the life of the page, since Streamlit may mount the shell anew */
let address;
let lastDelivery = "";

export class Shell {
  /** @param {HTMLElement} parent @param {Emit} emit @param {Component} component */
  constructor(parent, emit, component) {
    this.emit = emit;
    this.address = address ??= new Address((kept) => emit("revisit", kept));
    /** Only the browser knows the step, so the buttons that need it live here. @param {string} type */
    const withPosition = (type) => () => {
      const position = /** @type {HTMLElement | null} */ (document.querySelector(".cl-player"))?.dataset.position;
      // st.context.url would give the address of the page around an iframe.
      emit(type, { position: position === undefined ? null : Number(position), address: location.origin + location.pathname });
    };
    this.undo = button("Undo (Ctrl+Z)", () => emit("undo"), "undo");
    this.redo = button("Redo (Ctrl+Y)", () => emit("redo"), "redo");
    this.results = button("Results", withPosition("results"));
    this.present = button("Present", () => emit("present"));
    this.element = make("div", { class: "cl-root cl-shell" },
      this.undo, this.redo, this.results, button("Share", withPosition("share")), this.present);
    parent.append(this.element);
    outbox.send = (content) => component.setStateValue("outbox", content);
    this.listening = new AbortController();
    document.addEventListener("keydown", (event) => this.onKey(event), { signal: this.listening.signal });
  }

  /** @param {KeyboardEvent} event */
  onKey(event) {
    if (document.querySelector("[role=dialog][aria-modal=true]")) return;
    const key = event.key.toLowerCase();
    if (key === "escape" && document.body.classList.contains("cl-presenting")) this.emit("present");
    if (!(event.ctrlKey || event.metaKey) || !["z", "y"].includes(key)) return;
    if (/** @type {HTMLElement} */ (event.target).closest?.(TYPING)) return;
    event.preventDefault();
    this.emit(key === "y" || event.shiftKey ? "redo" : "undo");
  }

  /**
   * @param {{session: string, heard: number, blank: boolean, link: string, kept: import("./address.js").Kept,
   *   page: string, presenting: boolean, canUndo: boolean, canRedo: boolean}} data
   */
  load({ session, heard, blank, link, kept, page, presenting, canUndo, canRedo }) {
    this.results.hidden = page === "dataset";
    this.present.textContent = presenting ? "Stop presenting" : "Present";
    this.undo.disabled = !canUndo;
    this.redo.disabled = !canRedo;
    this.undo.hidden = this.redo.hidden = presenting;
    document.body.classList.toggle("cl-presenting", presenting);
    outbox.page = page;
    if (session !== outbox.session) this.recover(session, kept, blank);
    else outbox.confirm(heard);
    if (outbox.waiting.length) outbox.flush();
    else this.address.write(kept, link);
  }

  /**
   * A reload or a restarted server starts a new session. Hand back what this tab had and its link did not.
   * @param {string} session @param {import("./address.js").Kept} kept @param {boolean} blank
   */
  recover(session, kept, blank) {
    const earlier = this.address.earlier();
    const goesOn = blank || Boolean(outbox.session) || isReturn();
    const state = goesOn && earlier?.state !== kept.state ? earlier?.state : "";
    const unheard = outbox.restart(session);
    if (state || earlier?.drawing) this.emit("recover", { state, drawing: earlier?.drawing });
    for (const { from, type, ...details } of unheard) outbox.post(from, type, details);
  }

  close() {
    this.listening.abort();
    this.element.remove();
  }
}

/** Saves a file that the server has made. */
export class Delivery {
  /** @param {HTMLElement} parent @param {Emit} emit */
  constructor(parent, emit) {
    this.element = parent;
    this.emit = emit;
  }

  /** @param {Uint8Array} bytes */
  load(bytes) {
    const [text, content] = splitText(bytes);
    const { id, name } = JSON.parse(text);
    if (id === lastDelivery) return;
    lastDelivery = id;
    download(new Blob([content.slice()]), name);
    this.emit("delivered", { file: id });
  }

  close() {}
}
