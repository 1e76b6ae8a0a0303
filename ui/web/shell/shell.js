// The buttons that every page has, and the browser's side of the visitor's state.
import { Clicks } from "./clicks.js";
import { Connection } from "./connection.js";
import { button, make } from "../dom.js";
import { takeStrayDrops } from "./dropping.js";
import { outbox } from "./outbox.js";
import { Recovery } from "./recovery.js";
import { closeDrawer, lightenRuns } from "./streamlit.js";

/** Where Ctrl+Z belongs to the text that is being typed. */
const TYPING = "textarea, input[type=text]:not([role=combobox], .cl-player *)";

/** @type {ReturnType<typeof begin> | undefined} for the life of the page, since Streamlit may mount the shell anew */
let page;

/** @param {Emit} emit */
function begin(emit) {
  new Clicks();
  takeStrayDrops();
  lightenRuns();
  // In a frame that is the whole page, as on Community Cloud, the keys should work without a click.
  if (parent !== window && !new URLSearchParams(location.search).has("embed")) window.focus();
  const connection = new Connection(() => emit("hello"));
  return { connection, recovery: new Recovery(emit, (unkept) => connection.promise(unkept)) };
}

export class Shell {
  /** @param {HTMLElement} parent @param {Emit} emit @param {Component} component */
  constructor(parent, emit, component) {
    this.emit = emit;
    this.page = page ??= begin(emit);
    /** Only the browser knows the step, so the buttons that need it live here. @param {string} type */
    const withPosition = (type) => () => {
      const player = /** @type {{widget: import("../player/player.js").Player} | null} */ (document.querySelector(".cl-player"))?.widget;
      // st.context.url would give the address of the page around an iframe.
      emit(type, { position: player?.destination ?? null, moments: player?.suggestMoments() ?? [], address: location.origin + location.pathname });
    };
    this.undo = button("Undo (Ctrl+Z)", () => emit("undo"), "undo");
    this.redo = button("Redo (Ctrl+Y)", () => emit("redo"), "redo");
    this.lessons = button("Lessons", withPosition("lessons"));
    this.results = button("Results", withPosition("results"));
    this.present = button("Present", () => emit("present"));
    this.element = make("div", { class: "cl-root cl-shell" },
      this.undo, this.redo, this.lessons, this.results, button("Share", withPosition("share")), this.present);
    parent.append(this.element);
    outbox.send = (content) => component.setStateValue("outbox", content);
    this.listening = new AbortController();
    // The table's grid would keep the keys to itself.
    document.addEventListener("keydown", (event) => this.onKey(event), { capture: true, signal: this.listening.signal });
    document.addEventListener("click", (event) => {
      const type = /** @type {HTMLElement} */ (event.target).closest(".cl-welcome button")?.getAttribute("data-event");
      if (type) withPosition(type)();
      closeDrawer(event);
    }, { capture: true, signal: this.listening.signal });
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

  /** @param {import("./recovery.js").News & {page: string, presenting: boolean, teaches: boolean, canUndo: boolean, canRedo: boolean}} data */
  load({ page, presenting, teaches, canUndo, canRedo, ...news }) {
    this.page.connection.answered();
    this.results.hidden = page === "dataset";
    this.present.textContent = presenting ? "Stop presenting" : "Present";
    this.undo.disabled = !canUndo;
    this.redo.disabled = !canRedo;
    this.undo.hidden = this.redo.hidden = presenting;
    this.lessons.hidden = presenting || !teaches;
    this.present.hidden = !presenting && !teaches;
    document.body.classList.toggle("cl-presenting", presenting);
    outbox.page = page;
    this.page.recovery.load(news);
  }

  close() {
    this.listening.abort();
    this.element.remove();
  }
}
