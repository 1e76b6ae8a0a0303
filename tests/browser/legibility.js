// Run in the page: what on this screen could not be read from the back of a room.
() => {
  const [LEAST_PIXELS, LEAST_CONTRAST] = [14, 4.5];
  const faults = new Set();
  const probe = document.createElement("canvas").getContext("2d", { willReadFrequently: true });

  /** Colours painted one over another, as red, green and blue. Each is [colour, opacity]. */
  function painted(...coats) {
    for (const [colour, opacity = 1] of coats) {
      Object.assign(probe, { fillStyle: colour, globalAlpha: opacity });
      probe.fillRect(0, 0, 1, 1);
    }
    return [...probe.getImageData(0, 0, 1, 1).data.slice(0, 3)];
  }
  const linear = (value) => (value <= 10 ? value / 3294 : ((value / 255 + 0.055) / 1.055) ** 2.4);
  const light = ([red, green, blue]) => 0.2126 * linear(red) + 0.7152 * linear(green) + 0.0722 * linear(blue) + 0.05;
  const contrast = (one, other) => Math.max(light(one) / light(other), light(other) / light(one));
  const lineage = (element) => (element ? [...lineage(element.parentElement), getComputedStyle(element)] : []);
  const ground = (element) => [["white"], ...lineage(element).map((style) => [style.backgroundColor])];
  const shows = (element) => element.checkVisibility({ visibilityProperty: true, opacityProperty: true });

  function judge(text, pixels, ratio) {
    if (pixels < LEAST_PIXELS - 0.01) faults.add(`“${text}” is ${pixels.toFixed(1)} px`);
    if (ratio < LEAST_CONTRAST) faults.add(`“${text}” has a contrast of ${ratio.toFixed(1)}`);
  }

  function inspectText(text, element, style) {
    const opacity = lineage(element).reduce((product, each) => product * each.opacity, 1);
    const coats = ground(element);
    judge(text, parseFloat(style.fontSize), contrast(painted(...coats), painted(...coats, [style.color, opacity])));
  }

  /** Judge a text by what lay under its strokes. A tenth of them may cross a line or a point. */
  function inspectInk(context, draw, text, x, y, widest) {
    const size = context.measureText(text), matrix = context.getTransform();
    const squeeze = Math.min(1, (widest ?? Infinity) / size.width);
    const [one, other] = [
      [x - squeeze * size.actualBoundingBoxLeft, y - size.actualBoundingBoxAscent],
      [x + squeeze * size.actualBoundingBoxRight, y + size.actualBoundingBoxDescent],
    ].map(([x, y]) => matrix.transformPoint({ x, y }));
    const box = [Math.min(one.x, other.x), Math.min(one.y, other.y), Math.abs(one.x - other.x) + 1, Math.abs(one.y - other.y) + 1];
    const before = context.getImageData(...box).data;
    draw();
    const after = context.getImageData(...box).data;
    const page = painted(...ground(context.canvas)), [black, white] = ["black", "white"].map((base) => painted([base], [context.fillStyle, context.globalAlpha]));
    const ratios = [];
    for (let at = 0; at < before.length; at += 4) {
      if ([0, 1, 2, 3].every((i) => Math.abs(before[at + i] - after[at + i]) < 8)) continue;
      const under = page.map((value, i) => value + ((before[at + i] - value) * before[at + 3]) / 255);
      ratios.push(contrast(under, under.map((value, i) => black[i] + ((white[i] - black[i]) * value) / 255)));
    }
    if (!ratios.length) return;
    judge(text, squeeze * parseFloat(context.font.match(/[\d.]+px/)), ratios.sort((a, b) => a - b)[Math.floor(ratios.length / 10)]);
    if (box[0] < -1 || box[0] + box[2] > context.canvas.width + 2) faults.add(`“${text}” is cut off`);
  }

  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  while (texts.nextNode()) {
    const { data, parentElement: element } = texts.currentNode;
    if (data.trim() && shows(element) && !element.closest(":disabled")) inspectText(data.trim(), element, getComputedStyle(element));
  }
  for (const element of document.querySelectorAll(".cl-stage > *")) {
    const style = getComputedStyle(element, "::after");
    if (style.content !== "none" && shows(element)) inspectText(style.content, element, style);
  }

  const { fillText } = CanvasRenderingContext2D.prototype;
  CanvasRenderingContext2D.prototype.fillText = function (...given) {
    const draw = () => fillText.apply(this, given);
    return given[0].trim() && shows(this.canvas) ? inspectInk(this, draw, ...given) : draw();
  };
  document.querySelector(".cl-player").widget.redraw();
  CanvasRenderingContext2D.prototype.fillText = fillText;

  for (const element of document.querySelectorAll(".cl-lesson > *, .cl-sheet, .cl-caption, .cl-foot, .cl-note")) {
    if (!shows(element.firstElementChild ?? element) || !element.innerText.trim()) continue;
    const scrolls = element.scrollHeight > element.clientHeight + 3 || element.scrollWidth > element.clientWidth + 3;
    if (scrolls || element.getBoundingClientRect().bottom > innerHeight + 1) faults.add(`“${element.innerText.slice(0, 30)}” is cut off`);
  }
  if (![...document.querySelectorAll(".cl-panel canvas")].some(shows)) faults.add("no picture shows");
  return [...faults];
};
