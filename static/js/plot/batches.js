// A mini-batch run's company: the full-batch path, and the step that each batch would take from here.

import { upTo } from "../api/runs.js";
import { arrow, label } from "../chart/marks.js";
import { t } from "../i18n.js";
import { pathMarks } from "./terrain.js";

export function marks({ run, companion, step, index }) {
  const here = run.points[index];
  const fan = run.descent?.details.fan?.[index] ?? [];
  const tips = fan.filter((move) => move.length === 2).map((move) => here.map((value, i) => value + move[i]));
  const calm = companion && upTo(companion, companion.points, step);
  return [
    calm && pathMarks(companion, step, { color: "ink", width: 1.5, dash: [5, 4], dotted: false }),
    calm?.length > 3 && label(calm[3], t("plot.full_batch"), { sides: ["below", "above"], optional: true }),
    tips.map((tip) => arrow(here, tip, { color: "fan", width: 1.25 })),
    tips.length > 0 &&
    label(tips.reduce((top, tip) => tip[1] > top[1] ? tip : top), t("plot.fan"), {
      color: "fan",
      sides: ["above", "right"],
      optional: true,
    }),
  ];
}
