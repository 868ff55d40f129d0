// One request in flight, and the latest input wins.

import { redraw } from "../core/frame.js";
import { language } from "../core/i18n.js";
import { keyOf } from "../core/patch.js";
import { getGesture } from "../core/store.js";
import { Refusal, request, Unavailable } from "./client.js";

const SLOW_MS = 300;
const LONGEST_RETRY_SECONDS = 4;

/** The channels that the user is waiting for, has cancelled, or may try again. The status notice reads it. */
export const waiting = new Set();

/** @template {ChannelSource} Source */
export class Channel {
  /** @type {AnswerOf<Source>} The last good answer. */
  answer = null;
  /** @type {InputOf<Source>} The input that it answers. */
  input = null;
  /** @type {Refusal | null} Why the wanted input has no answer. */
  error = null;
  /** @type {"slow" | "offline" | "busy" | "cancelled" | "failed" | null} */
  delay = null;

  /** @type {(input: any, signal: AbortSignal) => Promise<any>} */
  #load;
  #quiet;
  #wanted = null;
  #answeredKey = null;
  #settledKey = null;
  #flight = null;

  /**
   * @param {Source} source An endpoint, or a loader.
   * @param {{quiet?: boolean}} options A quiet channel fetches ahead of need, so its delays are not announced.
   */
  constructor(source, { quiet = false } = {}) {
    this.#load = typeof source === "string" ? (body, signal) => request(source, body, signal) : source;
    this.#quiet = quiet;
  }

  /** Whether `answer` is that of the wanted input. */
  get fresh() {
    return this.#wanted !== null && this.#answeredKey === this.#wanted.key;
  }

  /** Whether an answer is still to come. */
  get pending() {
    return this.#flight !== null;
  }

  /**
   * Cheap to call at every redraw: only a new input is sent. Gives the last good answer; a new one redraws.
   * @param {InputOf<Source>} input
   */
  want(input) {
    const key = keyOf([language(), input]);
    if (key === this.#wanted?.key) return this.answer;
    this.#wanted = { key, input };
    if (this.error) this.error = this.#settledKey = null;
    // During a drag even a slow answer is worth showing; otherwise it is only in the way.
    if (this.delay === "slow" && !getGesture()) this.#abort();
    if (!this.#flight) this.#fly();
    return this.answer;
  }

  /** Nothing is wanted any more. */
  stop() {
    if (!this.#wanted) return;
    this.#abort();
    this.#wanted = this.#settledKey = this.error = null;
    this.#setDelay(null);
  }

  /** Drops the last answer, which must no longer stand in for the wanted one. */
  forget() {
    this.answer = this.input = this.#answeredKey = null;
  }

  cancel() {
    this.#abort();
    this.#setDelay("cancelled");
  }

  retry() {
    if (this.error) this.error = this.#settledKey = null;
    if (!this.#flight) this.#fly();
  }

  #abort() {
    this.#flight?.abort();
    this.#flight = null;
  }

  #setDelay(delay) {
    if (delay === this.delay) return;
    this.delay = delay;
    if (delay && !this.#quiet) waiting.add(this);
    else waiting.delete(this);
    redraw();
  }

  #runLate(key) {
    this.#setDelay(this.delay ?? "slow");
    if (key === this.#wanted.key || getGesture()) return;
    this.#abort();
    this.#fly();
  }

  async #fly() {
    const { signal } = this.#flight = new AbortController();
    if (this.delay === "cancelled" || this.delay === "failed") this.#setDelay(null);
    let failures = 0;
    while (this.#settledKey !== this.#wanted.key) {
      const { key, input } = this.#wanted;
      const timer = setTimeout(() => signal.aborted || this.#runLate(key), SLOW_MS);
      const [answer, error] = await this.#load(input, signal).then((answer) => [answer], (error) => [null, error]);
      clearTimeout(timer);
      if (signal.aborted) return;
      if (error instanceof Unavailable) {
        this.#setDelay(error.reason);
        // The random share keeps a whole class from coming back at the same instant.
        const seconds = Math.max(error.seconds, Math.min(++failures, LONGEST_RETRY_SECONDS)) * (1 + Math.random() / 4);
        await new Promise((resolve) => setTimeout(resolve, 1000 * seconds));
        if (signal.aborted) return;
        continue;
      }
      if (error && !(error instanceof Refusal)) reportError(error);
      if (!error) [this.answer, this.input, this.#answeredKey] = [answer, input, key];
      this.error = error instanceof Refusal && key === this.#wanted.key ? error : null;
      this.#settledKey = !error || key === this.#wanted.key ? key : null;
      if (this.delay !== "slow") this.#setDelay(null);
      redraw();
    }
    this.#flight = null;
    this.#setDelay(this.error?.isFailure ? "failed" : null);
  }
}

/**
 * A channel for a list that only changes with the language, such as "optimizers": `list()` is null until it comes.
 * @template {keyof Api.Endpoints} Endpoint
 * @param {Endpoint} endpoint
 */
export function listing(endpoint) {
  const channel = new Channel(endpoint);
  return () => channel.want(undefined);
}

/**
 * One job for a button, with a channel's progress, cancelling and retrying. Rejects with the server's Refusal.
 * @template Result
 * @param {(signal: AbortSignal) => Promise<Result>} task
 * @returns {Promise<Result>}
 */
export function perform(task) {
  return new Promise((resolve, reject) => {
    const settle = (error) => error instanceof Refusal ? reject(error) : Promise.reject(error);
    new Channel((_, signal) => task(signal).then(resolve, settle)).want(null);
  });
}
