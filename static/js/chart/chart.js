// The one chart. A light SVG layer draws every change at once; when all is still, Plotly takes over the same shapes.

import { h, setAttribute, SVG } from "../core/dom.js";
import { language } from "../core/i18n.js";
import { clamp } from "../core/numbers.js";
import { getGesture } from "../core/store.js";
import { inside } from "./clip.js";
import { syncNodes } from "./nodes.js";
import { onRestyle, palette, surfaceOf } from "./palette.js";
import { drawAtRest, loadPlotly } from "./plotly.js";
import { frameOf, plotBox, sceneOf } from "./scene.js";
import { FONT } from "./text.js";

const REST_MS = 400; // longer than the gap between two changes of a drag
const CLICK_PIXELS = 5; // a hand that clicks moves less
const SMALLEST = 90; // pixels: the margins would leave no plot

/** Every chart by name, for exports and plug-ins. @type {Map<string, Chart>} */
export const charts = new Map();

export class Chart {
  /** @type {Figure | null} */
  figure = null;
  /** The figure for a file, where it differs from that on screen. @type {(() => Figure) | null} */
  forExport = null;
  #surface;
  #frame = null;
  #frameKey;
  #scene;
  #restTimer;
  #onZoom;
  #back = document.createElementNS(SVG, "svg");
  #front = document.createElementNS(SVG, "svg");
  #plotly = h("div", { class: "chart-plotly", "aria-hidden": true });

  /**
   * The stylesheet gives `element` its size.
   * @param {string} name
   * @param {{onZoom?: (window: object) => void, onPick?: (point: number[]) => void}} handlers
   */
  constructor(name, { onZoom, onPick } = {}) {
    this.element = h("div", { class: "chart", "data-chart": name }, this.#back, this.#plotly, this.#front);
    this.#onZoom = onZoom;
    this.#back.setAttribute("aria-hidden", "true");
    this.#front.setAttribute("role", "img");
    charts.set(name, this);
    onRestyle(this.element, (surface) => {
      [this.#surface, this.#frameKey] = [surface, null];
      if (this.figure) this.draw(this.figure);
    });
    if (onPick) this.#listenForPicks(onPick);
  }

  get visible() {
    const { width, height } = this.#surface ??= surfaceOf(this.element);
    return width >= SMALLEST && height >= SMALLEST;
  }

  /** The plot's width over its height; null while it is hidden. */
  get aspect() {
    if (!this.visible) return null;
    const { left, right, top, bottom } = plotBox(this.#surface);
    return clamp(Math.round(100 * (right - left) / (bottom - top)) / 100, 0.1, 10);
  }

  /** The ranges on screen, which equal scales may have widened. */
  get window() {
    const [x, y] = this.#frame.axes;
    return { x: x.range, y: y.range };
  }

  /** Where a data point is, in pixels from the element's corner; null before the first drawing. */
  toPixel(point) {
    return this.#frame?.toPixel(point) ?? null;
  }

  /** The data point under a pointer event, kept within the plot. */
  toData({ clientX, clientY }) {
    const { x, y, box } = this.#frame;
    const corner = this.element.getBoundingClientRect();
    const [across, down] = [clientX - corner.left, clientY - corner.top];
    return [x.invert(clamp(across, box.left, box.right)), y.invert(clamp(down, box.top, box.bottom))];
  }

  /** @param {Figure} figure */
  draw(figure) {
    this.figure = figure;
    setAttribute(this.#front, "aria-label", figure.description);
    if (!this.visible) return;
    const key = JSON.stringify([figure.x, figure.y, figure.equal, figure.grid, language()]);
    const reframed = key !== this.#frameKey;
    if (reframed) [this.#frame, this.#frameKey] = [frameOf(figure, this.#surface), key];
    this.#scene = sceneOf(figure, this.#frame);
    const changed = [syncNodes(this.#back, this.#scene.back), syncNodes(this.#front, this.#scene.front)].includes(true);
    if (!changed && !reframed) return;
    this.element.classList.toggle("at-rest", false);
    clearTimeout(this.#restTimer);
    this.#restTimer = setTimeout(() => this.#rest(), REST_MS);
  }

  /**
   * A complete picture that needs no stylesheet. By default it is what is on screen, in the page's theme.
   * @param {{figure?: Figure, theme?: string, width?: number, height?: number, scale?: number}} options
   */
  toSvg({ figure = this.figure, theme, ...size } = {}) {
    const surface = { ...surfaceOf(this.element), ...size, paint: palette(theme) };
    const { width, height, paint } = surface;
    const { back, front } = sceneOf(figure, frameOf(figure, surface));
    const svg = document.createElementNS(SVG, "svg");
    const attributes = { width, height, viewBox: `0 0 ${width} ${height}`, "font-family": FONT, role: "img" };
    for (const [name, value] of Object.entries(attributes)) setAttribute(svg, name, value);
    syncNodes(svg, [
      ["title", {}, figure.description],
      ["rect", { width, height, fill: paint("surface") }],
      ...back,
      ...front,
    ]);
    return new XMLSerializer().serializeToString(svg);
  }

  async #rest() {
    const timer = this.#restTimer;
    // Without Plotly the SVG layer simply stays; the next change tries again.
    const Plotly = await loadPlotly().catch(() => null);
    if (!Plotly || timer !== this.#restTimer || !this.visible) return;
    if (getGesture()) {
      this.#restTimer = setTimeout(() => this.#rest(), REST_MS);
      return;
    }
    await drawAtRest(Plotly, this.#plotly, this.#scene.shapes, this.#frame, this.#onZoom);
    if (timer === this.#restTimer) this.element.classList.add("at-rest");
  }

  /** Plotly covers the page during a press, so `click` cannot be relied on. */
  #listenForPicks(onPick) {
    this.element.addEventListener("pointerdown", (press) => {
      if (press.button !== 0 || !this.#frame || press.target.closest("button")) return;
      const corner = this.element.getBoundingClientRect();
      if (!inside([press.clientX - corner.left, press.clientY - corner.top], this.#frame.box)) return;
      const done = new AbortController();
      addEventListener("pointercancel", () => done.abort(), { signal: done.signal });
      addEventListener("pointerup", (release) => {
        done.abort();
        const distance = Math.hypot(release.clientX - press.clientX, release.clientY - press.clientY);
        if (distance < CLICK_PIXELS) onPick(this.toData(press));
      }, { signal: done.signal });
    });
  }
}

/** The `mount` of a view that is one chart. @param {(view: View) => Figure} figureOf */
export const chartView = (name, figureOf, handlers) => (panel) => {
  const chart = new Chart(name, handlers);
  panel.append(chart.element);
  return (/** @type {View} */ view) => {
    const figure = figureOf(view);
    panel.classList.toggle("stale", figure.isStale === true);
    chart.draw(figure);
  };
};
