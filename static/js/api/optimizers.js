// The methods that the server offers. No other module tests a method's name.

import { number, t } from "../core/i18n.js";
import { mergePatch, settingAt } from "../core/patch.js";
import { listing, perform } from "./channel.js";
import { request } from "./client.js";

/** The list, or null until it has come. */
export const optimizers = listing("optimizers");

export const methodOf = (experiment) => settingAt(experiment, "optimizer.method");

/** A schedule may be given by its name alone. @param {Pin} experiment @returns {Api.Schedule} */
export function scheduleOf({ optimizer }) {
  const schedule = optimizer?.schedule ?? "constant";
  return typeof schedule === "string" ? { kind: schedule } : { kind: "constant", ...schedule };
}

export const isPlainDescent = (experiment) => methodOf(experiment) === "gd";
export const picksItsStep = (experiment) => methodOf(experiment) === "line_search";

/** The summary of an experiment's or a pin's method. */
export const summaryOf = (experiment) => optimizers()?.find(({ id }) => id === methodOf(experiment));

/** What tells a pin from the other runs in view: its method, its η where the method is shared, its schedule and its batches. */
export function pinName(pin, { space, pins }) {
  const runs = pins.some(({ isCurrent }) => isCurrent) ? space.pins : [...space.pins, space.experiment];
  const alike = runs.filter((other) => methodOf(other) === methodOf(pin)).length;
  const rate = pin.optimizer?.learning_rate;
  return [
    (alike < runs.length || !isPlainDescent(pin) || !rate) && summaryOf(pin)?.title,
    rate && (alike > 1 || runs.length === 1) && `η = ${number(rate, { digits: 3 })}`,
    ...extrasOf(pin),
  ].filter(Boolean).join(", ");
}

/** A pin's schedule and batches, in words. @param {Pin} pin */
export function extrasOf(pin) {
  const { kind } = scheduleOf(pin);
  return [
    kind !== "constant" && t(`options.schedule_${kind}`).toLowerCase(),
    pin.batch && t("plot.with_batch", { count: pin.batch.size }),
  ].filter(Boolean);
}

/** Each experiment with the settings under which its method arrives soonest. `options` are those of `/tune`. */
export const tuned = (experiments, options = {}) =>
  perform(async (signal) => {
    const results = [];
    for (const experiment of experiments) {
      results.push(mergePatch(experiment, (await request("tune", { ...experiment, ...options }, signal)).fix));
    }
    return results;
  });
