// Dragging a plot's handle up and down: the cut of a dendrogram, or a value such as ε.
import { clamp, shortNumber } from "../dom.js";

const FINGER = 26;

/** @param {import("./plot.js").Plot} plot @param {Host} host */
export function attachHandle(plot, host) {
  const { canvas, view } = plot;
  const mark = /** @type {Spec.Handle} */ (plot.spec.layers.find((each) => each.type === "handle"));
  if (!mark.stops && !host.emit) return;
  let value = 0;
  let holding = false;

  /** @param {PointerEvent} event */
  function move({ offsetY }) {
    const y = view.dataY(clamp(offsetY, view.top + 2, view.top + view.height - 2));
    if (mark.stops) {
      // The last stop below the pointer, or the first.
      value = Math.max(0, mark.stops.findLastIndex((stop) => stop <= y));
      plot.held = { y };
      return host.seek(value);
    }
    value = Number(y.toPrecision(3));
    plot.held = { y: value, text: shortNumber(value) };
    host.seek(plot.moment?.frame ?? 0);
    const share = mark.curve ? mark.curve.filter((each) => each <= value).length / mark.curve.length : 0;
    host.say(mark.hint.replace("{value}", shortNumber(value)).replace("{share}", `${Math.round(100 * share)}%`));
  }

  function letGo() {
    [holding, plot.held] = [false, null];
    host.redraw();
  }

  canvas.style.cursor = "ns-resize";
  canvas.onpointerdown = (event) => {
    // A finger that is not on the line scrolls the page.
    const missed = event.pointerType === "touch" && Math.abs(event.offsetY - view.py(plot.layer("handle")?.y ?? 0)) > FINGER;
    holding = !event.button && !missed;
    if (!holding) return;
    canvas.setPointerCapture(event.pointerId);
    move(event);
  };
  canvas.onpointermove = (event) => holding && move(event);
  canvas.onpointerup = () => {
    if (!holding) return;
    const same = value === mark.y;
    host.emit?.(mark.event, { value });
    // Without stops the line waits where it was left, until the new scene comes.
    if (mark.stops || same) letGo();
    holding = false;
  };
  canvas.onpointercancel = letGo;
  canvas.addEventListener("touchmove", (event) => {
    if (holding && event.cancelable) event.preventDefault();
  }, { passive: false });
}
