// The k slider, and "until it arrives".

import { currentView } from "../../../api/view.js";
import { byId, h, show } from "../../../core/dom.js";
import { roundTo } from "../../../core/numbers.js";
import { isNetwork } from "../../../core/problems.js";
import { patchExperiment } from "../../../core/store.js";
import { slider } from "../../../ui/slider.js";

const USUAL_STEPS = 20;
const evenly = (from, to, step) => Array.from({ length: (to - from) / step }, (_, i) => from + i * step);
const SCALE = {
  stops: [...evenly(0, 60, 1), ...evenly(60, 100, 2), ...evenly(100, 300, 10), ...evenly(300, 1050, 50)],
};

const NETWORK_SCALE = {
  stops: [...evenly(0, 100, 10), ...evenly(100, 1000, 50), ...evenly(1000, 5000, 200), ...evenly(5000, 21000, 1000)],
};

/** A count that the run gave, and not the user, need not overflow its box. */
const briefly = (count) => count < 1e8 ? count : roundTo(count, 3);

/** @returns {Render} */
export function mountStepCount() {
  const control = slider({
    id: "steps",
    path: "steps",
    title: "controls.steps",
    symbol: "k",
    lookup: "steps",
    also: { epochs: null },
    integer: true,
    optional: true,
  });
  const untilArrival = h("input", { type: "checkbox", id: "until-arrival" });
  untilArrival.onchange = () => {
    const steps = untilArrival.checked ? null : currentView().descent?.final.step || USUAL_STEPS;
    patchExperiment({ steps, epochs: null });
  };
  const choice = h("label", { class: "check extra" }, untilArrival, h("span", { t: "controls.until_arrival" }));
  byId("steps-row").append(...control.elements, choice);

  return (view) => {
    const { experiment } = view.space;
    if (!experiment) return;
    const steps = experiment.steps ?? (view.run && briefly(view.run.step.at(-1)));
    control.show(view, steps, isNetwork(experiment) ? NETWORK_SCALE : SCALE);
    show(choice, !isNetwork(experiment)); // it has no minimum to arrive at
    untilArrival.checked = experiment.steps === undefined && experiment.epochs === undefined;
  };
}
