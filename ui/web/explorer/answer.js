// What is said beside the map: how to begin, who the selected rows are, or the marked row and those most like it.
import { greatest } from "d3-array";
import { make } from "../dom.js";
import { MISSING, percent, whole } from "./column.js";
import { keyOf, levelsOn } from "./conditions.js";
import { button, icon, iconButton, swatch } from "./controls.js";
import { received } from "./parts.js";
import { sketch } from "./sketch.js";

/** @typedef {import("./explorer.js").Explorer} Explorer */

const ALIKE = 8;
/** A search that finds no more than this lists its rows. */
const LISTED = 30;

/** The rows nearest to one, by the columns as they were clustered. @param {ArrayLike<number>[]} axes @param {number} row */
export function mostAlike(axes, row) {
  const distances = new Float64Array(axes[0].length);
  for (const values of axes) for (let other = 0; other < distances.length; other++) distances[other] += (values[other] - values[row]) ** 2;
  /** @type {number[]} */
  const nearest = [];
  for (let other = 0; other < distances.length; other++) {
    if (other === row || (nearest.length === ALIKE && distances[other] >= distances[nearest[ALIKE - 1]])) continue;
    nearest.push(other);
    nearest.sort((a, b) => distances[a] - distances[b]).splice(ALIKE);
  }
  return nearest;
}

/** @param {Explorer} explorer @param {number[]} rows */
function rowList(explorer, rows) {
  // Rows may share a name, as cars of several years do, so each gets the value that best tells them apart.
  const numeric = explorer.rows.columns.filter(({ isNumeric, spec }) => isNumeric && !spec.role);
  const column = greatest(numeric, (each) => new Set(rows.map((row) => explorer.nameOf(row) + each.text(row))).size);
  return make("ol", { class: "ex-row-list" }, ...rows.map((row) => {
    const name = make("span", {}, explorer.nameOf(row));
    const values = make("small", {}, column?.text(row) ? `${column.title} ${column.write(column.numbers[row], "short")}` : "");
    return make("li", {}, Object.assign(button("", () => explorer.mark(row), swatch(explorer.colourOfSegment(row)), name, values), {
      onpointerenter: () => explorer.map.hover(row, false),
      onpointerleave: () => explorer.map.hover(-1),
    }));
  }));
}

/** @param {Explore.Cue} cue */
export function leftOut({ skipped }) {
  return skipped ? `${whole(skipped)} more ${skipped === 1 ? "was" : "were"} left out of the clustering.` : "";
}

/** @param {Explorer} explorer */
function invitation({ cue, count }) {
  const isTouch = matchMedia("(pointer: coarse)").matches;
  return [
    make("h3", {}, `Ask about these ${whole(count)} ${cue.noun}`),
    make("ul", { class: "ex-hints" },
      make("li", {}, icon("lasso"), isTouch ? "Tap the lasso and draw around points, to see what they have in common." : "Draw around points on the map to see what they have in common."),
      make("li", {}, icon("bars"), `Drag across a histogram, or ${isTouch ? "tap" : "click"} a bar or a name in the legend.`),
      make("li", {}, icon("point"), `${isTouch ? "Tap" : "Click"} a point, or search for it, to find the rows most like it.`)),
  ];
}

/** @param {Explorer} explorer */
function description(explorer) {
  const { selected, held, view, count, cue, host } = explorer;
  const size = selected?.list.length ?? 0;
  if (!selected) {
    return [make("h3", {}, `${whole(held?.list.length ?? 0)} held`), make("p", {}, "Now select other rows, or a segment in the legend, to see how the two differ.")];
  }
  const beside = held ? `against the ${whole(held.list.length)} held` : `${percent(size / count)} of ${whole(count)}`;
  const heading = make("h3", {}, `${whole(size)} ${size === 1 ? "row" : cue.noun}`, make("small", {}, beside));
  if (!size) return [heading, make("p", {}, view.selection.length > 1 ? "No row meets all of these conditions. Remove one of them." : "No row matches."), make("p", { class: "ex-quiet" }, leftOut(cue))];
  if (size <= LISTED && !held && view.selection.some(({ type }) => type === "search")) return [heading, rowList(explorer, [...selected.list])];
  if (!explorer.isSettled) return [heading];
  const key = keyOf([view.selection, view.held]);
  const words = received.words.find((each) => keyOf([each.selection, each.held]) === key) ?? (host ? null : sketch(explorer, selected));
  if (!words) return [heading, make("p", { class: "ex-quiet" }, "Putting it into words…")];
  return [
    heading,
    make("ul", { class: "ex-traits" }, ...words.traits.map((trait) => make("li", {}, trait))),
    ...(words.outcome ? [make("p", {}, make("b", {}, "Outcome "), words.outcome)] : []),
    ...(words.rule ? [make("p", { class: "ex-quiet" }, make("b", {}, "Rule "), words.rule)] : []),
  ];
}

/** Which segments the selected rows are in. @param {Explorer} explorer @param {Explore.Rows} rows */
function makeUp({ segment, cue, theme }, { list }) {
  const counts = new Uint32Array(cue.segments.length + 1);
  for (let at = 0; at < list.length; at++) counts[segment.codes[list[at]]]++;
  return make("div", { class: "ex-make-up" }, ...cue.segments.flatMap((each, at) => {
    if (!counts[at]) return [];
    const part = Object.assign(swatch(each[theme.dark ? "dark" : "light"]), { title: `${each.name}: ${whole(counts[at])} (${percent(counts[at] / list.length)})` });
    part.style.flexGrow = String(counts[at]);
    return [part];
  }));
}

/** @param {Explorer} explorer */
export function aboutSelection(explorer) {
  if (!explorer.selected && !explorer.held) return invitation(explorer);
  const [heading, ...rest] = description(explorer);
  return [heading, ...(explorer.selected ? [makeUp(explorer, explorer.selected)] : []), ...rest];
}

/** @param {Explorer} explorer */
export function aboutRow(explorer) {
  const { marked, alike, position } = explorer;
  const columns = explorer.rows.columns.slice(2).filter((column) => !column.spec.isMade || column.text(marked));
  const levels = [marked, ...alike].map((row) => String(position.numbers[row]));
  const isPicked = levelsOn(explorer.view.selection, position.name)?.levels.includes(levels[0]);
  const lacking = explorer.axes.find((column) => column.isNumeric && !column.text(marked));
  const selectAll = () => explorer.change({ selection: [{ type: "levels", column: position.name, levels }], row: null });
  return [
    make("header", {}, make("h3", {}, explorer.nameOf(marked)), iconButton("close", "Close this row", () => explorer.mark(-1))),
    make("p", {}, swatch(explorer.colourOfSegment(marked)), explorer.segment.text(marked) || "Noise"),
    ...(lacking ? [make("p", { class: "ex-quiet" }, `It is not on this map, as its ${lacking.title} is missing.`)] : []),
    button("ex-link", () => explorer.pick(marked), isPicked ? "Take out of the selection" : "Add to the selection"),
    make("h4", {}, "Most like it", ...(alike.length ? [button("ex-link", selectAll, "Select them")] : [])),
    alike.length ? rowList(explorer, alike) : make("p", { class: "ex-quiet" }, explorer.count > 1 ? "Looking…" : "There is no other row."),
    make("h4", {}, "Its values"),
    make("dl", {}, ...columns.flatMap((column) => [make("dt", {}, column.title), make("dd", {}, column.text(marked) || MISSING)])),
  ];
}
