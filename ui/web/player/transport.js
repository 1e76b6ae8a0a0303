// The play bar and the keys that work it.
import { button, icon, make } from "../dom.js";
import { Temperatures } from "./timeline.js";

/** @typedef {import("./player.js").Player} Player */

export class Transport {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    /** @type {typeof button} */
    const key = (label, order, picture) => button(label, () => player.obey(order), picture);
    this.toggle = key("Play", () => player.toggle(), "play");
    this.toggle.classList.add("cl-primary");
    this.slider = make("input", { type: "range", min: 0, class: "cl-scrub" });
    this.slider.oninput = () => player.seek(player.timeline.fromNotch(this.slider.valueAsNumber));
    this.count = make("span", { class: "cl-count" });
    this.typed = make("input", { type: "text", inputmode: "decimal", "aria-label": "Exact τ", size: 7 });
    this.typed.onchange = () => {
      const tau = Number(this.typed.value.replace(",", "."));
      if (tau > 0 && tau < Infinity) player.seek(tau);
      else player.say("τ must be a number above 0, such as 0.5 or 1e-3.");
    };
    this.exact = make("label", { class: "cl-exact" }, "τ", this.typed);
    this.speed = make("select", { "aria-label": "Speed", class: "cl-button" },
      ...[0.25, 0.5, 1, 2, 4].map((value) => make("option", { value }, `${value}×`)));
    this.speed.value = "1";
    this.element = make("div", { class: "cl-transport", role: "group", "aria-label": "Play bar" },
      key("First step", () => player.seek(player.timeline.fromNotch(0)), "first"),
      key("Step back", () => player.step(-1), "back"),
      this.toggle,
      key("Step forward", () => player.step(1), "forward"),
      key("Last step", () => player.seek(player.timeline.fromNotch(Infinity)), "last"),
      this.slider, this.count, this.exact, this.speed);
  }

  /** Show the controls that the player's timeline needs. */
  fit() {
    const { timeline } = this.player;
    this.element.hidden = timeline.notches === 0;
    this.slider.max = String(timeline.notches);
    this.slider.ariaLabel = timeline.name;
    this.count.hidden = timeline instanceof Temperatures;
    this.exact.hidden = !this.count.hidden;
  }

  update() {
    const { timeline, position, playing, scene } = this.player;
    const name = scene.counter?.[position];
    this.slider.value = String(timeline.toNotch(position));
    this.slider.ariaValueText = name ?? String(position);
    if (this.count.hidden) this.typed.value = String(position);
    else this.count.textContent = name ?? `${position} / ${timeline.last}`;
    const label = playing ? "Pause" : "Play";
    if (this.toggle.title === label) return;
    this.toggle.title = this.toggle.ariaLabel = label;
    this.toggle.replaceChildren(icon(playing ? "pause" : "play"));
  }

  /** Keys work wherever the focus is, unless the focused control has its own use for them.
   * @param {KeyboardEvent} event */
  onKey(event) {
    const { player } = this;
    const target = /** @type {HTMLElement} */ (event.target);
    if (event.altKey || event.ctrlKey || event.metaKey) return;
    if (target.closest?.("textarea, [role=listbox], [role=menu], [role=grid]")) return;
    if (document.querySelector("[role=dialog][aria-modal=true]")) return;
    const paging = event.key === "PageUp" || event.key === "PageDown";
    const clicking = paging && player.banner.lesson;
    if (this.element.hidden && !clicking) return;
    const busy = "input, select, [role=slider], [role=radio], [role=tab]" + (event.key === " " ? ", button, summary" : "");
    if (!paging && target !== this.slider && target.closest?.(busy)) return;
    const move = { ArrowRight: 1, PageDown: 1, ArrowLeft: -1, PageUp: -1, Home: -Infinity, End: Infinity }[event.key];
    if (event.key === " ") player.obey(() => player.toggle());
    else if (move && clicking) player.banner.press(move);
    else if (move) player.obey(() => player.step(move));
    else return;
    event.preventDefault();
  }
}
