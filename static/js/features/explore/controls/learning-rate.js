// The η slider: scaled to the problem, with its zones, snapping to the values that theory names.

import { picksItsStep, tuned } from "../../../api/optimizers.js";
import { currentView } from "../../../api/view.js";
import { roundStep } from "../../../chart/axes.js";
import { byId, h, icon, setAttribute } from "../../../core/dom.js";
import { memo, redraw } from "../../../core/frame.js";
import { html, nothing, render } from "../../../core/html.js";
import { t } from "../../../core/i18n.js";
import { notifyRefusal } from "../../../core/notices.js";
import { roundTo } from "../../../core/numbers.js";
import { getSpace, patchExperiment, setExperiment } from "../../../core/store.js";
import { placeAmong, slider } from "../../../ui/slider.js";

const PAST_THE_LIMIT = 1.25;
const STOPS = 120;
const DECADES = { below: 3, above: 2 };
const IDLE_MS = 1500;

/** Round values, of which the nearest give way to the exact ones. */
const linearScale = memo((limit, best, direct) => {
  const end = PAST_THE_LIMIT * limit;
  const step = roundStep(end / (0.85 * STOPS));
  const stops = Array.from({ length: Math.round(end / step) }, (_, i) => roundTo((i + 1) * step, 6));
  const magnets = [];
  for (const value of [limit, best, direct]) {
    if (!(value > step / 2) || magnets.some((other) => roundTo(other, 14) === roundTo(value, 14))) continue;
    let index = Math.round(value / step) - 1;
    if (magnets.includes(stops[index])) index += value < stops[index] ? -1 : 1;
    stops[Math.max(0, index)] = value;
    magnets.push(value);
  }
  return { stops, magnets, limit, direct };
});

const logScale = memo((middle) => {
  const perDecade = STOPS / (DECADES.below + DECADES.above);
  const first = Math.round(Math.log10(middle)) - DECADES.below;
  return { stops: Array.from({ length: STOPS + 1 }, (_, i) => roundTo(10 ** (first + i / perDecade), 2)) };
});

/**
 * Whether the limit belongs to the problem, and not just to the point that this run happened to reach.
 * @param {View} view
 */
const hasFixedLimit = ({ descent, data, sliderAnalysis }) =>
  sliderAnalysis.max_learning_rate > 0 && (descent.verdict.basis === "theorem" || data?.model === "linear");

/** @param {View} view */
function scaleOf(view) {
  if (!view.descent) return { stops: [] };
  const { max_learning_rate, best_learning_rate, direct_learning_rate, default_learning_rate } = view.sliderAnalysis;
  if (!hasFixedLimit(view)) return logScale(default_learning_rate);
  return linearScale(max_learning_rate, best_learning_rate, direct_learning_rate);
}

function trackOf({ stops, limit, direct }, view) {
  const percent = (value) => 100 * placeAmong(stops, value);
  const zone = (name, from, to) =>
    html`<div class="zone ${name}" style="left:${from}%;width:${to - from}%"><span>${
      t(`controls.zone_${name}`)
    }</span></div>`;
  const flag = (name, value) =>
    html`<div class="flag ${name}" style="left:${percent(value)}%">${t(`controls.flag_${name}`)}</div>`;
  if (!view.run || !view.showsVerdict) return nothing;
  const remark = picksItsStep(view.experiment) ? "controls.own_step" : "controls.log_scale";
  if (!limit) return html`<div class="remark">${t(remark)}</div>`;
  const best = view.run.analysis.best_learning_rate;
  const converging = direct && direct < limit
    ? [zone("direct", 0, percent(direct)), zone("zigzag", percent(direct), percent(limit))]
    : zone("converges", 0, percent(limit));
  return [converging, zone("diverges", percent(limit), 100), flag("limit", limit), best ? flag("best", best) : nothing];
}

async function takeBestStep() {
  const { descent, experiment, fresh } = currentView();
  const best = descent.verdict.basis === "theorem" && descent.analysis.best_learning_rate;
  if (best && fresh) return patchExperiment({ optimizer: { learning_rate: best } });
  const asked = getSpace().experiment;
  const [better] = await tuned([fresh ? asked : experiment]);
  if (getSpace().experiment === asked) setExperiment(better);
}

/** @returns {Render} */
export function mountLearningRate() {
  const control = slider({
    id: "learning-rate",
    path: "optimizer.learning_rate",
    title: "controls.learning_rate",
    symbol: "η",
    lookup: "learning_rate",
    optional: true,
  });
  const onclick = () => takeBestStep().catch(notifyRefusal);
  const word = h("span", { t: "controls.best" });
  const best = h("button", { id: "best-step", class: "extra", onclick }, icon("star"), word);
  byId("rate-row").append(...control.elements, best);
  let scale, opening;
  let isIdle = false;
  setTimeout(() => {
    isIdle = true;
    redraw();
  }, IDLE_MS);

  return (view) => {
    const { experiment } = view.space;
    if (!experiment) return;
    opening ??= experiment;
    if (view.gesture !== "learning_rate") scale = scaleOf(view);
    const value = experiment.optimizer?.learning_rate ?? view.run?.analysis.learning_rate;
    // The first thing that a newcomer drags is η, so on the opening screen its runs are fetched ahead.
    control.show(view, value, scale, { eager: isIdle && experiment === opening && view.state.tab === "valley" });
    render(trackOf(scale, view), control.track);
    setAttribute(best, "disabled", !view.run || !view.showsVerdict);
  };
}
