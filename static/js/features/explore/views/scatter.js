// The data with the current model on it: the figure that suits one feature, two classes, or many features.

import { fitted, indexAt, runOf, thetaShown, zip } from "../../../api/runs.js";
import { padded } from "../../../chart/axes.js";
import { chartView } from "../../../chart/chart.js";
import { dots, label, line, note, shade } from "../../../chart/marks.js";
import { memo } from "../../../core/frame.js";
import { number, t } from "../../../core/i18n.js";
import { extent } from "../../../core/numbers.js";

const MOST_RESIDUALS = 150; // more lines would hide the points
/** [up to so many rows, radius], so that the dots do not merge. */
const DOT_SIZES = [[60, 4], [400, 2.75], [Infinity, 1.75]];

/** A text column's values are places among its words. @param {Api.Column} column */
const written = ({ categories }, value) => categories?.[value] ?? number(value, { digits: 7 });

/** The rows as dots: hollow when held out, ringed when in the batch. @param {Api.DataView} data */
function rowMarks(data, points, batch, style = (_) => ({ color: "level-ink" }), groups = [(_) => true]) {
  const size = DOT_SIZES.find(([most]) => points.length <= most)[1];
  const describe = (i) =>
    [...data.features.slice(0, 4), data.target].map((column) =>
      `${column.label}${t("app.colon")}${written(column, column.values[i])}`
    );
  const part = (keep, options) => {
    const rows = [...points.keys()].filter(keep);
    return dots(rows.map((i) => points[i]), {
      size,
      opacity: size < 2 ? 0.55 : 1,
      hover: (j) => describe(rows[j]),
      ...options,
    });
  };
  return [
    batch && dots(batch.map((i) => points[i]), { color: "fan", size: size + 4.5, hollow: true }),
    batch && note("heading", `◯ ${t("views.batch")}`, { color: "fan", bold: true }),
    groups.map((belongs, g) =>
      [false, true].map((held) => part((i) => belongs(i) && data.held_out[i] === held, { ...style(g), hollow: held }))
    ),
    data.held_out.includes(true) && note("heading", `○ ${t("views.held_out")}`, { color: "muted" }),
  ];
}

const steadyRows = memo((data, batch) => rowMarks(data, zip(data.features[0].values, observed(data)), batch));
/** @param {Api.DataView} data */
const observed = (data) => data.model === "logistic" ? data.scaled_target : data.target.values;
/** @param {Api.DataView["target"]} column */
const axisOf = ({ min, max, label, categories }) => ({
  range: categories ? [min - 0.5, max + 0.5] : padded([min, max], 0.08),
  title: label,
  words: categories,
});

export const probabilityOf = (target) => `P(${target.name} = ${written(target, target.max)})`;

/** Zero is kept in view when it is near, since that is where the first line lies. @param {Api.DataView} data */
function targetAxis({ model, target }) {
  if (model === "logistic") return { range: [-0.1, 1.1], title: probabilityOf(target) };
  const isNearZero = Math.min(Math.abs(target.min), Math.abs(target.max)) < 1.5 * (target.max - target.min);
  return { range: padded(extent([target.min, target.max, isNearZero ? 0 : target.min]), 0.08), title: target.label };
}

/** @param {Api.DataView} data */
function curveFigure(data, { theta, best, batch, asked }) {
  const [feature] = data.features;
  const curve = (parameters) => zip(data.curve.x, fitted(data, data.curve.design, parameters));
  const residual = (fit, i) => [[feature.values[i], observed(data)[i]], [feature.values[i], fit], null];
  const residuals = () => fitted(data, data.design, theta).flatMap(residual);
  const given = asked?.values[feature.name];
  const ideal = best && curve(best);
  return {
    x: axisOf(feature),
    y: targetAxis(data),
    marks: [
      data.design.length <= MOST_RESIDUALS && line(residuals(), { color: "path", width: 1, opacity: 0.55 }),
      ideal && line(ideal, { color: "muted", width: 1.5, dash: [6, 4] }),
      steadyRows(data, batch),
      line(curve(theta), { color: "path", width: 2.5 }),
      ideal && note("heading", `╍ ${t("views.best_fit")}`, { color: "muted" }),
      asked && dots([[feature.categories?.indexOf(given) ?? given, asked.answer]], { shape: "diamond", size: 5 }),
    ],
  };
}

/** @param {Api.DataView} data */
function probabilityShade(data, theta, colors) {
  const { x, y, design } = data.grid;
  const probabilities = fitted(data, design, theta);
  const values = y.map((_, row) => probabilities.slice(row * x.length, (row + 1) * x.length));
  return shade({ x: [x[0], x.at(-1)], y: [y[0], y.at(-1)], values, colors });
}

/** @param {Api.DataView} data */
function classesFigure(data, { theta, boundary, batch }) {
  const [across, up] = data.features;
  const classes = [0, 1].map((value) => (i) => data.scaled_target[i] === value);
  const style = (g) => ({ color: g ? "run-3" : "run-1", shape: g ? "triangle" : undefined });
  return {
    x: axisOf(across),
    y: axisOf(up),
    grid: false,
    marks: [
      probabilityShade(data, theta, classes.map((_, g) => style(g).color)),
      rowMarks(data, zip(across.values, up.values), batch, style, classes),
      boundary?.map((piece) => line(piece, { color: "path", width: 2.5 })),
      note("heading", `▲ ${written(data.target, data.target.max)}`, { ...style(1), bold: true }),
      note("heading", `● ${written(data.target, data.target.min)}`, { ...style(0), bold: true }),
      note("heading", data.target.name + t("app.colon").trimEnd(), { color: "muted" }),
      note("heading", `━ ${t("stage.boundary")}`, { color: "path-ink", optional: true }),
    ],
  };
}

/** @param {Api.DataView} data */
function agreementFigure(data, { theta, batch }) {
  const { range, title } = targetAxis(data);
  const predicted = fitted(data, data.design, theta);
  const isLost = !predicted.some((value) => value >= range[0] && value <= range[1]);
  return {
    x: { range, title: t("views.actual", { target: data.target.label }) },
    y: { range, title: data.model === "logistic" ? title : t("views.predicted") },
    marks: [
      line(range.map((value) => [value, value]), { color: "muted", width: 1.5, dash: [6, 4] }),
      rowMarks(data, zip(observed(data), predicted), batch, () => ({ color: "path" })),
      isLost && note("bottom-right", t("mydata.off_the_chart"), { color: "path-ink", bold: true }),
      label([range[1], range[1]], t("views.perfect"), { color: "muted", sides: ["left"], gap: 24 }),
    ],
  };
}

/** The scatter at the step shown. @param {View} view */
export function scatterFigure(view) {
  const { run, descent, data, experiment, step } = view;
  const index = indexAt(runOf(descent), step);
  const { batch_rows, boundary } = descent.details;
  const moment = {
    theta: thetaShown(view),
    best: descent.analysis.minimizer,
    batch: batch_rows?.[index]?.length ? batch_rows[index] : null,
    boundary: run.end ? run.end.boundary : step <= descent.final.step ? boundary?.[index] : null,
    asked: run.descent && descent.prediction &&
      { values: experiment.predict, answer: descent.prediction.by_step[index] },
  };
  const figure = data.curve ? curveFigure : data.grid ? classesFigure : agreementFigure;
  const subject = { rows: data.rows, target: data.target.label, step: descent.trajectory.step[index] };
  return { ...figure(data, moment), description: t("views.fit_description", subject) };
}

export const mount = chartView("scatter", scatterFigure);
