// A chart at rest: Plotly takes over the same shapes, and adds hovering and zooming.

import { config } from "../core/config.js";
import { loadScript } from "../core/dom.js";
import { FONT } from "./text.js";

export const PLOTLY_CONFIG = { displayModeBar: false, showSendToCloud: false, doubleClick: false, showTips: false };
const CLEAR = "rgba(0,0,0,0)";

/** Plotly reads its text as markup. */
export const plain = (text) => text.replaceAll("&", "&amp;").replaceAll("<", "&lt;");

function traceOf({ parts, centers, radius, fill, stroke, width = 0, dash, hover }, frame) {
  const points = centers ?? parts.flatMap((part) => [...part, ...(fill ? [part[0]] : []), null]);
  const trace = {
    type: "scatter",
    x: points.map((point) => point && frame.x.invert(point[0])),
    y: points.map((point) => point && frame.y.invert(point[1])),
    hoverinfo: hover ? "text" : "skip",
  };
  if (centers) {
    const marker = { size: 2 * radius, color: fill, line: { color: stroke, width } };
    const hovertext = hover && centers.map((_, i) => hover(i).map(plain).join("<br>"));
    return { ...trace, mode: "markers", marker, hovertext };
  }
  const line = { color: stroke ?? CLEAR, width, dash: dash?.map((length) => `${length}px`).join(","), simplify: false };
  return { ...trace, mode: "lines", line, fill: fill ? "toself" : "none", fillcolor: fill };
}

function layoutOf({ width, height, box, axes, paint, scale }, zoomable) {
  const [xaxis, yaxis] = axes.map(({ range, log }) => ({
    type: log ? "log" : "linear",
    range: log ? range.map(Math.log10) : [...range],
    visible: false,
    fixedrange: !zoomable,
  }));
  return {
    width,
    height,
    margin: { l: box.left, r: width - box.right, t: box.top, b: height - box.bottom, pad: 0, autoexpand: false },
    xaxis,
    yaxis,
    showlegend: false,
    paper_bgcolor: CLEAR,
    plot_bgcolor: CLEAR,
    // A finger on a chart must still scroll the page.
    dragmode: zoomable && matchMedia("(pointer: fine)").matches ? "zoom" : false,
    hovermode: "closest",
    hoverlabel: {
      bgcolor: paint("ink"),
      bordercolor: paint("ink"),
      font: { family: FONT, size: 13 * scale, color: paint("surface") },
    },
  };
}

export const loadPlotly = () => loadScript(`${config.assets}vendor/plotly/plotly-basic.min.js`, "Plotly");

/** `onZoom` gets the window {x, y} that the user drew. */
export async function drawAtRest(Plotly, element, shapes, frame, onZoom) {
  const traces = shapes.map((shape) => traceOf(shape, frame));
  await Plotly.react(element, traces, layoutOf(frame, Boolean(onZoom)), PLOTLY_CONFIG);
  element.removeAllListeners("plotly_relayout");
  element.on(
    "plotly_relayout",
    () => onZoom?.({ x: [...element.layout.xaxis.range], y: [...element.layout.yaxis.range] }),
  );
}
