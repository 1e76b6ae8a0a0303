// Colours and fonts, read from the page so that light and dark both work.

// Okabe and Ito's colour-blind-safe colours, four of Paul Tol's, a brown and a lime; lightened for dark pages.
const LIGHT = ["0072b2", "e69f00", "009e73", "cc79a7", "56b4e9", "d55e00", "5b45b0", "999933", "882255", "44aa99", "7a4a1e", "9bd42a"];
const DARK = ["3d9be0", "f0ad1f", "1fc295", "e08fbd", "a5dcfa", "f2762a", "a18ff2", "c9c94f", "d1528a", "7fd6c5", "b98a5e", "8fe03c"];

/** In pixels: what the back row can still read. */
export const LEAST_TYPE = 14;

/** @param {string} hex @returns {Rgb} */
function parseHex(hex) {
  const value = parseInt(hex, 16);
  return [value >> 16, (value >> 8) & 255, value & 255];
}

/** @param {HTMLElement} element @param {number} scale of text and marks @returns {Theme} */
export function readTheme(element, scale) {
  const style = getComputedStyle(element);
  const [red, green, blue] = (style.color.match(/[\d.]+/g) ?? []).map(Number);
  const dark = red + green + blue > 384;
  return {
    text: style.color,
    muted: `rgba(${red},${green},${blue},0.72)`,
    grid: `rgba(${red},${green},${blue},0.09)`,
    background: style.backgroundColor,
    accent: dark ? "#ff7b8a" : "#c81e3c",
    font: style.fontFamily,
    dark,
    palette: (dark ? DARK : LIGHT).map(parseHex),
    scale,
    leastType: scale > 1 ? LEAST_TYPE : 8,
    foresees: true,
  };
}

/** @param {Theme} theme @param {number} cluster negative for none @returns {Rgb} */
export function clusterRgb(theme, cluster) {
  if (cluster >= 0) return theme.palette[cluster % theme.palette.length];
  return theme.dark ? [140, 148, 162] : [128, 136, 150];
}

/** @param {Theme} theme @param {number | "text" | "muted" | "accent"} ink a cluster's number or a role */
export function inkColour(theme, ink, alpha = 1) {
  return typeof ink === "string" ? theme[ink] : `rgba(${clusterRgb(theme, ink).join()},${alpha})`;
}

/** @param {CanvasRenderingContext2D} context @param {Theme} theme */
export function setFont(context, theme, size = 12, weight = 400) {
  context.font = `${weight} ${Math.max(size * theme.scale, theme.leastType)}px ${theme.font}`;
}
