// The largest curvature along the run, against the most that the step can bear.

import { isPlainDescent } from "../../api/optimizers.js";
import { zip } from "../../api/runs.js";
import { WORTH_A_LOG } from "../../chart/axes.js";
import { chartView } from "../../chart/chart.js";
import { band, dots, label, line } from "../../chart/marks.js";
import { decadesOf, stepAxis } from "../../chart/timeline.js";
import { number, t } from "../../core/i18n.js";
import { extent } from "../../core/numbers.js";

/** Holds the limit of mid-run; a fading step then sends it out of the frame. */
function heightAxis(values, limit = 0) {
  const [low, high] = extent(values.filter((value) => value > 0));
  const top = Math.max(high > 0 ? high : 1, limit);
  const typical = values.toSorted((a, b) => a - b)[values.length >> 1];
  if (top < WORTH_A_LOG * typical || !(low > 0)) return { range: [0, 1.25 * top] };
  return { log: true, range: decadesOf([low, 2 * top], 8) };
}

/** @param {View} view @returns {Figure} */
function figureOf({ descent: { curvature }, experiment, step, timeline }) {
  const known = (values) => zip(curvature.step, values).filter(([, value]) => value !== null);
  const [values, limits] = [known(curvature.value), known(curvature.limit)];
  const named = limits.findLast(([at]) => at <= timeline.at(-1) / 2) ?? limits[0];
  const y = heightAxis(values.map(([, value]) => value), named?.[1]);
  const sofar = values.filter(([at]) => at <= step);
  const ceiling = 10 * y.range[1];
  const title = t(curvature.is_scaled ? "network.scaled_curvature_axis" : "network.curvature_axis");
  const limitName = t(isPlainDescent(experiment) ? "network.plain_limit" : "network.method_limit");
  const hover = (i) => [t("plot.step", { step: sofar[i][0] }), number(sofar[i][1])];
  return {
    x: stepAxis(timeline.at(-1)),
    y: { ...y, title: title + (y.log ? t("views.log_scale") : "") },
    marks: [
      limits.length && [
        band([[[limits[0][0], ceiling], ...limits, [limits.at(-1)[0], ceiling]]], { color: "bad", opacity: 0.08 }),
        line(limits, { color: "bad", width: 1.5, dash: [5, 4] }),
        named && label(named, limitName, { color: "bad", bold: true, sides: ["above", "left"], gap: 11 }),
      ],
      sofar.length && [
        line(sofar, { color: "path", width: 2.25 }),
        dots(sofar, { color: "path", size: 2.25, hover }),
        label(sofar.at(-1), "λmax", { color: "path-ink", bold: true, sides: ["above", "below", "left"], gap: 9 }),
      ],
    ],
    description: t("network.curvature_description", {
      value: number(sofar.at(-1)?.[1]),
      limit: number(limits.findLast(([at]) => at <= step)?.[1]),
    }),
  };
}

export const mount = chartView("curvature", figureOf);
