// From the state to what every view draws: asks for what is missing, and gathers what is here.

import { redraw } from "../core/frame.js";
import { keyOf, mergePatch } from "../core/patch.js";
import { rescaled, scalingOf } from "../core/scaling.js";
import { MAX_PINS } from "../core/shape.js";
import { acceptEdits, getGesture, getSpace, getState, takeBack } from "../core/store.js";
import { Beside } from "./beside.js";
import { concealed } from "./concealment.js";
import { lookUp, lookUps } from "./lookups.js";
import { descentRequest, pictureChannel } from "./picture.js";
import { indexAt, runOf } from "./runs.js";
import { pageChannel, withEveryStep } from "./steps.js";
import { laterPieces, unfoldedStep, withLaterPieces } from "./training.js";

const PAUSE_MS = 220; // longer than the gaps within a slow drag
// Pinned runs differ in dashes as well as in colour.
const DASHES = [[12, 3], [7, 4], [2, 3], [10, 3, 2, 3], [4, 4], [16, 4, 4, 4]];
const PLAYBACK = ["play", "scrub"];

const picture = pictureChannel();
const twin = pictureChannel();
const companion = new Beside();
const pinned = Array.from({ length: MAX_PINS }, () => new Beside());
/** @type {View} */
let view = null;
let moved = {};
/** The experiment that `picture` was last asked for. */
let asked = null;

/** What was last drawn. */
export const currentView = () => view;

/** @type {(experiment: Api.Experiment, pin: Pin) => Api.Experiment} */
export const withPin = (experiment, { optimizer, batch }) => ({ ...experiment, optimizer, batch, predict: undefined });

/** The current run as a pin, with its η spelt out. @param {Pick<View, "space" | "run">} view */
export function pinOf({ space: { experiment: { optimizer, batch } }, run }) {
  return { optimizer: { learning_rate: run.analysis.learning_rate, ...optimizer }, ...(batch && { batch }) };
}

/** Whether the hand has rested on this experiment for a moment. */
function hasPaused(experiment) {
  if (experiment !== moved.experiment) {
    clearTimeout(moved.timer);
    moved = { experiment, rested: false };
    moved.timer = setTimeout(() => {
      moved.rested = true;
      redraw();
    }, PAUSE_MS);
  }
  return moved.rested;
}

/** A refused edit is taken back. An experiment that came refused has no picture, not even the one before it. */
function heedRefusal() {
  const { error, answer } = picture;
  if (!error || error.isFailure || getGesture() || keyOf(asked) !== keyOf(getSpace().experiment)) return;
  if (!takeBack(error) && keyOf(answer?.experiment) !== keyOf(asked)) picture.forget();
}

/** The same steps at the same η, with every row in each. @param {Picture} picture @param {Run} run */
function fullBatchOf({ experiment, descent }, { analysis: { learning_rate } }) {
  const steps = descent.final.step;
  return mergePatch(experiment, { optimizer: { learning_rate }, batch: null, epochs: null, predict: null, steps });
}

/** @param {Pick<View, "space" | "run">} view @param {Picture & {rivals?: Api.Descent[]}} shown @returns {PinnedRun[]} */
function pinsOf({ space, run }, shown, pace) {
  const currentPin = run && space.pins.length && keyOf(pinOf({ space, run }));
  const comeWithPicture = pace.drag === "start";
  pinned.slice(space.pins.length).forEach(({ channel }) => channel.stop());
  return space.pins.map((pin, i) => {
    const { channel } = pinned[i];
    const rival = comeWithPicture && shown?.rivals?.[i];
    if (rival) channel.adopt(descentRequest(withPin(shown.experiment, pin), true), rival);
    const experiment = space.experiment && withPin(space.experiment, pin);
    const run = pinned[i].follow(experiment, shown, { ...pace, hold: pace.hold || comeWithPicture });
    const isCurrent = keyOf(pin) === currentPin;
    const look = isCurrent ? { color: "path" } : { color: `run-${i + 1}`, dash: DASHES[i] };
    return { pin, isCurrent, ...look, run, error: channel.error };
  });
}

/** Raw beside scaled, or standardised beside raw, for as many steps, with its own η. */
function twinOf(shown, aspect, dragging) {
  if (!shown?.data) {
    twin.stop();
    return null;
  }
  const { tab, experiment } = shown;
  const change = rescaled(experiment, "scaling", scalingOf(experiment) === "none" ? "standard" : "none");
  const asLong = { steps: shown.descent.final.step, epochs: null, stop: null, predict: null };
  if (!dragging) twin.want({ tab, experiment: mergePatch(experiment, { ...change, ...asLong }), aspect });
  return twin.answer?.tab === tab && !twin.error ? { ...twin.answer, run: runOf(twin.answer.descent) } : null;
}

/** `aspect` is the main plot's width over its height. `listsSteps` is that of the open side view. @returns {View} */
export function refreshView(aspect, listsSteps = false) {
  heedRefusal();
  const [state, space, gesture] = [getState(), getSpace(), getGesture()];
  const { experiment } = space;
  const drag = PLAYBACK.includes(gesture) ? null : gesture;
  const dragging = drag !== null;
  const first = experiment && picture.answer?.tab === state.tab ? picture.answer : null;
  const fresh = first !== null && keyOf(first.experiment) === keyOf(experiment);
  const answered = withLaterPieces(first, fresh && !dragging, dragging);
  if (fresh) acceptEdits();
  const needsPage = fresh && !gesture && !answered.network && (space.step !== null || listsSteps);
  const shown = withEveryStep(needsPage ? answered : null, space.step ?? Infinity) ?? answered;
  const lookedUp = shown && !fresh ? lookUp(lookUps, experiment, shown) : null;
  const hold = dragging && !hasPaused(experiment) && (lookedUp !== null || fresh);

  if (!experiment) picture.stop();
  else if (!hold) {
    asked = experiment;
    const [arrows, rivals] = [space.arrows || undefined, drag === "start" ? space.pins : undefined];
    picture.want({ tab: state.tab, experiment, window: space.window, aspect, gesture: drag, arrows, rivals });
  }

  const run = lookedUp ?? (shown && runOf(shown.descent));
  const pace = { drag, hold };
  const pins = pinsOf({ space, run }, shown, pace);
  const fullBatch = shown?.landscape && shown.experiment.batch && fullBatchOf(shown, run);

  const timeline = [lookedUp ?? (answered && runOf(answered.descent)), ...pins.map((pin) => pin.run)].filter(Boolean)
    .reduce((longest, { step }) => step.at(-1) > longest.at(-1) ? step : longest, [0]);
  const unfolded = space.step === null ? unfoldedStep(answered) : Infinity;
  const wanted = Math.min(space.step ?? unfolded, timeline.at(-1));
  // At rest it is a step that the run holds, so that every figure is of that step.
  const whole = () => wanted > run.step.at(-1) ? Math.floor(wanted) : run.step[indexAt(run, wanted)];
  const step = gesture || !run ? wanted : whole();
  const channels = [picture, twin, pageChannel, laterPieces, ...[companion, ...pinned].map(({ channel }) => channel)];
  view = concealed({
    state,
    space,
    gesture,
    dragging,
    fresh,
    error: picture.error,
    experiment: shown?.experiment ?? null,
    descent: shown?.descent ?? null,
    landscape: shown?.landscape ?? null,
    data: shown?.data ?? null,
    network: shown?.network ?? null,
    run,
    pins,
    companion: companion.follow(fullBatch, shown, pace),
    twin: twinOf(space.twin ? shown : null, aspect, dragging),
    step,
    index: run ? indexAt(run, step) : 0,
    timeline,
    pending: unfolded < Infinity || channels.some((channel) => channel.pending),
    late: channels.filter((channel) => channel !== laterPieces && channel.delay && !channel.fresh),
    showsVerdict: true,
    showsPath: true,
    sliderAnalysis: shown?.descent.analysis ?? null,
  });
  return view;
}
