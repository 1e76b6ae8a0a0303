// A known label against the segments: how many rows of each level are in each.
import { make } from "../dom.js";
import { percent, whole } from "./column.js";
import { withLevels } from "./conditions.js";
import { button, swatch } from "./controls.js";
import { countLevels } from "./counts.js";

/** Nothing unless the colour is a column of levels. @param {import("./explorer.js").Explorer} explorer */
export function crossTable(explorer) {
  const { colouring, segment, cue, charts } = explorer;
  const { column, entries } = colouring;
  if (column.isNumeric || column.spec.isMade) return [];
  const headings = entries.map(({ label, ink }) => make("th", { scope: "col", title: label }, swatch(colouring.colours[ink]), make("span", {}, label)));
  const lines = cue.segments.map(({ name }, at) => {
    const counts = countLevels(column, charts.groups[at]);
    const cells = entries.map(({ level, label }) => {
      const count = counts[level === null ? column.levels.length : column.levels.indexOf(level)];
      const select = () => explorer.change({ selection: withLevels(withLevels([], segment.name, [segment.levels[at]]), column.name, [level]) });
      const share = count / charts.groups[at].length;
      const cell = make("td", { title: `${label}: ${percent(share)} of ${name}` }, count ? button("", select, whole(count)) : "");
      cell.style.setProperty("--share", `${Math.round(30 * share) || 0}%`);
      return cell;
    });
    return make("tr", {}, make("th", { scope: "row", title: name }, name), ...cells);
  });
  const table = make("table", {}, make("caption", {}, `Segments by ${column.title}`), make("thead", {}, make("tr", {}, make("td"), ...headings)), make("tbody", {}, ...lines));
  return [table];
}
