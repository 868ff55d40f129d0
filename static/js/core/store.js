// The one state. It is replaced, never mutated, so that `===` tells what changed.

import { redraw } from "./frame.js";
import { EMPTY_SPACE, OPENINGS } from "./openings.js";
import { coordinatesOf, mergePatch } from "./patch.js";

/** @type {State} */
export const FIRST_STATE = {
  tab: "valley",
  spaces: Object.fromEntries(Object.entries(OPENINGS).map(([tab, space]) => [tab, { ...EMPTY_SPACE, ...space }])),
  options: false,
  concealed: { verdict: false, path: false },
  slots: {},
};

let state = FIRST_STATE;
let gesture = null;
let deservesEntry = false;
const listeners = new Set();

export const getState = () => state;
export const getGesture = () => gesture;
export const getSpace = (tab = state.tab) => state.spaces[tab] ?? EMPTY_SPACE;

/** Calls `listener({push})` after each change, or once at the end of a gesture. */
export const onSettle = (listener) => listeners.add(listener);

function settle() {
  const push = deservesEntry;
  deservesEntry = false;
  for (const listener of listeners) listener({ push });
}

/** Replaces top-level fields. @param {How} how */
export function update(changes, how = {}) {
  const { experiment } = getSpace();
  state = { ...state, ...changes };
  if (how.gesture || getSpace().experiment !== experiment) gesture = how.gesture ?? null;
  deservesEntry ||= !how.replace;
  if (!gesture) settle();
  redraw();
}

export function endGesture(name) {
  if (gesture !== name) return;
  gesture = null;
  settle();
  redraw();
}

/** Replaces fields of the current tab's space. */
export function updateSpace(changes, how) {
  update({ spaces: { ...state.spaces, [state.tab]: { ...getSpace(), ...changes } } }, how);
}

/** Replaces the request, and shows its whole run. A zoom is dropped when its coordinates lose their meaning. */
export function setExperiment(experiment, how) {
  const before = getSpace();
  const keepsWindow = experiment && before.experiment && coordinatesOf(experiment) === coordinatesOf(before.experiment);
  updateSpace({ experiment, step: null, window: keepsWindow ? before.window : null }, how);
}

/** Applies a JSON merge patch, such as a finding's fix. */
export const patchExperiment = (patch, how) => setExperiment(mergePatch(getSpace().experiment, patch), how);

/** Goes to a tab and starts it afresh from `space`, such as {experiment, side}. */
export function openSpace(tab, space, how) {
  update({ tab, spaces: { ...state.spaces, [tab]: { ...EMPTY_SPACE, ...space } } }, how);
}

/** A plug-in's own JSON, which travels in the link; null removes it. */
export function setSlot(name, value, how) {
  const { [name]: _, ...others } = state.slots;
  update({ slots: value === null ? others : { ...others, [name]: value } }, how);
}

export const conceal = (flags, how) => update({ concealed: { ...state.concealed, ...flags } }, how);

/** All that is on screen, as a link holds it. Other tabs stay out: a link to the valley must not carry one's table. */
export function snapshot() {
  const { spaces: _, ...view } = state;
  return { ...view, space: getSpace() };
}

export function restore({ tab, space, ...view }, how) {
  update({ ...view, tab, spaces: { ...state.spaces, [tab]: { ...EMPTY_SPACE, ...space } } }, how);
}
