// The path of a student's function, drawn under the true one.

import { studentMarks } from "../../chart/terrain.js";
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
  return shown.points.length > 1 && studentMarks(shown.points, t("code.yours"), { color: "run-3" });
}
