// The latest input wins. One request is in flight at a time, or a few during a drag over a slow network.

import { drawn, redraw } from "../core/frame.js";
import { language } from "../core/i18n.js";
import { clamp } from "../core/numbers.js";
import { keyOf } from "../core/patch.js";
import { getGesture } from "../core/store.js";
import { Refusal, request, Unavailable } from "./client.js";

const SLOW_MS = 300; // a shorter wait passes unnoticed, and needs no notice
const LONGEST_RETRY_SECONDS = 4; // so that a class is back soon after its server
/** A request that waits for the one before it takes nearly twice as long. Under this, it is only an uneven network. */
const QUEUED_RATIO = 1.7;
/** Enough for an answer at every frame when each takes 80 ms. A browser opens six connections to a server. */
const MOST_FLIGHTS = 5;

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
  #sentKey = null;
  /** @type {Promise<void>[]} The requests on their way, oldest first. */
  #flights = [];
  #aborter = new AbortController();
  #failures = 0;
  /** How many requests a drag may have in flight. */
  #room = 1;
  /** What a request last took when it was the only one. */
  #aloneMs = 0;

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
    return this.#flights.length > 0;
  }

  /**
   * Cheap to call at every redraw: only a new input is sent. Gives the last good answer; a new one redraws.
   * @param {InputOf<Source>} input
   */
  want(input) {
    const key = keyOf([language(), input]);
    if (key === this.#wanted?.key) return this.answer;
    this.#wanted = { key, input };
    this.error = null;
    // During a drag even a slow answer is worth showing; otherwise it is only in the way.
    if (this.delay === "slow" && !getGesture()) this.#abort();
    this.#send();
    return this.answer;
  }

  /** Nothing is wanted any more. */
  stop() {
    if (!this.#wanted) return;
    this.#abort();
    this.#wanted = this.error = null;
    this.#setDelay(null);
  }

  /** An answer that came another way stands in until the next is wanted. */
  adopt(input, answer) {
    this.stop();
    [this.answer, this.input, this.#answeredKey] = [answer, input, null];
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
    if (this.error) this.error = this.#sentKey = null;
    this.#send();
  }

  #abort() {
    this.#aborter.abort();
    [this.#flights, this.#sentKey] = [[], null];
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
    this.#send();
  }

  #send() {
    if (this.#wanted.key === this.#sentKey || this.#flights.length >= (getGesture() ? this.#room : 1)) return;
    if (this.delay === "cancelled" || this.delay === "failed") this.#setDelay(null);
    if (!this.pending) this.#aborter = new AbortController();
    this.#sentKey = this.#wanted.key;
    this.#flights.push(this.#fly(this.#wanted, this.#aborter.signal, this.#flights.at(-1)));
  }

  /** `earlier` is the flight before this one, if that is still on its way. */
  async #fly({ key, input }, signal, earlier) {
    const began = performance.now();
    const timer = setTimeout(() => signal.aborted || this.#runLate(key), SLOW_MS);
    const [answer, error] = await this.#load(input, signal).then((answer) => [answer], (error) => [null, error]);
    clearTimeout(timer);
    this.#adjustRoom(performance.now() - began, !earlier);
    // Answers are taken in order, and each gets a frame of its own.
    if (earlier) await earlier.then(drawn);
    if (error instanceof Unavailable && !signal.aborted) await this.#backOff(error);
    if (signal.aborted) return;
    this.#flights.shift();
    if (!(error instanceof Unavailable)) this.#take(key, input, answer, error);
    else if (key === this.#sentKey) this.#sentKey = null;
    this.#send();
    if (!this.pending) this.#setDelay(this.error?.isFailure ? "failed" : null);
  }

  /** Requests that overlap hide the network's delay. If they slow each other down, the wait is for the server. */
  #adjustRoom(ms, wasAlone) {
    if (wasAlone) [this.#aloneMs, this.#room] = [ms, ms < SLOW_MS ? Math.max(this.#room, 2) : 1];
    else this.#room = clamp(this.#room + (ms < QUEUED_RATIO * this.#aloneMs ? 2 : -1), 1, MOST_FLIGHTS);
  }

  /** @param {Unavailable} error */
  #backOff({ reason, seconds }) {
    this.#room = 1;
    this.#setDelay(reason);
    // The random share keeps a whole class from coming back at the same instant.
    const wait = Math.max(seconds, Math.min(++this.#failures, LONGEST_RETRY_SECONDS)) * (1 + Math.random() / 4);
    return new Promise((resolve) => setTimeout(resolve, 1000 * wait));
  }

  #take(key, input, answer, error) {
    if (error && !(error instanceof Refusal)) reportError(error);
    if (!error) [this.answer, this.input, this.#answeredKey] = [answer, input, key];
    this.error = error instanceof Refusal && key === this.#wanted.key ? error : null;
    this.#failures = 0;
    if (this.delay !== "slow") this.#setDelay(null);
    redraw();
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

/**
 * `perform` for a single `request`.
 * @template {keyof Api.Endpoints} Endpoint
 * @param {Endpoint} endpoint @param {Api.Endpoints[Endpoint]["body"]} [body] @param {object} [parameters]
 */
export const ask = (endpoint, body, parameters) => perform((signal) => request(endpoint, body, signal, parameters));
