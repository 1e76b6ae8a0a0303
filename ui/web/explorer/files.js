// The files that the browser makes by itself.
import { download, make } from "../dom.js";
import { fitted } from "./plane.js";

/** @typedef {import("./explorer.js").Explorer} Explorer */

/** A cell that a spreadsheet will not run as a formula. @param {string} text */
function quoted(text) {
  return `"${(/^[=+\-@\t\r]/.test(text) ? `'${text}` : text).replaceAll('"', '""')}"`;
}

/** For a saved explorer. The app gives the cells as they were typed. @param {Explorer} explorer */
export function saveRows({ rows: { columns, listed }, count, cue }) {
  const lines = Array.from(listed ?? Array(count).keys(), (row) => columns.map((column) => {
    if (column.spec.type !== "number") return quoted(column.text(row));
    return Number.isNaN(column.numbers[row]) ? "" : column.numbers[row];
  }).join());
  download(new Blob(["\ufeff", [columns.map(({ title }) => quoted(title)).join(), ...lines, ""].join("\r\n")], { type: "text/csv" }), `${cue.name}-rows.csv`);
}

/** The map with its axes' names and its legend. @param {Explorer} explorer */
export function savePicture({ map, axes, colouring, theme, cue }) {
  const { width, height } = map.size;
  const { column, colours } = colouring;
  const entries = column.isNumeric ? colouring.ends.map((label, at) => ({ label, ink: at * (colours.length - 2) })) : colouring.entries;
  const [margin, side, ratio] = [28, 240, 2];
  const canvas = make("canvas", { width: ratio * (width + side + 2 * margin), height: ratio * (Math.max(height, 22 * entries.length + 30) + 2 * margin) });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.fillStyle = theme.background;
  context.fillRect(0, 0, canvas.width, canvas.height);
  context.setTransform(ratio, 0, 0, ratio, ratio * margin, ratio * margin);
  for (const layer of [map.ground, map.dots.canvas, map.canvas]) context.drawImage(layer, 0, 0, width, height);
  Object.assign(context, { font: `600 13px ${theme.font}`, fillStyle: theme.text });
  context.fillText(`↑ ${axes[1].title}`, 0, -9);
  context.fillText(fitted(context, column.title, side - 20), width + 20, 12);
  context.fillText(`${axes[0].title} →`, width - context.measureText(`${axes[0].title} →`).width, height + 16);
  context.font = `13px ${theme.font}`;
  entries.forEach(({ label, ink }, at) => {
    context.fillStyle = colours[ink];
    context.fillRect(width + 20, 26 + 22 * at, 11, 11);
    context.fillStyle = theme.text;
    context.fillText(fitted(context, label, side - 38), width + 38, 36 + 22 * at);
  });
  canvas.toBlob((picture) => picture && download(picture, `${cue.name}-map.png`));
}
