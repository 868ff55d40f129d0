// The path of a student's function, drawn under the true one.

import { dots, label, line } from "../../chart/marks.js";
import { redraw } from "../../core/frame.js";
import { t } from "../../core/i18n.js";
import { coordinatesOf } from "../../core/patch.js";

/** @type {{points: number[][], experiment: Api.Experiment, owner: Element} | null} */
let shown = null;

/** Until `owner` leaves the page. */
export function showPath(points, experiment, owner) {
  shown = { points, experiment, owner };
  redraw();
}

/** @param {View} view */
export function marks({ experiment }) {
  if (!shown?.owner.isConnected || coordinatesOf(experiment) !== coordinatesOf(shown.experiment)) return false;
  const { points } = shown;
  return points.length > 1 && [
    line(points, { color: "run-3", width: 1.75, dash: [7, 4], exit: true }),
    dots(points, { color: "run-3", size: 6, hollow: true }),
    label(points.at(-1), t("code.yours"), { color: "run-3", bold: true, gap: 13 }),
  ];
}
