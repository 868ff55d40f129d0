// The cost as a surface, with the paths on it. It needs Plotly's full bundle and WebGL.

import { Channel } from "../../../api/channel.js";
import { optimizers, pinName } from "../../../api/optimizers.js";
import { settingOf } from "../../../api/picture.js";
import { indexAt } from "../../../api/runs.js";
import { currentView, pinOf } from "../../../api/view.js";
import { ticksOf } from "../../../chart/axes.js";
import { onRestyle } from "../../../chart/palette.js";
import { plain, PLOTLY_CONFIG } from "../../../chart/plotly.js";
import { FONT } from "../../../chart/text.js";
import { config } from "../../../core/config.js";
import { h, loadScript, setAttribute, setText } from "../../../core/dom.js";
import { memo } from "../../../core/frame.js";
import { language, number, t } from "../../../core/i18n.js";
import { extent, roundTo } from "../../../core/numbers.js";
import { coordinatesOf } from "../../../core/patch.js";
import { MAX_PINS } from "../../../core/shape.js";
import { updateSpace } from "../../../core/store.js";
import { plotFigure } from "./plot.js";

const GRID = 60;
const USUAL_EYE = [-0.55, -1.35, 1.7]; // high enough to see into a well over its near wall
const TICKS = 4; // Plotly sets them askew, so more would run into each other
const LONG_POWER = 3; // from a thousand on, ticks reach under the surface
const LEVELS = 12;
const LIFT = 0.012; // of the height, so that the path is not lost in the surface

/**
 * The range of J to show. Walls that would flatten the wells are cut, above the start.
 * @param {Api.Landscape} landscape @returns {[number, number]}
 */
function heightsOf({ surface, levels, ellipses }, startCost) {
  const [low, high] = extent(surface.cost.flat());
  const rim = Math.max(levels.at(-3)?.cost ?? high, startCost);
  return [low, !ellipses && high - low > 3 * (rim - low) ? rim : high];
}

/** @param {Api.Landscape["surface"]} surface */
function surfaceTrace({ x, y, cost }, paint, low, high) {
  const lines = {
    show: true,
    start: low,
    end: high,
    size: (high - low) / LEVELS,
    color: paint("level-ink"),
    width: 1,
    highlight: false,
  };
  return {
    type: "surface",
    x,
    y,
    z: cost,
    cmin: low,
    cmax: high,
    colorscale: [[0, paint("surface-low")], [1, paint("surface-high")]],
    showscale: false,
    opacity: 0.8,
    lighting: { ambient: 0.85, diffuse: 0.35, specular: 0 },
    contours: { x: { highlight: false }, y: { highlight: false }, z: lines },
    hoverinfo: "skip",
  };
}

/** @param {Run} run */
function pathTrace(run, step, { name, color, scale }, window, low, high) {
  const within = (value, [from, to]) => value >= from && value <= to;
  const points = run.points.slice(0, indexAt(run, step) + 1).map(([x, y], i) =>
    within(x, window.x) && within(y, window.y) ? [x, y, run.cost[i] + LIFT * (high - low)] : [null, null, null]
  );
  const [x, y, z] = [0, 1, 2].map((axis) => points.map((point) => point[axis]));
  return {
    type: "scatter3d",
    mode: "lines+markers",
    name: plain(name),
    x,
    y,
    z,
    line: { color, width: 5 * scale },
    marker: {
      color,
      size: points.map((_, i) => i === 0 || i === points.length - 1 ? 12 * scale : 5 * scale),
      opacity: 1,
      line: { width: 0 },
    },
    hoverinfo: "skip",
  };
}

/** Short ticks, away from the ends where two axes meet. A large or a small scale goes in the title. */
function axisOf(title, range, { paint, scale }, count = TICKS) {
  const [symbol] = title.split(" ("); // a long title, set askew, runs out of the frame
  const power = Math.floor(Math.log10(Math.max(...range.map(Math.abs))));
  const unit = Math.abs(power) >= LONG_POWER && Number.isFinite(power) ? 10 ** power : 1;
  const [low, high] = range.map((end) => end / unit);
  const margin = 0.08 * (high - low);
  const ticks = ticksOf({ range: [low, high] }, count).filter(([value]) =>
    value > low + margin && value < high - margin
  );
  return {
    title: {
      text: plain(symbol) + (unit === 1 ? "" : ` ×10<sup>${number(power)}</sup>`),
      font: { size: 11 + 4 * scale },
    },
    range: [...range],
    tickvals: ticks.map(([value]) => value * unit),
    ticktext: ticks.map(([, text]) => text),
    tickangle: 0,
    tickfont: { size: 9 + 3 * scale, color: paint("muted") },
    gridcolor: paint("border"),
    zeroline: false,
    showspikes: false,
  };
}

/** @param {Api.Landscape} landscape */
function layoutOf({ window, labels }, [low, high], look, [x, y, z], showlegend) {
  const { paint, scale, width, height } = look;
  // Plotly fits the scene to the height, so it grows with a wide place and shrinks in a narrow one.
  const size = Math.min(1.35, width / height);
  return {
    width,
    height,
    margin: { l: 0, r: 0, t: 0, b: 0 },
    paper_bgcolor: paint("surface"),
    font: { family: FONT, color: paint("ink"), size: 13 * scale },
    showlegend,
    legend: {
      x: 0,
      y: 1,
      bgcolor: paint("surface", 0.8),
      itemsizing: "constant",
      itemclick: false,
      itemdoubleclick: false,
    },
    scene: {
      xaxis: axisOf(labels[0], window.x, look),
      yaxis: axisOf(labels[1], window.y, look),
      zaxis: axisOf("J", [low, high + 2 * LIFT * (high - low)], look, TICKS / 2),
      aspectmode: "manual",
      aspectratio: { x: size, y: size, z: 0.36 * size },
      dragmode: "turntable",
      camera: { eye: { x, y, z }, center: { x: 0, y: 0, z: -0.15 * size } },
    },
  };
}

/** The angle is part of the state, so that a link and a scene keep it. */
function keepCamera(change) {
  const eye = change["scene.camera"]?.eye;
  if (eye) updateSpace({ camera: [eye.x, eye.y, eye.z].map((value) => roundTo(value, 3)) }, { replace: true });
}

/** @returns {Render} */
export function mount(panel) {
  const hasWebGl = Boolean(document.createElement("canvas").getContext("webgl"));
  const grid = new Channel("landscape");
  const library = new Channel(() => loadScript(config.plotly_full, "Plotly").catch(() => null));
  const canvas = h("div", { class: "canvas", role: "img" });
  const message = h("p", { class: "placeholder", role: "status" });
  const element = h("div", { id: "surface" }, canvas, message);
  let look;
  onRestyle(element, (surface) => look = surface);
  panel.append(element);

  const ground = memo(surfaceTrace);
  const draw = memo(async (Plotly, landscape, look, step, camera, /** @type {View} */ view) => {
    const { paint, scale } = look;
    const heights = heightsOf(landscape, view.run.cost[0]);
    const runs = [
      { pin: pinOf(view), run: view.run, color: "path" },
      ...view.pins.filter(({ run, isCurrent }) => run && !isCurrent),
    ];
    const paths = runs.map(({ pin, run, color }) =>
      pathTrace(run, step, { name: pinName(pin, view), color: paint(color), scale }, landscape.window, ...heights)
    );
    const layout = layoutOf(landscape, heights, look, camera ?? USUAL_EYE, runs.length > 1);
    const traces = [ground(landscape.surface, paint, ...heights), ...paths];
    const drawn = await Plotly.react(canvas, traces, layout, PLOTLY_CONFIG);
    drawn.removeAllListeners("plotly_relayout");
    drawn.on("plotly_relayout", keepCamera);
  });
  // A view is new at each frame. This gives the same one for as long as its runs are the same.
  const steady = memo((_language) => currentView());

  return (view) => {
    const { space, experiment, run, pins, step, dragging } = view;
    setAttribute(canvas, "aria-label", `${t("plot.surface_description")} ${plotFigure(view).description}`);
    if (hasWebGl && !dragging) grid.want({ ...settingOf(experiment), window: space.window, aspect: 1, surface: GRID });
    const Plotly = hasWebGl && library.want(null);
    const isReady = Plotly && grid.answer && coordinatesOf(grid.input) === coordinatesOf(experiment);
    const loading = library.fresh && !Plotly ? "app.part_missing" : "plot.loading_surface";
    setText(message, grid.error?.message ?? (isReady ? "" : t(hasWebGl ? loading : "plot.no_webgl")));
    if (!isReady || !look?.width) return;
    const runs = Array.from({ length: MAX_PINS }, (_, i) => pins[i]?.run);
    draw(Plotly, grid.answer, look, Math.floor(step), space.camera, steady(language(), optimizers(), run, ...runs));
  };
}
