// The selection as chips, and what can be done with it.
import { make } from "../dom.js";
import { labelOf, replacing } from "./conditions.js";
import { button, iconButton } from "./controls.js";

export class Chips {
  /** @param {import("./explorer.js").Explorer} explorer */
  constructor(explorer) {
    this.explorer = explorer;
    this.chips = make("div", { class: "ex-chips", role: "group", "aria-label": "Selection" });
    this.actions = make("div", { class: "ex-actions" });
    this.element = make("div", { class: "ex-selection" }, this.chips, this.actions);
    this.offered = "";
  }

  draw() {
    const { explorer } = this;
    const { view, columns, selected, cue, host, count } = explorer;
    /** @param {Explore.Condition} condition */
    const label = (condition) => (condition.negated ? "Not " : "") + labelOf(condition, columns);
    const chips = view.selection.map((condition) => {
      /** @param {Explore.Condition} [next] */
      const put = (next) => explorer.change({ selection: replacing(explorer.view.selection, condition, next) });
      const invert = Object.assign(button("", () => put({ ...condition, negated: !condition.negated }), label(condition)), { title: `${label(condition)}. Click for the opposite.` });
      return make("span", { class: "ex-chip" }, invert, iconButton("close", `Remove ${label(condition)}`, () => put()));
    });
    if (view.held.length) {
      const text = `Held: ${view.held.map(label).join(", ")}`;
      chips.unshift(make("span", { class: "ex-chip ex-held" }, make("span", { title: text }, text), iconButton("close", "Stop comparing", () => explorer.change({ held: [] }))));
    }
    const clear = chips.length > 1 ? [button("ex-link", () => explorer.change({ selection: [], held: [] }), "Clear")] : [];
    const hadFocus = this.chips.contains(document.activeElement);
    this.chips.replaceChildren(...chips, ...clear);
    if (hadFocus) (this.chips.querySelector("button") ?? explorer.map.canvas).focus({ preventScroll: true });

    const size = selected?.list.length ?? 0;
    this.element.classList.toggle("ex-empty", !chips.length);
    this.actions.hidden = !size;
    const offered = JSON.stringify([cue.actions, size < count]);
    if (offered === this.offered) return;
    this.offered = offered;
    const compare = button("ex-button", () => explorer.change({ held: explorer.view.selection, selection: [] }), "Compare");
    this.actions.replaceChildren(
      ...cue.actions.map(({ label: text, help }) => {
        const act = () => {
          // What comes of it is told at the top of the page.
          explorer.toolbar.enlarge(false);
          for (let around = this.element.parentElement; around; around = around.parentElement) around.scrollTo({ top: 0 });
          host?.emit("explorer_action", { label: text, view: explorer.view });
        };
        return Object.assign(button("ex-button", act, text), { title: help, disabled: size === count });
      }),
      Object.assign(compare, { title: "Hold these rows, then select others to compare them with." }),
      iconButton("download", "Download the selected rows", () => explorer.downloadRows()),
    );
  }
}
