// Patches that change a regression's coordinates.

import { settingAt } from "./patch.js";

const DEFAULT_DIVISOR = 100;
// Far enough under the limit for a zigzag to die out on screen, and leave the crawl along the valley to be seen.
const HEADROOM = 0.05;

export const scalingOf = (experiment) => settingAt(experiment, "problem.scaling");

/** θ and η mean something else in new coordinates, so both go back to what the server picks. */
export const inNewCoordinates = (problem) => ({
  problem,
  start: null,
  plane: null,
  optimizer: { learning_rate: null, headroom: HEADROOM },
});

/** Choosing the scaling that is on already changes nothing. */
export function rescaled({ problem }, field, scaling) {
  if (settingAt({ problem }, `problem.${field}`) === scaling) return {};
  const divisor = scaling === "divide" ? { divisor: problem.divisor ?? DEFAULT_DIVISOR } : {};
  return inNewCoordinates({ [field]: scaling, ...divisor });
}

/** @param {Api.Term} term */
export const isScaled = ({ shift, scale }) => shift !== 0 || scale !== 1;

/** Whether θ differs from the coefficients in the data's own units. @param {Api.DataView | null} data */
export const hasScaledTheta = (data) => Boolean(data && [...data.terms, data.target_term].some(isScaled));
