// The control of each kind of question. It keeps what is entered in `draft`, which outlives a change of language.

import { byId } from "../../core/dom.js";
import { glyph, html, live, nothing } from "../../core/html.js";
import { t } from "../../core/i18n.js";
import { notify } from "../../core/notices.js";
import { SERVICES } from "../../core/plugins.js";
import { getSpace } from "../../core/store.js";
import { inline } from "./prose.js";

/**
 * @typedef {object} Input
 * @property {(state: {solved?: Api.Mark, isLocked: boolean}) => any} [control] `solved` once the question is over.
 * @property {() => object | null} [read] The fields of the marking request, or null while there is no answer.
 * @property {(state: {mark?: Api.Mark, solved?: Api.Mark}) => any} [after] What goes under the feedback.
 */

const unseen = (key) => html`<span class="unseen">${t(key)}</span>`;

/** @returns {Input} */
function number({ label }, draft) {
  const [name, typed] = [inline(label), () => String(draft.value ?? "")];
  const control = ({ solved, isLocked }) =>
    html`
      <div class="lesson-number" ?hidden=${solved && !typed()} ?inert=${isLocked}>
        <label for="lesson-number">${unseen("lessons.your_answer")}${name}</label>
        <input id="lesson-number" type="text" autocomplete="off" autocapitalize="off" spellcheck="false" maxlength="60"
          placeholder=${t("lessons.number_example")} ?readonly=${solved} .value=${live(typed())}
          @input=${({ target }) => draft.value = target.value}>
      </div>
    `;
  return { control, read: () => typed().trim() ? { answer: typed() } : null };
}

/** `draft.value` is the index that is ticked, or with several right answers a list of them. @returns {Input} */
function choice({ kind, options }, draft) {
  const [isSeveral, texts] = [kind === "several", options.map(inline)];
  const title = isSeveral ? "lessons.several" : "lessons.your_answer";
  function onChange({ currentTarget: { elements } }) {
    const ticked = [...texts.keys()].filter((i) => elements[i].checked);
    draft.value = isSeveral && ticked.length ? ticked : ticked[0];
  }
  const row = (i, isRight) =>
    html`
      <label class=${isRight ? "right" : nothing}>
        <input type=${isSeveral ? "checkbox" : "radio"} name="choice" ?checked=${[draft.value].flat().includes(i)}>
        ${texts[i]}${isRight ? [glyph("converge"), unseen("lessons.right_option")] : nothing}
      </label>
    `;
  const control = ({ solved, isLocked }) =>
    html`
      <fieldset class="lesson-choice" ?disabled=${solved} ?inert=${isLocked} @change=${onChange}>
        <legend class=${isSeveral ? nothing : "unseen"}>${t(title)}</legend>
        ${texts.map((_, i) => row(i, [solved?.expected].flat().includes(i)))}
      </fieldset>
    `;
  return { control, read: () => draft.value === undefined ? null : { answer: draft.value } };
}

/** @returns {Input} */
function ordering({ options }, draft, { draw }) {
  const texts = options.map(inline);
  let announced = "";
  draft.value ??= [...texts.keys()];

  function mover(rank, way, to) {
    function move() {
      if (!(to in texts)) return;
      draft.value = draft.value.with(rank, draft.value[to]).with(to, draft.value[rank]);
      announced = t("lessons.moved", { rank: to + 1, total: texts.length });
      draw();
      byId(`lesson-${way}-${to}`).focus();
    }
    // Not `disabled`, which could not keep the focus when its item reaches the end.
    return html`
      <button id="lesson-${way}-${rank}" type="button" class="plain square" aria-label=${t(`lessons.${way}`)}
        aria-describedby="lesson-item-${rank}" aria-disabled=${!(to in texts)}
        @click=${move}>${glyph(to < rank ? "back" : "forward")}</button>
    `;
  }
  function control({ solved, isLocked }) {
    const movers = (rank) => solved ? nothing : [mover(rank, "up", rank - 1), mover(rank, "down", rank + 1)];
    const row = (item, rank) => html`<li><span id="lesson-item-${rank}">${texts[item]}</span>${movers(rank)}</li>`;
    const [name, order] = solved ? ["lessons.right_order", solved.expected] : ["lessons.your_order", draft.value];
    return html`
      <div class="lesson-ordering" ?inert=${isLocked}>
        <ol class=${solved ? "right" : nothing} aria-label=${t(name)}>${order.map(row)}</ol>
        <p class="unseen" role="status">${announced}</p>
      </div>
    `;
  }
  return { control, read: () => ({ answer: draft.value }) };
}

/** @returns {Input} */
const challenge = () => ({ read: () => ({ experiment: getSpace().experiment }) });

/** It has a Run button in place of `read`, and can be run again once solved. It fills in when its module has come. */
function code(question, _, step) {
  const input = {};
  SERVICES.codeQuestion.load().then(({ codeInput }) => {
    Object.assign(input, codeInput(question.code, step));
    step.draw();
  }, () => notify("module", { key: "app.part_missing", tone: "warning" }));
  return input;
}

/** @type {Record<Api.Question["kind"], (question: Api.Question, draft: any, step: any) => Input>} */
export const INPUTS = { number, choice, several: choice, ordering, challenge, code };
