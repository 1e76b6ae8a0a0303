// Pictures of the player, for PNG and GIF files.
import { scratchCanvas } from "./raster.js";
import { setFont } from "./theme.js";
import { Steps } from "./timeline.js";

/** @typedef {import("./player.js").Player} Player */

const MARGIN = 16;
const MOST_FRAMES = 60;

/** The caption and panels as they stand. @param {Player} player @param {number} zoom */
export function snapshot({ stage, caption, theme }, zoom) {
  const box = stage.getBoundingClientRect();
  const line = 21 * theme.scale;
  const top = MARGIN + (box.width < 640 ? 5 : 2.4) * line;
  const context = scratchCanvas(Math.round((box.width + 2 * MARGIN) * zoom), Math.round((box.height + top + MARGIN) * zoom));
  context.fillStyle = theme.background;
  context.fillRect(0, 0, context.canvas.width, context.canvas.height);
  context.scale(zoom, zoom);
  Object.assign(context, { fillStyle: theme.text, textBaseline: "middle" });
  setFont(context, theme, 15);
  let [x, y] = [0, MARGIN + line / 2];
  for (const word of (caption.textContent ?? "").split(" ")) {
    const wide = context.measureText(`${word} `).width;
    if (x + wide > box.width) [x, y] = [0, y + line];
    context.fillText(word, MARGIN + x, y);
    x += wide;
  }
  context.translate(MARGIN - box.left, top - box.top);
  for (const part of stage.querySelectorAll("canvas, .cl-sheet [aria-current], .cl-sheet span")) {
    const { left, top: partTop, width, height, bottom } = part.getBoundingClientRect();
    const style = getComputedStyle(part);
    if (!width || bottom > (part.closest(".cl-sheet")?.getBoundingClientRect().bottom ?? bottom) + 1) continue;
    if (part instanceof HTMLCanvasElement) {
      context.drawImage(part, left, partTop, width, height);
    } else if (part instanceof HTMLSpanElement) {
      Object.assign(context, { fillStyle: style.color, font: `${style.fontWeight} ${style.fontSize} ${style.fontFamily}` });
      context.fillText(part.textContent ?? "", left, partTop + height / 2, width);
    } else {
      context.fillStyle = style.backgroundColor;
      context.fillRect(left, partTop, width, height);
    }
  }
  return context.canvas;
}

/** The whole run as PNG frames with their times, thinned if long. @param {Player} player */
export async function film(player) {
  const { timeline } = player;
  const zoom = Math.min(1, 1000 / player.stage.clientWidth, 1000 / player.stage.clientHeight);
  const stops = Math.min(timeline.notches, MOST_FRAMES - 1);
  const tweens = timeline instanceof Steps && stops < MOST_FRAMES / 4 ? [0.25, 0.5, 0.75] : [];
  const hold = Math.max(100, (timeline.pace * timeline.notches) / Math.max(stops, 1));
  /** @type {{png: string, milliseconds: number}[]} */
  const frames = [];
  for (let stop = 0; stop <= stops; stop++) {
    const position = timeline.fromNotch(Math.round((stop * timeline.notches) / Math.max(stops, 1)));
    for (const blend of stop ? [...tweens, 1] : [1]) {
      player.paint(timeline.moment(position, blend < 1 ? position - 1 : position, blend));
      const png = snapshot(player, zoom).toDataURL("image/png").split(",")[1];
      frames.push({ png, milliseconds: blend < 1 ? 60 : stop === stops ? 2500 : hold });
    }
    await new Promise((resume) => setTimeout(resume));
  }
  player.redraw();
  return frames;
}
