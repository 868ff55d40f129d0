// Raw and standardised, side by side.

import { indexAt } from "../../../api/runs.js";
import { Chart } from "../../../chart/chart.js";
import {
  groundMarks,
  landscapeFigure,
  minimumLabel,
  minimumMark,
  pathMarks,
  startMark,
} from "../../../chart/terrain.js";
import { h, setAttribute, show } from "../../../core/dom.js";
import { memo } from "../../../core/frame.js";
import { html, render } from "../../../core/html.js";
import { brief, t } from "../../../core/i18n.js";
import { isRegression } from "../../../core/problems.js";
import { scalingOf } from "../../../core/scaling.js";
import { plots } from "./plot.js";

/** @param {View} view */
function caption({ experiment, run: { analysis, verdict } }) {
  const [name, rate] = [scalingOf(experiment), brief(analysis.learning_rate, analysis.max_learning_rate)];
  const figures = html`<span>κ = ${brief(analysis.condition)} · η = ${rate}</span>`;
  return html`<p><strong>${
    t(`options.scaling_${name}`)
  }</strong>${figures}<span class="fate">${verdict.title}</span></p>`;
}

/** @returns {Render} */
export function mount() {
  const chart = new Chart("twin");
  const captions = h("div", { class: "captions" });
  const ground = memo(groundMarks);
  plots.append(captions, chart.element);

  return (view) => {
    const { space, experiment, twin } = view;
    const isOn = space.twin && isRegression(space.experiment);
    const isRaw = isOn && scalingOf(experiment ?? space.experiment) === "none";
    setAttribute(plots, "data-twin", isOn && (isRaw ? "after" : "before"));
    show(chart.element, isOn);
    show(captions, isOn);
    if (!twin) return;

    const { landscape, run } = twin;
    const step = space.step === null ? Infinity : view.step;
    chart.draw(landscapeFigure(landscape, run, indexAt(run, step), [
      ground(landscape, landscape.ellipses),
      pathMarks(run, step, { color: "run-3" }),
      startMark(run.points[0], "run-3"),
      minimumMark(landscape, run),
      minimumLabel(landscape, run),
    ]));
    render((isRaw ? [view, twin] : [twin, view]).map(caption), captions);
  };
}
