// A column of levels or tags: a bar for each, which selects its rows.
import { make } from "../dom.js";
import { MISSING, percent, whole } from "./column.js";
import { levelsOn, togglingLevel } from "./conditions.js";
import { button, setText } from "./controls.js";

const [FEW, MANY] = [5, 60];

export class Bars {
  /** @param {import("./charts.js").Charts} charts @param {import("./column.js").Column} column */
  constructor(charts, column) {
    this.charts = charts;
    this.column = column;
    this.list = make("div");
    this.isOpen = false;
    this.more = button("ex-link", () => {
      this.isOpen = !this.isOpen;
      this.draw(charts.drawing(column), true);
    });
    this.element = make("div", { class: "ex-chart", role: "group", "aria-label": column.title },
      make("div", { class: "ex-chart-title" }, make("b", { title: column.title }, column.title), this.more), this.list);
    /** @type {{level: number, element: HTMLElement, back: HTMLElement, front: HTMLElement, share: HTMLElement}[]} */
    this.bars = [];
  }

  /** @param {number} level */
  bar(level) {
    const { charts, column } = this;
    const [back, front, share, label] = [make("i"), make("i"), make("small"), column.labels[level] ?? MISSING];
    const toggle = () => charts.select(togglingLevel(charts.explorer.view.selection, column.name, column.levels[level] ?? null));
    const name = make("span", { title: label, class: level < column.levels.length ? "" : "ex-missing" }, label);
    return { level, back, front, share, element: button("ex-bar", toggle, name, make("span", {}, back, front), share) };
  }

  /** The commonest levels. While some are being chosen, the others keep their places. @param {import("./charts.js").Drawing} drawing */
  arrange({ back, front }) {
    const { column } = this;
    const chosen = levelsOn(this.charts.explorer.view.selection, column.name);
    const present = [...back.counts.keys()].filter((level) => back.counts[level] || front?.counts[level]);
    const most = this.isOpen ? MANY : present.length === FEW + 1 ? FEW + 1 : FEW;
    const lead = present.length > most && front ? front.counts : back.counts;
    const levels = present.toSorted((a, b) => lead[b] - lead[a] || back.counts[b] - back.counts[a]).slice(0, most);
    if (column.spec.isOrdered) levels.sort((a, b) => a - b);
    this.more.hidden = present.length <= FEW + 1;
    setText(this.more, this.isOpen ? "fewer" : `${whole(present.length - most)} more`);
    if (chosen && this.charts.isInUse && levels.length === this.bars.length) return;
    if (String(levels) === String(this.bars.map(({ level }) => level))) return;
    this.bars = levels.map((level) => this.bar(level));
    this.list.replaceChildren(...this.bars.map(({ element }) => element));
  }

  /** @param {import("./charts.js").Drawing} drawing @param {boolean} isSettled */
  draw(drawing, isSettled) {
    if (isSettled || !this.bars.length) this.arrange(drawing);
    const { stacked, back, front } = drawing;
    const chosen = levelsOn(this.charts.explorer.view.selection, this.column.name);
    /** @param {import("./charts.js").Series | null} series @param {number} level */
    const shareOf = (series, level) => (series?.size ? series.counts[level] / series.size : 0);
    const top = Math.max(...this.bars.flatMap(({ level }) => [shareOf(back, level), shareOf(front, level)])) || 1;
    for (const bar of this.bars) {
      const [behind, ahead] = [shareOf(back, bar.level), shareOf(front, bar.level)];
      let filled = 0;
      const stripes = () => stacked.map(({ counts, colour }) => `${colour} 0 ${(100 * (filled += counts[bar.level])) / back.counts[bar.level]}%`);
      Object.assign(bar.back.style, { scale: `${behind / top} 1`, opacity: back.rows ? 0.6 : 1, background: front ? back.colour : `linear-gradient(to right, ${stripes()})` });
      Object.assign(bar.front.style, { scale: `${ahead / top} 1`, background: front?.colour ?? "" });
      setText(bar.share, percent(front ? ahead : behind));
      bar.element.title = front ? `${percent(ahead)} against ${percent(behind)}` : `${whole(back.counts[bar.level])} rows`;
      bar.element.setAttribute("aria-pressed", String(chosen?.levels.includes(this.column.levels[bar.level] ?? null) === !chosen?.negated));
    }
  }
}
