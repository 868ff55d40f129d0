// The η slider: scaled to the problem, with its zones, snapping to the values that theory names.

import { lookUps } from "../../../api/lookups.js";
import { isPlainDescent, picksItsStep, tuned } from "../../../api/optimizers.js";
import { currentView } from "../../../api/view.js";
import { roundStep } from "../../../chart/axes.js";
import { byId, h, icon, setAttribute } from "../../../core/dom.js";
import { memo, redraw } from "../../../core/frame.js";
import { html, nothing, render } from "../../../core/html.js";
import { t } from "../../../core/i18n.js";
import { notifyRefusal } from "../../../core/notices.js";
import { clamp, roundTo } from "../../../core/numbers.js";
import { getSpace, patchExperiment, setExperiment } from "../../../core/store.js";
import { placeAmong, slider } from "../../../ui/slider.js";

const PAST_THE_LIMIT = 1.25; // a fifth of the track shows divergence
const STOPS = 120; // one for every three pixels or so
const DECADES = { below: 3, above: 2 };
const IDLE_MS = 1500; // by then the page has loaded
const FEW_ROWS = 1000; // with these two, a sweep is cheap enough to ask for unbidden
const FEW_STEPS = 1000;
/** A narrower share of the track has no room for its name. */
const NAMED_ZONE = 0.16;
const ZONES = {
  converge: "converges",
  oscillate: "oscillates",
  diverge: "diverges",
  "oscillate noise": "wanders",
  "undecided stall": "stalls",
};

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

/** On a quadratic cost the limit belongs to the problem; elsewhere, to the minimum that this run happens to reach. */
const hasFixedLimit = (/** @type {View} */ { data, sliderAnalysis: { max_learning_rate, best_learning_rate } }) =>
  max_learning_rate > 0 && (best_learning_rate !== null || data?.model === "linear");

/** The answers to a drag of the start do not give it, so the slider holds still meanwhile. */
let defaultRate = 1;

/** @param {View} view */
function scaleOf(view) {
  if (!view.descent) return { stops: [] };
  const { max_learning_rate, best_learning_rate, direct_learning_rate, default_learning_rate } = view.sliderAnalysis;
  defaultRate = default_learning_rate ?? defaultRate;
  if (!hasFixedLimit(view)) return logScale(defaultRate);
  return linearScale(max_learning_rate, best_learning_rate, direct_learning_rate);
}

// A zone is [name, from, to], with its ends as shares of the track.

function provedZones({ stops, limit, direct }, { experiment }) {
  const [turn, end] = [direct, limit].map((value) => placeAmong(stops, value));
  const under = direct && direct < limit
    ? [["direct", 0, turn], ["zigzag", turn, end]]
    : [[experiment.batch ? "wanders" : "converges", 0, end]];
  return [...under, ["diverges", end, 1]];
}

/** Each stretch of stops whose runs share a fate. */
const observedZones = memo((/** @type {Api.Sweep} */ { outcome, pattern }) => {
  const names = outcome.map((each, i) => ZONES[`${each} ${pattern[i]}`] ?? ZONES[each]);
  const edge = (index) => clamp((index - 0.5) / (names.length - 1), 0, 1);
  const firsts = [...names.keys()].filter((i) => i === 0 || names[i] !== names[i - 1]);
  return firsts.map((first, i) => [names[first], edge(first), edge(firsts[i + 1] ?? names.length)]).filter(([name]) =>
    name
  );
});

/** @param {View} view */
function trackOf(scale, view, sweep) {
  if (!view.run || !view.showsVerdict) return nothing;
  const { best_learning_rate: best, max_learning_rate: localLimit } = view.run.analysis;
  // Theory knows nothing of a table that batches fit exactly, nor of the start: the runs themselves do.
  const zones = !best && sweep ? observedZones(sweep) : scale.limit ? provedZones(scale, view) : [];
  const zone = ([name, from, to]) => {
    const isWidest = zones.every(([other, start, end]) => other !== name || end - start <= to - from);
    const words = best || (isWidest && to - from > NAMED_ZONE) ? html`<span>${t(`controls.zone_${name}`)}</span>` : "";
    return html`<div class="zone ${name}" style="left:${100 * from}%;width:${100 * (to - from)}%">${words}</div>`;
  };
  const left = (value) => `left:${100 * placeAmong(scale.stops, value)}%`;
  const flag = (name, value) =>
    html`<div class="flag ${name}" style=${left(value)}>${t(`controls.flag_${name}`)}</div>`;
  const limit = scale.limit ?? (localLimit < scale.stops.at(-1) && localLimit);
  const remark = picksItsStep(view.experiment) ? "controls.own_step" : "controls.log_scale";
  const under = zones.length && !picksItsStep(view.experiment)
    ? zones.map(zone)
    : html`<div class="remark">${t(remark)}</div>`;
  return [under, limit ? flag("limit", limit) : nothing, best ? flag("best", best) : nothing];
}

/** For plain descent on a quadratic cost that is η*, the step that the course teaches. Elsewhere it is searched for. */
async function takeBestStep() {
  const { descent, experiment, fresh } = currentView();
  const best = isPlainDescent(experiment) && descent.analysis.best_learning_rate;
  if (best && fresh) return patchExperiment({ optimizer: { learning_rate: best } });
  const asked = getSpace().experiment;
  const [better] = await tuned([fresh ? asked : experiment], { keep_momentum: true });
  if (getSpace().experiment === asked) setExperiment(better);
}

/** With no theorem, the zones come from the slider's own runs, which are fetched at once unless they are costly. */
const needsSweep = (/** @type {View} */ { landscape, data, descent, sliderAnalysis, showsVerdict }) =>
  showsVerdict && landscape && sliderAnalysis?.best_learning_rate === null && !(data?.rows > FEW_ROWS) &&
  descent.final.step <= FEW_STEPS;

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
  let scale, opening, sweep;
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
    const isOpening = isIdle && experiment === opening && view.state.tab === "valley";
    control.show(view, value, scale, { eager: isOpening || needsSweep(view) });
    // The zones hold still while another slider is dragged.
    if (!view.gesture || view.gesture === "learning_rate") sweep = lookUps.learning_rate.answerFor(experiment);
    render(trackOf(scale, view, sweep), control.track);
    setAttribute(best, "disabled", !view.run || !view.showsVerdict);
  };
}
