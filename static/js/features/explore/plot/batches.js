// A mini-batch run's company: the full-batch path, and the step that each batch would take from here.

import { upTo } from "../../../api/runs.js";
import { roundStep } from "../../../chart/axes.js";
import { arrow, label } from "../../../chart/marks.js";
import { pathMarks } from "../../../chart/terrain.js";
import { memo } from "../../../core/frame.js";
import { number, t } from "../../../core/i18n.js";

const FAN_SHARE = 0.09; // of the window

/** Steps near the minimum are too short to see, so the fan is enlarged, by one factor for the whole run. */
const enlargement = memo((fans, { x, y }) => {
  const length = ([dx, dy = 0]) => Math.hypot(dx / (x[1] - x[0]), dy / (y[1] - y[0]));
  const longest = fans.map((fan) => Math.max(0, ...fan.map(length))).sort((a, b) => a - b);
  const usual = longest[Math.floor(longest.length / 2)];
  return usual > 0 ? Math.max(1, roundStep(FAN_SHARE / usual)) : 1;
});

/** @param {View} view */
export function marks({ run, companion, step, index, landscape }) {
  const here = run.points[index];
  const fans = run.descent?.details.fan;
  const fan = fans?.[index] ?? [];
  const factor = fans ? enlargement(fans, landscape.window) : 1;
  const tips = fan.filter((move) => move.length === 2).map((move) => here.map((value, i) => value + factor * move[i]));
  const highest = tips.toSorted((a, b) => b[1] - a[1])[0];
  const name = t("plot.fan") + (factor > 1 ? ` (×${number(factor)})` : "");
  const calm = companion && upTo(companion, companion.points, step);
  return [
    calm && pathMarks(companion, step, { color: "ink", width: 1.5, dash: [5, 4], dotted: false }),
    calm?.length > 3 && label(calm[3], t("plot.full_batch"), { sides: ["below", "above"], optional: true }),
    tips.map((tip) => arrow(here, tip, { color: "fan", width: 1.25 })),
    highest && label(highest, name, { color: "fan", sides: ["above", "right"], optional: true }),
  ];
}
