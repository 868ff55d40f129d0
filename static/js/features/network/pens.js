// Drawing points on the network's picture.

import { drawingOf, DRAWINGS, drawnData, MOST_DRAWN_POINTS, pointsOf } from "../../core/drawing.js";
import { redraw } from "../../core/frame.js";
import { html } from "../../core/html.js";
import { t } from "../../core/i18n.js";
import { editExperiment, getSpace } from "../../core/store.js";
import { signOf } from "./frames.js";

const CLASSES = [0, 1, 2];
const ERASER = -1;
const REACH = 0.3; // of the eraser, in the drawing's units

let pen = 0;

/** Classes are numbered without gaps, so that each keeps the colour of its pen. */
const isWhole = (drawing, points) =>
  drawing === DRAWINGS.classes ? [0, 1].every((name) => points.some((point) => point[2] === name)) : points.length > 0;

function erased(points, [x, y]) {
  const distances = points.map((point) => Math.hypot(point[0] - x, point[1] - y));
  const nearest = distances.indexOf(Math.min(...distances));
  return distances[nearest] < REACH ? points.toSpliced(nearest, 1) : points;
}

export function drawAt(place) {
  const drawing = drawingOf(getSpace().experiment.problem);
  if (!drawing) return;
  const point = [...place.map((value) => Math.round(100 * value) / 100), pen];
  editExperiment((experiment) => {
    const before = pointsOf(drawing, experiment.problem.table);
    const after = pen === ERASER ? erased(before, place) : [...before, point];
    if (after === before || after.length > MOST_DRAWN_POINTS || !isWhole(drawing, after)) return experiment;
    return { ...experiment, problem: { ...experiment.problem, ...drawnData(drawing, after) } };
  });
}

export function pens(drawing) {
  const hasClasses = drawing === DRAWINGS.classes;
  const current = hasClasses ? pen : Math.min(pen, 0);
  const button = (value, content) => {
    const choose = () => {
      pen = value;
      redraw();
    };
    return html`<button data-pen=${value} aria-pressed=${value === current} @click=${choose}>${content}</button>`;
  };
  const ofClass = (name) => html`${signOf(name)} ${t("network.class", { name })}`;
  return html`
    <div class="segments" role="group" aria-label=${t("network.pen")}>
      ${hasClasses ? CLASSES.map((name) => button(name, ofClass(name))) : button(0, t("network.add_point"))}
      ${button(ERASER, t("network.erase"))}
    </div>
    <span class="footnote">${t("network.draw_hint")}</span>
  `;
}
