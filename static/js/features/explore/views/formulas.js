// The update rule, and the same rule with the current step's numbers in it.

import { methodOf, summaryOf } from "../../../api/optimizers.js";
import { indexAt, runOf } from "../../../api/runs.js";
import { h, setText, show } from "../../../core/dom.js";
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

function showStep(parts, step) {
  const [title, formula] = parts;
  show(title, step);
  show(formula, step);
  if (!step) return;
  setText(title, t("views.worked_step", { step: step.from + 1 }));
  typeset(formula, step.latex);
}

/** @returns {Render} */
export function mount(panel) {
  const [cost, rule] = ["cost", "rule"].map((name) => h("dd", { id: `formula-${name}` }));
  const [first, current] = ["first", "current"].map((name) => [h("dt"), h("dd", { id: `formula-${name}` })]);
  const list = h(
    "dl",
    { class: "formulas" },
    h("dt", { t: "views.rule" }),
    rule,
    first,
    current,
    h("dt", { t: "views.cost_formula" }),
    cost,
  );
  const stacked = (lines) => `\\begin{array}{l}${lines.join("\\\\[2pt]")}\\end{array}`;
  panel.append(h("div", { class: "scroller", tabindex: 0, role: "group", label: "views.formulas" }, list));

  return (view) => {
    panel.classList.toggle("stale", !view.run.descent);
    typeset(cost, stacked(costLines(view)));
    typeset(rule, stacked(summaryOf(view.experiment)?.latex ?? []));
    const now = workedStep(view, view.step);
    // Beside a finished run's last step goes its first, which is the one that people check by hand.
    showStep(first, view.space.step === null && now?.from > 0 && workedStep(view, 0));
    showStep(current, now);
  };
}
