// Hiding the answer, for a prediction. It is taken out of the view here, so nothing that draws can give it away.
// A hidden figure is NaN, which is written "?" and never drawn.

import { memo } from "../core/frame.js";
import { language, t } from "../core/i18n.js";
import { runOf } from "./runs.js";

/** The figures of the analysis that tell how a run ends. */
const TELLING = [
  "rho",
  "one_minus_rho",
  "max_learning_rate",
  "best_learning_rate",
  "direct_learning_rate",
  "best_rho",
  "safe_learning_rate",
];

/** The one reason for stopping that is not announced. @type {"steps"} */
const UNTOLD = "steps";

/** @type {<Whole>(object: Whole, change: (value: any, name: string) => any) => Whole} */
const mapValues = (object, change) =>
  object && /** @type {any} */
  (Object.fromEntries(Object.entries(object).map(([name, value]) => [name, change(value, name)])));
const blank = (value) => Array.isArray(value) ? value.map(blank) : typeof value === "number" ? NaN : value;
/** @type {<Whole>(arrays: Whole) => Whole} */
const firstStep = (arrays) => mapValues(arrays, (value) => Array.isArray(value) ? value.slice(0, 1) : value);

/** @param {Run} run @returns {Run} */
function withoutVerdict({ descent, ...run }) {
  const figures = mapValues(run.analysis, (value, name) => TELLING.includes(name) ? blank(value) : value);
  const analysis = { ...figures, steps_needed: NaN, hessian: null, factors: null, minimizer: null };
  const words = { title: t("views.concealed_title"), message: t("views.concealed_message") };
  const final = { ...descent?.final, stopped_by: UNTOLD, reached_at: NaN };
  const rest = { analysis, final, findings: [], best_model: mapValues(descent?.best_model, blank) };
  const prediction = descent?.prediction && { ...descent.prediction, best: NaN };
  return {
    ...run,
    analysis,
    verdict: { outcome: "concealed", ...words, basis: run.verdict.basis, pattern: null, slow: false, steps: null },
    predicted: null,
    descent: descent && { ...descent, ...rest, prediction },
  };
}

/** @param {Run} run @returns {Run} */
function withoutPath({ descent, ...run }) {
  const details = descent?.details && firstStep(descent.details);
  const start = descent && {
    ...descent,
    trajectory: firstStep(descent.trajectory),
    details: details && { ...details, update: blank(details.update) },
    final: { ...descent.final, stopped_by: UNTOLD },
  };
  return { ...firstStep(run), predicted: null, end: null, descent: start };
}

/** One for each choice of what is hidden, so that a run stays the same object from frame to frame. */
const concealer = memo((verdict, path) => {
  const made = new WeakMap();
  return (run) => {
    if (!run || !(verdict || path)) return run;
    if (!made.has(run)) {
      const less = verdict ? withoutVerdict(run) : run;
      made.set(run, path ? withoutPath(less) : less);
    }
    return made.get(run);
  };
});

/** The view without what the state hides. @param {View} view @returns {View} */
export function concealed(view) {
  const { verdict, path } = view.state.concealed;
  const hide = concealer(verdict, path, language());
  const hidden = (picture) =>
    picture && { ...picture, run: hide(picture.run), descent: picture.descent && hide(runOf(picture.descent)).descent };
  return {
    ...hidden(view),
    pins: view.pins.map((pin) => ({ ...pin, run: hide(pin.run) })),
    companion: hide(view.companion),
    twin: hidden(view.twin),
    showsVerdict: !verdict,
    showsPath: !path,
    // How long a run goes on by itself is part of the answer.
    ...(path && { step: 0, index: 0, timeline: [0, view.experiment?.steps ?? 0] }),
  };
}
