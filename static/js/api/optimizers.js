// The methods that the server offers.

import { listing, perform } from "./channel.js";
import { request } from "./client.js";
import { mergePatch } from "../state/patch.js";

/** The list, or null until it has come. */
export const optimizers = listing("optimizers");

export const methodOf = ({ optimizer }) => optimizer?.method ?? "gd";

/** The summary of an experiment's or a pin's method. */
export const summaryOf = (experiment) => optimizers()?.find(({ id }) => id === methodOf(experiment));

/** Each experiment with the settings under which its method arrives soonest. */
export const tuned = (experiments) =>
  perform(async (signal) => {
    const results = [];
    for (const experiment of experiments) {
      results.push(mergePatch(experiment, (await request("tune", experiment, signal)).fix));
    }
    return results;
  });
