// The table of iterates, for checking a calculation by hand.

import { memo } from "../../../core/frame.js";
import { language, number } from "../../../core/i18n.js";
import { subscript } from "../../../core/numbers.js";
import { updateSpace } from "../../../core/store.js";
import { scrollingTable } from "../../../ui/table.js";

const ROWS_IN_A_DRAG = 14;
const MOST_CELLS = 3000;
const PARAMETERS_WITH_GRADIENT = 2;

/** A regression's parameters are θ₀, θ₁…, as on the plot; θ₀ is the intercept. */
const symbols = memo(({ parameters }, data) => {
  const first = data && data.terms.length === parameters.length ? 1 : 0;
  return data ? parameters.map((_, i) => `θ${subscript(first + i)}`) : parameters;
});

/** @returns {Render} */
export function mount(panel) {
  const { element, fill } = scrollingTable("views.steps_description");
  let current = null;
  panel.append(element);
  element.onclick = ({ target }) => {
    const step = target.closest("tr")?.dataset.step;
    if (step && getSelection().isCollapsed) updateSpace({ step: Number(step) }, { replace: true });
  };

  const list = memo((/** @type {Run} */ run, names, from, count) => {
    const withGradient = names.length <= PARAMETERS_WITH_GRADIENT;
    const figure = (value) => number(value, { digits: 6 });
    const slopes = withGradient ? names.map((name) => `∂J/∂${name}`) : ["‖∇J‖"];
    const rows = run.step.slice(from, from + count).map((step, offset) => {
      const i = from + offset;
      const gradient = withGradient ? run.descent?.details.gradient[i] : [run.descent?.trajectory.gradient_norm[i]];
      const cells = [...names.map((_, j) => figure(run.theta?.[i][j])), ...slopes.map((_, j) => figure(gradient?.[j]))];
      const cost = number(run.cost[i], { digits: run.cost[i] >= 1e4 && run.cost[i] < 1e7 ? 9 : 6 });
      return [{ "data-step": step }, [number(step, { digits: 13 }), ...cells, cost]];
    });
    fill(["k", ...names, ...slopes, "J"], rows);
  });

  return ({ run, descent, data, index, space, dragging }) => {
    // A long run is listed a page at a time: the page that holds the step shown.
    const page = Math.max(ROWS_IN_A_DRAG, Math.floor(MOST_CELLS / (descent.parameters.length + 4)));
    const from = space.step === null ? 0 : index - index % page;
    list(run, symbols(descent, data), from, dragging ? ROWS_IN_A_DRAG : page, language());
    const row = element.querySelector("tbody").rows[index - from] ?? null;
    if (row === current) return;
    current?.removeAttribute("aria-current");
    row?.setAttribute("aria-current", "step");
    current = row;
    if (row && space.step !== null) element.scrollTop = row.offsetTop - element.clientHeight / 2;
  };
}
