// The fit: the scatter, the coefficients in the data's own units, and a prediction.

import { indexAt, runOf, thetaShown } from "../../../api/runs.js";
import { currentView } from "../../../api/view.js";
import { Chart } from "../../../chart/chart.js";
import { h, loadStyle } from "../../../core/dom.js";
import { html, render } from "../../../core/html.js";
import { number, t } from "../../../core/i18n.js";
import { roundTo } from "../../../core/numbers.js";
import { getSpace, updateSpace } from "../../../core/store.js";
import { numberField } from "../../../ui/field.js";
import { scrollingTable } from "../../../ui/table.js";
import { probabilityOf, scatterFigure } from "./scatter.js";

await loadStyle("css/fit.css");

/** @param {View} view */
function coefficientRows({ descent, data }, index) {
  const { details, model, best_model: best } = descent;
  const figure = (value) =>
    number(value, { digits: Math.abs(value) < 1e-3 || Math.abs(value) >= 1e7 ? 3 : 5, small: 1e-3 });
  const names = [t("views.intercept"), ...data.terms.map(({ name }) => name)];
  const heading = (name) => [["span", { class: "name", title: name }, name]];
  const optimum = best ? [best.intercept, ...best.coefficients] : [];
  const rows = names.map((name, j) => [heading(name), figure(details.model?.[index][j]), figure(optimum[j])]);
  const score = data.model === "logistic" ? "accuracy" : "r2";
  const isLast = descent.trajectory.step[index] === descent.final.step;
  const quality = (value) => number(value, { digits: value < -1e6 ? 1 : 3 });
  return [...rows, [
    t(`views.${score}`),
    quality(isLast ? model[score] : null),
    quality(best?.[score]),
  ]];
}

/** Asking for a prediction keeps the step shown. Features not yet given take the middle of their range. */
function ask(name, value) {
  const { predict, ...experiment } = getSpace().experiment;
  const middle = ({ name, min, max }) => [name, predict?.[name] ?? roundTo((min + max) / 2, 3)];
  const values = { ...Object.fromEntries(currentView().data.features.map(middle)), [name]: value };
  updateSpace({ experiment: value === null ? experiment : { ...experiment, predict: values } });
}

/** @param {View} view */
function predictionForm({ data, descent: { prediction }, space }, index) {
  const input = ({ name, label }, i) => {
    const [id, onCommit] = [`predict-${i}`, (value) => ask(currentView().data.features[i].name, value)];
    const field = numberField({ id, optional: true, value: space.experiment.predict?.[name], onCommit });
    return html`<div><label for=${id}>${label}</label>${field}</div>`;
  };
  const value = prediction?.by_step[index];
  const isNil = data.model === "linear" && Math.abs(value ?? Infinity) < 1e-6 * (data.target.max - data.target.min);
  const answer = value && isNil ? "≈ 0" : number(value, { digits: Math.abs(value) >= 1e7 ? 2 : 4 });
  const target = data.model === "logistic" ? probabilityOf(data.target) : data.target.label;
  const outside = data.features.find(({ name }) => prediction?.extrapolates.includes(name));
  return html`
    <legend>${t("views.predict")}</legend>
    <div class="inputs">${data.features.map(input)}</div>
    <p class="answer"><span>${target}</span><strong id="prediction">${answer}</strong></p>
    <p id="extrapolation" class="caution" ?hidden=${!outside}>${outside && t("views.extrapolates", outside)}</p>
  `;
}

/** @returns {Render} */
export function mount(panel) {
  const chart = new Chart("fit");
  const table = scrollingTable("views.coefficients");
  const form = h("fieldset", { class: "predict" });
  const facts = h("div", { class: "facts" }, table.element, form);
  panel.append(h("div", { class: "fit" }, chart.element, facts));

  return (view) => {
    const { run, descent, data, experiment, step } = view;
    const whole = runOf(descent);
    const index = indexAt(whole, step);
    const { batch_rows, boundary } = descent.details;
    const isCurrent = run.descent !== null;
    const figure = scatterFigure(data, {
      theta: thetaShown(view),
      best: descent.analysis.minimizer,
      batch: batch_rows?.[index]?.length ? batch_rows[index] : null,
      boundary: boundary?.[index],
      asked: isCurrent && descent.prediction &&
        { values: experiment.predict, answer: descent.prediction.by_step[index] },
    });
    chart.draw({
      ...figure,
      description: t("views.fit_description", { rows: data.rows, target: data.target.label, step: whole.step[index] }),
    });
    facts.classList.toggle("stale", !isCurrent);
    table.fill(
      [t("views.own_units"), t("views.now"), t("views.exact")],
      coefficientRows(view, index).map((cells) => [{}, cells]),
    );
    render(predictionForm(view, index), form);
  };
}
