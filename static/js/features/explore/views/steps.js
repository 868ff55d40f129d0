// The table of iterates, for checking a calculation by hand. A long run is listed a page at a time.

import { indexAt } from "../../../api/runs.js";
import { PAGE_STEPS, pageAround } from "../../../api/steps.js";
import { h } from "../../../core/dom.js";
import { memo, redraw } from "../../../core/frame.js";
import { html, nothing, render, textButton } from "../../../core/html.js";
import { inFull, language, number, t } from "../../../core/i18n.js";
import { subscript } from "../../../core/numbers.js";
import { hasScaledTheta } from "../../../core/scaling.js";
import { numberField } from "../../../ui/field.js";
import { showStep } from "../../../ui/player.js";
import { figuresTable, tableRow } from "../../../ui/table.js";

const ROWS_IN_A_DRAG = 14; // those in view, since each is laid out at every frame
const PARAMETERS_WITH_GRADIENT = 2; // with more, only its length fits
/** With more, the table scrolls sideways whatever is left out. */
const FEW_PARAMETERS = 3;

/** A regression's parameters are θ₀, θ₁…, as on the plot; θ₀ is the intercept. */
const symbols = memo(({ parameters }, data) => {
  const first = data && data.terms.length === parameters.length ? 1 : 0;
  return data ? parameters.map((_, i) => `θ${subscript(first + i)}`) : parameters;
});

/** @param {Run} run */
function tableOf(run, names, from, to, hasGradient) {
  const isShort = names.length <= PARAMETERS_WITH_GRADIENT;
  const figure = (value) => number(value, { digits: 6 });
  const slopes = !hasGradient ? [] : isShort ? names.map((name) => `∂J/∂${name}`) : ["‖∇J‖"];
  const rows = run.step.slice(from, to + 1).map((step, offset) => {
    const i = from + offset;
    const gradient = isShort ? run.descent?.details.gradient[i] : [run.descent?.trajectory.gradient_norm[i]];
    const cells = [...names.map((_, j) => figure(run.theta?.[i][j])), ...slopes.map((_, j) => figure(gradient?.[j]))];
    const cost = number(run.cost[i], { digits: run.cost[i] >= 1e4 && run.cost[i] < 1e7 ? 9 : 6 });
    return tableRow([inFull(step), ...cells, cost], { step });
  });
  return figuresTable(["k", ...names, ...slopes, "J"], rows);
}

/** @param {View} view */
function footerOf({ run, index, data }, first, last) {
  const end = run.step.at(-1);
  const jump = numberField({
    id: "go-to-step",
    value: run.step[index],
    integer: true,
    optional: true,
    onCommit: (step) => step === null || showStep(step),
  });
  const turner = (name, step, disabled) =>
    textButton(`${name}-steps`, `views.${name}`, () => showStep(step), { kind: "small", disabled });
  const pager = html`
    <div class="pager">
      ${turner("earlier", first - 1, first === 0)}${turner("later", last + 1, last === end)}
      <label>${t("views.go_to")}${jump}</label>
    </div>
  `;
  return [
    hasScaledTheta(data) ? html`<p class="footnote">${t("views.scaled_theta")}</p>` : nothing,
    end > PAGE_STEPS ? pager : nothing,
  ];
}

/** @returns {Render} */
export function mount(panel) {
  const element = h("div", { class: "scroller", tabindex: 0, role: "group", label: "views.steps_description" });
  const footer = h("div");
  panel.append(element, footer);
  element.onclick = ({ target }) => {
    const step = target.closest("tr")?.dataset.step;
    if (step && getSelection().isCollapsed) showStep(Number(step));
  };

  let width = 0;
  new ResizeObserver(([{ contentRect }]) => {
    width = contentRect.width;
    redraw();
  }).observe(panel);

  // Where not every column fits, the gradient gives way, so that no figure is cut. Formulas still shows it.
  const list = memo((run, names, from, to) => {
    render(tableOf(run, names, from, to, true), element);
    const isTooWide = names.length <= FEW_PARAMETERS && element.scrollWidth > element.clientWidth;
    if (isTooWide) render(tableOf(run, names, from, to, false), element);
  });

  const mark = memo((row) => {
    element.querySelector("[aria-current]")?.removeAttribute("aria-current");
    row.setAttribute("aria-current", "step");
    const isInView = row.offsetTop - row.offsetHeight >= element.scrollTop &&
      row.offsetTop + row.offsetHeight <= element.scrollTop + element.clientHeight;
    if (!isInView) element.scrollTop = row.offsetTop - element.clientHeight / 2;
  });

  return (view) => {
    const { run, descent, data, index, dragging } = view;
    const page = pageAround(run.step[index], run.step.at(-1));
    const first = run.step.findIndex((step) => step >= page[0]);
    const from = dragging ? Math.max(first, index - ROWS_IN_A_DRAG) : first;
    list(run, symbols(descent, data), from, indexAt(run, page[1]), language(), width);
    render(footerOf(view, page[0], page[1]), footer);
    mark(element.querySelector("tbody").rows[index - from], run, from, width);
  };
}
