// Plays a scene. Stepping, scrubbing and moving τ never talk to the server.
import { Banner } from "./banner.js";
import { film, snapshot } from "./capture.js";
import { button, download, make } from "../dom.js";
import { attachGestures } from "./gestures.js";
import { attachHandle } from "./handle.js";
import { isReturn, keep, recall } from "../shell/kept.js";
import { tendMenus } from "../shell/menus.js";
import { outbox } from "../shell/outbox.js";
import { Plot, STILL } from "./plot.js";
import { Sheet } from "./sheet.js";
import { readTheme } from "./theme.js";
import { Steps, Temperatures } from "./timeline.js";
import { Transport } from "./transport.js";
import { resolve, splitText, unpackScene } from "./wire.js";

const GLIDE_MILLISECONDS = 450;
const MOST_TRAVEL_MILLISECONDS = 2200;
const ENCORES = 2;
const LARGE_SCALE = 1.4;
const MOST_REMEMBERED = 200;
/** @type {Map<string, number>} where each run was left, for a return to it by any way */
const leftAt = new Map((isReturn() && recall("positions")) || []);
addEventListener("pagehide", () => keep("positions", [...leftAt].slice(-MOST_REMEMBERED)));
let lastMove = "";
const ASKING = "What do you expect? Press Next, or PageDown, to find out.";
const prefersStillness = () => matchMedia("(prefers-reduced-motion: reduce)").matches;

/** The points alone, to put a question over where the scene's own picture would answer it. @param {Scene} scene */
function bareData({ panels }) {
  const plane = panels.flatMap((spec) => (spec.type === "plot" && spec.zoom ? [spec] : []))[0];
  const dots = plane?.layers.find((mark) => mark.type === "points");
  if (!dots) return undefined;
  const x = { ...resolve(plane, STILL).x, ...(plane.wide ? {} : { label: "" }) };
  const layers = [/** @type {Spec.Mark} */ ({ ...dots, labels: undefined, hollow: undefined })];
  const plot = new Plot({ ...plane, title: "The data", x, legend: undefined, layers });
  plot.element.classList.add("cl-data", "cl-bare");
  return plot;
}

export class Player {
  /** @param {HTMLElement} parent @param {Emit | null} emit null where there is no server */
  constructor(parent, emit) {
    this.emit = emit;
    this.sentence = new Text();
    this.caption = make("p", { class: "cl-caption", role: "status" }, this.sentence);
    this.actions = make("div", { class: "cl-actions" });
    this.stage = make("div", { class: "cl-stage" });
    this.note = make("p", { class: "cl-note" });
    this.transport = new Transport(this);
    this.banner = new Banner(this);
    /** A saved course puts its own way here. @param {string} name */
    this.openLesson = (name) => this.act("lesson", { name });
    const saveMenu = this.saveMenu();
    this.element = make("div", { class: "cl-root cl-player", tabindex: -1 },
      this.banner.element,
      make("div", { class: "cl-head" }, this.caption, this.actions),
      this.stage,
      make("div", { class: "cl-foot" }, this.transport.element, saveMenu),
      this.note);
    parent.append(this.element);
    /** @type {Panel[]} */
    this.panels = [];
    /** @type {Plot | undefined} */
    this.bare = undefined;
    this.position = this.animation = 0;
    this.playing = false;
    /** @type {number | undefined} where `travel` is taking it */
    this.heading = undefined;
    /** @type {(() => void)[]} what the play bar was told while a new scene was on its way */
    this.owed = [];
    this.theme = readTheme(this.element, 1);
    // All three are set by load(), which follows at once.
    this.cue = /** @type {Cue} */ ({});
    this.scene = /** @type {Scene} */ ({});
    this.timeline = /** @type {Steps | Temperatures} */ ({});

    this.listening = new AbortController();
    document.addEventListener("keydown", (event) => this.transport.onKey(event), { signal: this.listening.signal });
    tendMenus(this.element, saveMenu, this.listening.signal);
    // A scene that arrives in the middle of a click or a drag waits, or it would take the gesture with it.
    this.pressed = false;
    /** @type {Uint8Array | null} */
    this.postponed = null;
    this.element.addEventListener("pointerdown", () => (this.pressed = true));
    for (const type of ["pointerup", "pointercancel", "blur"]) {
      addEventListener(type, () => setTimeout(() => {
        this.pressed = false;
        if (this.postponed) this.load(this.postponed);
      }), { signal: this.listening.signal });
    }
    this.resizing = new ResizeObserver(() => this.redraw());
    document.fonts.ready.then(() => this.redraw());
  }

  /** @param {Uint8Array} bytes a cue, then a scene */
  load(bytes) {
    const [text, packed] = splitText(bytes);
    const [before, cue] = [this.cue, /** @type {Cue} */ (JSON.parse(text))];
    this.postponed = this.pressed ? bytes : null;
    // Nor may a scene undo clicks that were made after it was asked for.
    if (before.run && (this.pressed || outbox.isAhead("player", cue.heard))) return;
    const wasAtEnd = this.timeline instanceof Steps && this.position > 0 && this.position === this.timeline.last;
    this.cue = cue;
    this.element.classList.toggle("cl-large", cue.large);
    this.theme = readTheme(this.element, cue.large && innerWidth > 760 ? LARGE_SCALE : 1);
    if (cue.scene !== before.scene) this.build(unpackScene(packed));
    const move = cue.move && cue.move.id !== lastMove ? cue.move : null;
    if (move) lastMove = move.id;
    const arrived = move || cue.run !== before.run;
    if (arrived) {
      const resumed = (move ? move.resume : !before.run) ? leftAt.get(cue.run) : undefined;
      this.pause();
      this.position = move?.position ?? resumed ?? (!move && cue.follow && wasAtEnd ? -1 : cue.start);
    }
    this.position = this.banner.load(cue.lesson, Boolean(move)) ?? this.timeline.valid(this.position);
    this.element.dataset.scene = cue.scene;
    this.redraw();
    if (move && cue.lesson && document.activeElement?.matches("button")) this.element.focus({ preventScroll: true });
    if (move?.play) this.toggle();
    else if (arrived && cue.loops && !prefersStillness()) this.toggle(ENCORES);
    for (const order of this.owed.splice(0)) if (arrived) order();
  }

  /** Move now, and again in the run that is on its way, which would undo it. @param {() => void} order */
  obey(order) {
    if (this.isWaiting()) this.owed.push(order);
    order();
  }

  /** @param {Scene} scene */
  build(scene) {
    this.scene = scene;
    this.timeline = scene.temperature ? new Temperatures(scene.temperature) : new Steps(scene);
    const earlier = this.panels;
    this.panels = scene.panels.map((spec, i) => (earlier[i]?.takes(spec) ? earlier[i] : this.newPanel(spec, earlier[i])));
    this.stage.style.setProperty("--areas", scene.grid.areas.map((row) => `"${row}"`).join(" "));
    this.stage.style.setProperty("--columns", scene.grid.columns);
    this.stage.style.setProperty("--rows", scene.grid.rows);
    if (earlier.length !== this.panels.length || earlier.some((panel, i) => panel !== this.panels[i])) {
      this.stage.replaceChildren(...this.panels.map((panel) => panel.element));
      this.resizing.disconnect();
      for (const panel of this.panels) this.resizing.observe(panel.element);
    }
    this.bare?.element.remove();
    this.bare = bareData(scene);
    if (this.bare) this.stage.prepend(this.bare.element);
    this.transport.fit();
    this.note.textContent = `${this.emit ? scene.invitation : ""} ${scene.note}`.trim();
    const actions = this.emit ? scene.actions : [];
    this.actions.replaceChildren(...actions.map(({ name }) => button("", () => this.act(name))));
  }

  /** @param {Spec.Plot | Spec.Sheet} spec @param {Panel | undefined} old the one that it replaces */
  newPanel(spec, old) {
    const panel = spec.type === "plot" ? new Plot(spec) : new Sheet(spec);
    panel.element.style.setProperty("--area", spec.area);
    panel.element.dataset.area = spec.area;
    if (!(panel instanceof Plot)) return panel;
    (panel.hasHandle ? attachHandle : attachGestures)(panel, this);
    panel.element.classList.toggle("cl-wide", Boolean(panel.spec.wide));
    // A second picture whose clusters are the same on every frame is a finished result, which a question hides.
    const isResult = spec.area !== "main" && ArrayBuffer.isView(panel.spec.layers.find((mark) => mark.type === "points")?.labels);
    panel.element.classList.toggle("cl-data", Boolean(panel.spec.wide && panel.spec.zoom && !isResult));
    if (old instanceof Plot && panel.spec.zoom && old.view.spans(panel.view)) panel.view.zoom = old.view.zoom;
    return panel;
  }

  /** @param {string} name @param {Record<string, unknown>} details */
  act(name, details = {}) {
    this.emit?.(name, { position: this.position, again: this.isWaiting(), ...details });
  }

  /** Whether the server has yet to answer something that was done here. */
  isWaiting() {
    return outbox.isAhead("player", this.cue.heard);
  }

  get destination() {
    return this.heading ?? this.position;
  }

  /** What a lesson made of this picture might stop at: a run from here, or from its start, to its end. */
  suggestMoments() {
    const { timeline, position, cue } = this;
    if (!(timeline instanceof Steps) || !timeline.last || (!cue.follow && position)) return [position];
    return [position === timeline.last ? 0 : position, -1];
  }

  saveMenu() {
    const menu = make("details", { class: "cl-menu" }, make("summary", { class: "cl-button" }, "Save"));
    /** @param {string} label @param {() => void} save */
    const item = (label, save) => button(label, () => {
      menu.open = false;
      this.pause();
      save();
    });
    const picture = () => snapshot(this, Math.min(devicePixelRatio, 2)).toBlob((png) => png && download(png, `${this.cue.name}.png`));
    const items = [item("This picture (PNG)", picture)];
    if (this.emit) {
      items.push(
        item("The run, for slides (GIF)", async () => this.emit?.("gif", { frames: await film(this) })),
        item("The run, playable offline (HTML)", () => this.emit?.("html", { position: this.position })),
      );
    }
    menu.append(make("div", {}, ...items));
    return menu;
  }

  /** @param {Moment} moment */
  paint(moment) {
    // Text first, since the room left for the plots depends on it.
    this.say(this.element.classList.contains("cl-asking") ? ASKING : this.timeline.caption(moment));
    for (const kind of [Sheet, Plot]) for (const panel of this.panels) if (panel instanceof kind) panel.draw(moment, this.theme);
    this.bare?.draw(moment, this.theme);
    [...this.actions.children].forEach((action, i) => (action.textContent = resolve(this.scene.actions[i], moment).label));
  }

  redraw(from = this.position, blend = 1) {
    if (!this.panels.length) return;
    const { asking, open } = this.banner.update();
    this.element.classList.toggle("cl-asking", asking);
    this.element.classList.toggle("cl-covered", asking && Boolean(this.bare) && this.showsResult());
    this.element.classList.toggle("cl-unanswered", open);
    this.theme.foresees = !open;
    this.paint(this.timeline.moment(this.position, from, blend));
    this.transport.update();
    this.caption.ariaLive = this.playing ? "off" : "polite";
    this.element.dataset.position = String(this.position);
    leftAt.set(this.cue.run, this.position);
  }

  /** Whether this frame is a finished answer, or has no plot of the data that could stand alone. */
  showsResult() {
    const { timeline, position, cue, stage } = this;
    const isFinished = timeline instanceof Steps && (position === timeline.last || (!cue.follow && position > 0));
    return isFinished || !stage.querySelector(".cl-data:not(.cl-bare)");
  }

  /** @param {string} text */
  say(text) {
    if (this.sentence.data !== text) this.sentence.data = text;
  }

  /** @param {number} position */
  seek(position) {
    this.pause();
    this.position = position;
    this.redraw();
  }

  /** Run to a position, showing what lies on the way. @param {number} position */
  travel(position) {
    const { timeline } = this;
    this.pause();
    const from = timeline.toNotch(this.position);
    const notches = timeline.toNotch(position) - from;
    if (!notches || prefersStillness()) return this.seek(position);
    const [began, lasts] = [performance.now(), Math.min(MOST_TRAVEL_MILLISECONDS, Math.abs(notches) * Math.min(timeline.pace, GLIDE_MILLISECONDS))];
    this.heading = position;
    const tick = () => {
      const done = (Math.abs(notches) * (performance.now() - began)) / lasts;
      if (done >= Math.abs(notches)) return this.seek(position);
      const [left, reached] = [0, 1].map((more) => timeline.fromNotch(from + Math.sign(notches) * (Math.floor(done) + more)));
      this.position = reached;
      this.redraw(left, done % 1);
      this.animation = requestAnimationFrame(tick);
    };
    tick();
  }

  /** @param {number} direction */
  step(direction) {
    this.pause();
    this.advance(direction * this.timeline.stride, GLIDE_MILLISECONDS);
  }

  /**
   * Move by some notches, gliding for a while, and call `next` once `wait` has passed.
   * @param {number} notches @param {number} glide @param {(elapsed: number) => void} [next]
   */
  advance(notches, glide, wait = 0, next) {
    const from = this.position;
    const began = performance.now();
    this.position = this.timeline.fromNotch(this.timeline.toNotch(from) + notches);
    const still = prefersStillness() || glide < 40 || Math.abs(notches) > 1;
    let blend = still ? 1 : 0;
    this.redraw(from, blend);
    let ticks = 0;
    const tick = () => {
      const elapsed = performance.now() - began;
      // The first tick comes before what was just drawn has reached the screen.
      if (blend < 1 && ticks++) {
        blend = Math.min(1, elapsed / glide);
        this.redraw(from, blend * blend * (3 - 2 * blend));
      }
      if (blend < 1 || elapsed < wait) this.animation = requestAnimationFrame(tick);
      else next?.(elapsed);
    };
    this.animation = requestAnimationFrame(tick);
  }

  toggle(encores = 0) {
    if (this.playing) return this.seek(this.position);
    const { timeline } = this;
    const atEnd = () => timeline.toNotch(this.position) >= timeline.notches;
    const rewind = atEnd();
    this.seek(rewind ? timeline.fromNotch(0) : this.position);
    this.playing = true;
    /** @param {number | null} elapsed null to show the first step for a while */
    const onwards = (elapsed) => {
      if (atEnd()) {
        this.seek(this.position);
        return encores ? this.toggle(encores - 1) : undefined;
      }
      const wait = timeline.pace / Number(this.transport.speed.value);
      const notches = elapsed === null ? 0 : Math.max(1, wait < 40 ? Math.round(elapsed / wait) : 1);
      this.advance(notches, Math.min(GLIDE_MILLISECONDS, 0.7 * wait), wait, onwards);
    };
    onwards(rewind ? null : 0);
  }

  pause() {
    cancelAnimationFrame(this.animation);
    this.playing = false;
    this.heading = undefined;
  }

  close() {
    this.pause();
    this.listening.abort();
    this.resizing.disconnect();
    this.element.remove();
  }
}
