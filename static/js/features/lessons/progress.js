// How far the student is in each lesson. It never leaves the browser.

import { isObject } from "../../core/patch.js";
import { stored } from "../../core/stored.js";

const store = stored("localStorage", "lessons");
const objectOr = (value) => isObject(value) ? value : {};
export const count = (value) => Number.isSafeInteger(value) && value >= 0 ? value : 0;

/** @returns {{step: number, seed: number, marks: Record<number, "right" | "seen">}} */
export function progressOf(id) {
  const { step, seed, marks } = objectOr(objectOr(store.read())[id]);
  return { step: count(step), seed: count(seed), marks: objectOr(marks) };
}

/** Read again at each write, so that two open tabs add to each other's progress. */
export function saveProgress(id, changes) {
  store.write({ ...objectOr(store.read()), [id]: { ...progressOf(id), ...changes } });
}

/** A question once answered right stays so. */
export function saveMark(id, step, mark) {
  const { marks } = progressOf(id);
  if (marks[step] !== "right") saveProgress(id, { marks: { ...marks, [step]: mark } });
}

export const forgetProgress = () => store.write({});
