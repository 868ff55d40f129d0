// What the network answers, over the rows that it learns from: the classes' regions, or a curve.

import { zip } from "../../api/runs.js";
import { Chart } from "../../chart/chart.js";
import { band, dots, line, note } from "../../chart/marks.js";
import { innerLine, ringsAbove } from "../../chart/outlines.js";
import { h, loadStyle } from "../../core/dom.js";
import { drawingOf } from "../../core/drawing.js";
import { memo } from "../../core/frame.js";
import { html, nothing, render } from "../../core/html.js";
import { t } from "../../core/i18n.js";
import { blended, blendedGrid, framesAt, lookOf, signOf } from "./frames.js";
import { drawAt, pens } from "./pens.js";

await loadStyle("css/network.css");

const TINT = 0.11;
const CROWD = 120; // more points than this are drawn smaller

/** Held-out rows are hollow. `heights` moves each row up or down. @param {Api.NetworkScene} scene */
function rowMarks({ points, targets, held_out, classes, shape }, heights) {
  const placed = heights ? points.map(([x], i) => [x, heights[i]]) : points;
  const groupOf = (target) => classes.length ? target : shape === "map" ? Number(target > 0) : 0;
  const groups = Map.groupBy(points.keys(), (i) => 2 * groupOf(targets[i]) + Number(held_out[i]));
  return [...groups].map(([group, rows]) => {
    const { color, shape } = lookOf(group >> 1);
    const size = points.length > CROWD ? 3.25 : 4.5;
    return dots(rows.map((i) => placed[i]), { color, shape, size, hollow: Boolean(group & 1) });
  });
}
const stillRows = memo((scene) => rowMarks(scene));

/** @param {Api.NetworkScene} scene @param {ReturnType<framesAt>} frames */
function mapMarks(scene, { before, after, share }) {
  const { x, y, levels, classes } = scene;
  const count = before.fields.count;
  const fields = Array.from({ length: count }, (_, i) => blendedGrid(before.fields, after.fields, share, i));
  const sides = count > 1 ? fields : [fields[0].map((value) => -value), fields[0]];
  const regions = sides.map((field) => levels.map((level) => ringsAbove(field, x, y, level)));
  const borders = classes.length ? regions.slice(1).flatMap(([rings]) => rings) : [];
  return [
    regions.map((nested, i) => nested.map((rings) => band(rings, { color: lookOf(i).color, opacity: TINT }))),
    line(innerLine(borders, scene), { color: "ink", width: 2 }),
    stillRows(scene),
  ];
}

/** @param {Api.NetworkScene} scene @param {ReturnType<framesAt>} frames */
function curveMarks(scene, { before, after, share }) {
  const curves = before.lines.map((values, i) => zip(scene.x, blended(values, after.lines[i], share)));
  const colorOf = (i) => curves.length > 1 ? lookOf(i).color : "path";
  return [stillRows(scene), curves.map((points, i) => line(points, { color: colorOf(i), width: 3 }))];
}

/** @param {Api.NetworkScene} scene @param {ReturnType<framesAt>} frames */
function scatterMarks(scene, { before, after, share }) {
  return [
    line(zip(scene.window.x, scene.window.x), { color: "ink", width: 1.25, dash: [5, 5] }),
    rowMarks(scene, blended(before.lines[0], after.lines[0], share)),
    note("top-left", t("network.on_the_line"), { color: "muted" }),
  ];
}

const MARKS = { map: mapMarks, curve: curveMarks, scatter: scatterMarks };

/** @param {Api.NetworkScene} scene */
function legend({ classes, shape, held_out, target }) {
  const names = classes.length || shape !== "map" ? classes : [t("network.low"), t("network.high")];
  const key = (name, i) => html`<li>${signOf(i)} ${name}</li>`;
  return html`
    <ul class="keys">
      ${names.length ? html`<li><strong>${target}</strong></li>` : nothing}${names.map(key)}
      ${held_out.includes(true) ? html`<li><span>○</span> ${t("network.held_out")}</li>` : nothing}
    </ul>
  `;
}

/** @returns {Render} */
export function mount(panel) {
  const chart = new Chart("boundary", { onPick: drawAt });
  const footer = h("div", { class: "network-footer" });
  panel.append(chart.element, footer);

  return (view) => {
    const { scene } = view.network;
    const drawing = drawingOf(view.experiment.problem);
    const { x, y } = drawing?.window ?? scene.window;
    chart.element.toggleAttribute("data-drawing", Boolean(drawing));
    chart.draw({
      x: { range: x, title: scene.labels[0] },
      y: { range: y, title: scene.labels[1] },
      equal: scene.equal_axes && !drawing,
      grid: scene.shape !== "map",
      marks: [
        MARKS[scene.shape](scene, framesAt(view)),
        scene.is_slice && scene.shape === "map" &&
        note("heading", t("network.input_slice", { count: scene.inputs.length }), { color: "muted" }),
      ],
      description: t(`network.${scene.shape}_description`, {
        rows: scene.points.length,
        target: scene.target,
        step: view.run.step[view.index],
      }),
    });
    render(drawing ? pens(drawing) : legend(scene), footer);
  };
}
