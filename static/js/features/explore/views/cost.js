// The cost against the step, on a log scale, beside the line that theory predicts.

import { methodOf, pinName } from "../../../api/optimizers.js";
import { pinOf } from "../../../api/view.js";
import { padded, WORTH_A_LOG } from "../../../chart/axes.js";
import { chartView } from "../../../chart/chart.js";
import { label, line, note, rule } from "../../../chart/marks.js";
import { decadesOf, series, stepAxis } from "../../../chart/timeline.js";
import { number, t } from "../../../core/i18n.js";
import { extent } from "../../../core/numbers.js";
import { coordinatesOf, keyOf } from "../../../core/patch.js";
import { scalingOf } from "../../../core/scaling.js";
import { shows } from "../../../core/screen.js";

// Decades shown below the starting cost. Arriving divides the excess cost by about 10¹².
const DEPTHS = [6, 9, 13];
const HEADROOM = 2.5; // decades above the start, so that a rise shows
const BLOWN_UP = 100; // times the first cost: no run that recovers rises so far
const LONG_TRAINING = 500; // steps, of which the first fall takes a few dozen
const ANNOUNCED_STOPS = ["reached", "gradient_norm", "relative_decrease", "patience", "overflow", "undefined"];

/** The excess cost where the minimum is known, since that is what falls along a straight line. @param {View} view */
function measureOf({ descent, space }) {
  const { excess_cost, validation_cost } = descent.trajectory;
  if (space.plain_cost) return { name: "cost", isLinear: true, of: (run) => run.cost };
  if (!excess_cost || validation_cost) return { name: "cost", of: (run) => run.cost };
  const minimum = descent.analysis.minimum;
  return { name: "excess", of: (run) => run.excess ?? run.cost.map((cost) => cost - minimum) };
}

function fittedAxis(measure, curves) {
  const [first, values] = [curves[0][0], curves.flat()];
  if (measure.name === "excess" && first > 0) {
    const [start, [lowest, highest]] = [Math.round(Math.log10(first)), extent(values)];
    const depth = DEPTHS.find((decades) => lowest >= 10 ** (start - decades)) ?? DEPTHS.at(-1);
    // A run that blows up is followed to its end, unless that would flatten another.
    const isAlone = curves.filter(({ length }) => length).length <= 1;
    const top = Math.max(start + HEADROOM, isAlone ? Math.log10(highest) + 0.5 : -Infinity);
    return { log: true, range: [10 ** Math.max(-300, start - depth), 10 ** Math.min(300, top)] };
  }
  // A run that blows up leaves the frame; it does not flatten the rest.
  const tame = values.filter((value) => Math.abs(value) <= BLOWN_UP * (Math.abs(first) || 1));
  const [low, high] = extent(tame);
  if (measure.isLinear) return { range: padded([Math.min(0, low), high]) };
  return low >= 0 && high > WORTH_A_LOG * low && first > 0
    ? { log: true, range: decadesOf(tame, DEPTHS.at(-1) + 1) }
    : { range: padded([low, high], 0.1) };
}

let held = {};

/** The axis holds still in a drag, and afterwards keeps its depth, for as long as just η, κ or k change. */
function steadyAxis(/** @type {View} */ { experiment, dragging, pins, twin }, measure, curves) {
  const key = [coordinatesOf(experiment), measure.name, measure.isLinear].join();
  if (held.key === key && dragging) return held.axis;
  const axis = fittedAxis(measure, curves);
  const runs = keyOf([experiment.start, experiment.batch, methodOf(experiment), pins.length, twin !== null]);
  if (held.key === key && held.runs === runs && measure.name === "excess" && axis.log && held.axis.log) {
    axis.range[0] = Math.min(axis.range[0], held.axis.range[0]);
  }
  held = { key, runs, axis };
  return axis;
}

/** @param {Run} run */
function theoryMarks({ predicted }, { range: [low, high] }) {
  if (!(predicted?.[1]?.[1] > 0)) return [];
  const [[, first], [end, last]] = [predicted[0], predicted.at(-1)];
  // The label sits halfway along the part of the line that is in the frame.
  const edge = last < low ? low : last > high ? high : last;
  const share = 0.55 * (edge === last ? 1 : Math.log(edge / first) / Math.log(last / first));
  const sides = last > first ? ["below", "right"] : ["above", "right"];
  return [
    line(predicted, { color: "ink", width: 1.25, dash: [5, 5] }),
    last > 0 &&
    label([share * end, first * (last / first) ** share], t("views.theory"), { sides, gap: 12, optional: true }),
  ];
}

/** Over-fitting sets in slowly, after a quick fall that a linear axis would crush against its edge. */
function validationAxis(last) {
  return last > LONG_TRAINING
    ? { range: [1, 1.3 * last], log: true, title: t("views.step_axis") + t("views.log_scale") }
    : stepAxis(last);
}

/** @param {View} view */
function validationMarks({ run, step }, log) {
  const { trajectory: { validation_cost }, final: { best_validation_step: best } } = run.descent;
  return [
    best !== null && best <= step &&
    [
      rule({ x: best }, { color: "run-1", width: 1, dash: [2, 3] }),
      note("heading", t("views.best_validation", { step: best }), { color: "run-1" }),
    ],
    series(run, validation_cost, step, { color: "run-1", name: t("views.validation"), log }),
  ];
}

/** @param {Api.Descent["final"]} final */
function stopNote({ stopped_by: stop, step }) {
  const corner = stop === "overflow" ? "bottom-right" : "top-right";
  return ANNOUNCED_STOPS.includes(stop) && note(corner, t(`views.stopped_${stop}`, { step }), { bold: true });
}

/** @param {View} view @returns {Figure} */
function figureOf(view) {
  const { run, descent, pins, companion, twin, step, index, timeline } = view;
  const measure = measureOf(view);
  const values = measure.of(run);
  const { validation_cost, epoch } = descent.trajectory;
  /** @param {Picture} picture */
  const scalingName = ({ experiment }) => t(`options.scaling_${scalingOf(experiment)}`);
  const named = pins.map((entry) => ({ ...entry, name: pinName(entry.pin, view) }));
  const other = { run: twin?.run, color: "run-3", name: twin && scalingName(twin) };
  const rivals = [...named, other].filter(({ run }) => run);
  const curves = [values, validation_cost ?? [], ...rivals.map((pin) => measure.of(pin.run))];
  const y = steadyAxis(view, measure, curves);
  const log = Boolean(y.log);
  // A log scale has no place for zero, so a run that gets there goes on along the bottom, and says so.
  const floor = y.range[0] ** 0.97 * y.range[1] ** 0.03;
  const floored = (costs) =>
    log && costs.includes(0) ? costs.map((cost) => cost === null ? cost : Math.max(cost, floor)) : costs;
  // Pinned runs race step for step, whatever their batches.
  const epochsPerStep = epoch?.at(-1) > 0 && !rivals.length && !validation_cost
    ? epoch.at(-1) / descent.final.step
    : null;
  const x = run.step.map((value) => value * (epochsPerStep ?? 1));
  const amongPins = pins.length > 0 && !pins.some(({ isCurrent }) => isCurrent) && pinName(pinOf(view), view);
  const name = (validation_cost && t("views.training")) || (twin && scalingName(view)) || amongPins ||
    (companion && t("views.mini_batch"));
  const fullBatch = { color: "ink", width: 1.5, dash: [5, 4], name: t("plot.full_batch"), log };

  return {
    x: epochsPerStep
      ? stepAxis(x.at(-1), t("views.epoch_axis"))
      : (validation_cost ? validationAxis : stepAxis)(timeline.at(-1)),
    y: { ...y, title: t(`views.${measure.name}_axis`) + (log ? t("views.log_scale") : "") },
    marks: [
      step >= run.step.at(-1) && run.descent && stopNote(run.descent.final),
      companion && series(companion, measure.of(companion), step * (epochsPerStep ?? 1), fullBatch),
      rivals.map(({ run, ...style }) =>
        series(run, floored(measure.of(run)), step, { ...style, log, within: y.range })
      ),
      validation_cost && run.descent && validationMarks(view, log),
      series(run, floored(values), step, { x, log, name, ink: "path-ink" }),
      log && values[index] === 0 &&
      label([x[index], floor], t("views.zero"), { color: "path-ink", sides: ["above"] }),
      measure.name === "excess" && log && !rivals.length && !epoch && shows("theory") && theoryMarks(run, y),
    ],
    description: t("views.cost_description", {
      first: number(run.cost[0]),
      now: number(run.cost[index]),
      step: run.step[index],
    }),
  };
}

export const mount = chartView("cost", figureOf);
