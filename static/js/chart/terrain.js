// The marks that every picture of a landscape shares: its level bands or its curve, and a path on it.

import { plottedAt, upTo, zip } from "../api/runs.js";
import { number, t, vector } from "../core/i18n.js";
import { band, dots, label, line, note } from "./marks.js";

const circle = (corners) =>
  Array.from({ length: corners }, (_, i) => [Math.cos, Math.sin].map((wave) => wave(2 * Math.PI * i / corners)));
/** The coarse one is within a pixel of round, which is enough for level curves that change at every frame. */
const CIRCLES = { fine: circle(120), coarse: circle(40) };
const DEEPEST_TINT = 0.42; // the path must still stand out on the lowest band
const DOTTED_STEPS = 300; // past it, full-size dots merge into a thick line

/** @param {Api.Ellipses} ellipses */
function ellipseRings({ center: [x, y], axes: [steep, flat], radii }, isMoving) {
  const unit = CIRCLES[isMoving ? "coarse" : "fine"];
  const ring = (r) =>
    unit.map(([c, s]) => [x + r * (steep[0] * c + flat[0] * s), y + r * (steep[1] * c + flat[1] * s)]);
  return radii.map((radius) => [ring(radius)]);
}

/** Nested regions, each a little darker than the one round it. */
export function levelBands(regions, { tint = DEEPEST_TINT } = {}) {
  const opacity = 1 - (1 - tint) ** (1 / regions.length);
  return regions.map((rings) => band(rings, { color: "level", opacity: Number(opacity.toFixed(3)), edge: 0.4 }));
}

/** @param {Api.Landscape} landscape */
export function groundMarks({ curve, levels, window }, ellipses, { isMoving = false, tint = DEEPEST_TINT } = {}) {
  if (!curve) {
    return levelBands(ellipses ? ellipseRings(ellipses, isMoving) : levels.map(({ rings }) => rings), { tint });
  }
  const points = zip(curve.x, curve.cost);
  const floor = 2 * window.y[0] - window.y[1];
  const filled = [[curve.x[0], floor], ...points.map(([x, cost]) => [x, cost ?? floor]), [curve.x.at(-1), floor]];
  return [band([filled], { color: "level", opacity: 0.13 }), line(points, { color: "level-ink", width: 2.5 })];
}

/** The rows of a point's tooltip. @param {Run} run */
const describeStep = (run, i) => [
  t("plot.step", { step: run.step[i] }),
  ...(run.theta && run.theta[i].length <= 4 ? [`θ = ${vector(run.theta[i])}`] : []),
  `J = ${number(run.cost[i])}`,
];

/**
 * A run as far as `step`: its line, a dot for each step, and a larger one where it now is.
 * @param {Run} run @param {number} step @param {LineStyle & {dotted?: boolean}} style
 */
export function pathMarks(run, step, { color = "path", width = 2.25, dash, dotted = true } = {}) {
  const points = upTo(run, run.points, step);
  const isDense = run.step.length > DOTTED_STEPS;
  return [
    line(points, { color, width: isDense ? 0.6 * width : width, dash, exit: true, zigzags: true }),
    dotted && dots(points, { color, size: isDense ? 1.5 : 3.25, hover: (i) => describeStep(run, i) }),
    dots([points.at(-1)], { color, size: 6 }),
  ];
}

/** A student's points, by default hollow and joined by dashes. `before` are joined too, but not marked. */
export const studentMarks = (points, name, { color, before = [], dash = [7, 4], ...dot }) => [
  line([...before, ...points], { color, dash, width: 1.75, exit: true }),
  dots(points, { color, size: 6, hollow: true, ...dot }),
  label(points.at(-1), name, { color, bold: true, gap: 13 }),
];

export const startMark = (point, color = "path") => dots([point], { color, size: 7, hollow: true });

/** @param {Api.Landscape} landscape */
export const minimumMark = (landscape, run) =>
  landscape.minimum && dots([plottedAt(landscape.minimum, run.analysis.minimum)], { shape: "star", size: 6.5 });

/** @param {Api.Landscape} landscape */
export function minimumLabel(landscape, run) {
  const style = { sides: ["below", "right", "left"], gap: 13, bold: true, optional: true };
  return landscape.minimum && label(plottedAt(landscape.minimum, run.analysis.minimum), t("plot.minimum"), style);
}

/**
 * The axes and the text equivalent of a landscape with a run on it.
 * @param {Api.Landscape} landscape @param {Run} run
 */
export function landscapeFigure(landscape, run, index, marks) {
  const { window, labels, equal_axes, dimension } = landscape;
  const where = { start: vector(run.points[0]), step: run.step[index], point: vector(run.points[index]) };
  return {
    x: { range: window.x, title: labels[0] },
    y: { range: window.y, title: labels[1] },
    equal: equal_axes && dimension > 1,
    grid: dimension === 1,
    marks: [marks, !equal_axes && dimension > 1 && note("bottom-right", t("plot.unequal"), { color: "muted" })],
    description: t(dimension === 1 ? "plot.curve_description" : "plot.description", where),
  };
}
