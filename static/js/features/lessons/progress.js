// How far the student is in each lesson. It never leaves the browser.

import { isObject } from "../../core/patch.js";
import { stored } from "../../core/stored.js";

const store = stored("localStorage", "lessons");
const objectOr = (value) => isObject(value) ? value : {};
export const count = (value) => Number.isSafeInteger(value) && value >= 0 ? value : 0;

/** A record with no `finished` is from when the lessons had this many questions, and answering all finished one. */
const FIRST_QUESTION_COUNTS = {
  downhill: 3,
  "step-size": 3,
  convexity: 3,
  "narrow-valley": 4,
  "best-step": 4,
  conditioning: 5,
  cars: 3,
  collinearity: 3,
  "mini-batches": 4,
  stopping: 3,
  momentum: 4,
  "local-minima": 4,
};

/**
 * @typedef {object} Answer The last one sent for a question.
 * @property {number} seed
 * @property {any} [value] What was entered.
 * @property {object} sent The fields of the marking request.
 * @property {"sent" | "wrong" | "over"} status "sent" has not been marked yet.
 * @property {Api.Experiment} [experiment] The one that met a challenge.
 */

/**
 * @returns {{step: number, seed: number, finished: boolean, marks: Record<number, "right" | "seen">,
 *   answers: Record<number, Answer>}}
 */
export function progressOf(id) {
  const { step, seed, finished, marks, answers } = objectOr(objectOr(store.read())[id]);
  return {
    step: count(step),
    seed: count(seed),
    finished: Boolean(finished ?? Object.keys(objectOr(marks)).length >= FIRST_QUESTION_COUNTS[id]),
    marks: objectOr(marks),
    answers: objectOr(answers),
  };
}

/** Read again at each write, so that two open tabs add to each other's progress. */
export function saveProgress(id, changes) {
  store.write({ ...objectOr(store.read()), [id]: { ...progressOf(id), ...changes } });
}

/** A question once answered right stays so. */
export function saveMark(id, step, mark) {
  const { marks } = progressOf(id);
  if (!isTalk() && marks[step] !== "right") saveProgress(id, { marks: { ...marks, [step]: mark } });
}

/** A teacher gives the same lesson to class after class, so a talk neither keeps answers nor shows those kept. */
const isTalk = () => document.documentElement.dataset.mode === "present";

/** @returns {Answer | null} */
export function answerOf(id, step) {
  const answer = progressOf(id).answers[step];
  return !isTalk() && isObject(answer?.sent) ? { ...answer, seed: count(answer.seed) } : null;
}

/** Whether the question is settled. A prediction has one try, so its mark alone says so. @param {import("./course.js").Place} place @param {Api.StepView} view */
export function isOver({ id, step, seed }, view) {
  const answer = answerOf(id, step);
  if (answer?.status === "over") return answer.seed === seed;
  return !answer && !isTalk() && view.kind === "predict" && !view.question.varies &&
    Boolean(progressOf(id).marks[step]);
}

/** @param {Answer | null} answer null forgets it. */
export function saveAnswer(id, step, answer) {
  if (!isTalk()) saveProgress(id, { answers: { ...progressOf(id).answers, [step]: answer ?? undefined } });
}

export const forgetProgress = () => store.write({});
