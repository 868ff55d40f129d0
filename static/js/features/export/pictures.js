// The charts on screen as SVG, PNG and an animated GIF.

import { currentView } from "../../api/view.js";
import { charts } from "../../chart/chart.js";
import { config } from "../../core/config.js";
import { h, loadScript } from "../../core/dom.js";
import { redrawNow } from "../../core/frame.js";
import { t } from "../../core/i18n.js";
import { endGesture, getSpace, updateSpace } from "../../core/store.js";

/** @typedef {{name: string, title: string, chart?: import("../../chart/chart.js").Chart, canvas?: Element}} Exportable */

const NAMED_CHARTS = ["plot", "cost", "twin"];
const WIDTH = 800;
const HEIGHT = 450;
const TYPE_SCALE = 1.25;
const PNG_DENSITY = 2.5;
const GIF = { density: 1.35, frames: 100, framesPerStep: 4, frameMs: 80, holdMs: 2000, colors: 255 };

/** Those on screen: a hidden chart is not kept up to date. @returns {Exportable[]} */
export function pictures() {
  const canvas = document.querySelector("#side-surface:not([hidden]) .canvas.js-plotly-plot");
  const titleOf = (name, element) =>
    NAMED_CHARTS.includes(name) ? t(`share.chart_${name}`) : element.closest(".panel").getAttribute("aria-label");
  const flat = [...charts].filter(([, chart]) => chart.figure && chart.visible)
    .map(([name, chart]) => ({ name, chart, title: titleOf(name, chart.element) }));
  return canvas ? [{ name: "surface", canvas, title: t("share.chart_surface") }, ...flat] : flat;
}

/** With equal scales, another shape than that on screen would show more than the server drew. */
export function svgOf({ chart }, theme) {
  const { clientWidth, clientHeight } = chart.element;
  const height = chart.figure.equal ? Math.round(WIDTH * clientHeight / clientWidth) : HEIGHT;
  const figure = chart.forExport?.() ?? chart.figure;
  return chart.toSvg({ figure, width: WIDTH, height, scale: TYPE_SCALE, theme });
}

/** An address that an image can show. The 3D view keeps the page's theme. */
export async function imageAddress(picture, theme) {
  if (picture.chart) return `data:image/svg+xml,${encodeURIComponent(svgOf(picture, theme))}`;
  const Plotly = await loadScript(config.plotly_full, "Plotly");
  return await Plotly.toImage(picture.canvas, { format: "png", width: null, height: null, scale: 2 });
}

async function painted(source, density) {
  const image = h("img", { src: source });
  await image.decode();
  const [width, height] = [image.naturalWidth, image.naturalHeight].map((side) => Math.round(side * density));
  const context = h("canvas", { width, height }).getContext("2d", { willReadFrequently: true });
  context.drawImage(image, 0, 0, width, height);
  return context;
}

export async function pngOf(picture, theme) {
  const { canvas } = await painted(await imageAddress(picture, theme), picture.chart ? PNG_DENSITY : 1);
  return await new Promise((resolve) => canvas.toBlob(resolve));
}

/** A short run glides between its steps; a long one skips some. */
function frameSteps(timeline) {
  const last = timeline.length - 1;
  const parts = Math.min(GIF.framesPerStep, Math.floor(GIF.frames / last));
  const count = parts ? parts * last : GIF.frames;
  return Array.from({ length: count }, (_, frame) => {
    const place = frame * last / count;
    const i = Math.floor(place);
    return timeline[i] + (parts ? (place - i) * (timeline[i + 1] - timeline[i]) : 0);
  });
}

/** Plays the run on the page, a frame at a time, and records one chart. `onProgress` gets the share that is done. */
export async function gifOf(picture, theme, signal, onProgress) {
  const { applyPalette, GIFEncoder, quantize } = await import("../../../vendor/gifenc/gifenc.esm.js");
  const shown = getSpace().step;
  const goTo = (step) => {
    updateSpace({ step }, { gesture: "scrub", replace: true });
    redrawNow();
  };
  const record = async (step) => {
    goTo(step);
    const context = await painted(await imageAddress(picture, theme), GIF.density);
    signal.throwIfAborted();
    return context.getImageData(0, 0, context.canvas.width, context.canvas.height);
  };
  try {
    const steps = [...frameSteps(currentView().timeline), null];
    const colors = quantize((await record(null)).data, GIF.colors);
    const transparentIndex = colors.length;
    const gif = GIFEncoder();
    let before = null;
    for (const [i, step] of steps.entries()) {
      const { data, width, height } = await record(step);
      const [pixels, indices] = [new Uint32Array(data.buffer), applyPalette(data, colors)];
      // What has not changed stays transparent, which makes the file many times smaller.
      for (let j = 0; before && j < pixels.length; j++) if (pixels[j] === before[j]) indices[j] = transparentIndex;
      gif.writeFrame(indices, width, height, {
        palette: before ? null : [...colors, [0, 0, 0]],
        delay: step === null ? GIF.holdMs : GIF.frameMs,
        transparent: before !== null,
        transparentIndex,
        dispose: 1,
      });
      before = pixels;
      onProgress((i + 1) / steps.length);
      await new Promise(requestAnimationFrame); // so that the progress shows, and Cancel is heard
    }
    gif.finish();
    return gif.bytes();
  } finally {
    goTo(shown);
    endGesture("scrub");
  }
}
