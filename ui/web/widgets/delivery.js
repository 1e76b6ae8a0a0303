// Takes a file from the server: one to save, or an upload to keep.
import { download } from "../dom.js";
import { vault } from "../shell/vault.js";
import { splitText } from "../player/wire.js";

let last = "";

export class Delivery {
  /** @param {HTMLElement} parent @param {Emit} emit */
  constructor(parent, emit) {
    this.element = parent;
    this.emit = emit;
  }

  /** @param {Uint8Array} bytes */
  async load(bytes) {
    const [text, content] = splitText(bytes);
    const { id, name, keep } = JSON.parse(text);
    if (id === last) return;
    last = id;
    const file = new Blob([content.slice()]);
    if (keep) await vault.receive(keep, file);
    else download(file, name);
    this.emit("delivered", { file: id });
  }

  close() {}
}
