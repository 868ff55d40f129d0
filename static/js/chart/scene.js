// A figure laid out at a given size: its frame, its shapes in pixels, and the SVG nodes that draw them.

import { clamp } from "../core/numbers.js";
import { makeScale, ticksOf } from "./axes.js";
import { labelText } from "./labels.js";
import { shadeNode } from "./shade.js";
import { shapesOf } from "./shapes.js";
import { axisText, TICK_SIZE, widthOf } from "./text.js";

const MARGIN = { left: 50, right: 12, top: 22, bottom: 35 };

export function plotBox({ width, height, scale }, left = MARGIN.left * scale) {
  return {
    left: Math.round(left),
    right: width - Math.round(MARGIN.right * scale),
    top: Math.round(MARGIN.top * scale),
    bottom: height - Math.round(MARGIN.bottom * scale),
  };
}

/** Widens one of the ranges, so that a unit is as long on both axes. */
function equalised(axes, box) {
  const pixels = [box.right - box.left, box.bottom - box.top];
  const unit = Math.max(...axes.map(({ range: [low, high] }, i) => (high - low) / pixels[i]));
  return axes.map((axis, i) => {
    const [middle, half] = [(axis.range[0] + axis.range[1]) / 2, unit * pixels[i] / 2];
    return { ...axis, range: [middle - half, middle + half] };
  });
}

/** As many as there is room for, but a large chart stays calm. */
const tickCount = (room) => clamp(room, 2.5, 7);

/** Long figures, such as timestamps, leave room for only some of the ticks. */
function ticksAcross(axis, length, scale) {
  const ticks = ticksOf(axis, tickCount(length / (90 * scale)));
  const widest = Math.max(0, ...ticks.map(([, text]) => widthOf(text, TICK_SIZE * scale)));
  const every = Math.ceil(ticks.length * (widest + 8 * scale) / length);
  return ticks.filter((_, i) => i % every === 0);
}

/** Margins, scales and ticks. `surface` is {width, height, scale, paint}. */
export function frameOf(figure, surface) {
  const { scale } = surface;
  const fitted = (box) => figure.equal ? equalised([figure.x, figure.y], box) : [figure.x, figure.y];
  let box = plotBox(surface);
  const upward = ticksOf(fitted(box)[1], tickCount((box.bottom - box.top) / (48 * scale)));
  const widest = Math.max(0, ...upward.map(([, text]) => widthOf(text, TICK_SIZE * scale)));
  box = plotBox(surface, Math.max(box.left, widest + 8 * scale));
  const axes = fitted(box);
  const [x, y] = [makeScale(axes[0], box.left, box.right), makeScale(axes[1], box.bottom, box.top)];
  const bleed = 12 * scale;
  return {
    ...surface,
    box,
    outer: { left: box.left - bleed, right: box.right + bleed, top: box.top - bleed, bottom: box.bottom + bleed },
    axes,
    x,
    y,
    ticks: { x: ticksAcross(axes[0], box.right - box.left, scale), y: upward },
    titles: { x: figure.x.title, y: figure.y.title },
    grid: figure.grid ?? true,
    toPixel: (point) =>
      point && Number.isFinite(point[0]) && Number.isFinite(point[1]) ? [x(point[0]), y(point[1])] : null,
  };
}

const short = (value) => Math.round(value * 100) / 100;

function pathOf({ parts, centers, radius, fill }) {
  const piece = (part) => `M${part.map(([x, y]) => `${short(x)} ${short(y)}`).join("L")}${fill ? "Z" : ""}`;
  if (parts) return parts.map(piece).join("");
  const r = short(radius);
  const circle = `m${r} 0a${r} ${r} 0 1 1 ${-2 * r} 0a${r} ${r} 0 1 1 ${2 * r} 0Z`;
  return centers.map(([x, y]) => `M${short(x)} ${short(y)}${circle}`).join("");
}

function nodeOf(shape) {
  return shape.node ??= ["path", {
    d: pathOf(shape),
    fill: shape.fill ?? "none",
    "fill-rule": shape.under ? "evenodd" : null,
    stroke: shape.stroke,
    "stroke-width": shape.width,
    "stroke-dasharray": shape.dash?.join(" "),
  }];
}

/** A nested picture clips its content to the plot, with no id that two charts could share. */
function clipped(nodes, { left, right, top, bottom }, kind = "marks") {
  const [width, height] = [right - left, bottom - top];
  const place = { x: left, y: top, width, height, viewBox: `${left} ${top} ${width} ${height}` };
  return ["svg", { class: kind, ...place, "stroke-linejoin": "round" }, nodes];
}

function axisLines({ box: { left, right, top, bottom }, ticks, x, y, grid, paint, scale }) {
  const crisp = (pixel) => Math.round(pixel) + 0.5;
  const lines = (x0, x1, y0, y1) =>
    ticks.x.map(([value]) => `M${crisp(x(value))} ${y0}V${y1}`).join("") +
    ticks.y.map(([value]) => `M${x0} ${crisp(y(value))}H${x1}`).join("");
  const border = `M${left - 0.5} ${top}V${bottom + 0.5}H${right}`;
  const stubs = lines(left - 4 * scale, left, bottom, bottom + 4 * scale);
  return [
    ["path", { d: grid ? lines(left, right, top, bottom) : "", stroke: paint("grid"), fill: "none" }],
    ["path", { d: border + stubs, stroke: paint("axis"), fill: "none" }],
  ];
}

/** `back` seldom changes and `front` does at every frame, so the browser repaints only the second. */
export function sceneOf(figure, frame) {
  const marks = figure.marks.flat(Infinity).filter(Boolean);
  const shapes = marks.flatMap((mark) => shapesOf(mark, frame));
  const [under, over] = [shapes.filter((shape) => shape.under), shapes.filter((shape) => !shape.under)];
  // Plotly draws no image, so these stay when it takes over.
  const shades = marks.filter(({ type }) => type === "shade").map((mark) => shadeNode(mark, frame));
  frame.nodes ??= [...axisLines(frame), ["g", {}, axisText(frame)]];
  return {
    shapes: [...under, ...over],
    back: [...frame.nodes, clipped(shades, frame.box, "shades"), clipped(under.map(nodeOf), frame.box)],
    front: [clipped(over.map(nodeOf), frame.box), ["g", {}, labelText(marks, frame)]],
  };
}
