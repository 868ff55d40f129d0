// The six figures beside the plot.

import { methodOf } from "../../../api/optimizers.js";
import { byId } from "../../../core/dom.js";
import { html, render } from "../../../core/html.js";
import { number, t } from "../../../core/i18n.js";

/** ρ as 0.820, or as 1 − 3.2×10⁻¹¹ where it would round to 1. @param {Run} run */
export function rhoText({ analysis: { rho, one_minus_rho: gap }, verdict }) {
  if (verdict.outcome === "converge" && gap > 0 && gap < 5e-4) return `1 − ${number(gap, { digits: 2, small: 1 })}`;
  if (verdict.outcome === "diverge" && gap < 0 && gap > -5e-4) return `1 + ${number(-gap, { digits: 2, small: 1 })}`;
  return number(rho !== null && rho < 1e-12 ? 0 : rho, { digits: 3, zeros: true });
}

const rate = (value) => number(value, { digits: 3, small: 1e-3 });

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

/** @param {View} view */
function theory({ run, experiment }) {
  return [
    [
      "limit",
      "limit",
      methodOf(experiment) === "gd" ? ["2/λ", "max"] : ["η", "max"],
      rate(run.analysis.max_learning_rate),
    ],
    ["best", "best", ["η*"], rate(run.analysis.best_learning_rate)],
    ["rho", "rho", ["ρ"], rhoText(run)],
  ];
}

/** Where no theorem gives a limit, the run's own progress takes its place. @param {View} view */
function progress({ run: { descent }, index }) {
  return [
    ["gradient", "gradient", ["‖∇J‖"], rate(descent?.trajectory.gradient_norm[index])],
    ["distance", "distance", ["‖θ − θ*‖"], rate(descent?.details.distance?.[index])],
  ];
}

/** @param {View} view */
function cost({ run: { cost }, index, landscape }) {
  if (landscape.formula || !(cost[0] > 0 && cost[index] >= 0)) return ["cost", "cost", ["J(θᵏ)"], number(cost[index])];
  const ratio = cost[index] / cost[0];
  return ["ratio", "ratio", ["J(θᵏ)/J(θ⁰)"], number(ratio, { digits: ratio < 1e-3 ? 2 : 3, zeros: true, small: 1e-3 })];
}

/** @param {View} view */
function figuresOf(view) {
  const telling = [...(view.descent.analysis.max_learning_rate === null ? progress(view) : theory(view)), cost(view)];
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
