// Every folded option, in one table. To add one, add a line here and its wording to the catalogue `options`.
// Its default, and whether it is a whole number, come from the API's description.

import { optimizers, scheduleOf, summaryOf } from "../../../api/optimizers.js";
import { FIELDS } from "../../../core/fields.js";
import { t } from "../../../core/i18n.js";
import { settingAt } from "../../../core/patch.js";
import { hasRows, isNetwork, isRegression, isValley } from "../../../core/problems.js";
import { inNewCoordinates, rescaled } from "../../../core/scaling.js";

/**
 * @typedef {object} Setting
 * @property {string} path The request's field. Its label is the catalogue's "options.<name>".
 * @property {string} [name] By default the path's last part.
 * @property {any} [fallback] What stands for a field that is left out; by default, the API's default.
 * @property {string} [empty] The catalogue key of what an empty box means, where that is not a number.
 * @property {string} [side] The side view that opens when it is set.
 * @property {(view: View) => (string | number)[][]} [choices] Makes it a menu. A boolean fallback makes it a check box.
 * @property {boolean} [thousands] As for `numberBox`.
 * @property {(value: any) => string} [hint] A line under the control.
 * @property {number[]} [stops] Makes it a slider.
 * @property {(experiment: Api.Experiment, view: View) => any} [applies]
 * @property {(experiment: Api.Experiment, view: View) => any} [read] By default, the value at `path`.
 * @property {(value: any, experiment: Api.Experiment) => object} [patch] By default, sets `path`.
 */

const SCHEDULES = FIELDS["optimizer.schedule.kind"].choices;
const BETAS = FIELDS["optimizer.betas"].default;

const named = (prefix, path) => () => FIELDS[path].choices.map((value) => [value, t(`options.${prefix}_${value}`)]);
const reads = (field) => (experiment) => summaryOf(experiment)?.settings.includes(field);
const isLinear = (_, { data }) => data?.model === "linear";
const takesNoise = (experiment) => summaryOf(experiment)?.takes_batches;
const divides = ({ problem }) => [problem.scaling, problem.target_scaling].includes("divide");
const batched = (experiment) => experiment.batch;
const validated = (experiment) => experiment.validation;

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
    choices: named("scaling", `problem.${field}`),
    patch: (value, experiment) => rescaled(experiment, field, value),
    ...more,
  });

const divisor = ofModel("divisor", { thousands: true, applies: divides });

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

/** The one that the server chose. @param {Api.NetworkScene} [scene] */
const outputOf = (scene) => !scene?.classes.length ? "linear" : scene.widths.at(-1) > 1 ? "softmax" : "logistic";

/** @type {Record<string, {applies?: (experiment: Api.Experiment) => any, settings: Setting[]}>} */
export const GROUPS = {
  valley: {
    applies: isValley,
    settings: [
      { path: "problem.angle", stops: Array.from({ length: 61 }, (_, i) => 3 * i - 90) },
      { path: "problem.lambda_max" },
    ],
  },
  optimizer: {
    settings: [
      {
        path: "optimizer.method",
        choices: () => (optimizers() ?? []).map(({ id, title }) => [id, title]),
        patch: (method) =>
          takesNoise({ optimizer: { method } })
            ? { optimizer: { method, learning_rate: null } }
            : { optimizer: { method, learning_rate: null, gradient_noise: null }, batch: null },
      },
      {
        path: "optimizer.momentum",
        stops: Array.from({ length: 100 }, (_, i) => i / 100),
        applies: reads("momentum"),
      },
      beta(0),
      beta(1),
      { path: "optimizer.alpha", applies: reads("alpha") },
      { path: "optimizer.eps", empty: "options.usual", applies: reads("eps") },
      { path: "optimizer.weight_decay", applies: reads("weight_decay") },
      ofSchedule("kind", SCHEDULES, {
        name: "schedule",
        choices: named("schedule", "optimizer.schedule.kind"),
        patch: (kind) => ({ optimizer: { schedule: kind } }),
      }),
      ofSchedule("decay", ["inverse"], { empty: "options.usual" }),
      ofSchedule("decay", ["power"], { name: "power", empty: "options.usual" }),
      ofSchedule("factor", ["step", "exponential"], { empty: "options.usual" }),
      ofSchedule("every", ["step"]),
      { path: "optimizer.clip_norm", empty: "options.none" },
      { path: "optimizer.gradient_noise", empty: "options.none", applies: takesNoise },
      { path: "optimizer.noise_seed", applies: ({ optimizer }) => optimizer?.gradient_noise },
    ],
  },
  batches: {
    applies: (experiment) => hasRows(experiment) && summaryOf(experiment)?.takes_batches,
    settings: [
      {
        path: "batch.size",
        empty: "options.all_rows",
        patch: (size) => ({ batch: size === null ? null : { size } }),
      },
      {
        path: "epochs",
        empty: "options.by_steps",
        applies: batched,
        patch: (epochs) => ({ epochs, steps: null }),
      },
      { path: "batch.shuffle", applies: batched },
      { path: "batch.seed", applies: batched },
    ],
  },
  stopping: {
    settings: [
      { path: "stop.gradient_norm", empty: "options.off", side: "stopping" },
      { path: "stop.relative_decrease", empty: "options.off", side: "stopping" },
    ],
  },
  model: {
    applies: isRegression,
    settings: [
      ofModel("model", {
        choices: named("model", "problem.model"),
        read: ({ problem }, { data }) => problem.model ?? data?.model,
        patch: (model) => inNewCoordinates({ model, target_scaling: null }),
      }),
      scaling("scaling"),
      scaling("target_scaling", { applies: isLinear }),
      divisor,
      {
        path: "problem.loss",
        choices: named("loss", "problem.loss"),
        hint: (loss) => t(`options.gradient_${loss}`),
        applies: isLinear,
      },
      ofModel("intercept"),
      ofModel("degree"),
      ofModel("interactions", { applies: ({ problem }) => problem.degree > 1 }),
      { path: "problem.ridge" },
      planeAxis(0),
      planeAxis(1),
    ],
  },
  network: {
    applies: isNetwork,
    settings: [
      {
        path: "problem.output",
        choices: named("output", "problem.output"),
        read: ({ problem }, { network }) => problem.output ?? outputOf(network?.scene),
        patch: (output) => inNewCoordinates({ output, target_scaling: null }),
      },
      scaling("scaling"),
      scaling("target_scaling", { applies: (_, { network }) => outputOf(network?.scene) === "linear" }),
      divisor,
      { path: "problem.seed", name: "start_seed", patch: (seed) => ({ problem: { seed }, start: null }) },
      { path: "problem.init_scale", patch: (init_scale) => ({ problem: { init_scale }, start: null }) },
    ],
  },
  validation: {
    applies: hasRows,
    settings: [
      {
        path: "validation.fraction",
        empty: "options.none",
        read: (experiment) => experiment.validation && settingAt(experiment, "validation.fraction"),
        patch: (fraction) => fraction ? { validation: { fraction } } : { validation: null, stop: { patience: null } },
      },
      { path: "validation.seed", applies: validated },
      {
        path: "stop.patience",
        empty: "options.off",
        applies: validated,
        // The rule now ends the run, which is taken step by step: a count such as 10⁶ would be refused.
        patch: (patience, experiment) => ({
          stop: { patience },
          ...(patience && isRegression(experiment) && { steps: null }),
        }),
      },
    ],
  },
};
