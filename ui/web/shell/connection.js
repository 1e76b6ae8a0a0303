// Says when the server is out of reach, and asks for a run when it is back. Streamlit alone would do neither.
import { make } from "../dom.js";
import { dismissOutageDialog, isDisconnected, watchConnection } from "./streamlit.js";

const SILENCE_MILLISECONDS = 4000;

/** @param {string[]} unkept */
function message(unkept) {
  return unkept.length
    ? `The connection is lost. This tab has no copy of ${unkept.join(" or ")}, which a reload or a restart of the server would lose.`
    : "The connection is lost. Your work is kept in this browser, and comes back by itself when the server does.";
}

export class Connection {
  /** @param {() => void} onBack */
  constructor(onBack) {
    this.onBack = onBack;
    this.banner = make("div", { class: "cl-notice cl-warning cl-offline", role: "alert" });
    this.silent = false;
    this.lost = false;
    this.timer = 0;
    this.dialogs = new MutationObserver(dismissOutageDialog);
    watchConnection(() => this.update());
    // A socket on dead Wi-Fi stays open for minutes, so an action that gets no answer is followed by a knock.
    for (const type of ["click", "change"]) {
      document.addEventListener(type, ({ target }) => {
        if (!(/** @type {HTMLElement} */ (target).closest(".cl-player"))) this.expectAnswer();
      }, true);
    }
    addEventListener("offline", () => this.knock());
  }

  /** @param {string[]} unkept the names of what the browser does not keep */
  promise(unkept) {
    if (this.banner.textContent !== message(unkept)) this.banner.textContent = message(unkept);
  }

  expectAnswer() {
    this.timer ||= setTimeout(() => this.knock(), SILENCE_MILLISECONDS);
  }

  /** The server has been heard from. */
  answered() {
    clearTimeout(this.timer);
    this.timer = 0;
    this.silent = false;
    this.update();
  }

  async knock() {
    const signal = AbortSignal.timeout(2 * SILENCE_MILLISECONDS);
    const reached = await fetch("_stcore/health", { cache: "no-store", signal }).then(() => true, () => false);
    if (reached) return this.answered();
    this.silent = true;
    this.timer = 0;
    this.expectAnswer();
    this.update();
  }

  update() {
    const lost = this.silent || isDisconnected();
    if (lost === this.lost) return;
    this.lost = lost;
    if (lost) {
      this.dialogs.observe(document.body, { childList: true, subtree: true });
      return document.body.prepend(this.banner);
    }
    this.dialogs.disconnect();
    this.banner.remove();
    this.onBack();
  }
}
