// Adding, moving and deleting a small table's points on its scatter, by pointer, keyboard or typing.

import { fitted, thetaShown, zip } from "../../api/runs.js";
import { padded, roundStep, snapTo } from "../../chart/axes.js";
import { Chart } from "../../chart/chart.js";
import { dots, line } from "../../chart/marks.js";
import { h, loadStyle, setAttribute, setText, show } from "../../core/dom.js";
import { redraw } from "../../core/frame.js";
import { html, iconButton, render, textButton } from "../../core/html.js";
import { t, vector } from "../../core/i18n.js";
import { clamp, extent } from "../../core/numbers.js";
import { OPENINGS } from "../../core/openings.js";
import { keyOf, mergePatch, withTable } from "../../core/patch.js";
import { inNewCoordinates } from "../../core/scaling.js";
import { columnsOf, editedTable } from "../../core/source.js";
import { editExperiment, endGesture, getGesture, getSpace, openSpace } from "../../core/store.js";
import { ARROWS, endGestureSoon } from "../../ui/arrows.js";
import { numberField } from "../../ui/field.js";
import { isExample, TAB } from "./draft.js";
import { BLANK_RANGES, blankPoints, experimentOn, FEWEST_POINTS, setBlank } from "./drawing.js";

await loadStyle("css/points.css");

const GESTURE = "points";
const DRAG_PIXELS = 3; // a hand that clicks moves less

// An edited table inherits the axes of the one before, so that they hold still.
const frames = new WeakMap();
let selected = 0;

/** The table on screen: its two columns' names, and the rows that have both cells. */
function scatter() {
  const { problem } = getSpace().experiment;
  const { features: [feature], target } = columnsOf(problem);
  const points = zip(problem.table[feature] ?? [], problem.table[target] ?? []);
  const rows = [...points.keys()].filter((i) => points[i].every(Number.isFinite));
  if (!rows.includes(selected)) selected = rows.findLast((i) => i < selected) ?? rows[0];
  return { problem, names: [feature, target], points, rows };
}

/** The axes, widened when a point has been left at an edge. */
function frameOf({ problem, points, rows }) {
  const { table } = problem;
  const ranges = [0, 1].map((axis) => {
    const [held, span] = [frames.get(table)?.[axis], extent(rows.map((i) => points[i][axis]))];
    const [low, high] = padded(span, 0.03);
    return held && (getGesture() === GESTURE || (low >= held[0] && high <= held[1])) ? held : padded(span, 0.2);
  });
  frames.set(table, ranges);
  return ranges;
}

/** Replaces each column by `edit(cells, axis)`; `axis` is −1 for a column that is not drawn. */
function editTable(edit, how) {
  const { problem, names } = scatter();
  const table = editedTable(problem, (cells, name) => edit(cells, names.indexOf(name)));
  frames.set(table, frames.get(problem.table));
  editExperiment((experiment) => {
    // The example's η suits the example's points alone. One that the user chose is hers to keep.
    const isOurs = isExample(experiment) && keyOf(experiment.optimizer) === keyOf(OPENINGS[TAB].experiment.optimizer);
    const { optimizer } = inNewCoordinates({});
    return withTable(isOurs ? mergePatch(experiment, { optimizer }) : experiment, table);
  }, how);
}

/** Round figures; for a logistic model, the nearer of the two classes. */
function snapped(point) {
  const { problem, names } = scatter();
  const [x, y] = frames.get(problem.table).map((range, axis) => snapTo(clamp(point[axis], ...range), range, 400));
  const [low, high] = extent(problem.table[names[1]]);
  return [x, problem.model !== "logistic" ? y : y - low < high - y ? low : high];
}

/** A coordinate that is left out stays as it is. */
const move = (point, how) =>
  editTable((cells, axis) => point[axis] === undefined ? cells : cells.with(selected, point[axis]), how);

function addToBlank(near) {
  const points = [...blankPoints(), near.map((value) => Math.round(10 * value) / 10)];
  if (points.length < FEWEST_POINTS) return setBlank(points);
  const experiment = experimentOn(points);
  frames.set(experiment.problem.table, BLANK_RANGES);
  selected = points.length - 1;
  openSpace(TAB, { experiment, side: "points" });
}

function add(near) {
  if (blankPoints()) return addToBlank(near);
  const point = snapped(near);
  editTable((cells, axis) => [...cells, point[axis] ?? null]);
  selected = scatter().points.length - 1;
}

function remove() {
  if (scatter().rows.length > FEWEST_POINTS) editTable((cells) => cells.toSpliced(selected, 1));
}

function selectNext(by) {
  const { rows } = scatter();
  selected = rows.at((rows.indexOf(selected) + by) % rows.length);
  redraw();
}

/** A grip on every point for the pointer, and one button, on the selected point, for the keyboard. */
function handles(chart) {
  const grips = h("div");
  const handle = h("button", { id: "point", class: "handle", "aria-describedby": "points-hint" });
  const layer = h("div", { class: "grips" }, grips, handle);
  let press;

  layer.onpointerdown = (event) => {
    event.stopPropagation(); // it is not a click on empty ground
    selected = Number(event.target.dataset.row ?? selected);
    press = event;
    layer.setPointerCapture(event.pointerId);
    redraw();
  };
  layer.onpointermove = (event) => {
    if (!layer.hasPointerCapture(event.pointerId)) return;
    const distance = Math.hypot(event.clientX - press.clientX, event.clientY - press.clientY);
    if (getGesture() === GESTURE || distance > DRAG_PIXELS) move(snapped(chart.toData(event)), { gesture: GESTURE });
  };
  layer.onlostpointercapture = () => {
    endGesture(GESTURE);
    handle.focus({ preventScroll: true });
  };
  layer.ondblclick = remove;
  handle.onkeydown = (event) => {
    if (event.key === "Delete" || event.key === "Backspace") remove();
    if (!(event.key in ARROWS)) return;
    event.preventDefault();
    const { problem, points } = scatter();
    const axis = ARROWS[event.key].findIndex(Boolean);
    const [low, high] = frames.get(problem.table)[axis];
    const strides = axis && problem.model === "logistic" ? 1 : event.shiftKey ? 10 : 60;
    const stride = ARROWS[event.key][axis] * roundStep((high - low) / strides);
    move({ [axis]: snapped(points[selected].with(axis, points[selected][axis] + stride))[axis] }, { gesture: GESTURE });
    endGestureSoon(GESTURE);
  };
  chart.element.append(layer);

  return ({ points, rows }) => {
    show(layer, rows.length);
    if (!rows.length) return;
    const place = (i) => `translate:${chart.toPixel(points[i])?.map((pixel) => `${pixel.toFixed(1)}px`).join(" ")}`;
    render(rows.map((i) => html`<span data-row=${i} style=${place(i)}></span>`), grips);
    setAttribute(handle, "style", place(selected));
    const values = { index: rows.indexOf(selected) + 1, count: rows.length, point: vector(points[selected]) };
    setAttribute(handle, "aria-label", t("mydata.point", values));
  };
}

function tools(chart, { names, points, rows }) {
  const step = (name, by) => iconButton(name, t(`mydata.point_${name}`), () => selectNext(by));
  const coordinate = (name, axis) => {
    const [id, onCommit] = [`point-${"xy"[axis]}`, (value) => move({ [axis]: value })];
    const box = numberField({ id, thousands: true, part: () => selected, value: points[selected][axis], onCommit });
    return html`<label for=${id}>${name}</label>${box}`;
  };
  const addInMiddle = () => add(Object.values(chart.window).map(([low, high]) => (low + high) / 2));
  const button = (id, key, run, disabled) => textButton(id, key, run, { kind: "small", disabled });
  const adder = button("add-point", "mydata.add", addInMiddle);
  if (blankPoints()) return [adder, button("cancel-points", "app.cancel", () => setBlank(null))];
  return html`
    ${step("back", -1)}${step("forward", 1)}${names.map(coordinate)}${adder}
    ${button("delete-point", "mydata.delete", remove, rows.length <= FEWEST_POINTS)}
    ${button("clear-points", "mydata.clear", () => setBlank([]))}
  `;
}

/** The model at the step shown, in the target's units. @param {View} view */
function curveOf(view) {
  const { data } = view;
  if (!data?.curve) return [];
  const values = fitted(data, data.curve.design, thetaShown(view));
  const { min, max } = data.target;
  return zip(data.curve.x, data.model === "logistic" ? values.map((p) => min + p * (max - min)) : values);
}

/** @returns {Render} */
export function mount(panel) {
  const chart = new Chart("points", { onPick: add });
  const [placeHandles, toolbar] = [handles(chart), h("div", { class: "point-tools" })];
  const hint = h("p", { id: "points-hint", class: "footnote" });
  panel.append(chart.element, toolbar, hint);

  return (view) => {
    const [shown, blank] = [scatter(), blankPoints()];
    if (!shown.rows.length) return;
    const [names, points] = blank ? [["x", "y"], blank] : [shown.names, shown.rows.map((i) => shown.points[i])];
    const [x, y] = (blank ? BLANK_RANGES : frameOf(shown)).map((range, axis) => ({ range, title: names[axis] }));
    chart.draw({
      x,
      y,
      marks: [
        !blank && line(curveOf(view), { color: "path", width: 2.5 }),
        dots(points, { color: "level-ink", size: 4.5 }),
      ],
      description: t("views.fit_description", { rows: points.length, target: names[1], step: Math.floor(view.step) }),
    });
    setText(hint, t(blank ? "mydata.blank_hint" : "mydata.points_hint"));
    placeHandles(blank ? { points, rows: [] } : shown);
    render(tools(chart, shown), toolbar);
  };
}
