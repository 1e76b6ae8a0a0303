// Says what the browser really keeps of uploads, with the buttons that change it.
import { button, make } from "../dom.js";
import { clearEverything, forget, isForgetting } from "../shell/forgetting.js";
import { vault } from "../shell/vault.js";

const EXPIRY = "Otherwise it is deleted when the app is next opened here, a day or more after its last use.";
const QUESTION = "Delete every file, drawing, course and setting that this browser keeps for Cluster Lab? All its tabs start afresh.";

/** @param {boolean} drawn whether the pad or a course has uploaded rows @returns {[string, string]} the words, and the button's label */
function status(drawn) {
  const { needed, unkept, stored } = vault;
  if (isForgetting()) return ["Deleting the copies…", ""];
  if (!needed.length && !drawn) {
    const count = new Set(stored.map(({ id }) => id.split(" ").pop())).size;
    return [count ? `This browser still has ${count > 1 ? `${count} files` : "a file"} from earlier or from another tab.` : "", ""];
  }
  const [files, them] = needed.length > 1 ? ["your files", "them"] : [needed.length ? "your file" : "your drawing", "it"];
  if (!vault.keeping) {
    const elsewhere = needed.some(({ id }) => vault.any(id)) ? " Another open tab has its own." : "";
    return [`This tab keeps no copy of ${files}, so a reload would lose ${them}.${elsewhere}`, "Keep a copy"];
  }
  const refused = unkept.filter(({ id }) => vault.refused.has(id)).map(({ name }) => name);
  if (refused.length) return [`This browser refused to keep a copy of ${refused.join(" and ")}, which a reload would lose.`, "Try again"];
  if (unkept.length) return [`This browser is making a copy of ${files}…`, "Forget it"];
  return [`This browser keeps a copy of ${files}, so that a reload loses nothing.`, "Forget it"];
}

export class Stored {
  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.drawn = this.asking = false;
    this.text = make("p", { class: "cl-remark", role: "status" });
    this.button = button("Forget it", () => (this.button.textContent === "Forget it" ? forget() : vault.allow(true)));
    this.clear = button("Clear everything", () => (this.asking ? clearEverything() : this.ask(true)));
    this.clear.title = "For a shared computer";
    this.cancel = button("Cancel", () => this.ask(false));
    const buttons = make("div", {}, this.button, this.cancel, this.clear);
    this.element = parent.appendChild(make("div", { class: "cl-root cl-stored" }, this.text, buttons));
    this.listening = new AbortController();
    vault.addEventListener("change", () => this.show(), { signal: this.listening.signal });
  }

  /** @param {{drawn: boolean}} data */
  load({ drawn }) {
    this.drawn = drawn;
    this.show();
  }

  /** @param {boolean} asking */
  ask(asking) {
    this.asking = asking;
    this.show();
    (asking ? this.cancel : this.clear).focus();
  }

  show() {
    const [words, label] = this.asking ? [QUESTION, ""] : status(this.drawn);
    if (this.text.textContent !== words) this.text.textContent = words;
    this.button.textContent = label;
    this.button.title = label === "Forget it" ? EXPIRY : "";
    this.button.hidden = !label;
    this.cancel.hidden = !this.asking;
    this.clear.textContent = this.asking ? "Yes, clear everything" : "Clear everything";
  }

  close() {
    this.listening.abort();
    this.element.remove();
  }
}
