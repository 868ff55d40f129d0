// A descent with the landscape and the data that it is drawn on. They arrive together, so they always match.

import { language } from "../core/i18n.js";
import { coordinatesOf, keyOf } from "../core/patch.js";
import { isNetwork, isRegression } from "../core/problems.js";
import { Channel } from "./channel.js";
import { carriesLargeTable, Refusal, request } from "./client.js";
import { firstPiece } from "./training.js";

const POINTS_AT_REST = 1001; // every step of the k slider's longest run
const POINTS_IN_A_DRAG = 150; // a path's shape, in an answer small enough for each frame

/** @param {Api.Experiment} experiment */
export const settingOf = ({ problem, start, validation, plane }) => ({ problem, start, validation, plane });

/**
 * The request for an experiment's run. A short one is the same in a drag and at rest, so it is fetched once.
 * @param {Api.Experiment} experiment
 */
export function descentRequest(experiment, dragging) {
  const isLong = !(experiment.steps < POINTS_IN_A_DRAG);
  return {
    max_points: (dragging || isNetwork(experiment)) && isLong ? POINTS_IN_A_DRAG : POINTS_AT_REST,
    ...experiment,
  };
}

/** The window of a landscape, as a request gives it. @param {Api.Landscape} landscape */
export const windowOf = ({ dimension, window }) => dimension === 1 ? { x: window.x } : window;

/** @param {Api.Landscape} landscape */
const showsStart = ({ start, window }) =>
  start.every((value, i) => value >= window[i ? "y" : "x"][0] && value <= window[i ? "y" : "x"][1]);

/** The axes hold still unless the problem, the zoom or the plot's shape changed, or the start was put outside them. */
async function loadLandscape({ experiment, window, aspect, gesture }, before, signal) {
  const setting = settingOf(experiment);
  const framing = {
    frame: keyOf([coordinatesOf(experiment), window, aspect]),
    angle: experiment.problem.angle,
    content: keyOf([language(), setting]),
  };
  if (before?.framing.frame === framing.frame && (gesture || before.framing.angle === framing.angle)) {
    const kept = { landscape: before.landscape, framing: before.framing };
    if (gesture === "start" || before.framing.content === framing.content) return kept;
    const redrawn = await request("landscape", { ...setting, window: windowOf(before.landscape) }, signal);
    const landscape = { ...redrawn, window: before.landscape.window, equal_axes: before.landscape.equal_axes };
    const held = { landscape, framing: { ...before.framing, content: framing.content } };
    if (window || gesture || showsStart(landscape)) return held;
  }
  return { landscape: await request("landscape", { ...setting, window, aspect }, signal), framing };
}

/** With `rivals`, their runs come in the same answer. If that is refused, the main run may still be possible. */
async function loadRuns({ experiment, gesture, arrows, rivals }, signal) {
  const body = { ...descentRequest(experiment, gesture), details: true, arrows };
  const race = rivals && await request("race", { experiment: body, rivals }, signal)
    .catch((error) => error instanceof Refusal ? null : Promise.reject(error));
  return race ?? { descent: await request("descent", body, signal) };
}

/**
 * Wants {tab, experiment, window, aspect, gesture, arrows, rivals}; answers a Picture, with its tab and the rivals' runs.
 * `gesture` is given only while the experiment itself is being dragged.
 */
export function pictureChannel() {
  /** @type {Channel<(input: any, signal: AbortSignal) => Promise<Picture & {tab: string, rivals?: Api.Descent[]}>>} */
  const channel = new Channel(async (input, signal) => {
    const { tab, experiment } = input;
    if (isNetwork(experiment)) return { tab, ...await firstPiece(experiment, signal) };
    const { problem, validation, plane } = experiment;
    const running = loadRuns(input, signal);
    if (carriesLargeTable(experiment)) await running;
    const [runs, framed, data] = await Promise.all([
      running,
      loadLandscape(input, channel.answer?.tab === tab && channel.answer.landscape ? channel.answer : null, signal),
      isRegression(experiment) ? request("data", { problem, validation, plane }, signal) : null,
    ]);
    return { tab, experiment, data, ...runs, ...framed };
  });
  return channel;
}
