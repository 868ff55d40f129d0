// Dragging a slider is a look-up: the runs for all its stops come in one request, before they are needed.

import { memo } from "../core/frame.js";
import { language } from "../core/i18n.js";
import { keyOf, mergePatch, patchAt, valueAt } from "../core/patch.js";
import { Channel } from "./channel.js";
import { shortenedRun, sweptRun } from "./runs.js";
import { blendedRun, drawsOneRun, startsRequest } from "./starts.js";
import { isNetwork } from "./training.js";

const swept = (setting, path) => ({
  path,
  channel: new Channel("sweep", { quiet: true }),
  body: (rest, values) => ({ experiment: { ...rest, max_points: 100 }, setting, values, paths: true, digits: 6 }),
  covers: ({ values }, value) => values.includes(value),
  run: memo((/** @type {Api.Sweep} */ { runs, lambda_min }, { values }, value, near) => {
    const i = values.indexOf(value);
    const run = sweptRun(runs[i], near);
    if (setting === "condition") run.analysis.eigenvalues = [near.analysis.eigenvalues[0], lambda_min[i]];
    return run;
  }),
});

/** @type {Record<string, {path: string, channel: Channel<any>, key?: string} & Record<string, any>>} */
const LOOKUPS = {
  learning_rate: swept("learning_rate", "optimizer.learning_rate"),
  condition: swept("condition", "problem.condition"),
  steps: {
    path: "steps",
    channel: new Channel("descent", { quiet: true }),
    body: (rest, values) => ({ ...rest, epochs: undefined, steps: values.at(-1), max_points: values.at(-1) + 1 }),
    covers: ({ steps }, value) => value <= steps,
    run: memo((long, _, steps, near) => shortenedRun(long, steps, near)),
  },
  start: {
    path: "start",
    channel: new Channel("sweep", { quiet: true }),
    body: startsRequest,
    covers: (_, start) => start?.length === 2 && drawsOneRun(),
    run: memo(blendedRun),
  },
};

const without = (experiment, path) => mergePatch(experiment, { ...patchAt(path, null), predict: null, at: null });
const keyWithout = (experiment, path) => keyOf([language(), without(experiment, path)]);

/** Fetches what dragging `name` over `values` will need, unless it is there already. */
export function prepare(name, experiment, values) {
  if (isNetwork(experiment)) return; // a hundred trainings would take far longer than the drag
  const lookup = LOOKUPS[name];
  lookup.channel.want(lookup.body(without(experiment, lookup.path), values));
  lookup.key = keyWithout(experiment, lookup.path);
}

/** The run of `experiment`, if one slider's move leads to it from `shown` and that slider's runs are here. */
export function lookUp(experiment, shown) {
  for (const { path, channel, key, covers, run } of Object.values(LOOKUPS)) {
    const value = valueAt(experiment, path);
    if (!channel.fresh || !covers(channel.input, value) || value === valueAt(shown.experiment, path)) continue;
    if (key === keyWithout(experiment, path) && key === keyWithout(shown.experiment, path)) {
      return run(channel.answer, channel.input, value, shown.descent);
    }
  }
  return null;
}

/** The sweep that is here for this slider and experiment, if any. @returns {Api.Sweep | null} */
export function sweepFor(name, experiment) {
  const { path, channel, key } = LOOKUPS[name];
  return channel.fresh && key === keyWithout(experiment, path) ? channel.answer : null;
}
