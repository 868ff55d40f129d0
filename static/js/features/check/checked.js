// The server's verdict on her log, and her path beside the right one.

import { Channel } from "../../api/channel.js";
import { plottedAt } from "../../api/runs.js";
import { studentMarks } from "../../chart/terrain.js";
import { t } from "../../core/i18n.js";
import { keyOf } from "../../core/patch.js";
import { logIn } from "./log.js";

const RIGHT = { color: "good", size: 3.5, hollow: false, dash: null };

export const channel = new Channel("check");

/** What the points of an answer depend on. @param {Api.Setting} setting */
const groundOf = ({ problem, validation, plane }) => keyOf([problem, validation, plane]);

/** The check of the log on screen, or null. It outlasts a change of η, which is only a hint. @param {View} view */
export function checkOf({ state, experiment, dragging }) {
  const log = logIn(state);
  if (!log) channel.stop();
  else if (!dragging) channel.want({ experiment, log });
  const { input, answer, error } = channel;
  return log && !error && input?.log === log && groundOf(input.experiment) === groundOf(experiment) ? answer : null;
}

/** Her path and, if it differs, the one that she would get without the bug. @param {View} view */
export function marks(view) {
  const { points = [], origin = null, status = null } = checkOf(view) ?? {};
  const before = origin ? [plottedAt(origin.position, origin.cost)] : [];
  const path = (placeOf, name, hint, style) => {
    const known = points.filter((point) => !placeOf(point).includes(null));
    const hover = (i) => [t(hint, known[i])];
    return known.length > 0 && studentMarks(known.map(placeOf), t(name), { ...style, before, hover });
  };
  const own = path(({ position, cost }) => plottedAt(position, cost), "check.yours", "check.yours_at", {
    color: "fan",
  });
  if (points.every(({ agrees }) => agrees)) return own;
  const rightPlace = (point) => plottedAt(point.expected_position, point.expected_cost);
  return [path(rightPlace, status === "wrong" ? "check.corrected" : "check.sound", "check.right_at", RIGHT), own];
}
