// A run as the views draw it, whether it came from a whole descent or from a slider's look-up.

export const zip = (xs, ys) => xs.map((x, i) => [x, ys[i]]);

const pointsOf = (positions, cost) => positions[0].length === 1 ? positions.map(([x], i) => [x, cost[i]]) : positions;
const made = new WeakMap();

/** @returns {Run} @param {Api.Descent} descent */
export function runOf(descent) {
  if (!made.has(descent)) {
    const { trajectory: { step, theta, position, cost, excess_cost }, details, verdict, analysis } = descent;
    made.set(descent, {
      step,
      points: pointsOf(position ?? theta, cost),
      theta,
      cost,
      excess: excess_cost,
      predicted: details?.predicted_excess ? zip(step, details.predicted_excess) : null,
      verdict,
      analysis,
      rhoCurve: details?.rho_curve ?? null,
      descent,
    });
  }
  return made.get(descent);
}

/** The i-th run of a sweep. `near` is a whole descent that differs from it by `setting` alone. @returns {Run} */
export function sweptRun(sweep, i, setting, near) {
  const { step, theta, title, message, slow, excess, predicted_end, ...path } = sweep.paths[i];
  const sameCost = setting !== "condition";
  // Both runs begin at the same point, which gives back the J* that the path leaves out.
  const minimum = excess && sameCost ? near.trajectory.cost[0] - path.cost[0] : 0;
  const cost = path.cost.map((value) => value === null ? null : value + minimum);
  return {
    step,
    points: pointsOf(theta, cost),
    theta: near.trajectory.position ? null : theta,
    cost,
    excess: excess ? path.cost : null,
    predicted: predicted_end === null ? null : [[step[0], path.cost[0]], [step.at(-1), predicted_end]],
    verdict: { outcome: sweep.outcome[i], pattern: sweep.pattern[i], basis: sweep.basis, title, message, slow },
    analysis: {
      ...near.analysis,
      learning_rate: sweep.learning_rate[i],
      rho: sweep.rho[i],
      one_minus_rho: sweep.rho[i] === null ? null : 1 - sweep.rho[i],
      steps_needed: sweep.steps_needed[i],
      ...(sameCost ? {} : {
        eigenvalues: [near.analysis.eigenvalues[0], sweep.lambda_min[i]],
        best_learning_rate: sweep.best_learning_rate[i],
        best_rho: sweep.best_rho[i],
      }),
    },
    rhoCurve: path.rho_curve ?? near.details?.rho_curve ?? null,
    ellipses: path.ellipses,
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
  const run = latest.theta ? latest : runOf(descent);
  const i = indexAt(run, step);
  const [share] = upTo(run, run.step.map((_, j) => [j - i, 0]), step).at(-1);
  return run.theta[i].map((value, j) => share ? value + share * (run.theta[i + 1][j] - value) : value);
}

/**
 * The fit of each design row, by the recipe that `/data` gives. An answer cannot hold every row's fit at every step.
 * @param {Api.Data} data
 */
export function fitted({ model, target_term: { shift, scale } }, design, theta) {
  return design.map((row) => {
    const score = row.reduce((sum, value, j) => sum + value * theta[j], 0);
    return model === "logistic" ? 1 / (1 + Math.exp(-score)) : shift + scale * score;
  });
}
