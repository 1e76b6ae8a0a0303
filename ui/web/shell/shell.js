// The buttons that every page has, and the browser's side of the visitor's state.
import { Address } from "./address.js";
import { Clicks } from "./clicks.js";
import { Connection } from "./connection.js";
import { button, make } from "../dom.js";
import { isReturn } from "./kept.js";
import { takeStrayDrops } from "./dropping.js";
import { outbox } from "./outbox.js";
import { closeDrawer, lightenRuns } from "./streamlit.js";
import * as vault from "./vault.js";

/** Where Ctrl+Z belongs to the text that is being typed. */
const TYPING = "textarea, input[type=text]:not([role=combobox], .cl-player *)";

/** @type {ReturnType<typeof begin> | undefined} for the life of the page, since Streamlit may mount the shell anew */
let page;

/** @param {Emit} emit */
function begin(emit) {
  new Clicks(/** @type {HTMLElement} */ (document.querySelector("[data-testid=stApp]")));
  vault.watchForFiles();
  takeStrayDrops();
  lightenRuns();
  vault.prune().catch(() => {});
  // In a frame that is the whole page, as on Community Cloud, the keys should work without a click.
  if (parent !== window && !new URLSearchParams(location.search).has("embed")) window.focus();
  return { address: new Address((kept) => emit("revisit", kept)), connection: new Connection(() => emit("hello")), returning: "" };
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

  /**
   * @param {{session: string, heard: number, blank: boolean, link: string, kept: import("./address.js").Kept,
   *   page: string, presenting: boolean, canUndo: boolean, canRedo: boolean,
   *   upload: import("./vault.js").Upload | null, forgotten: boolean, awaited: string | null}} data
   */
  load({ session, heard, blank, link, kept, page, presenting, canUndo, canRedo, upload, forgotten, awaited }) {
    this.page.connection.answered();
    this.results.hidden = page === "dataset";
    this.present.textContent = presenting ? "Stop presenting" : "Present";
    this.undo.disabled = !canUndo;
    this.redo.disabled = !canRedo;
    this.undo.hidden = this.redo.hidden = this.lessons.hidden = presenting;
    document.body.classList.toggle("cl-presenting", presenting);
    outbox.page = page;
    if (session !== outbox.session) this.recover(session, kept, blank);
    else outbox.confirm(heard);
    if (!outbox.waiting.length && !awaited) this.page.address.write(kept, link);
    if (awaited && this.page.returning !== `${session} ${heard}`) this.sendBack(awaited);
    this.page.returning = awaited ? `${session} ${heard}` : "";
    if (forgotten) vault.forgetAll().catch(() => {});
    else if (upload) this.keep(upload);
  }

  /** @param {import("./vault.js").Upload} upload */
  keep(upload) {
    const content = upload.id;
    vault.secure(upload).then((kept) => kept || this.emit("copy", { content }), () => this.emit("unkept", { content }));
  }

  /** Put a kept file into the uploader that ui/panels/data/browser_copy.py shows for it. @param {string} id */
  async sendBack(id) {
    const content = await vault.fetchKept(id).catch(() => undefined);
    if (!content) return this.emit("missing");
    const files = new DataTransfer();
    files.items.add(new File([content], "kept"));
    const attempt = () => {
      const input = /** @type {HTMLInputElement | null} */ (document.querySelector(`.st-key-awaited_${id} input:enabled`));
      if (!input) return void (this.page.returning && setTimeout(attempt, 50));
      input.files = files.files;
      input.dispatchEvent(new Event("change", { bubbles: true }));
    };
    attempt();
  }

  /**
   * A reload or a restarted server starts a new session. Hand back what this tab had and its link did not.
   * @param {string} session @param {import("./address.js").Kept} kept @param {boolean} blank
   */
  recover(session, kept, blank) {
    const earlier = this.page.address.earlier();
    // A fresh visit to the bare address finds its upload set aside. In a frame, a reload looks the same as that.
    const goesOn = Boolean(outbox.session) || isReturn() || (blank && (parent !== window || !earlier?.file));
    const { state, drawing, file, content } = earlier ?? kept;
    const unheard = outbox.restart(session);
    const differs = goesOn && (state !== kept.state || file !== kept.file);
    if (differs || drawing || file !== kept.file) this.emit("recover", { state: differs ? state : "", drawing, file, content });
    for (const { from, type, ...details } of unheard) outbox.post(from, type, details);
  }

  close() {
    this.listening.abort();
    this.element.remove();
  }
}
