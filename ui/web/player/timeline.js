// What a position means: a step's number, or on the softmax page a temperature.
import { clamp, shortNumber } from "../dom.js";
import { softAssign } from "./maths.js";

export class Steps {
  /** @param {Scene} scene */
  constructor(scene) {
    this.captions = scene.captions;
    this.first = 0;
    this.last = this.notches = scene.captions.length - 1;
    /** Milliseconds from one notch to the next while playing, and notches for one key press. */
    this.pace = scene.pace;
    this.stride = 1;
    this.name = "Step";
  }

  /** @param {number} position negative counts from the end */
  valid(position) {
    return clamp(Math.round(position < 0 ? this.last + 1 + position : position), 0, this.last);
  }

  /** @param {number} position */
  toNotch(position) {
    return position;
  }

  /** @param {number} notch */
  fromNotch(notch) {
    return clamp(notch, 0, this.last);
  }

  /** @param {number} position @returns {Moment} */
  moment(position, from = position, blend = 1) {
    return { frame: position, from, blend, tau: 0, soft: null };
  }

  /** @param {Moment} moment */
  caption({ frame }) {
    return this.captions[frame];
  }
}

export class Temperatures {
  /** @param {Spec.Temperature} temperature */
  constructor({ low, high, k, distances }) {
    this.first = low;
    this.last = high;
    this.k = k;
    this.distances = distances;
    this.notches = 400;
    this.pace = 20;
    this.stride = 10;
    this.name = "Temperature τ";
  }

  /** A typed τ may lie outside the slider's range. @param {number} tau */
  valid(tau) {
    return tau > 0 ? tau : this.fromNotch(0.3 * this.notches);
  }

  /** @param {number} tau */
  toNotch(tau) {
    return clamp(Math.round((this.notches * Math.log(tau / this.first)) / Math.log(this.last / this.first)), 0, this.notches);
  }

  /** @param {number} notch */
  fromNotch(notch) {
    return Number((this.first * (this.last / this.first) ** clamp(notch / this.notches, 0, 1)).toPrecision(4));
  }

  /** @param {number} tau @returns {Moment} */
  moment(tau) {
    return { frame: 0, from: 0, blend: 1, tau, soft: softAssign(this.distances, this.k, tau) };
  }

  /** @param {Moment} moment */
  caption({ tau, soft }) {
    const { k, labels, memberships, distances } = /** @type {Soft} */ (soft);
    let [nearest, loss] = [0, 0];
    for (let i = 0; i < labels.length; i++) nearest += memberships[i * k + labels[i]];
    for (let i = 0; i < memberships.length; i++) loss += memberships[i] * distances[i];
    return (
      `At τ = ${shortNumber(tau, 6)} (β = 1/τ = ${shortNumber(1 / tau)}) the average point gives ` +
      `${((100 * nearest) / labels.length).toFixed(1)}% to its nearest centre; an even split would be ` +
      `${(100 / k).toFixed(1)}%. Mean loss ${shortNumber(loss / labels.length)}.`
    );
  }
}
