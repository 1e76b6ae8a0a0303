// Keeping the tab's work, and handing it to a new session. ui/session/recovery.py is the other side.
import { Address } from "./address.js";
import { isReturn, keep, recall } from "./kept.js";
import { outbox } from "./outbox.js";
import { vault } from "./vault.js";

/** @typedef {import("./address.js").Kept} Kept */
/** @typedef {{session: string, heard: number, blank: boolean, link: string, kept: Kept,
 *   uploads: import("./vault.js").Upload[], awaited: string | null}} News */

export class Recovery {
  /** @param {Emit} emit @param {(unkept: string[]) => void} onChange told the names of what a reload would lose */
  constructor(emit, onChange) {
    this.emit = emit;
    this.address = new Address((kept) => emit("revisit", kept));
    /** @type {News | null} */
    this.news = null;
    /** The request for a file that has been answered. */
    this.answered = "";
    /** @type {import("./outbox.js").Letter | null} the last stroke that the server has not heard, which holds the whole pad */
    this.stroke = recall("stroke");
    this.strokeIsKept = true;
    vault.open((content) => emit("copy", { content }));
    vault.addEventListener("change", () => {
      this.write();
      onChange(this.unkept);
    });
    outbox.onChange = () => {
      this.keepStroke();
      onChange(this.unkept);
    };
  }

  /** @param {News} news */
  load(news) {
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
    if (!this.news || this.news.awaited || outbox.waiting.length || vault.isBusy) return;
    const { kept, link } = this.news;
    const withoutRows = { ...kept, state: kept.private ? "" : kept.state, aside: kept.aside?.filter((part) => !part.private) };
    this.address.write(vault.keeping ? kept : withoutRows, link);
  }

  keepStroke() {
    const stroke = [...outbox.held, ...outbox.waiting].findLast(({ type }) => type === "stroke") ?? null;
    if (stroke === this.stroke) return;
    this.stroke = stroke;
    this.strokeIsKept = keep("stroke", this.withholdsDrawing ? null : stroke) || !stroke;
  }

  /** Whether the pad holds uploaded rows, which the visitor does not want kept. */
  get withholdsDrawing() {
    return !vault.keeping && Boolean(this.news?.kept.aside?.some((part) => part.private));
  }

  get unkept() {
    const drawing = this.withholdsDrawing ? ["your drawing"] : this.strokeIsKept ? [] : ["your last strokes"];
    return [...vault.unkept.map(({ name }) => name), ...drawing];
  }

  /** A reload or a restarted server starts a new session. Hand it what this tab had. @param {News} news */
  begin({ session, kept, blank }) {
    const [earlier, reloaded] = [this.address.earlier(), !outbox.session];
    const isSame = earlier?.state === kept.state && earlier.content === kept.content;
    // A fresh visit to the bare address finds its upload set aside. In a frame, a reload looks the same as that.
    const hadUpload = Boolean(earlier?.content);
    const goesOn = !reloaded || isSame || isReturn() || (blank && (parent !== window || !hadUpload));
    vault.asked.clear();
    outbox.restart(session, reloaded && this.stroke ? [Object.assign(this.stroke, { aside: !goesOn })] : []);
    if (earlier && JSON.stringify({ ...earlier, session, step: kept.step }) !== JSON.stringify(kept)) {
      this.emit("recover", { ...earlier, goesOn });
    }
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
