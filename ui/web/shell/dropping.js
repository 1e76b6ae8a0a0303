// A file on its way to the first screen's box.
import { PARTS, loadPlotlyEarly } from "./streamlit.js";

const DOOR = ".st-key-door_table";

/** The answer has a map, whose code can load while the file is being chosen. */
export function expectAnswer() {
  for (const type of ["click", "dragenter"]) {
    addEventListener(type, ({ target }) => /** @type {HTMLElement} */ (target).closest?.(DOOR) && loadPlotlyEarly(), true);
  }
}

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
