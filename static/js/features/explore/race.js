// Who is in a race, and who leads it.

import { pinOf } from "../../api/view.js";

/** Two minima whose costs differ by less than this share of the way down are equally good. */
const SAME_COST = 1e-6;

/** The pinned runs, with their places among the pins, then the current one unless it is pinned. @param {View} view */
export function entrantsOf(view) {
  /** @type {(Partial<PinnedRun> & {place?: number})[]} */
  const pins = view.pins.map((entry, place) => ({ ...entry, place }));
  return pins.some(({ isCurrent }) => isCurrent) ? pins : [...pins, { pin: pinOf(view), run: view.run, color: "path" }];
}

/**
 * `leaders` arrive soonest at the lowest minimum that any finds. `isSplit` if some end in a higher one.
 * @param {ReturnType<typeof entrantsOf>} entrants
 */
export function standingOf(entrants) {
  const arriving = entrants.filter(({ run }) => Number.isFinite(run?.verdict.steps));
  const lowest = Math.min(...arriving.map(({ run }) => run.analysis.minimum));
  const deepest = arriving.filter(({ run }) =>
    run.analysis.minimum - lowest <= SAME_COST * Math.abs(run.cost[0] - lowest)
  );
  const fewest = Math.min(...deepest.map(({ run }) => run.verdict.steps));
  const leaders = entrants.length > 1 ? deepest.filter(({ run }) => run.verdict.steps === fewest) : [];
  return { leaders, isSplit: deepest.length < arriving.length };
}
