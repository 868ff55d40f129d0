// The student's values, kept for each tab in the slot "check", the server's verdict on them, and their marks.

import { Channel } from "../../api/channel.js";
import { dots, label, line } from "../../chart/marks.js";
import { t } from "../../core/i18n.js";
import { mergePatch } from "../../core/patch.js";
import { getState, setSlot } from "../../core/store.js";

export const channel = new Channel("check");

const isObservation = (entry) =>
  Number.isInteger(entry?.step) && Array.isArray(entry.theta) && entry.theta.every((text) => typeof text === "string");

/** The open tab's [{step, theta}], or null. */
export function observedIn({ slots, tab }) {
  const observed = slots.check?.[tab];
  return Array.isArray(observed) && observed.length && observed.every(isObservation) ? observed : null;
}

export function observe(observed) {
  const { slots, tab } = getState();
  const all = mergePatch(slots.check, { [tab]: observed.length ? observed : null });
  setSlot("check", Object.keys(all).length ? all : null, { replace: true });
}

/** The check of the run on screen, or null while there is none. @param {View} view */
export function checkOf({ state, experiment, dragging }) {
  const observed = observedIn(state);
  if (!observed) channel.stop();
  else if (!dragging) channel.want({ experiment, observed });
  return channel.fresh && !dragging ? channel.answer : null;
}

/** Her points, joined in order and tied to where the right run is at the same step. @param {View} view */
export function marks(view) {
  const { run, landscape } = view;
  const checked = checkOf(view)?.points.toSorted((a, b) => a.step - b.step) ?? [];
  const rightAt = (step) => run.points[run.step.indexOf(step)];
  const places = checked.map(({ position, cost }) => landscape.dimension === 1 ? [position[0], cost] : position);
  const hover = (i) => [t("check.yours_at", { step: checked[i].step })];
  return checked.length > 0 && [
    line(checked.flatMap(({ step }, i) => rightAt(step) ? [places[i], rightAt(step), null] : []), {
      color: "fan",
      width: 1,
      dash: [2, 3],
    }),
    line(checked[0].step ? [run.points[0], ...places] : places, {
      color: "fan",
      width: 1.75,
      dash: [7, 4],
      exit: true,
    }),
    dots(places, { color: "fan", size: 8, hollow: true, hover }),
    label(places.at(-1), t("check.yours"), { color: "fan", bold: true, gap: 13 }),
  ];
}
