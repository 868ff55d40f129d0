// The fit: the scatter, the coefficients in the data's own units, and a prediction.

import { indexAt, runOf } from "../../../api/runs.js";
import { currentView } from "../../../api/view.js";
import { Chart } from "../../../chart/chart.js";
import { loadStyle } from "../../../core/dom.js";
import { html, optionsOf, render } from "../../../core/html.js";
import { number, t } from "../../../core/i18n.js";
import { roundTo } from "../../../core/numbers.js";
import { editExperiment } from "../../../core/store.js";
import { numberField } from "../../../ui/field.js";
import { figuresTable, scroller, tableRow } from "../../../ui/table.js";
import { probabilityOf, scatterFigure } from "./scatter.js";

await loadStyle("css/fit.css");

const MOST_TERMS = 3; // as many as fit on one line
const NIL_SHARE = 1e-6; // of the target's range: a run that has arrived is about this close

/** @param {View} view */
function coefficientRows({ descent, data }, index) {
  const { details, best_model: best } = descent;
  const figure = (value) =>
    number(value, { digits: Math.abs(value) < 1e-3 || Math.abs(value) >= 1e7 ? 3 : 5, small: 1e-3 });
  const names = [t("views.intercept"), ...data.terms.map(({ name }) => name)];
  const heading = (name) => html`<span class="name" title=${name}>${name}</span>`;
  const optimum = best ? [best.intercept, ...best.coefficients] : [];
  const rows = names.map((name, j) => [heading(name), figure(details.model?.[index][j]), figure(optimum[j])]);
  const score = data.model === "logistic" ? "accuracy" : "r2";
  const quality = (value) =>
    number(value, { digits: value < -1e6 ? 1 : 3, limit: roundTo(value ?? 0, 6) === 1 ? null : 1 });
  const title = t(`views.${score}`) + (data.held_out.includes(true) ? t("views.on_training") : "");
  return [...rows, [heading(title), quality(details.score?.[index]), quality(best?.[score])]];
}

/** The model at the step shown, in the data's own units; nothing if it has too many terms for a line. @param {View} view */
function equationOf({ descent, data }, index) {
  const [intercept, ...weights] = descent.details.model?.[index] ?? [];
  if (!weights.length || weights.length > MOST_TERMS) return "";
  const labelOf = ({ name }) => data.features.find((feature) => feature.name === name)?.label ?? name;
  const term = (weight, j) =>
    ` ${weight < 0 ? "−" : "+"} ${number(Math.abs(weight))}\u00a0×\u00a0${labelOf(data.terms[j])}`;
  const sum = number(intercept) + weights.map(term).join("");
  return data.model === "logistic" ? `${probabilityOf(data.target)} = σ(${sum})` : `${data.target.label} = ${sum}`;
}

/** Asking for a prediction keeps the step shown. Features not yet given take the middle of their range. */
function askFor(name, value) {
  const { features } = currentView().data;
  editExperiment(({ predict, ...experiment }) => {
    const usual = ({ min, max, categories }) => categories?.[0] ?? roundTo((min + max) / 2, 3);
    const asked = Object.fromEntries(features.map((each) => [each.name, predict?.[each.name] ?? usual(each)]));
    return value === null ? experiment : { ...experiment, predict: { ...asked, [name]: value } };
  }, { keepsStep: true });
}

function categoryMenu(id, categories, value, onCommit) {
  const options = optionsOf(["", ...categories].map((word) => [word, word]), value ?? "");
  const choose = ({ target }) => onCommit(categories[target.selectedIndex - 1] ?? null);
  return html`<select id=${id} @change=${choose}>${options}</select>`;
}

/** @param {View} view */
function predictionForm({ data, descent: { prediction }, space }, index) {
  const input = ({ name, label, categories }, i) => {
    const [id, onCommit] = [`predict-${i}`, (value) => askFor(currentView().data.features[i].name, value)];
    const value = space.experiment.predict?.[name];
    const field = categories
      ? categoryMenu(id, categories, value, onCommit)
      : numberField({ id, optional: true, thousands: true, value, onCommit });
    return html`<div><label for=${id}>${label}</label>${field}</div>`;
  };
  const isNil = (value) => data.model === "linear" && Math.abs(value) < NIL_SHARE * (data.target.max - data.target.min);
  const answer = (value) => value && isNil(value) ? "≈ 0" : number(value, { digits: Math.abs(value) >= 1e7 ? 2 : 4 });
  const target = data.model === "logistic" ? probabilityOf(data.target) : data.target.label;
  const outside = data.features.find(({ name }) => prediction?.extrapolates.includes(name));
  return html`
    <legend>${t("views.predict", { target })}</legend>
    <div class="inputs">${data.features.map(input)}</div>
    <p class="answer">
      <span>${t("views.now")} <strong id="prediction">${answer(prediction?.by_step[index])}</strong></span>
      <span>${t("views.exact")} <span id="exact-prediction">${answer(prediction?.best)}</span></span>
    </p>
    <p id="extrapolation" class="caution" ?hidden=${!outside}>${outside && t("views.extrapolates", outside)}</p>
  `;
}

/** @returns {Render} */
export function mount(panel) {
  const chart = new Chart("fit");
  return (view) => {
    const index = indexAt(runOf(view.descent), view.step);
    const headings = [t("views.own_units"), t("views.now"), t("views.exact")];
    const table = figuresTable(headings, coefficientRows(view, index).map((cells) => tableRow(cells)));
    const staleness = view.run.descent ? "" : "stale";
    const content = html`
      <p id="equation" class=${staleness}>${equationOf(view, index)}</p>
      <div class="fit">
        ${chart.element}
        <div class="facts ${staleness}">
          ${scroller("views.coefficients", table)}
          <fieldset class="predict">${predictionForm(view, index)}</fieldset>
        </div>
      </div>
    `;
    render(content, panel);
    if (chart.visible) chart.draw(scatterFigure(view));
  };
}
