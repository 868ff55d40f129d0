// The error along each eigen-direction, which plain descent multiplies by 1 − ηλ at each step.

import { isPlainDescent } from "../../../api/optimizers.js";
import { runOf } from "../../../api/runs.js";
import { WORTH_A_LOG } from "../../../chart/axes.js";
import { chartView } from "../../../chart/chart.js";
import { note, rule } from "../../../chart/marks.js";
import { decadesOf, series, stepAxis } from "../../../chart/timeline.js";
import { number, t } from "../../../core/i18n.js";
import { ROUNDED_ZERO, ROUNDING } from "../../../core/numbers.js";

const MOST_MODES = 12; // more lines could not be told apart

/** The top third is left for the captions. */
function sizeAxis(sizes) {
  const [low, high] = decadesOf([0.1, ...sizes.filter((size) => size >= 1)], 300);
  const decades = Math.log10(high / low);
  const range = [low / 10 ** (decades / 8), Math.min(1e300, high * 10 ** (decades / 2))];
  return { range, log: true, title: t("views.modes_size_axis") };
}

/** @param {View} view @returns {Figure} */
function figureOf({ descent, experiment, run: latest, step }) {
  const run = runOf(descent);
  const { details: { modes }, analysis: { eigenvalues, factors } } = descent;
  const last = eigenvalues.length - 1;
  const signed = eigenvalues.map((_, i) =>
    modes.map((errors) => errors[i] === null ? null : errors[i] / Math.abs(modes[0][i] || Infinity))
  );
  const sizes = signed.map((values) => values.map((value) => value && Math.abs(value)));
  const log = sizes.flat().some((size) => size > WORTH_A_LOG);
  const shares = log ? sizes : signed;
  const y = log ? sizeAxis(sizes.flat()) : { range: [-1.25, 1.75], title: t("views.modes_axis") };
  const hasFactor = factors && isPlainDescent(experiment);
  const caption = (name, i) =>
    t(`views.mode_${name}`, { eigenvalue: number(eigenvalues[i], { digits: 3 }) }) +
    (hasFactor ? t("views.mode_factor", { factor: factorText(factors[i]) }) : "");
  const ends = [{ name: "steep", i: 0, color: "run-1" }];
  if (last > 0) ends.push({ name: "flat", i: last, color: "run-2" });
  const between = shares.slice(1, Math.min(last, MOST_MODES));

  return {
    isStale: !latest.descent,
    x: stepAxis(run.step.at(-1)),
    y,
    marks: [
      rule({ y: log ? 1 : 0 }, { color: "axis", width: 1 }),
      between.map((values) => series(run, values, step, { color: "axis", width: 1, dash: [2, 2], log })),
      ends.map(({ name, i, color }) => [
        series(run, shares[i], step, { color, log, dash: i ? [7, 3] : undefined, width: i ? 2.5 : 2 }),
        note("top-right", `${i ? "╍" : "━"} ${caption(name, i)}`, { color, bold: true }),
      ]),
    ],
    description: `${y.title}. ${ends.map(({ name, i }) => caption(name, i)).join(". ")}.`,
  };
}

export const mount = chartView("modes", figureOf);

/** With enough digits to tell a factor from ±1. */
function factorText(factor) {
  const gap = Math.abs(1 - Math.abs(factor));
  const digits = gap > ROUNDING && gap < 0.01 ? 1 - Math.floor(Math.log10(gap)) : 3;
  return number(Math.abs(factor) < ROUNDED_ZERO ? 0 : factor, { digits });
}
