// The update rule, and the same rule with the current step's numbers in it.

import { isPlainDescent, picksItsStep, summaryOf } from "../../../api/optimizers.js";
import { indexAt, runOf } from "../../../api/runs.js";
import { h } from "../../../core/dom.js";
import { html, kept, nothing, render } from "../../../core/html.js";
import { inFull, t } from "../../../core/i18n.js";
import { roundTo } from "../../../core/numbers.js";
import { settingAt } from "../../../core/patch.js";
import { hasScaledTheta } from "../../../core/scaling.js";
import { texNumber, typeset } from "../../../ui/math.js";
import { scroller } from "../../../ui/table.js";

const MOST_ENTRIES = 4; // rows of a vector or a matrix that the card has room for
const LONGEST_NUMBERED = 1e6; // a longer exponent would push the step out of the card
/** What multiplies the sum of squares, then its gradient Xᵀe. */
const LOSS_FACTORS = {
  mse: ["\\frac1n", "\\frac2n"],
  half_mse: ["\\frac1{2n}", "\\frac1n"],
  sse: ["", "2"],
  half_sse: ["\\frac12", ""],
};

const figure = (value) => texNumber(value, { digits: 5 });
/** A setting is written in full, if it was typed and not computed. */
const setting = (value) => texNumber(value, { digits: roundTo(value, 12) === value ? 12 : 6 });
const matrix = (rows) => `\\begin{pmatrix}${rows.map((row) => row.join("&")).join("\\\\")}\\end{pmatrix}`;

function column(values) {
  const entries = values.slice(0, MOST_ENTRIES).map(figure);
  if (values.length === 1) return values[0] < 0 ? `(${entries[0]})` : entries[0];
  return matrix([...entries, ...(values.length > MOST_ENTRIES ? ["\\vdots"] : [])].map((entry) => [entry]));
}

/** @param {View} view */
function valleyLines({ experiment, descent }) {
  const [steep, flat] = descent.analysis.eigenvalues.map(setting);
  const angle = settingAt(experiment, "problem.angle");
  const [cos, sin] = ["cos", "sin"].map((name) => `\\${name}(${setting(angle)}^\\circ)`);
  const [u, v] = angle ? ["u_1", "u_2"] : ["\\theta_1", "\\theta_2"];
  const turned = [`u_1 = ${cos}\\,\\theta_1 + ${sin}\\,\\theta_2`, `u_2 = -${sin}\\,\\theta_1 + ${cos}\\,\\theta_2`];
  const cost = [`J = \\tfrac12\\left(${steep}\\,${u}^2 + ${flat}\\,${v}^2\\right)`, ...(angle ? turned : [])];
  return { cost, gradient: "H\\theta" };
}

/** @param {View} view */
function regressionLines({ experiment, data }) {
  const { ridge } = experiment.problem;
  const sum = (factor, overRows, penalty) =>
    ridge ? `${factor}\\left(${overRows} + ${penalty}\\right)` : `${factor} ${overRows}`;
  const penalty = `${setting(ridge ?? 0)}\\,`;
  if (data.model === "logistic") {
    const each = "\\sum_i \\left[\\ln(1 + e^{x_i^\\top\\theta}) - y_i\\,x_i^\\top\\theta\\right]";
    return {
      cost: [`J = ${sum("\\frac1n", each, `${penalty}\\lVert w\\rVert^2`)}`, "p_i = 1/(1 + e^{-x_i^\\top\\theta})"],
      gradient: sum("\\frac1n", "X^\\top(p - y)", `2\\times${penalty}w`),
      hessian: sum("\\frac1n", "X^\\top\\mathrm{diag}(p_i(1 - p_i))\\,X", `2\\times${penalty}I_w`),
    };
  }
  const [ofCost, ofSlope] = LOSS_FACTORS[settingAt(experiment, "problem.loss")];
  return {
    cost: [`J = ${sum(ofCost, "\\sum_i (x_i^\\top\\theta - y_i)^2", `${penalty}\\lVert w\\rVert^2`)}`],
    gradient: sum(ofSlope, "X^\\top(X\\theta - y)", `${penalty}w`),
    hessian: sum(ofSlope, "X^\\top X", `${penalty}I_w`),
  };
}

/**
 * By kind of problem: the lines of the cost, then ∇J (whole, or a line for each slope) and H, where they can be written.
 * @type {Record<string, (view: View) => {cost: string[], gradient: string | string[], hessian?: string}>}
 */
const LINES = {
  quadratic: valleyLines,
  regression: regressionLines,
  matrix: () => ({
    cost: ["J = \\tfrac12\\theta^\\top A\\theta - b^\\top\\theta + c"],
    gradient: "A\\theta - b",
    hessian: "A",
  }),
  formula: ({ descent, landscape: { formula: { latex, gradient_latex: slopes } } }) => ({
    cost: [`J = ${latex}`],
    gradient: slopes.length === 1
      ? slopes[0]
      : slopes.map((slope, i) => `\\partial J/\\partial ${descent.parameters[i]} = ${slope}`),
  }),
};

/** The step that leads to the point at `step`; at the start, the first one. @param {View} view */
function workedStep({ descent, experiment }, step) {
  const { trajectory, details } = descent;
  const i = indexAt(runOf(descent), Math.min(Math.floor(step), descent.final.step) - 1);
  const [theta, move, from] = [trajectory.theta[i], details.update[i], trajectory.step[i]];
  if (move[0] === null) return null;
  const isPlain = (isPlainDescent(experiment) || picksItsStep(experiment)) && !experiment.batch;
  const change = isPlain
    ? `- ${setting(details.learning_rate[i])} \\times ${column(details.gradient[i])}`
    : `+ ${column(move)}`;
  const next = trajectory.step[i + 1] === from + 1 ? trajectory.theta[i + 1] : theta.map((value, j) => value + move[j]);
  return {
    title: step < 1 ? t("views.next_step") : t("views.worked_step", { step: inFull(from + 1) }),
    latex: `\\theta^{${from < LONGEST_NUMBERED ? from + 1 : "k"}} = ${column(theta)} ${change} = ${column(next)}`,
  };
}

/** Not an array, in which a long line could not wrap. */
const stacked = (lines) => lines.join("\\\\[4pt]");

const entry = (name, title, latex) =>
  html`
    <dt>${title}</dt>
    <dd id="formula-${name}">${kept(name, () => h("span"), (span) => typeset(span, latex))}</dd>
  `;

/** @returns {Render} */
export const mount = (panel) => (view) => {
  const { cost, gradient, hessian } = LINES[view.experiment.problem.kind]?.(view) ?? {};
  const { analysis, details } = view.descent;
  // Only a quadratic cost, which alone has modes, has the same Hessian at every step.
  const isReadable = details.modes && analysis.hessian?.length <= MOST_ENTRIES;
  const numbers = isReadable ? matrix(analysis.hessian.map((row) => row.map(figure))) : null;
  const curvature = [hessian, numbers].filter(Boolean).join(" = ");
  const slopes = Array.isArray(gradient) ? stacked(gradient) : `\\nabla J = ${gradient}`;
  const step = (name, worked) => worked && entry(name, worked.title, worked.latex);
  const rule = summaryOf(view.experiment)?.latex;
  const entries = [
    rule?.length && entry("rule", t("views.rule"), stacked(rule)),
    // Beside a finished run's last step goes its first, which is the one that people check by hand.
    step("first", view.space.step === null && view.step > 1 && workedStep(view, 1)),
    step("current", workedStep(view, view.step)),
    cost && entry("cost", t("views.cost_formula"), stacked(cost)),
    gradient && entry("gradient", t("views.gradient_formula"), slopes),
    curvature && entry("hessian", t("views.hessian"), `H = ${curvature}`),
  ].map((item) => item || nothing);
  const note = view.data && t(hasScaledTheta(view.data) ? "views.design_scaled" : "views.design");
  panel.classList.toggle("stale", !view.run.descent);
  const list = html`<dl class="formulas">${entries}</dl>${note && html`<p class="footnote">${note}</p>`}`;
  render(scroller("views.formulas", list), panel);
};
