// ρ against η: the V whose lowest point is the best step.

import { zip } from "../../../api/runs.js";
import { chartView } from "../../../chart/chart.js";
import { band, box, dots, label, line, note, rule } from "../../../chart/marks.js";
import { brief, t } from "../../../core/i18n.js";
import { roundTo } from "../../../core/numbers.js";
import { patchExperiment } from "../../../core/store.js";
import { limitText, rhoText } from "./readouts.js";

const TOP = 1.45; // of the ρ axis: room for the label above ρ = 1

/** @param {Api.RhoCurve} curve */
function branch({ learning_rate: rates, ...curve }, name, share, sides) {
  const points = zip(rates, curve[name]);
  const x = share * rates.at(-1);
  const next = Math.max(1, rates.findIndex((rate) => rate >= x));
  const [[x0, y0], [x1, y1]] = [points[next - 1], points[next]];
  const [at, color] = [[x, y0 + (y1 - y0) * (x - x0) / (x1 - x0)], "level-ink"];
  return [
    line(points, { color, width: 1, dash: [4, 4] }),
    sides && label(at, t(`views.${name}`), { color, sides, optional: true }),
  ];
}

/** @param {View} view @returns {Figure} */
function figureOf({ run }) {
  const { learning_rate: rate, rho, max_learning_rate: limit, best_learning_rate: best, best_rho } = run.analysis;
  const curve = run.rhoCurve;
  const end = limit ? 1.25 * limit : curve.learning_rate.at(-1);
  const here = [Math.min(rate, end), Math.min(rho, TOP)];
  const bottom = [best, best_rho];
  const marks = [
    band([box([0, end], [1, TOP])], { color: "bad", opacity: 0.08 }),
    rule({ y: 1 }, { color: "bad", width: 1 }),
    note("top-left", t("views.grows"), { color: "bad" }),
    label(here, `ρ = ${rhoText(run)}`, { color: "path-ink", bold: true, sides: ["above", "left", "below"], gap: 11 }),
    limit && rule({ x: limit }, { color: "bad", width: 1, dash: [3, 3] }),
    limit &&
    label([limit, 0.1], t("views.limit_at", { rate: limitText(run) }), { color: "bad", sides: ["right"], gap: 5 }),
    best &&
    label(bottom, t("views.best_at", { rate: brief(best) }), {
      sides: bottom[1] < 0.2 ? ["right"] : ["below", "left", "above"],
      gap: 12,
    }),
    branch(curve, "steepest", 0.22, best_rho > 0.01 && ["left", "below"]),
    branch(curve, "flattest"),
    line(zip(curve.learning_rate, curve.rho), { color: "level-ink", width: 2.5 }),
    dots([here], { color: "path", size: 7, hollow: rate > end || rho > TOP }),
    best && dots([bottom], { shape: "star", size: 4.5 }),
  ];
  return {
    x: { range: [0, end], title: t("views.rate_axis") },
    y: { range: [-0.04, TOP], title: t(best === null ? "views.local_rho_axis" : "views.rho_axis") },
    marks,
    description: t("views.rate_description", {
      rate: brief(rate),
      rho: rhoText(run),
      best: brief(best),
      limit: limitText(run),
    }),
  };
}

const onPick = ([rate]) => rate > 0 && patchExperiment({ optimizer: { learning_rate: roundTo(rate, 2) } });

export const mount = chartView("rate", figureOf, { onPick });
