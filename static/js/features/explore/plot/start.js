// Moving the start: by dragging its handle, by the arrow keys, or by a click anywhere on the plot.

import { lookUps } from "../../../api/lookups.js";
import { canBlendStarts } from "../../../api/starts.js";
import { currentView } from "../../../api/view.js";
import { roundStep, snapTo } from "../../../chart/axes.js";
import { h, setAttribute, show } from "../../../core/dom.js";
import { t, vector } from "../../../core/i18n.js";
import { clamp } from "../../../core/numbers.js";
import { endGesture, patchExperiment } from "../../../core/store.js";
import { ARROWS, endGestureSoon } from "../../../ui/arrows.js";

const GESTURE = "start";

// Where the hand put the start. The handle goes there at once, and the path follows when its answer comes.
let held = { start: null, point: null };

export function moveStart(chart, point, how) {
  const { landscape, descent, run } = currentView();
  if (!run) return;
  const [x, y] = [snapTo(point[0], chart.window.x, 1000), snapTo(point[1], chart.window.y, 1000)];
  let start = landscape.dimension === 1 ? [x] : [x, y];
  if (landscape.plane) {
    const [[across, up], [x0, y0]] = [landscape.plane.basis, descent.trajectory.position[0]];
    start = descent.trajectory.theta[0].map((value, i) => value + (x - x0) * across[i] + (y - y0) * up[i]);
  }
  held = { start, point: [x, y] };
  patchExperiment({ start }, how);
}

/** @param {View} view */
function startPoint({ space, landscape, run, fresh }) {
  if (fresh || space.experiment.start !== held.start) return run.points[0];
  return landscape.dimension === 1 ? [held.point[0], run.points[0][1]] : held.point;
}

/** Returns the function that places the handle for a view and gives the start's position. */
export function mountStartHandle(chart) {
  const handle = h("button", { id: "start", class: "handle", hidden: true });
  chart.element.append(handle);

  handle.onpointerdown = ({ pointerId }) => handle.setPointerCapture(pointerId);
  handle.onpointermove = (event) => {
    if (handle.hasPointerCapture(event.pointerId)) moveStart(chart, chart.toData(event), { gesture: GESTURE });
  };
  handle.onlostpointercapture = () => endGesture(GESTURE);
  handle.onkeydown = (event) => {
    if (!(event.key in ARROWS) || !currentView().run) return;
    event.preventDefault();
    const { x, y } = chart.window;
    const strides = [x, y].map(([low, high]) => roundStep((high - low) / (event.shiftKey ? 10 : 60)));
    const point = startPoint(currentView()).map((value, i) =>
      clamp(value + ARROWS[event.key][i] * strides[i], ...[x, y][i])
    );
    moveStart(chart, point, { gesture: GESTURE });
    endGestureSoon(GESTURE);
  };

  /** @param {View} view */
  return (view) => {
    const point = startPoint(view);
    if (view.gesture === GESTURE && canBlendStarts(view)) {
      const rate = view.descent.analysis.learning_rate;
      lookUps.start.prepare(view.experiment, { window: view.landscape.window, rate });
    }
    // After this frame's drawing, which may move the axes.
    queueMicrotask(() => {
      const pixel = chart.toPixel(point);
      const isInView = pixel &&
        [chart.window.x, chart.window.y].every(([low, high], i) => point[i] >= low && point[i] <= high);
      show(handle, isInView || view.gesture === GESTURE);
      if (pixel) setAttribute(handle, "style", `translate:${pixel[0].toFixed(1)}px ${pixel[1].toFixed(1)}px`);
    });
    setAttribute(handle, "aria-label", t("plot.handle", { point: vector(point.slice(0, view.landscape.dimension)) }));
    return point;
  };
}
