// Text with a button that copies it, on plain http:// too, where browsers withhold navigator.clipboard.
import { button, make } from "../dom.js";

export class Copyable {
  /** @param {HTMLElement} parent */
  constructor(parent) {
    this.text = make("code", { tabindex: 0 });
    this.button = button("Copy", () => {
      getSelection()?.selectAllChildren(this.text);
      this.button.textContent = document.execCommand("copy") ? "Copied" : "Press Ctrl+C";
    });
    this.button.ariaLabel = "Copy";
    this.element = parent.appendChild(make("div", { class: "cl-root cl-copy" }, this.text, this.button));
  }

  /** @param {{text: string}} data */
  load({ text }) {
    if (this.text.textContent === text) return;
    this.text.textContent = text;
    this.button.textContent = "Copy";
  }

  close() {
    this.element.remove();
  }
}
