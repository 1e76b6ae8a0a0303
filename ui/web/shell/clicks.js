// A click on a button acts on what is in the boxes, and acts once.
// A typed value leaves for the server only as its box loses the focus, which the same press causes. The click
// would overtake it, and reach a button, a link or a picture that was made from the old value. So it waits.
import { outbox } from "./outbox.js";
import { isRunning, watchRuns, withParts } from "./streamlit.js";

const STREAMLITS = withParts(":--button button, :--submit button");
/** Stop must never wait for the work that it is to stop. */
const BUTTONS = `:is(${STREAMLITS}, .cl-root button):not([class*=st-key-status_] *)`;
/** A form sends its boxes with its button, and our own boxes need no server. */
const BOXES = withParts(":is(input, textarea):is(:--text-input *, :--number-input *, :--text-area *):not(:--form *)");
const LOOK_MILLISECONDS = 20;
const MOST_LOOKS = 50;

const pause = () => new Promise((done) => setTimeout(done, LOOK_MILLISECONDS));
const focusedBox = () => /** @type {HTMLElement | null} */ (document.activeElement?.closest(BOXES));
/** @param {Event} event */
const buttonOf = ({ target }) => /** @type {HTMLButtonElement | null} */ (/** @type {Element} */ (target).closest(BUTTONS));

/** A way to find a button again, since Streamlit makes a dialog anew in every run. @param {HTMLButtonElement} button */
function finder(button) {
  const name = button.ariaLabel ?? button.textContent;
  const alike = () => [...document.querySelectorAll(BUTTONS)].filter((each) => (each.ariaLabel ?? each.textContent) === name);
  const place = alike().indexOf(button);
  return () => (button.isConnected ? button : alike().at(place));
}

export class Clicks {
  constructor() {
    /** Whether a typed value may be unanswered, and whether a run has begun since. */
    this.typed = this.begun = false;
    /** @type {{find: () => Element | undefined, click: MouseEvent}[]} */
    this.held = [];
    watchRuns(() => {
      if (isRunning()) this.begun = true;
      else if (this.begun) this.typed = false;
    });
    addEventListener("change", ({ target }) => {
      if (/** @type {Element} */ (target).matches(BOXES)) Object.assign(this, { typed: true, begun: false });
    }, true);
    // The box keeps the focus until the click, or the answer could take the button from under a slow press.
    addEventListener("mousedown", (event) => focusedBox() && buttonOf(event) && event.preventDefault(), true);
    addEventListener("click", (event) => this.onClick(event), true);
  }

  /** @param {MouseEvent} click */
  onClick(click) {
    const button = buttonOf(click);
    if (!button || click === this.held[0]?.click) return;
    if (focusedBox()) button.focus();
    // Our own buttons, such as Undo, are meant to be clicked in quick succession.
    const doubled = click.detail > 1 && button.matches(STREAMLITS);
    if (!doubled && !this.typed && !this.held.length) return;
    click.stopPropagation();
    if (!doubled && this.held.push({ find: finder(button), click: new MouseEvent("click", click) }) === 1) this.release();
  }

  async release() {
    document.body.classList.add("cl-holding");
    while (this.held.length) {
      await this.answer();
      const { find, click } = this.held[0];
      for (let looks = 0; looks < MOST_LOOKS && !find(); looks++) await pause();
      find()?.dispatchEvent(click);
      this.held.shift();
    }
    document.body.classList.remove("cl-holding");
  }

  /** Wait until the page shows all that was sent. Streamlit sends every widget's value with each event. */
  async answer() {
    const player = () => /** @type {{widget: import("../player/player.js").Player} | null} */ (document.querySelector(".cl-player"))?.widget;
    await pause(); // In one message with a dialog's value, the event would run only the dialog.
    outbox.post("player", "typed");
    while (outbox.waiting.length || isRunning() || player()?.isWaiting()) await pause();
    this.typed = false;
  }
}
