// The cost as a surface, with the paths on it. It needs Plotly's full bundle and WebGL.

import { Channel } from "../../../api/channel.js";
import { settingOf, windowOf } from "../../../api/picture.js";
import { indexAt } from "../../../api/runs.js";
import { onRestyle, palette } from "../../../chart/palette.js";
import { plain, PLOTLY_CONFIG } from "../../../chart/plotly.js";
import { FONT } from "../../../chart/text.js";
import { config } from "../../../core/config.js";
import { byId, h, loadScript, setAttribute, setText, show } from "../../../core/dom.js";
import { memo, redraw } from "../../../core/frame.js";
import { language, number, t } from "../../../core/i18n.js";
import { extent } from "../../../core/numbers.js";
import { coordinatesOf } from "../../../core/patch.js";
import { MAX_PINS } from "../../../core/shape.js";
import { plotFigure } from "./plot.js";

const GRID = 60;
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
  const lines = { show: true, color: paint("level-ink"), width: 1, highlight: false };
  return {
    type: "surface",
    x,
    y,
    z: cost,
    cmin: low,
    cmax: high,
    colorscale: [[0, paint("surface-low")], [1, paint("surface-high")]],
    showscale: false,
    opacity: 0.88,
    lighting: { ambient: 0.85, diffuse: 0.35, specular: 0 },
    contours: { x: { highlight: false }, y: { highlight: false }, z: lines },
    hoverinfo: "skip",
  };
}

/** @param {Run} run */
function pathTrace(run, step, color, window, low, high) {
  const within = (value, [from, to]) => value >= from && value <= to;
  const points = run.points.slice(0, indexAt(run, step) + 1).map(([x, y], i) =>
    within(x, window.x) && within(y, window.y) ? [x, y, run.cost[i] + LIFT * (high - low)] : [null, null, null]
  );
  const [x, y, z] = [0, 1, 2].map((axis) => points.map((point) => point[axis]));
  return {
    type: "scatter3d",
    mode: "lines+markers",
    x,
    y,
    z,
    line: { color, width: 6 },
    marker: {
      color,
      size: points.map((_, i) => i === 0 || i === points.length - 1 ? 15 : 7),
      opacity: 1,
      line: { width: 0 },
    },
    hoverinfo: "skip",
  };
}

/** @param {Api.Landscape} landscape */
function layoutOf({ window, labels }, [low, high], paint, element) {
  const axis = (title, range) => ({
    title: { text: plain(title) },
    range: [...range],
    gridcolor: paint("border"),
    zeroline: false,
    showspikes: false,
    nticks: 6,
  });
  const scale = Number(getComputedStyle(element).getPropertyValue("--scale"));
  return {
    width: element.clientWidth,
    height: element.clientHeight,
    margin: { l: 0, r: 0, t: 0, b: 0 },
    paper_bgcolor: paint("surface"),
    font: { family: FONT, color: paint("ink"), size: 12 * scale },
    separators: number(0.5)[1] + number(1000)[1],
    showlegend: false,
    uirevision: "kept", // the camera stays where the user turned it
    scene: {
      xaxis: axis(labels[0], window.x),
      yaxis: axis(labels[1], window.y),
      zaxis: axis("J", [low, high + 2 * LIFT * (high - low)]),
      aspectmode: "manual",
      aspectratio: { x: 1.35, y: 1.35, z: 0.5 },
      camera: { eye: { x: -0.55, y: -1.55, z: 1.8 }, center: { x: 0, y: 0, z: -0.25 } },
    },
  };
}

/** @returns {Render} */
export function mount() {
  const hasWebGl = Boolean(document.createElement("canvas").getContext("webgl"));
  const grid = new Channel("landscape");
  const library = new Channel(() => loadScript(config.plotly_full, "Plotly").catch(() => null));
  const canvas = h("div", { class: "canvas", role: "img" });
  const message = h("p", { class: "placeholder", role: "status" });
  const element = h("div", { id: "surface" }, canvas, message);
  let paint = palette();
  const restyle = () => {
    paint = palette();
    redraw();
  };
  onRestyle(restyle);
  new ResizeObserver(restyle).observe(element);
  byId("plots").append(element);

  const ground = memo(surfaceTrace);
  const draw = memo((Plotly, landscape, paint, step, _, ...runs) => {
    const heights = heightsOf(landscape, runs[0].cost[0]);
    const paths = runs.map((run, i) =>
      run && pathTrace(run, step, paint(i ? `run-${i}` : "path"), landscape.window, ...heights)
    );
    const traces = [ground(landscape.surface, paint, ...heights), ...paths.filter(Boolean)];
    Plotly.react(canvas, traces, layoutOf(landscape, heights, paint, element), PLOTLY_CONFIG);
  });

  return (view) => {
    const { space, experiment, landscape, run, pins, step, dragging } = view;
    const isOn = space.surface && landscape?.dimension !== 1;
    show(element, isOn);
    setAttribute(byId("plots"), "data-surface", isOn);
    if (!isOn || !run) return;
    setAttribute(canvas, "aria-label", `${t("plot.surface_description")} ${plotFigure(view).description}`);
    if (hasWebGl && !dragging) grid.want({ ...settingOf(experiment), window: windowOf(landscape), surface: GRID });
    const Plotly = hasWebGl && library.want(null);
    const isReady = Plotly && grid.answer && coordinatesOf(grid.input) === coordinatesOf(experiment);
    const waitingKey = !hasWebGl
      ? "plot.no_webgl"
      : library.fresh && !Plotly
      ? "app.part_missing"
      : "plot.loading_surface";
    setText(message, grid.error?.message ?? (isReady ? "" : t(waitingKey)));
    const runs = [run, ...Array.from({ length: MAX_PINS }, (_, i) => pins[i]?.run)];
    if (isReady) draw(Plotly, grid.answer, paint, Math.floor(step), language(), ...runs);
  };
}
