// The server's verdict on her log, and her path beside the right one.

import { Channel } from "../../api/channel.js";
import { dots, label, line } from "../../chart/marks.js";
import { t } from "../../core/i18n.js";
import { keyOf } from "../../core/patch.js";
import { logIn } from "./log.js";

const STUDENT = { color: "fan", dash: [7, 4], size: 6, hollow: true };
const RIGHT = { color: "good", size: 3.5 };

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
  const place = (position, cost) => view.landscape.dimension === 1 ? [position[0], cost] : position;
  const start = origin ? [place(origin.position, origin.cost)] : [];
  const path = (placeOf, name, hint, { color, dash = undefined, ...dot }) => {
    const known = points.filter((point) => !placeOf(point).includes(null));
    const places = known.map(placeOf);
    return places.length === 0 ? [] : [
      line([...start, ...places], { color, dash, width: 1.75, exit: true }),
      dots(places, { color, ...dot, hover: (i) => [t(hint, known[i])] }),
      label(places.at(-1), t(name), { color, bold: true, gap: 13 }),
    ];
  };
  const hers = path((point) => place(point.position, point.cost), "check.yours", "check.yours_at", STUDENT);
  if (points.every(({ agrees }) => agrees)) return hers;
  const rightPlace = (point) => place(point.expected_position, point.expected_cost);
  const rightName = status === "wrong" ? "check.corrected" : "check.sound";
  return [...path(rightPlace, rightName, "check.right_at", RIGHT), ...hers];
}
