// What the charts against the step share.

import { upTo, zip } from "../api/runs.js";
import { number, t } from "../core/i18n.js";
import { extent } from "../core/numbers.js";
import { dots, label, line } from "./marks.js";

const DOTTED_STEPS = 60; // past it, dots touch on a small chart

export function stepAxis(last, title = t("views.step_axis")) {
  const end = Math.max(last, 1);
  return { range: [-0.02 * end, 1.03 * end], title, integer: true };
}

/** Whole decades round the positive values, and no more than `most` of them. */
export function decadesOf(values, most = 16) {
  const [low, high] = extent(values.filter((value) => value > 0));
  if (!(low <= high)) return [0.1, 10];
  const top = Math.min(300, Math.floor(Math.log10(high)) + 1);
  return [10 ** Math.max(Math.min(Math.floor(Math.log10(low)), top - 2), top - most), 10 ** top];
}

/**
 * One quantity of a run as far as `step`, named where it is last `within` a range. `x` is by default its steps.
 * @param {Run} run @param {number[]} values @param {number} step
 * @param {LineStyle & {x?: number[], name?: string, log?: boolean, ink?: string, within?: number[]}} style
 */
export function series(
  run,
  values,
  step,
  { x = run.step, name, log = true, color = "path", ink = color, width = 2, dash, within },
) {
  const points = upTo(run, zip(x, values), step, { log });
  const isInView = ([, value]) => !within || (value >= within[0] && value <= within[1]);
  const hover = (i) => [t("plot.step", { step: run.step[i] }), number(values[i])];
  const named = { color: ink, bold: true, sides: ["above", "below", "left"], gap: 7 };
  return [
    line(points, { color, width: values.length > 4 * DOTTED_STEPS ? 0.75 * width : width, dash, exit: true }),
    !dash && dots(points, { color, size: 2.5, opacity: values.length > DOTTED_STEPS + 1 ? 0 : 1, hover }),
    !dash && dots([points.at(-1)], { color, size: 4.5 }),
    name && label(points.findLast(isInView) ?? points[0], name, named),
  ];
}
