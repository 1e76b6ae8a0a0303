// Keeping the tab's work, and handing it to a new session. ui/session/recovery.py is the other side.
import { Address } from "./address.js";
import { listenToOtherTabs } from "./forgetting.js";
import { linkInFragment, wasOpened, watchFragment } from "./fragment.js";
import { isReturn, keep, recall } from "./kept.js";
import { outbox } from "./outbox.js";
import { tabs } from "./tabs.js";
import { vault } from "./vault.js";
import { withheldAt, withhold } from "./withheld.js";

/** @typedef {import("./address.js").Kept} Kept */
/** @typedef {{session: string, heard: number, blank: boolean, link: string, kept: Kept, withheld: import("./withheld.js").Withheld,
 *   drawn: boolean, uploads: import("./vault.js").Upload[], awaited: string | null}} News */

/** An entry of the history, with what it withheld unless that has been forgotten. @param {Kept} kept */
function whole(kept) {
  return { ...kept, forgotten: !vault.keeping, withheld: vault.keeping ? withheldAt(kept) : null };
}

export class Recovery {
  /** @param {Emit} emit @param {(unkept: string[]) => void} onChange told the names of what a reload would lose */
  constructor(emit, onChange) {
    this.emit = emit;
    tabs.open();
    this.address = new Address((kept) => emit("revisit", whole(kept)));
    /** @type {News | null} */
    this.news = null;
    /** The request for a file that has been answered. */
    this.answered = "";
    /** @type {(import("./outbox.js").Letter & {drawn?: boolean}) | null} the last stroke that the server has not heard, which holds the whole pad */
    this.stroke = recall("stroke");
    this.strokeIsKept = this.restIsKept = true;
    /** Whether the server has answered since a file was last chosen. */
    this.isAnswered = true;
    vault.open((content) => emit("copy", { content }));
    listenToOtherTabs();
    watchFragment((link) => emit("link", { link }));
    addEventListener("change", ({ target }) => {
      const input = /** @type {HTMLInputElement} */ (target);
      if (!input.closest(".st-key-awaited")) this.expect(input.files?.[0]);
    }, true);
    addEventListener("drop", ({ dataTransfer }) => this.expect(dataTransfer?.files[0]), true);
    vault.addEventListener("change", () => {
      if (this.withholdsDrawing) keep("stroke", null);
      this.write();
      onChange(this.unkept);
    });
    outbox.onChange = () => {
      this.keepStroke();
      onChange(this.unkept);
    };
  }

  /** A reload may come before the file is kept, and must then say so. @param {File | undefined} file */
  expect(file) {
    if (!file) return;
    vault.chosen = file;
    this.isAnswered = false;
    keep("coming", file.name);
  }

  /** @param {News} news */
  load(news) {
    this.isAnswered = true;
    const { session, heard, awaited, uploads } = (this.news = news);
    if (session !== outbox.session) this.begin(news);
    else outbox.confirm(heard);
    const request = awaited ? `${session} ${heard} ${awaited}` : "";
    if (awaited && request !== this.answered) this.sendBack(awaited);
    this.answered = request;
    if (awaited || outbox.waiting.some(({ type }) => type === "recover")) return;
    outbox.release();
    vault.tend(uploads);
  }

  /** The entry stays as it is while it holds more than the server does, or the new state could not be brought back. */
  write() {
    if (!this.news || this.news.awaited || outbox.waiting.length || vault.isClosed) return;
    if (vault.isBusy) return void keep("coming", vault.unkept[0].name);
    const { kept, link, withheld } = this.news;
    this.restIsKept = !vault.keeping || withhold(kept, withheld);
    this.address.write(kept, link);
    if (this.isAnswered) keep("coming", null);
  }

  keepStroke() {
    const stroke = [...outbox.held, ...outbox.waiting].findLast(({ type }) => type === "stroke") ?? null;
    if (stroke === this.stroke) return;
    this.stroke = stroke;
    this.strokeIsKept = keep("stroke", stroke && !this.withholdsDrawing ? { ...stroke, drawn: this.news?.drawn } : null) || !stroke;
  }

  /** Whether the pad holds uploaded rows, which the visitor does not want kept. */
  get withholdsDrawing() {
    return !vault.keeping && Boolean(this.news?.drawn);
  }

  get unkept() {
    const drawing = this.withholdsDrawing ? ["your drawing"] : this.strokeIsKept ? [] : ["your last strokes"];
    return [...vault.unkept.map(({ name }) => name), ...drawing, ...(this.restIsKept ? [] : ["your changes to it"])];
  }

  /** A reload or a restarted server starts a new session. Hand it what this tab had. @param {News} news */
  begin({ session, blank }) {
    const [earlier, reloaded] = [this.address.earlier(), !outbox.session];
    const fragment = linkInFragment();
    const link = fragment !== null && earlier && parent !== window && wasOpened(fragment) ? null : fragment;
    const isSame = earlier?.link === new URLSearchParams(location.search).get("s");
    // A fresh visit to the bare address finds its upload set aside. In a frame, a reload looks the same as that.
    const hadUpload = Boolean(earlier?.content);
    const returns = !reloaded || isSame || isReturn() || (blank && (parent !== window || !hadUpload));
    const goesOn = Boolean(earlier) && link === null && returns;
    const kept = earlier && whole(earlier);
    // A stroke holds the whole pad, so it is forgotten with the rows that the pad began from.
    const stroke = reloaded && (kept?.withheld || !this.stroke?.drawn) ? this.stroke : null;
    vault.asked.clear();
    outbox.restart(session, stroke ? [Object.assign(stroke, { aside: !goesOn })] : []);
    // The server shows nothing until it has this, even if there is nothing to bring back.
    this.emit("recover", { ...kept, goesOn, link, coming: returns ? recall("coming") : null });
  }

  /** Put a kept file into the uploader that ui/panels/data/browser_copy.py shows for it. @param {string} id */
  async sendBack(id) {
    const content = await vault.fetch(id);
    const bytes = await content?.arrayBuffer().catch(() => undefined);
    if (!bytes) return this.emit("missing", { content: id });
    const files = new DataTransfer();
    files.items.add(new File([bytes], "kept"));
    const attempt = () => {
      const input = /** @type {HTMLInputElement | null} */ (document.querySelector(`.st-key-awaited_${id} input:enabled`));
      if (!input) return void (this.news?.awaited === id && setTimeout(attempt, 50));
      input.files = files.files;
      input.dispatchEvent(new Event("change", { bubbles: true }));
    };
    attempt();
  }
}
