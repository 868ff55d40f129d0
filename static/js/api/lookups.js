// Dragging a slider is a look-up: the runs for all its stops come in one request, before they are needed.

import { memo } from "../core/frame.js";
import { language } from "../core/i18n.js";
import { keyOf, mergePatch, patchAt, valueAt } from "../core/patch.js";
import { isNetwork } from "../core/problems.js";
import { Channel } from "./channel.js";
import { shortenedRun, sweptRun } from "./runs.js";
import { blendedRun, drawsOneRun, startsRequest } from "./starts.js";

/**
 * @typedef {object} Kind
 * @property {string} path The field that the drag changes.
 * @property {"sweep" | "descent"} endpoint
 * @property {(rest: any, stops: any) => any} body The request, from the experiment without that field.
 * @property {(body: any, value: any) => boolean} covers
 * @property {(answer: any, body: any, value: any, near: Api.Descent) => Run} run
 */

/** @returns {Kind} */
const swept = (setting, path) => ({
  path,
  endpoint: "sweep",
  body: (rest, values) => ({ experiment: { ...rest, max_points: 100 }, setting, values, paths: true, digits: 6 }),
  covers: ({ values }, value) => values.includes(value),
  run(/** @type {Api.Sweep} */ { runs, lambda_min }, { values }, value, near) {
    const i = values.indexOf(value);
    const run = sweptRun(runs[i], near);
    if (setting === "condition") run.analysis.eigenvalues = [near.analysis.eigenvalues[0], lambda_min[i]];
    return run;
  },
});

/** By the name of the gesture. @type {Record<string, Kind>} */
const KINDS = {
  learning_rate: swept("learning_rate", "optimizer.learning_rate"),
  condition: swept("condition", "problem.condition"),
  steps: {
    path: "steps",
    endpoint: "descent",
    body: (rest, values) => ({ ...rest, epochs: undefined, steps: values.at(-1), max_points: values.at(-1) + 1 }),
    covers: ({ steps }, value) => value <= steps,
    run: (long, _, steps, near) => shortenedRun(long, steps, near),
  },
  start: {
    path: "start",
    endpoint: "sweep",
    body: startsRequest,
    covers: (_, start) => start?.length === 2 && drawsOneRun(),
    run: blendedRun,
  },
};

/** The runs for every stop of one drag. */
class LookUp {
  /** The values that it was last prepared for. */
  stops;
  #kind;
  #channel;
  #key;
  #keys = new WeakMap();
  #run;

  /** @param {Kind} kind */
  constructor(kind) {
    [this.#kind, this.#channel, this.#run] = [kind, new Channel(kind.endpoint, { quiet: true }), memo(kind.run)];
  }

  #rest(experiment) {
    return mergePatch(experiment, { ...patchAt(this.#kind.path, null), predict: null, at: null, max_points: null });
  }

  /** The same for experiments that differ only by this drag. */
  #keyOf(experiment) {
    if (!this.#keys.has(experiment)) this.#keys.set(experiment, keyOf(this.#rest(experiment)));
    return language() + this.#keys.get(experiment);
  }

  /** Fetches what a drag over `stops` will need, unless it is there already. */
  prepare(experiment, stops) {
    if (isNetwork(experiment)) return; // a hundred trainings would take far longer than the drag
    if (stops === this.stops && this.#keyOf(experiment) === this.#key) return;
    [this.stops, this.#key] = [stops, this.#keyOf(experiment)];
    this.#channel.want(this.#kind.body(this.#rest(experiment), stops));
  }

  /** Whether two experiments differ in what this drag changes. */
  differ(a, b) {
    return valueAt(a, this.#kind.path) !== valueAt(b, this.#kind.path);
  }

  /** The answer that is here for this experiment, if any. */
  answerFor(experiment) {
    return this.#channel.fresh && this.#keyOf(experiment) === this.#key ? this.#channel.answer : null;
  }

  /** The run of `experiment`, if it is here and this drag leads to it from `shown`. @returns {Run | null} */
  find(experiment, shown) {
    const [{ path, covers }, { fresh, input, answer }] = [this.#kind, this.#channel];
    const value = valueAt(experiment, path);
    if (!fresh || !this.differ(experiment, shown.experiment) || !covers(input, value)) return null;
    return this.answerFor(experiment) && this.answerFor(shown.experiment) &&
      this.#run(answer, input, value, shown.descent);
  }
}

/** One run's look-ups, by the name of the gesture. */
export const newLookUps = () =>
  Object.fromEntries(Object.entries(KINDS).map(([name, kind]) => [name, new LookUp(kind)]));

/** Those of the main run. */
export const lookUps = newLookUps();

/** The run of `experiment` from whichever has it. @param {Record<string, LookUp>} among */
export const lookUp = (among, experiment, shown) =>
  Object.values(among).map((each) => each.find(experiment, shown)).find(Boolean) ?? null;
