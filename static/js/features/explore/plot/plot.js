// The main plot: level curves, principal axes, the path, and a start to drag.

import { currentView } from "../../../api/view.js";
import { Chart } from "../../../chart/chart.js";
import { label, line, note } from "../../../chart/marks.js";
import {
  groundMarks,
  landscapeFigure,
  minimumLabel,
  minimumMark,
  pathMarks,
  startMark,
} from "../../../chart/terrain.js";
import { h } from "../../../core/dom.js";
import { memo } from "../../../core/frame.js";
import { language, t } from "../../../core/i18n.js";
import { roundTo } from "../../../core/numbers.js";
import { OVERLAYS } from "../../../core/plugins.js";
import { shows } from "../../../core/screen.js";
import { updateSpace } from "../../../core/store.js";
import { moduleOf } from "../../../ui/shell/lazy.js";
import { mountStartHandle, moveStart } from "./start.js";

const ROOMY_PIXELS = 700; // a narrower window has no room for the invitation
const PALE_TINT = 0.12; // under the basins' colours

export function zoomTo({ x, y }) {
  updateSpace({ window: currentView().landscape.dimension === 1 ? { x } : { x, y } });
}

export const plot = new Chart("plot", { onZoom: zoomTo, onPick: (point) => moveStart(plot, point) });
/** Holds the plot, and its twin when there is one. */
export const plots = h("div", { id: "plots" }, plot.element);

/** How far from `center` the window's edge is, along `direction`. */
const reach = (center, direction, { x, y }) =>
  Math.min(
    ...[x, y].map((range, i) => direction[i] ? (range[direction[i] > 0 ? 1 : 0] - center[i]) / direction[i] : Infinity),
  );

/** @param {Api.Landscape} landscape */
function axisMarks({ minimum, axes, window, start }, isNeedless) {
  if (!minimum || axes.length < 2 || isNeedless) return [];
  return axes.map(({ direction }, i) => {
    const along = (distance) => minimum.map((value, axis) => value + distance * direction[axis]);
    const ends = [reach(minimum, direction, window), -reach(minimum, direction.map((value) => -value), window)];
    // The label goes on the side away from the start, where the path seldom is.
    const towards = direction.reduce((sum, value, axis) => sum + value * (start[axis] - minimum[axis]), 0);
    const end = ends[towards > 0 ? 1 : 0];
    const text = t(i === 0 ? "plot.steep_axis" : "plot.flat_axis");
    const [across, up] = [window.x, window.y].map(([low, high], axis) => Math.abs(direction[axis] / (high - low)));
    const [color, sides] = ["level-ink", across > up ? ["above", "below"] : ["left", "right"]];
    return [
      line(ends.map((distance) => along(1.5 * distance)), { color, width: 1, dash: [6, 5], opacity: 0.75 }),
      label(along(0.86 * end), text, { color, sides, gap: 6, optional: true }),
    ];
  });
}

const ground = memo((landscape, swept, isPale) =>
  groundMarks(landscape, swept ?? landscape.ellipses, { isMoving: Boolean(swept), ...(isPale && { tint: PALE_TINT }) })
);
const principalAxes = memo(axisMarks);

/** The start's name goes where the first step does not. @param {View} view */
function startLabel({ run, space, state, pins, isExport }, start) {
  const [dx, dy] = (run.points[1] ?? start).map((value, i) => value - run.points[0][i]);
  const isAtHand = !isExport && !document.documentElement.dataset.mode;
  const invites = isAtHand && state.tab === "valley" && !space.experiment.start && !pins.length &&
    !space.arrows && !space.screen && innerWidth >= ROOMY_PIXELS;
  const sides = [dx > 0 ? "left" : "right", dy > 0 ? "below" : "above"];
  const name = t(invites ? "plot.drag_start" : "plot.start");
  return label(start, name, { color: "path-ink", bold: true, gap: 17, sides, optional: true });
}

/** The main plot of a view. @returns {Figure} @param {View} view */
export function plotFigure(view, start = view.run.points[0]) {
  const { landscape, run, step, index } = view;
  const [steepest, flattest] = run.analysis.eigenvalues ?? [];
  const isRound = landscape.dimension === 2 && flattest > 0 && roundTo(steepest / flattest, 6) === 1;
  const axesArePrincipal = landscape.plane !== null && !view.experiment.plane;
  return landscapeFigure(landscape, run, index, [
    ground(landscape, run.ellipses, OVERLAYS.basins.applies(view)),
    startLabel(view, start),
    minimumLabel(landscape, run),
    principalAxes(landscape, isRound || axesArePrincipal || view.space.arrows || !shows("axes"), language()),
    Object.values(OVERLAYS).filter((entry) => entry.applies(view)).map((entry) => moduleOf(entry)?.marks(view)),
    pathMarks(run, step),
    startMark(start),
    minimumMark(landscape, run),
    landscape.plane && note("top-right", t("plot.slice", { count: landscape.dimension }), { color: "muted" }),
  ]);
}

/** @returns {Render} */
export function mount(panel) {
  panel.append(plots);
  plot.forExport = () => plotFigure({ ...currentView(), isExport: true });
  const placeHandle = mountStartHandle(plot);
  return (view) => plot.draw(plotFigure(view, placeHandle(view)));
}
