// The error along each eigen-direction, which plain descent multiplies by 1 − ηλ at each step.

import { methodOf } from "../../../api/optimizers.js";
import { runOf } from "../../../api/runs.js";
import { Chart } from "../../../chart/chart.js";
import { note, rule } from "../../../chart/marks.js";
import { series, stepAxis } from "../../../chart/timeline.js";
import { number, t } from "../../../core/i18n.js";

const MOST_MODES = 12;

/** @returns {Render} */
export function mount(panel) {
  const chart = new Chart("modes");
  panel.append(chart.element);

  return ({ descent, experiment, run: latest, step }) => {
    const run = runOf(descent);
    const { details: { modes }, analysis: { eigenvalues, factors } } = descent;
    const last = eigenvalues.length - 1;
    const shares = (i) =>
      modes.map((errors) => errors[i] === null ? null : errors[i] / Math.abs(modes[0][i] || Infinity));
    const hasFactor = factors && methodOf(experiment) === "gd";
    const caption = (name, i) =>
      t(`views.mode_${name}`, { eigenvalue: number(eigenvalues[i], { digits: 3 }) }) +
      (hasFactor ? t("views.mode_factor", { factor: factorText(factors[i]) }) : "");
    const ends = [{ name: "steep", i: 0, color: "run-1" }, { name: "flat", i: last, color: "run-2" }].slice(
      0,
      last + 1,
    );
    const between = eigenvalues.slice(1, Math.min(last, MOST_MODES));

    panel.classList.toggle("stale", !latest.descent);
    chart.draw({
      x: stepAxis(run.step.at(-1)),
      y: { range: [-1.25, 1.75], title: t("views.modes_axis") },
      marks: [
        rule({ y: 0 }, { color: "axis", width: 1 }),
        between.map((_, i) => series(run, shares(i + 1), step, { color: "axis", width: 1, dash: [2, 2], log: false })),
        ends.map(({ name, i, color }) => [
          series(run, shares(i), step, { color, log: false, dash: i ? [7, 3] : undefined, width: i ? 2.5 : 2 }),
          note("top-right", `${i ? "╍" : "━"} ${caption(name, i)}`, { color, bold: true }),
        ]),
      ],
      description: `${t("views.modes_axis")}. ${ends.map(({ name, i }) => caption(name, i)).join(". ")}.`,
    });
  };
}

/** With enough digits to tell a factor from ±1. */
function factorText(factor) {
  const gap = Math.abs(1 - Math.abs(factor));
  return number(Math.abs(factor) < 1e-12 ? 0 : factor, {
    digits: gap > 1e-14 && gap < 0.01 ? 1 - Math.floor(Math.log10(gap)) : 3,
  });
}
