// Moving through a lesson. The place is a slot of the state, so that the address, reload and Back follow it.

import { perform } from "../../api/channel.js";
import { request } from "../../api/client.js";
import { bringBack, putAway } from "../../core/large-tables.js";
import { notifyRefusal } from "../../core/notices.js";
import { EMPTY_SPACE, OPENINGS } from "../../core/openings.js";
import { tabOf } from "../../core/problems.js";
import { sourceOf } from "../../core/source.js";
import { FIRST_STATE, getState, onSettle, update } from "../../core/store.js";
import { stored } from "../../core/stored.js";
import { pause } from "../../ui/player.js";
import { answerOf, count, isOver, progressOf, saveProgress } from "./progress.js";

/** @typedef {{id: string, step: number, seed: number, revealed: boolean}} Place */

// The student's own work, to give back on leaving: whole in memory, and as links or receipts in case of a reload.
const links = stored("sessionStorage", "before-lesson");
let ownWork = { tab: null, spaces: {} };
let settled = getState();
let lessonTable;
let showsOwnTable = false;
let latest = 0;

/** A slot may come from a stranger's link. @returns {Place | null} @param {State} state */
export function placeOf({ slots: { lesson } }) {
  if (typeof lesson?.id !== "string") return null;
  return { id: lesson.id, step: count(lesson.step), seed: count(lesson.seed), revealed: lesson.revealed === true };
}

/** In a frame, taking the focus or scrolling moves the course page too, so it waits until the reader has come in. */
export const isInUse = () => window === window.top || document.hasFocus();

export const fetchLesson = ({ id, seed }, signal) => request("lessons/{id}", undefined, signal, { id, seed });

async function keepOwnWork(tab, space) {
  ownWork.spaces[tab] = space;
  const kept = await putAway({ tab, space });
  if (ownWork.spaces[tab] === space) links.write({ ...links.read(), spaces: { ...links.read()?.spaces, [tab]: kept } });
}

/** A table that the student loads, or starts to draw, in the middle of a lesson is hers and not the lesson's. */
function followOwnTable(space) {
  const { problem } = space.experiment;
  const isNew = sourceOf(problem)?.attempt || problem.table === OPENINGS.mydata.experiment.problem.table;
  showsOwnTable = Boolean(isNew || (showsOwnTable && problem.table && problem.table !== lessonTable));
  if (showsOwnTable) keepOwnWork("mydata", space);
}

/** Watches the state rather than `stage`, since a link or Back can also lead into a lesson. */
onSettle(() => {
  const [before, now] = [settled, settled = getState()];
  if (!placeOf(now)) return;
  const { tab } = now;
  const isChanged = now.spaces[tab] !== before.spaces[tab];
  if (now.slots.lesson === before.slots.lesson) return tab === "mydata" && isChanged && followOwnTable(now.spaces[tab]);
  if (!placeOf(before)) {
    ownWork = { tab: before.tab, spaces: {} };
    links.write({ tab: before.tab, spaces: {} });
  }
  if (tab === "mydata") lessonTable = now.spaces[tab].experiment.problem.table;
  if (tab === "mydata" || !placeOf(before)) showsOwnTable = false;
  if (isChanged && !ownWork.spaces[tab] && !links.read()?.spaces?.[tab]) {
    keepOwnWork(tab, before.spaces[tab] ?? EMPTY_SPACE);
  }
});

/**
 * Puts a step's scene in the explorer, with `experiment` in place of its own if given. @param {Place} place
 * @param {Api.StepView} step
 */
export function stage(place, { scene, hide }, experiment, how) {
  experiment ??= (place.revealed && scene.then) || scene.experiment;
  const { experiment: _, then: __, view, options, ...layout } = scene;
  const space = { ...EMPTY_SPACE, ...layout, experiment, basins: view === "basins", twin: view === "twin" };
  const [tab, hidden] = [tabOf(experiment), hide && !place.revealed];
  pause();
  const { spaces, slots } = getState();
  const concealed = { verdict: hidden, path: hidden };
  update({ tab, spaces: { ...spaces, [tab]: space }, options, concealed, slots: { ...slots, lesson: place } }, how);
}

/** Opens a step; by default, the one where the student left this lesson. One that she answered opens as she left it. */
export async function goTo(wanted, how) {
  const turn = ++latest;
  const { id, step, seed: asked } = { ...progressOf(wanted.id), ...wanted };
  const seed = answerOf(id, step)?.seed ?? asked;
  try {
    const { steps } = await perform((signal) => fetchLesson({ id, seed }, signal));
    if (turn !== latest) return;
    const index = step < steps.length ? step : 0;
    saveProgress(id, { step: index, seed });
    const revealed = isOver({ id, step: index, seed, revealed: false }, steps[index]);
    stage({ id, step: index, seed, revealed }, steps[index], revealed ? answerOf(id, index)?.experiment : null, how);
  } catch (error) {
    notifyRefusal(error);
  }
}

export async function leave() {
  latest++;
  const saved = links.read();
  const spaces = {};
  for (const kept of Object.values(saved?.spaces ?? {})) {
    const shot = await bringBack(kept);
    if (shot) spaces[shot.tab] = { ...EMPTY_SPACE, ...shot.space };
  }
  const state = getState();
  const { lesson: _, ...slots } = state.slots;
  const left = Object.entries({ ...state.spaces, ...spaces, ...ownWork.spaces });
  const all = Object.fromEntries(left.map(([tab, space]) => [tab, { ...space, screen: null }]));
  const isAtWork = showsOwnTable && state.tab === "mydata";
  const tab = [isAtWork && state.tab, ownWork.tab, saved?.tab].find((name) => Object.hasOwn(all, name)) ?? state.tab;
  pause();
  update({ tab, spaces: all, slots, options: false, concealed: FIRST_STATE.concealed });
}
