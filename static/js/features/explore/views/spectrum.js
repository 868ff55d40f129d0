// Every eigenvalue of the Hessian, against the largest that this η can bear.

import { isPlainDescent } from "../../../api/optimizers.js";
import { chartView } from "../../../chart/chart.js";
import { BESIDE_A_RULE, dots, label, line, note, rule } from "../../../chart/marks.js";
import { decadesOf } from "../../../chart/timeline.js";
import { number, t } from "../../../core/i18n.js";

/** @param {View} view @returns {Figure} */
function figureOf({ run, experiment, showsVerdict }) {
  const { eigenvalues, condition, flat_directions, learning_rate } = run.analysis;
  const [low, high] = decadesOf(eigenvalues.slice(0, eigenvalues.length - (flat_directions ?? 0)), 32);
  const points = eigenvalues.map((value, i) => [i + 1, Math.max(value, low / 2)]);
  const bearable = 2 / learning_rate;
  return {
    x: { range: [0.4, eigenvalues.length + 0.6], title: t("views.spectrum_rank"), integer: true },
    y: { range: [low / 3, high * 3], log: true, title: t("views.spectrum_axis") },
    marks: [
      note("top-right", `κ = ${number(condition, { digits: 3 })}`, { bold: true }),
      flat_directions > 0 && note("top-right", t("views.flat_directions", { count: flat_directions })),
      isPlainDescent(experiment) && showsVerdict && [
        rule({ y: bearable }, { color: "bad", width: 1, dash: [4, 4] }),
        label([eigenvalues.length / 2 + 0.5, bearable], t("views.bearable"), { color: "bad", ...BESIDE_A_RULE }),
      ],
      line(points.flatMap((point) => [[point[0], low / 3], point, null]), { color: "level", width: 2 }),
      dots(points, { color: "level-ink", size: 4.5, hover: (i) => [`λ = ${number(eigenvalues[i])}`] }),
    ],
    description: t("views.spectrum_description", {
      count: eigenvalues.length,
      largest: eigenvalues[0],
      smallest: eigenvalues.at(-1),
    }),
  };
}

export const mount = chartView("spectrum", figureOf);
