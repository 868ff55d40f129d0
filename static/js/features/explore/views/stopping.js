// A stopping rule at work: the gradient, the distance that it guarantees, and the true distance.

import { indexAt, runOf } from "../../../api/runs.js";
import { chartView } from "../../../chart/chart.js";
import { BESIDE_A_RULE, label, note, rule } from "../../../chart/marks.js";
import { decadesOf, series, stepAxis } from "../../../chart/timeline.js";
import { t } from "../../../core/i18n.js";

/** @param {View} view @returns {Figure} */
function figureOf({ descent, experiment, run: latest, step }) {
  const run = runOf(descent);
  const { details: { distance, distance_bound, relative_change }, trajectory: { gradient_norm }, final } = descent;
  const rules = [
    { tolerance: experiment.stop.gradient_norm, color: "run-1" },
    { tolerance: experiment.stop.relative_decrease, color: "run-2" },
  ].filter(({ tolerance }) => tolerance);
  const curves = [
    { name: "gradient", values: gradient_norm, color: "run-1", sample: "━" },
    { name: "change", values: relative_change, color: "run-2", sample: "━" },
    { name: "distance", values: distance, color: "path", ink: "path-ink", sample: "━" },
    { name: "guarantee", values: distance_bound, color: "ink", dash: [6, 4], width: 1.5, sample: "╍" },
  ].filter(({ values }) => values);
  const ceiling = 100 * Math.max(...curves.map(({ values }) => values[0]));
  const heights = [...rules.map(({ tolerance }) => tolerance), ...curves.flatMap(({ values }) => values)];
  const [low, high] = decadesOf(heights.filter((height) => height <= ceiling));
  const caption = ({ name, values }) => t(`views.${name}`, { value: values[indexAt(run, step)] });

  return {
    isStale: !latest.descent,
    x: stepAxis(final.step),
    y: { range: [low / 3, high * (high / low) ** 0.3], log: true, title: t("views.stopping_axis") },
    marks: [
      rules.map(({ tolerance, color }) => [
        rule({ y: tolerance }, { color, width: 1, dash: [2, 3] }),
        label([0, tolerance], t("views.tolerance", { tolerance }), { color, ...BESIDE_A_RULE }),
      ]),
      curves.map(({ name, values, sample, ...style }) => [
        series(run, values, step, style),
        note("top-right", `${sample} ${caption({ name, values })}`, { color: style.ink ?? style.color }),
      ]),
    ],
    description: curves.map(caption).join(". "),
  };
}

export const mount = chartView("stopping", figureOf);
