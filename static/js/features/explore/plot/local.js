// What a typed function looks like close up: where it is convex, its stationary points, its tangent and curvature.

import { plottedAt } from "../../../api/runs.js";
import { band, box, dots, label, line, note } from "../../../chart/marks.js";
import { innerLine } from "../../../chart/outlines.js";
import { memo } from "../../../core/frame.js";
import { language, number, t, vector } from "../../../core/i18n.js";
import { shows } from "../../../core/screen.js";

const SHAPES = { minimum: "star", maximum: "triangle", saddle: "cross", flat: "diamond" };
const LABELLED_POINTS = 9; // as many as Himmelblau's function has

/** @param {Api.Landscape} landscape */
function convexMarks({ convex, dimension, window }) {
  if (!convex?.length) return [];
  const height = window.y[1] - window.y[0];
  if (dimension === 1) {
    const strip = [window.y[0], window.y[0] + 0.018 * height];
    const style = { color: "good", sides: ["above"], gap: 3, optional: true };
    return convex.flat().map(([from, to]) => [
      band([box([from, to], strip)], { color: "good", opacity: 0.7 }),
      label([from + (to - from) / 6, strip[1]], t("plot.convex"), style),
    ]);
  }
  return [
    line(innerLine(convex, window), { color: "good", width: 1.5, dash: [2, 3] }),
    note("top-left", t("plot.convex_inside"), { color: "good" }),
  ];
}

/** @param {Api.Landscape} landscape */
function stationaryMarks({ stationary_points: points, minimum }) {
  if (minimum && points.length <= 1) return [];
  const isCrowded = points.length > LABELLED_POINTS;
  return points.map((point, i) => {
    const at = plottedAt(point.position, point.cost);
    const name = t(`plot.kind_${point.kind}`);
    const isNamed = !isCrowded || points.findIndex(({ kind }) => kind === point.kind) === i;
    const color = point.kind === "minimum" ? "ink" : "muted";
    return [
      dots([at], { opacity: 0, hover: () => [name, vector(point.position), `J = ${number(point.cost)}`] }),
      dots([at], { shape: SHAPES[point.kind], size: isCrowded ? 3.5 : 5.5, color }),
      isNamed && label(at, name, { color, sides: ["below", "above", "right"], gap: 15, optional: true }),
    ];
  });
}

/** The tangent and the parabola that share the curve's slope and curvature at the current point. @param {View} view */
function contactMarks({ run, index, landscape: { window } }) {
  const { gradient, curvature } = run.descent.details;
  const [[x, y], [slope], bend] = [run.points[index], gradient[index], curvature?.[index][0]];
  const reach = 0.13 * (window.x[1] - window.x[0]);
  const near = (bending) =>
    Array.from({ length: 25 }, (_, i) => reach * (i / 12 - 1)).map((d) => [x + d, y + slope * d + bending * d * d / 2]);
  const name = t("plot.slope", { slope: number(slope, { digits: 3 }) });
  return [
    Number.isFinite(bend) && shows("convexity") && line(near(bend), { color: "fan", width: 1.5, dash: [2, 3] }),
    line(near(0), { width: 1.5 }),
    label(near(0).at(slope < 0 ? -1 : 0), name, { sides: [slope < 0 ? "right" : "left", "below"], gap: 4, bold: true }),
  ];
}

const lasting = memo((landscape, isBusy) => [!isBusy && convexMarks(landscape), stationaryMarks(landscape)]);

/** @param {View} view */
export function marks(view) {
  const { landscape, run, space, pins } = view;
  return [
    lasting(landscape, space.basins || pins.length > 0 || !shows("convexity"), language()),
    landscape.dimension === 1 && run.descent && contactMarks(view),
  ];
}
