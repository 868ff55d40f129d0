// The network itself: each neuron's own picture, and each weight as a line. On a canvas, since all of it moves.

import { thetaShown } from "../../api/runs.js";
import { onRestyle, surfaceOf } from "../../chart/palette.js";
import { FONT } from "../../chart/text.js";
import { h, loadStyle, setAttribute, setText } from "../../core/dom.js";
import { redraw } from "../../core/frame.js";
import { number, t } from "../../core/i18n.js";
import { clamp } from "../../core/numbers.js";
import { settingAt } from "../../core/patch.js";
import { blended, blendedGrid, framesAt, lookOf } from "./frames.js";

await loadStyle("css/network.css");

const MOST_SHOWN = 12; // neurons of a layer: more tiles would be too small to read
const TILE_SHAPE = 1.5;
const LARGEST_TILE = 84;
const DEEPEST_ALPHA = 215;
const NAME_LETTERS = 10; // as many as fit beside the inputs' lines
const SPELT_TERMS = 4; // as many as fit on one line
const STRONG_WEIGHT = 3; // a line is at its thickest from here on

/** Where a neuron's weights are in θ, and its bias. `layer` counts from 1. */
function rowOf(theta, widths, layer, neuron) {
  const first = widths.slice(1, layer).reduce((sum, width, i) => sum + width * (widths[i] + 1), 0);
  const inputs = widths[layer - 1];
  const weights = theta.slice(first + neuron * inputs, first + (neuron + 1) * inputs);
  return { weights, bias: theta[first + widths[layer] * inputs + neuron] };
}

/** For each layer, the centre of each neuron that is shown; and the size of a tile. */
function layoutOf(widths, { width, height }, scale) {
  const rows = widths.map((count) => Math.min(count, MOST_SHOWN + 0.7));
  const pitch = height / Math.max(...rows);
  const tall = Math.min(0.86 * pitch, LARGEST_TILE * scale, 0.42 * width / widths.length / TILE_SHAPE);
  const margin = Math.max(tall * TILE_SHAPE / 2, Math.min(34 * scale, width / 12)) + 2;
  const centres = widths.map((count, layer) => {
    const gap = Math.min(height / rows[layer], 2.2 * tall);
    return Array.from({ length: Math.min(count, MOST_SHOWN) }, (_, i) => [
      margin + layer * (width - 2 * margin) / (widths.length - 1),
      height / 2 + (i - (rows[layer] - 1) / 2) * gap,
    ]);
  });
  return { centres, tile: [tall * TILE_SHAPE, tall] };
}

/** A canvas and its pixels for each size of grid, since making them costs more than filling them. */
const scratches = new Map();

function scratchFor(width, height) {
  const key = `${width} ${height}`;
  if (!scratches.has(key)) {
    const small = h("canvas", { width, height }).getContext("2d", { willReadFrequently: true });
    scratches.set(key, { small, image: new ImageData(width, height) });
  }
  return scratches.get(key);
}

/** Paints values from −1 to 1 as a small image; a single row, as a curve. */
function tilePainter(context, paint) {
  const inks = [0, 1].map((side) => paint(lookOf(side).color).match(/\d+/g).map(Number));
  return (values, { rows, columns }, [left, top, width, height]) => {
    if (rows === 1) {
      context.beginPath();
      values.forEach((value, i) =>
        context.lineTo(left + width * i / (columns - 1), top + height * (0.5 - 0.42 * clamp(value, -1, 1)))
      );
      Object.assign(context, { strokeStyle: paint("path"), lineWidth: 1.5 }).stroke();
      return;
    }
    const { small, image } = scratchFor(columns, rows);
    const pixels = image.data;
    for (let i = 0; i < values.length; i++) {
      const at = 4 * ((rows - 1 - Math.floor(i / columns)) * columns + i % columns);
      for (let channel = 0; channel < 3; channel++) pixels[at + channel] = inks[values[i] > 0 ? 1 : 0][channel];
      pixels[at + 3] = DEEPEST_ALPHA * Math.min(1, Math.abs(values[i]));
    }
    small.putImageData(image, 0, 0);
    context.drawImage(small.canvas, left, top, width, height);
  };
}

/** A neuron's grid and its values from −1 to 1; null where the server sends no picture. @param {View} view */
function pictureOf(view, layer, neuron) {
  const [{ before, after, share }, { scene }] = [framesAt(view), view.network];
  if (layer < scene.widths.length - 1) {
    const [from, to] = [before, after].map(({ neurons }) => neurons[layer - 1]);
    return { grid: from, values: blendedGrid(from, to, share, neuron) };
  }
  if (scene.shape === "map") {
    const field = blendedGrid(before.fields, after.fields, share, neuron);
    return { grid: before.fields, values: field.map((value) => value / scene.levels.at(-1)) };
  }
  const [low, high] = scene.window.y;
  const curve = blended(before.lines[neuron], after.lines[neuron], share);
  const values = curve.map((value) => (2 * value - low - high) / (high - low));
  return scene.shape === "curve" ? { grid: { rows: 1, columns: values.length }, values } : null;
}

/** Such as tanh(0.83·x₁ − 1.2·x₂ + 0.1). @param {View} view */
function ruleOf(view, [layer, neuron]) {
  const { widths, inputs } = view.network.scene;
  const { weights, bias } = rowOf(thetaShown(view), widths, layer, neuron);
  const signed = (value) => `${value < 0 ? " − " : " + "}${number(Math.abs(value), { digits: 2 })}`;
  const terms = weights.map((weight, i) => `${signed(weight)}·${layer === 1 ? inputs[i] : `a${i + 1}`}`);
  const sum = [...terms.slice(0, SPELT_TERMS), terms.length > SPELT_TERMS ? " + …" : "", signed(bias)].join("");
  const text = sum.replace(/^ \+ /, "").replace(/^ − /, "−");
  if (layer === widths.length - 1) return t("network.output_rule", { text });
  const activation = t(`network.${settingAt(view.experiment, "problem.activation")}`);
  return t("network.neuron_rule", { layer, neuron: neuron + 1, text: `${activation}(${text})` });
}

/** @param {CanvasRenderingContext2D} context @param {View} view */
function drawWeights(context, view, { centres, tile }, { paint, scale }, chosen) {
  const theta = thetaShown(view);
  centres.slice(1).forEach((neurons, before) =>
    neurons.forEach(([x, y], neuron) => {
      const isDimmed = chosen && String(chosen) !== String([before + 1, neuron]);
      const { weights } = rowOf(theta, view.network.scene.widths, before + 1, neuron);
      centres[before].forEach(([x0, y0], i) => {
        const strength = Math.min(1, Math.abs(weights[i]) / STRONG_WEIGHT);
        context.globalAlpha = (0.2 + 0.65 * strength) * (isDimmed ? 0.15 : 1);
        context.strokeStyle = paint(lookOf(Number(weights[i] > 0)).color);
        context.lineWidth = (0.3 + 3.2 * strength) * scale;
        context.beginPath();
        context.moveTo(x0 + tile[0] / 2, y0);
        context.lineTo(x - tile[0] / 2, y);
        context.stroke();
      });
    })
  );
  context.globalAlpha = 1;
}

/** @param {CanvasRenderingContext2D} context @param {View} view */
function drawNeurons(context, view, { centres, tile }, { paint, scale }) {
  const [width, height] = tile;
  const { widths, inputs, target } = view.network.scene;
  const paintTile = tilePainter(context, paint);
  const write = (text, x, y, textAlign, room) =>
    Object.assign(context, { fillStyle: paint("ink"), textAlign }).fillText(text, x, y, room);
  const brief = (name) => name.length > NAME_LETTERS ? `${name.slice(0, NAME_LETTERS - 1)}…` : name;
  Object.assign(context, { font: `600 ${12 * scale}px ${FONT}`, textBaseline: "middle" });
  centres.forEach((neurons, layer) => {
    neurons.forEach(([x, y], neuron) => {
      if (layer === 0) return write(brief(inputs[neuron]), x + width / 2 - 4, y, "right", x + width / 2 - 4);
      /** @type {[number, number, number, number]} */
      const box = [x - width / 2, y - height / 2, width, height];
      const picture = pictureOf(view, layer, neuron);
      if (picture) paintTile(picture.values, picture.grid, box);
      else write(brief(target), x, y, "center", width - 4);
      Object.assign(context, { strokeStyle: paint("outline"), lineWidth: 1 }).strokeRect(...box);
    });
    const [[x, y], more] = [neurons.at(-1), widths[layer] - neurons.length];
    if (more) write(`+${more}`, x, y + height / 2 + 7 * scale, "center");
  });
}

/** @returns {Render} */
export function mount(panel) {
  const canvas = h("canvas", { id: "neurons", role: "img" });
  const caption = h("p", { id: "neuron-rule", class: "footnote" });
  const frame = h("div", { class: "diagram" }, canvas);
  panel.append(frame, caption);
  // Kept off the graphics card, to which each small tile would be sent apart.
  const context = canvas.getContext("2d", { willReadFrequently: true });
  let layout, drawn;
  let surface = surfaceOf(frame);
  let chosen = null;

  onRestyle(frame, (measured) => surface = measured);
  canvas.onpointermove = canvas.onpointerdown = ({ offsetX, offsetY }) => {
    const isUnder = ([x, y]) => Math.abs(offsetX - x) < layout.tile[0] && Math.abs(offsetY - y) < 0.6 * layout.tile[1];
    const layer = layout?.centres.findLastIndex((neurons) => neurons.some(isUnder));
    chosen = layer > 0 ? [layer, layout.centres[layer].findIndex(isUnder)] : null;
    redraw();
  };
  canvas.onpointerleave = ({ pointerType }) => {
    if (pointerType === "mouse") chosen = null;
    redraw();
  };

  return (view) => {
    const { widths } = view.network.scene;
    if (chosen && !(chosen[1] < widths[chosen[0]])) chosen = null;
    setText(caption, chosen ? ruleOf(view, chosen) : t("network.diagram_hint"));
    setAttribute(canvas, "aria-label", t("network.diagram_description", { widths: widths.join("-") }));
    const inputs = [view.network, view.step, surface, String(chosen)];
    if (drawn?.every((input, i) => input === inputs[i])) return;
    drawn = inputs;
    layout = layoutOf(widths, surface, surface.scale);
    setAttribute(canvas, "width", Math.round(surface.width * devicePixelRatio));
    setAttribute(canvas, "height", Math.round(surface.height * devicePixelRatio));
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, surface.width, surface.height);
    drawWeights(context, view, layout, surface, chosen);
    drawNeurons(context, view, layout, surface);
  };
}
