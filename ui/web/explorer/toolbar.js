// What the map shows, how it is drawn on, the search, and the files to take away.
import { make } from "../dom.js";
import { replacing } from "./conditions.js";
import { button, icon, iconButton, menu, offer } from "./controls.js";
import { savePicture } from "./files.js";

/** @typedef {import("./column.js").Column} Column */

const TYPING_MILLISECONDS = 600;
const TOOLS = /** @type {const} */ ([["lasso", "Lasso"], ["box", "Box"], ["move", "Move the map"]]);

export class Toolbar {
  /** @param {import("./explorer.js").Explorer} explorer */
  constructor(explorer) {
    this.explorer = explorer;
    this.kind = menu("Map", (label) => {
      const [x, y] = this.maps.get(label) ?? [];
      explorer.change({ x, y });
    });
    this.x = menu("Across", (x) => explorer.change({ x, y: explorer.axes[explorer.axes[1].name === x ? 0 : 1].name }));
    this.y = menu("Up", (y) => explorer.change({ y, x: explorer.axes[explorer.axes[0].name === y ? 1 : 0].name }));
    this.colour = menu("Colour", (colour) => explorer.change({ colour: colour === explorer.segment.name ? null : colour }));
    this.tools = TOOLS.map(([tool, label]) => iconButton(tool, label, () => {
      const { gestures } = explorer.map;
      gestures.tool = gestures.tool === tool && matchMedia("(pointer: coarse)").matches ? null : tool;
      this.drawTools();
    }));
    this.search = make("input", { type: "search", "aria-label": "Search the rows", placeholder: "Search", maxlength: 200, autocomplete: "off" });
    this.search.oninput = () => this.onTyped(false);
    this.search.onkeydown = (event) => void (event.key === "Enter" && this.onTyped(true));
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    this.timer = undefined;
    this.files = make("details", { class: "ex-files" }, make("summary", { class: "ex-icon", "aria-label": "Save", title: "Save" }, icon("download")), make("div", {}, ...this.fileButtons()));
    this.files.addEventListener("focusout", (event) => void (event.relatedTarget && !this.files.contains(/** @type {Node} */ (event.relatedTarget)) && (this.files.open = false)));
    this.enlarger = iconButton("enlarge", "Fill the window", () => this.enlarge(!this.isLarge));
    this.enlarger.classList.add("ex-enlarger");
    this.enlarger.setAttribute("aria-pressed", "false");
    /** @param {string} label @param {HTMLElement} control */
    const field = (label, control) => make("label", { class: "ex-field" }, make("span", {}, label), control);
    this.element = make("div", { class: "ex-toolbar" }, field("Map", this.kind), field("Colour", this.colour), make("div", { class: "ex-tools" }, ...this.tools));
    this.finder = make("div", { class: "ex-finder" }, make("label", { class: "ex-field" }, icon("search"), this.search), this.files, ...(explorer.host ? [this.enlarger] : []));
    this.up = field("↑", this.y);
    this.across = field("→", this.x);
  }

  get isLarge() {
    return this.explorer.element.classList.contains("ex-large");
  }

  /** @param {boolean} isLarge */
  enlarge(isLarge) {
    this.explorer.element.classList.toggle("ex-large", isLarge);
    this.enlarger.setAttribute("aria-pressed", String(isLarge));
  }

  fileButtons() {
    const { explorer } = this;
    /** @param {string} label @param {string} remark @param {() => void} save */
    const item = (label, remark, save) => button("", () => {
      this.files.open = false;
      save();
    }, label, make("small", {}, remark));
    const items = [
      item("Rows (CSV)", "The selected ones, or else all.", () => explorer.downloadRows()),
      item("Picture (PNG)", "The map as it is now.", () => savePicture(explorer)),
    ];
    const saveAll = () => explorer.host?.emit("explorer_file", { view: explorer.view });
    return explorer.host ? [...items, item("This explorer (HTML)", "One file that works offline. It holds all the rows.", saveAll)] : items;
  }

  /** The pairs of axes on offer, by name. */
  get maps() {
    const { explorer } = this;
    /** @type {Map<string, string[]>} */
    const maps = new Map();
    /** @param {string} label @param {string[]} names */
    const add = (label, names) => names.length === 2 && maps.set(label, names);
    /** @param {Column[]} columns */
    const names = (columns) => columns.slice(0, 2).map(({ name }) => name);
    const plain = explorer.charts.order.filter(({ spec }) => !spec.role && spec.type !== "tags");
    const isSpread = (/** @type {Column} */ column) => column.isNumeric && !column.scale.isStepped;
    const longitudes = explorer.withRole("longitude");
    for (const east of longitudes) {
      const north = explorer.withRole("latitude").filter(({ spec }) => spec.unit === east.spec.unit);
      add(longitudes.length > 1 ? `Places: ${north[0]?.title}` : "Places", names([east, ...north]));
    }
    add("Principal components", names(explorer.withRole("component")));
    add("Neighbour map", explorer.cue.neighbours);
    maps.set("Two columns", names([...plain.filter(isSpread), ...plain.filter((column) => !isSpread(column)), explorer.segment, explorer.position]));
    return maps;
  }

  /** @param {boolean} isEntered */
  onTyped(isEntered) {
    const { explorer, search: { value: text } } = this;
    const old = explorer.view.selection.find(({ type }) => type === "search");
    explorer.preview({ selection: replacing(explorer.view.selection, old, text.trim() ? { type: "search", text } : undefined), row: null });
    const settle = () => {
      const found = text.trim() ? explorer.selector.rows(explorer.view.selection)?.list : undefined;
      explorer.change({ row: found?.length === 1 ? explorer.position.numbers[found[0]] : explorer.view.row });
    };
    clearTimeout(this.timer);
    if (isEntered) settle();
    else this.timer = setTimeout(settle, TYPING_MILLISECONDS);
  }

  drawTools() {
    const { gestures: { tool }, canvas } = this.explorer.map;
    this.tools.forEach((element, at) => element.setAttribute("aria-pressed", String(TOOLS[at][0] === tool)));
    canvas.dataset.tool = tool ?? "";
  }

  draw() {
    const { explorer, maps } = this;
    const { axes, view, cue } = explorer;
    const columns = [...explorer.columns.values()].filter(({ spec }) => spec.type !== "text" && spec.type !== "tags" && spec.role !== "row");
    /** @param {Column[]} offered */
    const options = (offered) => offered.map(({ name, title }) => [name, title]);
    const shown = String(explorer.awaitsNeighbours ? cue.neighbours : axes.map(({ name }) => name));
    offer(this.kind, [...maps.keys()].map((label) => [label, label]), [...maps].find(([, names]) => String(names) === shown)?.[0] ?? "Two columns");
    [this.x, this.y].forEach((element, at) => offer(element, options([...new Set([...columns, axes[at]])]), axes[at].name));
    const colours = columns.filter(({ spec }) => spec.role !== "component" && spec.role !== "neighbours");
    offer(this.colour, options([...new Set([explorer.segment, ...colours])]), explorer.colouring.column.name);
    const text = view.selection.find((each) => each.type === "search")?.text ?? "";
    if (this.search.value.trim() !== text.trim()) this.search.value = text;
    this.drawTools();
  }
}
