// Every folded option, in one table. To add one, add a line here and its wording to the catalogue `options`.

import { methodOf, optimizers, summaryOf } from "../../../api/optimizers.js";
import { t } from "../../../core/i18n.js";
import { inNewCoordinates, rescaled, scalingOf } from "../../../core/scaling.js";

/**
 * @typedef {object} Setting
 * @property {string} path The request's field. Its label is the catalogue's "options.<name>".
 * @property {string} [name] By default the path's last part.
 * @property {any} [fallback] What the server takes when the field is left out.
 * @property {string} [empty] The catalogue key of what an empty box means, where that is not a number.
 * @property {(view) => [string | number, string][]} [choices] Makes it a menu. A boolean fallback makes it a check box.
 * @property {number[]} [stops] Makes it a slider.
 * @property {(experiment, view) => any} [applies]
 * @property {(experiment, view) => any} [read] By default, the value at `path`.
 * @property {(value, experiment, view) => object} [patch] By default, sets `path`.
 */

const SCALINGS = ["none", "center", "standard", "standard_sample", "minmax", "divide"];
const SCHEDULES = ["constant", "inverse", "step", "exponential", "cosine"];
const BETAS = [0.9, 0.999];

const named = (prefix, values) => () => values.map((value) => [value, t(`options.${prefix}_${value}`)]);
const is = (kind) => ({ problem }) => problem.kind === kind;
const reads = (field) => (experiment) => summaryOf(experiment)?.settings.includes(field);
const isLinear = (_, { data }) => data?.model === "linear";
const batched = ({ batch }) => batch;
const validated = ({ validation }) => validation;

/** A schedule may be given by its name alone. */
function scheduleOf({ optimizer }) {
  const schedule = optimizer?.schedule ?? "constant";
  return typeof schedule === "string" ? { kind: schedule } : { kind: "constant", ...schedule };
}

const ofSchedule = (field, kinds, more) => ({
  path: `optimizer.schedule.${field}`,
  applies: (experiment) => kinds.includes(scheduleOf(experiment).kind),
  read: (experiment) => scheduleOf(experiment)[field],
  patch: (value, experiment) => ({ optimizer: { schedule: { ...scheduleOf(experiment), [field]: value } } }),
  ...more,
});

const beta = (i) => ({
  path: `optimizer.betas.${i}`,
  name: `beta_${i + 1}`,
  fallback: BETAS[i],
  applies: reads("betas"),
  patch: (value, { optimizer }) => ({ optimizer: { betas: (optimizer.betas ?? BETAS).with(i, value ?? BETAS[i]) } }),
});

const ofModel = (field, more) => ({
  path: `problem.${field}`,
  patch: (value) => inNewCoordinates({ [field]: value }),
  ...more,
});

const scaling = (field, more) =>
  ofModel(field, {
    choices: named("scaling", SCALINGS),
    patch: (value, experiment) => rescaled(experiment, field, value),
    ...more,
  });

/** Choosing one axis picks a different parameter for the other. */
const planeAxis = (i) => ({
  path: `plane.${i}`,
  name: `plane_${"xy"[i]}`,
  fallback: "",
  applies: (_, { descent }) => descent?.parameters.length > 2,
  choices: ({ descent }) => [["", t(`options.plane_${i ? "flattest" : "steepest"}`)], ...descent.parameters.entries()],
  patch(value, { plane }) {
    if (value === "") return { plane: null };
    const other = plane && plane[1 - i] !== value ? plane[1 - i] : Number(value === 0);
    return { plane: i ? [other, value] : [value, other] };
  },
});

/** @type {Record<string, {applies?: (experiment) => any, settings: Setting[]}>} */
export const GROUPS = {
  valley: {
    applies: is("quadratic"),
    settings: [
      { path: "problem.angle", fallback: 0, stops: Array.from({ length: 61 }, (_, i) => 3 * i - 90) },
      { path: "problem.lambda_max", fallback: 2 },
    ],
  },
  optimizer: {
    settings: [
      {
        path: "optimizer.method",
        read: methodOf,
        choices: () => (optimizers() ?? []).map(({ id, title }) => [id, title]),
        patch: (method) => ({
          optimizer: { method, learning_rate: null },
          ...(!summaryOf({ optimizer: { method } }).takes_batches && { batch: null }),
        }),
      },
      {
        path: "optimizer.momentum",
        fallback: 0.9,
        stops: Array.from({ length: 100 }, (_, i) => i / 100),
        applies: reads("momentum"),
      },
      beta(0),
      beta(1),
      { path: "optimizer.alpha", fallback: 0.99, applies: reads("alpha") },
      { path: "optimizer.eps", empty: "options.usual", applies: reads("eps") },
      ofSchedule("kind", SCHEDULES, {
        name: "schedule",
        choices: named("schedule", SCHEDULES),
        patch: (kind) => ({ optimizer: { schedule: kind } }),
      }),
      ofSchedule("decay", ["inverse"], { fallback: 0.05 }),
      ofSchedule("factor", ["step", "exponential"], { empty: "options.usual" }),
      ofSchedule("every", ["step"], { fallback: 50, integer: true }),
    ],
  },
  batches: {
    applies: (experiment) => is("regression")(experiment) && summaryOf(experiment)?.takes_batches,
    settings: [
      {
        path: "batch.size",
        empty: "options.all_rows",
        integer: true,
        patch: (size) => ({ batch: size === null ? null : { size } }),
      },
      {
        path: "epochs",
        empty: "options.by_steps",
        integer: true,
        applies: batched,
        patch: (epochs) => ({ epochs, steps: null }),
      },
      { path: "batch.shuffle", fallback: true, applies: batched },
      { path: "batch.seed", fallback: 0, integer: true, applies: batched },
    ],
  },
  stopping: {
    settings: [
      { path: "stop.gradient_norm", empty: "options.off", side: "stopping" },
      { path: "stop.relative_decrease", empty: "options.off", side: "stopping" },
    ],
  },
  model: {
    applies: is("regression"),
    settings: [
      ofModel("model", {
        choices: named("model", ["linear", "logistic"]),
        read: ({ problem }, { data }) => problem.model ?? data?.model,
        patch: (model) => inNewCoordinates({ model, target_scaling: null }),
      }),
      scaling("scaling", { read: scalingOf }),
      scaling("target_scaling", { fallback: "none", applies: isLinear }),
      ofModel("divisor", { applies: ({ problem }) => [problem.scaling, problem.target_scaling].includes("divide") }),
      {
        path: "problem.loss",
        fallback: "mse",
        choices: named("loss", ["mse", "half_mse", "sse", "half_sse"]),
        applies: isLinear,
      },
      ofModel("intercept", { fallback: true }),
      ofModel("degree", { fallback: 1, integer: true }),
      { path: "problem.ridge", fallback: 0 },
      planeAxis(0),
      planeAxis(1),
    ],
  },
  validation: {
    applies: is("regression"),
    settings: [
      {
        path: "validation.fraction",
        empty: "options.none",
        read: ({ validation }) => validation && (validation.fraction ?? 0.25),
        patch: (fraction) => fraction ? { validation: { fraction } } : { validation: null, stop: { patience: null } },
      },
      { path: "validation.seed", fallback: 0, integer: true, applies: validated },
      {
        path: "stop.patience",
        empty: "options.off",
        integer: true,
        applies: validated,
        // The rule now ends the run, which is taken step by step: a count such as 10⁶ would be refused.
        patch: (patience) => ({ stop: { patience }, ...(patience && { steps: null }) }),
      },
    ],
  },
};
