// Events for the server. Streamlit can drop a message in a slow rerun or a page switch, so each event is
// numbered, and all are sent again until the server says that it has heard them.

const REMINDER_MILLISECONDS = 1500;

/** @typedef {{id: number, from: string, type: string, page: string}} Letter */

export class Outbox {
  constructor() {
    this.session = "";
    /** The page that events come from. */
    this.page = "";
    this.count = this.sendings = 0;
    /** @type {ReturnType<typeof setTimeout> | undefined} */
    this.reminder = undefined;
    /** @type {Letter[]} */
    this.waiting = [];
    /** @type {Letter[]} */
    this.held = [];
    this.onChange = () => {};
    /** @type {Record<string, number>} the last event of each widget */
    this.last = {};
    /** @type {(content: {session: string, sending: number, events: Letter[]}) => void} set by the shell, which is on every page */
    this.send = () => {};
  }

  /** @param {string} from the widget @param {string} type @param {Record<string, unknown>} details */
  post(from, type, details = {}) {
    this.last[from] = ++this.count;
    this.waiting.push({ page: this.page, ...details, id: this.count, from, type });
    this.onChange();
    this.flush();
  }

  flush() {
    clearTimeout(this.reminder);
    this.send({ session: this.session, sending: ++this.sendings, events: this.waiting.slice() });
  }

  /** Forget the events up to this one. The rest are likely on their way, so they are repeated only later. @param {number} heard */
  confirm(heard) {
    const bulky = this.waiting.some(({ type }) => type === "gif");
    this.waiting = this.waiting.filter(({ id }) => id > heard);
    this.onChange();
    // Streamlit repeats the last value with every rerun, so one that held a GIF's frames is replaced.
    if (bulky && !this.waiting.length) this.flush();
    clearTimeout(this.reminder);
    if (this.waiting.length) this.reminder = setTimeout(() => this.flush(), REMINDER_MILLISECONDS);
  }

  /**
   * Begin with a new session of the server. What the old one had not heard is held until `release`, but for
   * the player's events, which were about a scene that the new one never showed.
   * @param {string} session @param {Letter[]} kept events from before a reload
   */
  restart(session, kept = []) {
    const held = [...kept, ...this.held, ...this.waiting].filter(({ from, type }) => from !== "player" && type !== "recover");
    Object.assign(this, { session, held, waiting: [], last: {} });
  }

  release() {
    for (const { from, type, ...details } of this.held.splice(0)) this.post(from, type, details);
  }

  /** Whether a widget has posted more than the server had heard when it sent some data.
   * @param {string} from @param {Heard | undefined} heard */
  isAhead(from, heard) {
    if (this.held.some((letter) => letter.from === from)) return true;
    return heard?.session === this.session && heard.id < (this.last[from] ?? 0);
  }
}

export const outbox = new Outbox();
