// A step's question: the answer, its mark, the hint and the worked solution.

import { perform } from "../../api/channel.js";
import { request } from "../../api/client.js";
import { h, icon, setAttribute, show } from "../../core/dom.js";
import { t } from "../../core/i18n.js";
import { getState, setSlot } from "../../core/store.js";
import { goTo, isInUse, placeOf, stage } from "./course.js";
import { INPUTS } from "./inputs.js";
import { saveAnswer, saveMark } from "./progress.js";
import { prose } from "./prose.js";

const ICONS = { right: "converge", wrong: "close", missed: "close", solution: "lessons" };

/**
 * @param {import("./course.js").Place} place
 * @param {Api.StepView} step
 * @param {Partial<import("./progress.js").Answer>} draft What the student has entered, and last sent.
 */
export function questionOf(place, step, draft) {
  const { kind, varies } = step.question;
  const isPrediction = step.kind === "predict";
  /** @type {{element: Element, after?: Element, read?: Function, showMark?: Function, settle: Function}} */
  const input = INPUTS[kind](step.question, draft, {
    name: `${place.id}/${place.step}`,
    experiment: step.scene.experiment,
    submit,
    clearFeedback: () => say("none"),
  });
  const feedback = h("div", { id: "lesson-feedback", role: "status", tabindex: -1 });
  const checkKey = isPrediction ? "lessons.find_out" : "lessons.check";
  const actions = h(
    "div",
    { class: "buttons" },
    input.read && h("button", { id: "lesson-check", type: "submit", class: "primary" }, t(checkKey)),
    h(
      "button",
      { id: "lesson-solve", class: "plain", onclick: () => submit({}) },
      t(isPrediction ? "lessons.no_idea" : "lessons.solve"),
    ),
  );
  const again = h("button", {
    id: "lesson-again",
    hidden: true,
    onclick() {
      saveAnswer(place.id, place.step, null);
      goTo({ ...place, seed: place.seed + 1 });
    },
  }, t("lessons.again"));
  const form = h("form", {}, input.element, input.read ? [actions, feedback] : [feedback, input.after, actions], again);
  let settled = false;

  const marked = (fields) =>
    perform((signal) =>
      request("lessons/{id}/mark", { step: place.step, seed: place.seed, ...fields }, signal, { id: place.id })
    );

  function say(outcome, ...blocks) {
    feedback.dataset.outcome = outcome;
    const heading = ICONS[outcome] && h("p", { class: "outcome" }, icon(ICONS[outcome]), t(`lessons.${outcome}`));
    feedback.replaceChildren(...[heading, ...blocks].filter(Boolean));
  }

  /** Shows a mark, and says whether it ends the question. A prediction gets one try. @param {Api.Mark} mark */
  function present(mark, isOver) {
    const { correct, hint, solution, expected } = mark;
    input.showMark?.(mark);
    if (hint.length && !isPrediction && !isOver) {
      say("wrong", ...prose(hint));
      return false;
    }
    const isMissed = isPrediction && hint.length > 0;
    say(correct ? "right" : isMissed ? "missed" : "solution", ...prose(isMissed ? [...hint, ...solution] : solution));
    if (!settled) input.settle(expected);
    settled = true;
    show(actions, false);
    show(again, varies);
    return true;
  }

  /** The answer is kept before it is sent, so that neither a network cut nor a reload loses it. */
  function keep(changes) {
    Object.assign(draft, { seed: place.seed }, changes);
    if (isPrediction && input.element) setAttribute(input.element, "inert", draft.status === "sent");
    saveAnswer(place.id, place.step, /** @type {import("./progress.js").Answer} */ (draft));
  }

  async function submit(fields) {
    if ((settled && input.read) || (isPrediction && draft.status === "sent" && fields !== draft.sent)) return;
    keep({ sent: fields, status: settled ? "over" : "sent" });
    try {
      const mark = await marked(fields);
      const ends = settled || isPrediction || !mark.hint.length;
      const example = mark.correct ? fields.experiment : mark.expected;
      keep({ status: ends ? "over" : "wrong", ...(ends && kind === "challenge" && { experiment: example }) });
      if (ends) saveMark(place.id, place.step, mark.correct ? "right" : "seen");
      if (!form.isConnected || placeOf(getState())?.step !== place.step) return;
      if (present(mark)) {
        reveal(mark);
        if (isInUse()) feedback.focus({ preventScroll: true });
      }
    } catch (error) {
      if (!settled) keep({ status: "wrong" });
      say("refused", h("p", {}, error.message));
    }
    requestAnimationFrame(() => isInUse() && feedback.scrollIntoView({ block: "nearest" }));
  }

  /** @param {Api.Mark} mark */
  function reveal({ correct }) {
    const revealed = { ...place, revealed: true };
    if (kind === "challenge" && correct) setSlot("lesson", revealed, { replace: true });
    else stage(revealed, step, draft.experiment, { replace: true });
  }

  form.onsubmit = (event) => {
    event.preventDefault();
    const fields = input.read();
    if (fields) submit(fields);
    else say("refused", h("p", {}, t(`lessons.empty_${kind}`)));
  };
  if (draft.status === "sent") submit(draft.sent);
  else if (place.revealed || draft.sent) {
    marked(draft.sent ?? {}).then(
      (mark) => present(mark, place.revealed),
      (error) => say("refused", h("p", {}, error.message)),
    );
  }
  return { element: form, isSettled: () => settled };
}
