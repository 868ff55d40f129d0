// The six figures beside the plot.

import { isPlainDescent } from "../../../api/optimizers.js";
import { byId } from "../../../core/dom.js";
import { html, render } from "../../../core/html.js";
import { brief, number, t } from "../../../core/i18n.js";
import { ROUNDED_ZERO, roundTo } from "../../../core/numbers.js";

const ROUNDS_TO_ONE = 5e-4; // with three digits

/** ρ as 0.820, or as 1 − 3.2×10⁻¹¹ where it would round to 1. @param {Run} run */
export function rhoText({ analysis: { rho, one_minus_rho: gap } }) {
  if (gap > 0 && gap < ROUNDS_TO_ONE) return `1 − ${number(gap, { digits: 2, small: 1 })}`;
  if (gap < 0 && gap > -ROUNDS_TO_ONE) return `1 + ${number(-gap, { digits: 2, small: 1 })}`;
  return number(rho !== null && rho < ROUNDED_ZERO ? 0 : rho, { digits: 3, zeros: true, limit: 1 });
}

/** The limit on η, with enough digits to stay on its own side of the η in use. @param {Run} run */
export const limitText = ({ analysis }) => brief(analysis.max_learning_rate, analysis.learning_rate);

// A figure is [id, catalogue name, [symbol, subscript], text].

/** @param {View} view */
function curvatures({ run, descent, index, landscape }) {
  const isLocal = Boolean(descent.details.curvature);
  const values = (isLocal ? run.descent?.details.curvature[index] : run.analysis.eigenvalues) ?? [];
  if (landscape.dimension === 1) {
    return [["lambda-max", isLocal ? "curvature_here" : "curvature", ["λ"], number(values[0])]];
  }
  return [
    ["lambda-max", isLocal ? "steepest_here" : "steepest", ["λ", "max"], number(values[0])],
    ["lambda-min", isLocal ? "flattest_here" : "flattest", ["λ", "min"], number(values.at(-1))],
  ];
}

/**
 * Up to three figures that tell the run's fate. Where theory has none, the run's own progress takes their place.
 * @param {View} view
 */
function theory({ run, descent: whole, experiment, index }) {
  const { analysis, descent } = run;
  const { best_learning_rate: best, safe_learning_rate: safe, max_learning_rate: limit } = whole.analysis;
  const isExact = best !== null;
  const limitName = isExact ? "limit" : experiment.batch ? "batch_limit" : "local_limit";
  const isPlain = isExact && isPlainDescent(experiment);
  const { schedule_length: length } = whole.analysis;
  const known = [
    limit !== null && ["limit", limitName, isPlain ? ["2/λ", "max"] : ["η", "max"], limitText(run)],
    isExact && ["best", "best", ["η*"], brief(analysis.best_learning_rate)],
    safe !== null && ["safe", "safe", ["η", "0"], brief(safe, analysis.learning_rate)],
    length !== null && ["length", "length", ["Ση"], brief(descent?.analysis.schedule_length)],
    limit !== null && ["rho", isExact ? "rho" : "local_rho", ["ρ"], rhoText(run)],
    whole.details.rho && ["step-rho", "step_rho", ["ρ", "k"], brief(descent?.details.rho?.[index], 1)],
  ];
  const progress = [
    ["gradient", "gradient", ["‖∇J‖"], brief(descent?.trajectory.gradient_norm[index])],
    whole.details.distance && ["distance", "distance", ["‖θ − θ*‖"], brief(descent?.details.distance?.[index])],
  ];
  return [...known, ...progress].filter(Boolean).slice(0, 3);
}

/** @param {View} view */
function cost({ run: { cost }, index, landscape }) {
  if (landscape.formula || !(cost[0] > 0 && cost[index] >= 0)) return ["cost", "cost", ["J(θᵏ)"], number(cost[index])];
  const ratio = cost[index] / cost[0];
  const limit = roundTo(ratio, 6) === 1 ? null : 1; // more digits than that would not fit
  return [
    "ratio",
    "ratio",
    ["J(θᵏ)/J(θ⁰)"],
    number(ratio, { digits: ratio < 1e-3 ? 2 : 3, zeros: true, small: 1e-3, limit }),
  ];
}

/** @param {View} view */
function ofNetwork({ network: { frames }, descent: { trajectory, curvature }, experiment, run, index }) {
  const { accuracy, validationAccuracy } = frames[index];
  const percent = (share) => t("readouts.percent", { value: number(100 * share, { digits: 3, limit: 100 }) });
  const reading = curvature.step.findLastIndex((step) => step <= run.step[index]);
  const isPlain = isPlainDescent(experiment);
  return [
    ["cost", "training_cost", ["J"], brief(run.cost[index])],
    trajectory.validation_cost &&
    ["held-out", "validation_cost", ["J", "val"], brief(trajectory.validation_cost[index])],
    accuracy !== undefined && ["accuracy", "accuracy", ["✓"], percent(accuracy)],
    validationAccuracy !== undefined &&
    ["held-out-accuracy", "validation_accuracy", ["✓", "val"], percent(validationAccuracy)],
    [
      "lambda-max",
      curvature.is_scaled ? "scaled_sharpness" : "sharpness",
      ["λ", "max"],
      brief(curvature.value[reading]),
    ],
    ["limit", "curvature_limit", isPlain ? ["2/η"] : ["λ", "lim"], brief(curvature.limit[reading])],
  ].filter(Boolean);
}

/** @param {View} view */
function figuresOf(view) {
  if (view.network) return ofNetwork(view);
  const telling = [...theory(view), cost(view)];
  return [...curvatures(view), ...telling.map((figure) => view.showsVerdict ? figure : figure.with(3, "?"))];
}

/** @returns {Render} */
export function mountReadouts() {
  const readout = ([id, name, [symbol, subscript], text]) =>
    html`
      <div title=${t(`readouts.${name}_hint`)}>
        <dt><span>${t(`readouts.${name}`)}</span> <var>${symbol}<sub>${subscript}</sub></var></dt>
        <dd id="readout-${id}">${text}</dd>
      </div>
    `;
  return (view) => render(figuresOf(view).map(readout), byId("readouts"));
}
