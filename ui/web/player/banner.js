// The lesson above the picture, in the app and in a saved course.
import { button, make } from "../dom.js";
import { Presenter } from "./presenter.js";
import { LEAST_TYPE } from "./theme.js";

/** @typedef {import("./player.js").Player} Player */

/** The lesson that is being gone back to. It may be on another page, which has another player. */
let soughtBackwards = "";

export class Banner {
  /** @param {Player} player */
  constructor(player) {
    this.player = player;
    /** @type {Lesson | undefined} */
    this.lesson = undefined;
    /** @type {Presenter | undefined} */
    this.presenter = undefined;
    this.title = make("strong");
    this.question = make("span");
    this.answer = make("p", { class: "cl-revealed" });
    this.place = make("span", { "aria-hidden": "true" });
    this.contents = make("select", { "aria-label": "Go to a lesson" });
    this.contents.onchange = () => player.openLesson(this.contents.value);
    this.back = button("Back (PageUp)", () => this.press(-1), "back");
    this.next = button("Next", () => this.press(1));
    this.next.classList.add("cl-primary");
    this.next.title = "PageDown";
    this.words = make("div", { "aria-live": "polite" }, make("p", {}, this.title, " ", this.question), this.answer);
    /** What the type was last fitted to. */
    this.fitted = "";
    this.element = make("section", { class: "cl-lesson", "aria-label": "Lesson", hidden: "" },
      this.words,
      make("div", {},
        make("label", { class: "cl-button" }, this.place, this.contents), this.back, this.next,
        ...(player.emit ? [button("Leave the lesson", () => player.act("leave_lesson"), "close")] : [])));
  }

  /**
   * @param {Lesson | undefined} lesson @param {boolean} afresh whether it was opened just now
   * @returns {number | undefined} where the player must stand, if the lesson was reached from behind
   */
  load(lesson, afresh) {
    const [before, earlier] = [this.presenter, this.lesson];
    this.lesson = lesson;
    this.presenter = undefined;
    this.element.hidden = !lesson;
    if (!lesson) return undefined;
    const { names, titles, place } = lesson;
    const valid = lesson.moments.map((moment) => this.player.timeline.valid(moment));
    const moments = valid.filter((moment, i) => moment !== valid[i - 1]);
    const fromBehind = soughtBackwards === names[place];
    this.presenter = new Presenter({ ...lesson, moments }, fromBehind);
    this.title.textContent = titles[place];
    this.question.textContent = lesson.question;
    this.place.textContent = `${place + 1} / ${names.length}`;
    if (String([names, titles]) !== String([earlier?.names, earlier?.titles])) {
      this.contents.replaceChildren(...names.map((value, i) => make("option", { value }, `${i + 1}. ${titles[i]}`)));
    }
    this.contents.value = names[place];
    if (fromBehind) {
      soughtBackwards = "";
      return this.presenter.position;
    }
    if (before && !afresh && earlier?.names[earlier.place] === names[place]) {
      this.presenter.beat = Math.min(before.beat, this.presenter.lastBeat);
    }
    return undefined;
  }

  /** @param {number} direction */
  press(direction) {
    const { player, presenter, lesson } = this;
    if (!presenter || !lesson || player.isWaiting()) return;
    if (presenter.press(direction, player.destination)) return player.travel(presenter.position);
    const name = lesson.names[lesson.place + direction];
    if (!name) return;
    soughtBackwards = direction < 0 ? name : "";
    player.openLesson(name);
  }

  /** Long words get smaller type, and in the end give up their line breaks, since a clicker cannot scroll. */
  fit() {
    const { words } = this;
    const subject = String([words.textContent, innerWidth, innerHeight, this.player.cue.large]);
    if (subject === this.fitted) return;
    this.fitted = subject;
    const overflows = () => words.scrollHeight > words.clientHeight + 1;
    words.style.cssText = "";
    for (let size = parseFloat(getComputedStyle(words).fontSize) - 1; size >= LEAST_TYPE && overflows(); size--) {
      words.style.fontSize = `${size}px`;
    }
    if (overflows()) words.style.whiteSpace = "normal";
  }

  /** Show the beat. @returns {{asking: boolean, open: boolean}} `open` until the answer is out */
  update() {
    const { player, presenter, lesson } = this;
    if (!presenter || !lesson) return { asking: false, open: false };
    const answer = presenter.ended ? lesson.answer : "";
    if (this.answer.textContent !== answer) this.answer.textContent = answer;
    this.fit();
    const coming = presenter.following(1, player.destination);
    const leaves = coming > presenter.lastBeat;
    const over = leaves && lesson.place === lesson.names.length - 1;
    const reveals = coming === presenter.lastBeat && lesson.answer;
    const label = over ? "The end" : leaves ? "Next lesson" : reveals ? "Answer" : "Next";
    if (this.next.textContent !== label) this.next.textContent = label;
    this.next.disabled = over;
    this.back.disabled = lesson.place === 0 && presenter.following(-1, player.destination) < 0;
    return { asking: presenter.isAsking(player.destination), open: presenter.asks && !presenter.ended };
  }
}
