// A step's question: the answer, its mark, the hint and the worked solution.

import { ask } from "../../api/channel.js";
import { byId, h } from "../../core/dom.js";
import { glyph, html, nothing, render, textButton } from "../../core/html.js";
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
  const form = h("form");
  /** @type {{outcome?: string, blocks?: any[], mark?: Api.Mark}} What the last try led to. */
  let feedback = {};
  /** @type {Api.Mark} The mark that ended the question. */
  let solved;
  const name = `${place.id}/${place.step}`;
  const input = INPUTS[kind](step.question, draft, { name, experiment: step.scene.experiment, submit, say, draw });
  const marked = (fields) =>
    ask("lessons/{id}/mark", { step: place.step, seed: place.seed, ...fields }, { id: place.id });
  const refuse = (message) => say({ outcome: "refused", blocks: [h("p", {}, message)] });

  function tryOtherNumbers() {
    saveAnswer(place.id, place.step, null);
    goTo({ ...place, seed: place.seed + 1 });
  }

  function draw() {
    const { outcome, blocks, mark } = feedback;
    const checks = t(isPrediction ? "lessons.find_out" : "lessons.check");
    const solves = isPrediction ? "lessons.no_idea" : "lessons.solve";
    const actions = html`
      <div class="buttons" ?hidden=${solved}>
        ${input.read && html`<button id="lesson-check" class="primary">${checks}</button>`}
        ${textButton("lesson-solve", solves, () => submit({}), { kind: "plain" })}
      </div>
    `;
    const title = ICONS[outcome] && html`<p class="outcome">${glyph(ICONS[outcome])}${t(`lessons.${outcome}`)}</p>`;
    const words = [title, blocks];
    const said = html`<div id="lesson-feedback" role="status" tabindex="-1" data-outcome=${outcome}>${words}</div>`;
    render([
      input.control?.({ solved, isLocked: isPrediction && draft.status === "sent" }),
      input.read ? [actions, said] : [said, input.after?.({ mark, solved }), actions],
      solved && varies ? textButton("lesson-again", "lessons.again", tryOtherNumbers) : nothing,
    ], form);
  }

  function say(news) {
    feedback = news;
    draw();
  }

  /** Shows a mark, and says whether it ends the question. A prediction gets one try. @param {Api.Mark} mark */
  function present(mark, isOver) {
    const { correct, hint, solution } = mark;
    if (hint.length && !isPrediction && !isOver) {
      say({ outcome: "wrong", blocks: prose(hint), mark });
      return false;
    }
    const isMissed = isPrediction && hint.length > 0;
    const outcome = correct ? "right" : isMissed ? "missed" : "solution";
    solved ??= mark;
    say({ outcome, blocks: prose(isMissed ? [...hint, ...solution] : solution), mark });
    return true;
  }

  /** The answer is kept before it is sent, so that neither a network cut nor a reload loses it. */
  function keep(changes) {
    Object.assign(draft, { seed: place.seed }, changes);
    saveAnswer(place.id, place.step, /** @type {import("./progress.js").Answer} */ (draft));
    draw();
  }

  async function submit(fields) {
    if ((solved && input.read) || (isPrediction && draft.status === "sent" && fields !== draft.sent)) return;
    keep({ sent: fields, status: solved ? "over" : "sent" });
    try {
      const mark = await marked(fields);
      const ends = solved || isPrediction || !mark.hint.length;
      const example = mark.correct ? fields.experiment : mark.expected;
      keep({ status: ends ? "over" : "wrong", ...(ends && kind === "challenge" && { experiment: example }) });
      if (ends) saveMark(place.id, place.step, mark.correct ? "right" : "seen");
      if (!form.isConnected || placeOf(getState())?.step !== place.step) return;
      if (present(mark)) {
        reveal(mark);
        if (isInUse()) byId("lesson-feedback").focus({ preventScroll: true });
      }
    } catch (error) {
      if (!solved) keep({ status: "wrong" });
      refuse(error.message);
    }
    requestAnimationFrame(() =>
      isInUse() && form.querySelector("#lesson-feedback").scrollIntoView({ block: "nearest" })
    );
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
    else refuse(t(`lessons.empty_${kind}`));
  };
  draw();
  if (draft.status === "sent") submit(draft.sent);
  else if (place.revealed || draft.sent) {
    marked(draft.sent ?? {}).then((mark) => present(mark, place.revealed), (error) => refuse(error.message));
  }
  return { element: form, isSettled: () => Boolean(solved) };
}
