// A file on its way to the first screen's box.
import { PARTS } from "./streamlit.js";

const DOOR = ".st-key-door_table";

/** One dropped beside the box counts as dropped in it. The browser would leave the app to show it. */
export function takeStrayDrops() {
  for (const type of /** @type {const} */ (["dragover", "drop"])) {
    addEventListener(type, (event) => {
      const files = event.dataTransfer;
      if (!files?.types.includes("Files") || /** @type {HTMLElement} */ (event.target).closest?.(PARTS.dropzone)) return;
      event.preventDefault();
      const input = /** @type {HTMLInputElement | null} */ (document.querySelector(`${DOOR} input:enabled`));
      if (!input) files.dropEffect = "none";
      else if (type === "drop") {
        input.files = files.files;
        input.dispatchEvent(new Event("change", { bubbles: true }));
      }
    });
  }
}
