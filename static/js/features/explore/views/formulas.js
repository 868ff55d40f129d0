// The update rule, and the same rule with the current step's numbers in it.

import { methodOf, summaryOf } from "../../../api/optimizers.js";
import { indexAt, runOf } from "../../../api/runs.js";
import { h } from "../../../core/dom.js";
import { html, kept, nothing, render } from "../../../core/html.js";
import { t } from "../../../core/i18n.js";
import { texNumber, typeset } from "../../../ui/math.js";

const MOST_ENTRIES = 4;
const LONGEST_NUMBERED = 1e6;
const LOSS_FACTORS = { mse: "\\frac1n", half_mse: "\\frac1{2n}", sse: "", half_sse: "\\frac12" };

function column(values) {
  const entries = values.slice(0, MOST_ENTRIES).map((value) => texNumber(value, { digits: 5 }));
  if (values.length === 1) return values[0] < 0 ? `(${entries[0]})` : entries[0];
  return `\\begin{pmatrix}${
    [...entries, ...(values.length > MOST_ENTRIES ? ["\\vdots"] : [])].join("\\\\")
  }\\end{pmatrix}`;
}

/** @param {View} view */
function costLines({ experiment: { problem }, landscape: { formula }, data }) {
  if (formula) {
    const { latex, gradient_latex: slopes } = formula;
    return [
      `J = ${latex}`,
      slopes.length === 1 ? `J' = ${slopes[0]}` : `\\nabla J = \\begin{pmatrix}${slopes.join("\\\\")}\\end{pmatrix}`,
    ];
  }
  if (problem.kind === "quadratic") {
    return ["J = \\tfrac12\\left(\\lambda_{\\max} u_1^2 + \\lambda_{\\min} u_2^2\\right)"];
  }
  if (problem.kind === "matrix") return ["J = \\tfrac12\\theta^\\top A\\theta - b^\\top\\theta + c"];
  const isLogistic = data.model === "logistic";
  const term = isLogistic
    ? "\\left[\\ln(1 + e^{x_i^\\top\\theta}) - y_i\\,x_i^\\top\\theta\\right]"
    : "(x_i^\\top\\theta - y_i)^2";
  const sum = problem.ridge ? `\\left(\\sum_i ${term} + \\lambda\\lVert w\\rVert^2\\right)` : `\\sum_i ${term}`;
  return [`J = ${LOSS_FACTORS[isLogistic ? "mse" : problem.loss ?? "mse"]}${sum}`];
}

/** The step that leaves the point at `step`; at the end of the run, the one that led to it. @param {View} view */
function workedStep({ descent, experiment }, step) {
  const { trajectory, details } = descent;
  const upTo = indexAt(runOf(descent), Math.min(step, descent.final.step - 1));
  const i = details.update.findLastIndex((move, j) => j <= upTo && move[0] !== null);
  if (i < 0) return null;
  const [theta, move, from] = [trajectory.theta[i], details.update[i], trajectory.step[i]];
  const isPlain = ["gd", "line_search"].includes(methodOf(experiment)) && !experiment.batch;
  const change = isPlain
    ? `- ${texNumber(details.learning_rate[i])} \\times ${column(details.gradient[i])}`
    : `+ ${column(move)}`;
  const next = trajectory.step[i + 1] === from + 1 ? trajectory.theta[i + 1] : theta.map((value, j) => value + move[j]);
  return {
    from,
    latex: `\\theta^{${from < LONGEST_NUMBERED ? from + 1 : "k+1"}} = ${column(theta)} ${change} = ${column(next)}`,
  };
}

const stacked = (lines) => `\\begin{array}{l}${lines.join("\\\\[2pt]")}\\end{array}`;

const entry = (name, title, latex) =>
  html`
    <dt>${title}</dt>
    <dd id="formula-${name}">${kept(name, () => h("span"), (span) => typeset(span, latex))}</dd>
  `;

/** @returns {Render} */
export const mount = (panel) => (view) => {
  const now = workedStep(view, view.step);
  // Beside a finished run's last step goes its first, which is the one that people check by hand.
  const first = view.space.step === null && now?.from > 0 && workedStep(view, 0);
  const step = (name, worked) =>
    worked ? entry(name, t("views.worked_step", { step: worked.from + 1 }), worked.latex) : nothing;
  const entries = [
    entry("rule", t("views.rule"), stacked(summaryOf(view.experiment)?.latex ?? [])),
    step("first", first),
    step("current", now),
    entry("cost", t("views.cost_formula"), stacked(costLines(view))),
  ];
  panel.classList.toggle("stale", !view.run.descent);
  const list = html`<dl class="formulas">${entries}</dl>`;
  render(html`<div class="scroller" tabindex="0" role="group" aria-label=${t("views.formulas")}>${list}</div>`, panel);
};
