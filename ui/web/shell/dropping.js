// A file dropped beside the first screen's box counts as dropped in it. The browser would leave the app to show it.
import { PARTS } from "./streamlit.js";

export function takeStrayDrops() {
  for (const type of /** @type {const} */ (["dragover", "drop"])) {
    addEventListener(type, (event) => {
      const files = event.dataTransfer;
      if (!files?.types.includes("Files") || /** @type {HTMLElement} */ (event.target).closest?.(PARTS.dropzone)) return;
      event.preventDefault();
      const input = /** @type {HTMLInputElement | null} */ (document.querySelector(".st-key-door_table input:enabled"));
      if (!input) files.dropEffect = "none";
      else if (type === "drop") {
        input.files = files.files;
        input.dispatchEvent(new Event("change", { bubbles: true }));
      }
    });
  }
}
