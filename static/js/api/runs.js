// A run as the views draw it, whether it came from a whole descent or from a slider's look-up.

export const zip = (xs, ys) => xs.map((x, i) => [x, ys[i]]);

/** Where a point is on the main plot, whose height is the cost if there is one parameter. */
export const plottedAt = (position, cost) => position.length === 1 ? [position[0], cost] : position;

const made = new WeakMap();

/** @param {Api.RunTrajectory} trajectory */
function pathOf({ step, theta = null, position = theta, cost, excess_cost: excess }) {
  const points = position[0].length === 1 ? position.map(([x], i) => [x, cost[i]]) : position;
  return { step, points, theta, cost, excess };
}

/** @param {Api.Descent} descent @returns {Run} */
export function runOf(descent) {
  if (!made.has(descent)) {
    const { trajectory, details, verdict, analysis } = descent;
    const predicted = details?.predicted_excess ? zip(trajectory.step, details.predicted_excess) : null;
    made.set(descent, { ...pathOf(trajectory), predicted, verdict, analysis, rhoCurve: details?.rho_curve, descent });
  }
  return made.get(descent);
}

/**
 * A run of a sweep. What a sweep leaves out is taken from `near`, a whole descent that differs by one setting.
 * @param {Api.SweptRun} swept @param {Api.Descent} near @returns {Run}
 */
export function sweptRun(
  { trajectory, verdict, analysis, predicted_end: end, rho_curve, ellipses, final, boundary },
  near,
) {
  return {
    ...pathOf(trajectory),
    predicted: end === null ? null : [[0, trajectory.excess_cost[0]], [trajectory.step.at(-1), end]],
    verdict,
    analysis: { ...near.analysis, ...analysis },
    rhoCurve: rho_curve ?? near.details?.rho_curve,
    ellipses,
    end: { theta: final.theta, boundary },
    descent: null,
  };
}

/** The beginning of a longer run. Its verdict stays that of `near` until the real one comes. @returns {Run} */
export function shortenedRun(long, steps, near) {
  const run = runOf(long);
  const cut = (values) => values?.slice(0, indexAt(run, steps) + 1) ?? null;
  const [step, points, theta, cost, excess] = [run.step, run.points, run.theta, run.cost, run.excess].map(cut);
  return { ...runOf(near), step, points, theta, cost, excess, predicted: null, descent: null };
}

/** The last of a run's entries that is not after `step`. @param {Run} run */
export const indexAt = (run, step) => Math.max(0, run.step.findLastIndex((value) => value <= step));

/**
 * `points`, parallel to the run's steps, as far as `step`; between two steps, the last point is on its way.
 * @param {Run} run
 */
export function upTo(run, points, step, { log = false } = {}) {
  const i = indexAt(run, step);
  const reached = points.slice(0, i + 1);
  if (i + 1 >= points.length || step <= run.step[i]) return reached;
  const share = (step - run.step[i]) / (run.step[i + 1] - run.step[i]);
  const [[x0, y0], [x1, y1]] = [points[i], points[i + 1]];
  return [...reached, [x0 + share * (x1 - x0), log ? y0 * (y1 / y0) ** share : y0 + share * (y1 - y0)]];
}

/** θ at the step shown, which while playing is between two steps. @param {View} view */
export function thetaShown({ run: latest, descent, step }) {
  if (!latest.theta && latest.end) return latest.end.theta;
  const run = latest.theta ? latest : runOf(descent);
  const i = indexAt(run, step);
  const [share] = upTo(run, run.step.map((_, j) => [j - i, 0]), step).at(-1);
  return run.theta[i].map((value, j) => share ? value + share * (run.theta[i + 1][j] - value) : value);
}

/**
 * The fit of each design row, by the recipe that `/data` gives. An answer cannot hold every row's fit at every step.
 * @param {Api.DataView} data
 */
export function fitted({ model, target_term: { shift, scale } }, design, theta) {
  return design.map((row) => {
    const score = row.reduce((sum, value, j) => sum + value * theta[j], 0);
    return model === "logistic" ? 1 / (1 + Math.exp(-score)) : shift + scale * score;
  });
}
