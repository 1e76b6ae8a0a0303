// What a clicker's two buttons do within one lesson: the question, each key moment, and then the answer.

export class Presenter {
  /** @param {Pick<Lesson, "question" | "answer" | "moments">} lesson @param {boolean} fromBehind reached by going back */
  constructor({ question, answer, moments }, fromBehind = false) {
    this.moments = moments;
    this.asks = Boolean(question);
    // A question with a single moment needs one more press even without an answer, to uncover the picture.
    this.lastBeat = moments.length - (answer || (question && moments.length === 1) ? 0 : 1);
    this.beat = fromBehind ? this.lastBeat : 0;
  }

  get position() {
    return this.moments[Math.min(this.beat, this.moments.length - 1)];
  }

  /** Whether all has been told. */
  get ended() {
    return this.beat === this.lastBeat;
  }

  /** Whether the question has only just been put, so that nothing but the data may show. @param {number} position */
  isAsking(position) {
    return this.asks && this.beat === 0 && position === this.position;
  }

  /**
   * The beat that a press leads to. If the run was moved by hand, it goes on from there.
   * @param {number} direction 1 or -1 @param {number} position where the player stands
   */
  following(direction, position) {
    if (position === this.position || (this.ended && direction > 0)) return this.beat + direction;
    if (direction > 0) return Math.max(this.moments.findLastIndex((moment) => moment <= position) + 1, 0);
    return Math.max(this.moments.findLastIndex((moment) => moment < position), 0);
  }

  /** @param {number} direction @param {number} position @returns {boolean} false if the press leaves the lesson */
  press(direction, position) {
    const beat = this.following(direction, position);
    if (beat < 0 || beat > this.lastBeat) return false;
    this.beat = beat;
    return true;
  }
}
