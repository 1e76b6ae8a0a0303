// What the pointer does on a plot: hover, zoom, pan, choose, and move centres.
import { button, make, shortNumber } from "../dom.js";

/** @typedef {import("./plot.js").Plot} Plot */

/** @param {Plot} plot @param {number} x @param {number} y @returns {string} */
function describe(plot, x, y) {
  const { view } = plot;
  const soft = plot.moment?.soft;
  for (const layer of plot.layers.filter((each) => !each.hidden).reverse()) {
    if (layer.type === "matrix" && soft) {
      const [point, j] = [layer.order[Math.round(view.dataY(y))], Math.round(view.dataX(x))];
      if (point === undefined || j < 0 || j >= soft.k) return "";
      return `Row ${layer.rows[point]} in cluster ${j}: ${soft.memberships[point * soft.k + j].toFixed(6)}`;
    }
    if (layer.type !== "centres" && layer.type !== "points" && layer.type !== "line" && layer.type !== "bars") continue;
    const i = layer.type === "bars" ? barAt(plot, layer.xy, x) : view.nearest(layer.xy, x, y, 12);
    if (i < 0) continue;
    const [across, up] = [shortNumber(layer.xy[2 * i], 6), shortNumber(layer.xy[2 * i + 1], 6)];
    if (layer.type === "centres") return `Centre ${layer.numbers?.[i] ?? i} at (${across}, ${up})`;
    if (layer.type !== "points") return (layer.type === "bars" && layer.tips?.[i]) || `${view.x.label ?? "x"} ${across}: ${up}`;
    const cluster = (layer.soft ? soft?.labels : layer.labels)?.[i] ?? -1;
    const group = cluster < 0 ? "" : `\n${layer.names?.[cluster] ?? `Cluster ${cluster}`}`;
    const given = layer.shares?.[(2 * i * layer.shares.length) / layer.xy.length + cluster];
    const share = layer.soft && soft ? `, membership ${soft.memberships[i * soft.k + cluster].toFixed(3)}`
      : given === undefined ? "" : `, responsibility ${(given / 255).toFixed(2)}`;
    return `${layer.row_names?.[i] ?? `Row ${layer.rows?.[i] ?? i}`} at (${across}, ${up})${group}${share}`;
  }
  return "";
}

/** @param {Plot} plot @param {Numbers} xy @param {number} x */
function barAt({ view }, xy, x) {
  return xy.findIndex((value, i) => i % 2 === 0 && Math.abs(view.dataX(x) - value) <= 0.5) / 2;
}

/** The sentence for a centre dragged off its mean: the SSE summed over the points, beside the formula.
 * @param {Plot} plot @param {number} j */
function describeProbe(plot, j) {
  const { home } = plot;
  const { xy: moved = home, sse = 0 } = plot.layer("centres") ?? {};
  const { xy = home, labels = [] } = plot.layer("points") ?? {};
  /** @param {Numbers} from @param {number} i @param {Numbers} centre */
  const squared = (from, i, centre) => (from[2 * i] - centre[2 * j]) ** 2 + (from[2 * i + 1] - centre[2 * j + 1]) ** 2;
  let [size, rise] = [0, 0];
  for (let i = 0; i < labels.length; i++) {
    if (labels[i] === j) [size, rise] = [size + 1, rise + squared(xy, i, moved) - squared(xy, i, home)];
  }
  const away = squared(moved, j, home);
  return (
    `Centre ${j} is off its mean: SSE rises by ${shortNumber(rise)}, from ${shortNumber(sse)} to ` +
    `${shortNumber(sse + rise)}. That is n‖c − mean‖² = ${size} × ${shortNumber(away)} = ${shortNumber(size * away)}.`
  );
}

/** @param {Plot} plot @param {Host} host */
export function attachGestures(plot, host) {
  const { canvas, element, view } = plot;
  const tip = element.appendChild(make("div", { class: "cl-tip", hidden: "" }));
  /** @type {Map<number, {x: number, y: number}>} */
  const pointers = new Map();
  let press = { x: 0, y: 0, centre: -1, dragged: false };
  let engaged = false;

  const centres = () => plot.layer("centres")?.xy ?? plot.home;
  const pickable = () => /** @type {Now<Spec.Points | Spec.Bars | Spec.Labels> | undefined} */ (plot.layers.find((layer) => "pick" in layer));
  const dragMode = () => {
    const mode = plot.layer("centres")?.drag;
    return mode === "place" && !host.emit ? undefined : mode;
  };
  /** @param {PointerEvent} event */
  const centreAt = ({ offsetX, offsetY, pointerType }) => {
    const found = [centres(), plot.badges].map((xy) => view.nearest(xy, offsetX, offsetY, pointerType === "touch" ? 26 : 16));
    return (dragMode() && found.find((j) => j >= 0)) ?? -1;
  };
  /** @param {ArrayLike<number>} xy */
  const showCentres = (xy) => {
    plot.moved = { frame: plot.moment?.frame ?? 0, xy: Float64Array.from(xy) };
    host.redraw();
  };
  const sendCentres = () => host.emit?.("centres", { xy: Array.from(centres()), panel: plot.spec.area });
  /** @param {() => void} change */
  const zoom = (change) => {
    change();
    host.redraw();
  };

  /** @param {number} x @param {number} y */
  function showTip(x, y) {
    tip.textContent = describe(plot, x, y);
    tip.hidden = !tip.textContent;
    tip.style.left = `${Math.max(0, Math.min(x + 12, element.clientWidth - tip.offsetWidth))}px`;
    tip.style.top = `${y > 70 ? y - tip.offsetHeight - 10 : y + 18}px`;
  }

  /** @param {number} x @param {number} y */
  function click(x, y) {
    if (dragMode() === "place") {
      const xy = Array.from(centres());
      if (press.centre >= 0) xy.splice(2 * press.centre, 2);
      else xy.push(view.dataX(x), view.dataY(y));
      if (!xy.length) return host.say("The last centre stays: k-means needs at least one.");
      showCentres(xy);
      sendCentres();
    } else if (plot.spec.seek) {
      const gaps = Array.from(/** @type {Numbers} */ (plot.spec.seek), (value) => Math.abs(view.px(value) - x));
      host.seek(gaps.indexOf(Math.min(...gaps)));
    } else {
      const layer = pickable();
      if (layer?.pick) {
        const i = layer.type === "bars" ? barAt(plot, layer.xy, x) : view.nearest(layer.xy, x, y, 40);
        if (i >= 0) host.emit?.(layer.pick, { index: layer.type === "points" ? (layer.rows?.[i] ?? i) : i });
      }
      showTip(x, y);
    }
  }

  /** @param {{x: number, y: number}} last @param {number} x @param {number} y */
  function drag(last, x, y) {
    const other = [...pointers.values()].find((pointer) => pointer !== last);
    if (other && plot.spec.zoom) {
      const factor = Math.hypot(x - other.x, y - other.y) / (Math.hypot(last.x - other.x, last.y - other.y) || 1);
      zoom(() => view.zoomBy(factor, other.x, other.y));
    } else if (press.centre >= 0 && dragMode()) {
      const xy = (dragMode() === "probe" ? plot.home : centres()).slice();
      xy.set([view.dataX(x), view.dataY(y)], 2 * press.centre);
      showCentres(xy);
      if (dragMode() === "probe") host.say(describeProbe(plot, press.centre));
    } else if (plot.spec.zoom) {
      zoom(() => view.pan(x - last.x, y - last.y));
    }
  }

  canvas.onpointerdown = (event) => {
    if (event.button) return;
    engaged = true;
    canvas.setPointerCapture(event.pointerId);
    pointers.set(event.pointerId, { x: event.offsetX, y: event.offsetY });
    press = { x: event.offsetX, y: event.offsetY, centre: centreAt(event), dragged: pointers.size > 1 };
  };
  canvas.onpointermove = (event) => {
    const { offsetX: x, offsetY: y } = event;
    const last = pointers.get(event.pointerId);
    if (!last) {
      const clickable = plot.spec.seek || (host.emit && pickable());
      canvas.style.cursor = centreAt(event) >= 0 ? "grab" : dragMode() === "place" ? "copy" : clickable ? "pointer" : "";
      return showTip(x, y);
    }
    press.dragged ||= Math.hypot(x - press.x, y - press.y) > 5;
    if (!press.dragged) return;
    tip.hidden = true;
    drag(last, x, y);
    Object.assign(last, { x, y });
  };
  canvas.onpointerup = (event) => {
    if (!pointers.delete(event.pointerId)) return;
    if (!press.dragged) click(event.offsetX, event.offsetY);
    else if (press.centre >= 0 && dragMode() === "place") sendCentres();
  };
  canvas.onpointercancel = (event) => pointers.delete(event.pointerId);
  canvas.onpointerleave = (event) => {
    engaged = false;
    if (event.pointerType !== "touch") tip.hidden = true;
  };
  // A finger scrolls the page unless it is holding a centre or the plot is zoomed in.
  canvas.addEventListener("touchmove", (event) => {
    if (event.cancelable && (press.centre >= 0 || view.zoom.factor > 1)) event.preventDefault();
  }, { passive: false });
  if (!plot.spec.zoom) return;

  // Likewise the wheel, until the plot has been clicked or Ctrl is held (which is also a trackpad's pinch).
  canvas.addEventListener("wheel", (event) => {
    if (!engaged && !event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    zoom(() => view.zoomBy(Math.exp(-Math.max(-60, Math.min(60, event.deltaY)) / 200), event.offsetX, event.offsetY));
  }, { passive: false });
  element.append(
    make("div", { class: "cl-zoom" },
      button("Zoom in", () => zoom(() => view.zoomBy(1.5)), "plus"),
      button("Zoom out", () => zoom(() => view.zoomBy(1 / 1.5)), "minus"),
      button("Reset zoom", () => zoom(() => view.reset()), "fit"),
    ),
  );
}
