// Says what the browser really keeps of this tab's uploads, with the button that changes it.
import { button, make } from "../dom.js";
import { vault } from "../shell/vault.js";

const EXPIRY = "Otherwise it is deleted when the app is next opened here, a day or more after its last use.";

function status() {
  const { needed, unkept } = vault;
  const [files, them] = needed.length > 1 ? ["your files", "them"] : ["your file", "it"];
  if (!vault.keeping) {
    const elsewhere = needed.some(({ id }) => vault.any(id));
    return [`This tab keeps no copy of ${files}${elsewhere ? ", though another tab has its own" : `, so a reload would lose ${them}`}.`, "Keep a copy"];
  }
  const refused = unkept.filter(({ id }) => vault.refused.has(id)).map(({ name }) => name);
  if (refused.length) return [`This browser refused to keep a copy of ${refused.join(" and ")}, which a reload would lose.`, "Try again"];
  if (unkept.length || !needed.length) return [`This browser is making a copy of ${files}…`, "Forget it"];
  return [`This browser keeps a copy of ${files}, so that a reload loses nothing.`, "Forget it"];
}

export class Stored {
  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.text = make("p", { class: "cl-remark" });
    this.button = button("Forget it", () => vault.allow(this.button.textContent !== "Forget it"));
    this.element = parent.appendChild(make("div", { class: "cl-root cl-stored" }, this.text, this.button));
    this.listening = new AbortController();
    vault.addEventListener("change", () => this.load(), { signal: this.listening.signal });
  }

  load() {
    [this.text.textContent, this.button.textContent] = status();
    this.button.title = this.button.textContent === "Forget it" ? EXPIRY : "";
  }

  close() {
    this.listening.abort();
    this.element.remove();
  }
}
