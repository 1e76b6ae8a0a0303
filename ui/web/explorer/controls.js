// The explorer's buttons, menus and colours. It has its own, since a saved file holds nothing else of the app.
import { make } from "../dom.js";

const ICONS = {
  lasso: "M7.5 15.3C4.8 14.3 3 12.5 3 10.3 3 7 7 4.5 12 4.5s9 2.5 9 5.8-4 5.7-9 5.7h-1M9 14a2 2 0 1 0 0 4 2 2 0 0 0 0-4m0 4c0 2-1 3-3 3",
  box: "M4 8V5h3m3.5 0h3M17 5h3v3m0 3v2m0 3v3h-3m-3.5 0h-3M7 19H4v-3m0-3v-2",
  move: "M12 3v18M3 12h18M9.5 5.5 12 3l2.5 2.5m-5 13L12 21l2.5-2.5m-9-9L3 12l2.5 2.5m13-5L21 12l-2.5 2.5",
  plus: "M12 6v12M6 12h12",
  minus: "M6 12h12",
  fit: "M3.5 11.5 12 4l8.5 7.5M6 10v9.5h12V10",
  enlarge: "M14 4h6v6m0-6-6.5 6.5M10 20H4v-6m0 6 6.5-6.5",
  close: "m7 7 10 10M17 7 7 17",
  download: "M12 4v11m-4.5-4.5L12 15l4.5-4.5M5 19h14",
  search: "M10.5 4.5a6 6 0 1 0 0 12 6 6 0 0 0 0-12M15 15l5 5",
  bars: "M5 19v-6m4.7 6V6m4.6 13v-9M19 19v-4",
  point: "M12 5a7 7 0 1 0 0 14 7 7 0 0 0 0-14m0 6a1 1 0 1 0 0 2 1 1 0 0 0 0-2",
};

/** @param {keyof ICONS} name */
export function icon(name) {
  const svg = document.createElementNS("http://www.w3.org/2000/svg", "svg");
  svg.setAttribute("viewBox", "0 0 24 24");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS("http://www.w3.org/2000/svg", "path")).setAttribute("d", ICONS[name]);
  return svg;
}

/** @param {string} classes @param {(event: MouseEvent) => void} onClick @param {(Node | string)[]} children */
export function button(classes, onClick, ...children) {
  return Object.assign(make("button", { type: "button", class: classes }, ...children), { onclick: onClick });
}

/** @param {keyof ICONS} picture @param {string} label @param {() => void} onClick */
export function iconButton(picture, label, onClick) {
  const element = button("ex-icon", onClick, icon(picture));
  element.setAttribute("aria-label", label);
  return Object.assign(element, { title: label });
}

/** @param {string} label @param {(value: string) => void} onChange */
export function menu(label, onChange) {
  const element = make("select", { "aria-label": label });
  element.onchange = () => onChange(element.value);
  return element;
}

/** Options are replaced only if they differ, since that would close an open menu.
 * @param {HTMLSelectElement} element @param {string[][]} options each value and its label @param {string} value */
export function offer(element, options, value) {
  if (String([...element.options].map((each) => [each.value, each.textContent])) !== String(options)) {
    element.replaceChildren(...options.map(([each, label]) => make("option", { value: each }, label)));
  }
  element.value = value;
}

/** @param {Element} element @param {string} text */
export function setText(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/** @param {string} colour */
export function swatch(colour) {
  const element = make("i", { class: "ex-swatch" });
  element.style.background = colour;
  return element;
}

/** A canvas's context, cleared, in CSS pixels. @param {HTMLCanvasElement} canvas @param {number} width @param {number} height */
export function cleared(canvas, width, height) {
  const ratio = Math.min(devicePixelRatio, 2);
  const [across, down] = [Math.round(width * ratio), Math.round(height * ratio)];
  if (canvas.width !== across || canvas.height !== down) Object.assign(canvas, { width: across, height: down });
  const context = /** @type {CanvasRenderingContext2D} */ (canvas.getContext("2d"));
  context.setTransform(ratio, 0, 0, ratio, 0, 0);
  context.clearRect(0, 0, width, height);
  return context;
}

/** Light or dark, as the page's text is. @param {HTMLElement} element @returns {Explore.Theme} */
export function readTheme(element) {
  const style = getComputedStyle(element);
  const [red, green, blue] = (style.color.match(/[\d.]+/g) ?? []).map(Number);
  const dark = red + green + blue > 384;
  /** @param {number} alpha */
  const ink = (alpha) => `rgba(${red},${green},${blue},${alpha})`;
  // Neither is a segment's colour.
  const [selected, held] = dark ? ["#ff7b8a", "#dfe5f0"] : ["#d42a4c", "#334155"];
  element.style.setProperty("--selected", selected);
  element.style.setProperty("--held", held);
  element.style.colorScheme = dark ? "dark" : "light";
  return { dark, text: style.color, muted: ink(0.72), faint: ink(0.2), grid: ink(0.06), background: style.backgroundColor, selected, held, font: style.fontFamily };
}
