// A long run comes thinned. The steps round the one shown are fetched in full, a page at a time, and merged into it.

import { memo } from "../core/frame.js";
import { Channel } from "./channel.js";

export const PAGE_STEPS = 100; // round, and few enough rows to lay out in a frame
export const pageChannel = new Channel("descent");

/** The first and last step of the page that holds `step` and the step before it. */
export function pageAround(step, last) {
  const first = Math.max(0, Math.ceil(Math.min(step, last) / PAGE_STEPS) - 1) * PAGE_STEPS;
  return [first, Math.min(first + PAGE_STEPS, last)];
}

/** The two answers are of one run, so their parallel arrays are spliced by step. */
const merged = memo((/** @type {Api.Descent} */ whole, /** @type {Api.Descent} */ page) => {
  const [{ step }, added] = [whole.trajectory, page.trajectory.step];
  const from = step.findIndex((value) => value >= added[0]);
  const count = step.findLastIndex((value) => value <= added.at(-1)) + 1 - from;
  const splice = (part, names = Object.keys(whole[part] ?? {})) => {
    const arrays = names.filter((name) => Array.isArray(whole[part]?.[name]));
    const spliced = arrays.map((name) => [name, whole[part][name].toSpliced(from, count, ...page[part][name])]);
    return whole[part] && { ...whole[part], ...Object.fromEntries(spliced) };
  };
  return {
    ...whole,
    trajectory: splice("trajectory"),
    details: splice("details"),
    prediction: splice("prediction", ["by_step"]),
  };
});

/** With no picture, nothing is fetched. @param {Picture | null} picture @param {number} step @returns {Picture | null} */
export function withEveryStep(picture, step) {
  const steps = picture?.descent.trajectory.step ?? [];
  const [first, last] = pageAround(step, steps.at(-1));
  if (!picture || (steps.includes(first) && steps[steps.indexOf(first) + last - first] === last)) {
    pageChannel.stop();
    return picture;
  }
  const at = Array.from({ length: last - first + 1 }, (_, i) => first + i);
  pageChannel.want({ ...picture.experiment, at, details: true });
  return pageChannel.fresh ? { ...picture, descent: merged(picture.descent, pageChannel.answer) } : picture;
}
