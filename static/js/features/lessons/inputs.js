// The control of each kind of question. It keeps what is entered in `draft`, which outlives a change of language.
// `read()` gives the fields of the marking request, or null while there is no answer. `settle(expected)` ends it.

import { h, icon, setAttribute, setText, show } from "../../core/dom.js";
import { t } from "../../core/i18n.js";
import { notify } from "../../core/notices.js";
import { SERVICES } from "../../core/plugins.js";
import { getSpace } from "../../core/store.js";
import { inline } from "./prose.js";

function number({ label }, draft) {
  const input = h("input", {
    id: "lesson-number",
    type: "text",
    autocomplete: "off",
    autocapitalize: "off",
    spellcheck: "false",
    maxlength: 60,
    placeholder: t("lessons.number_example"),
    oninput: () => draft.value = input.value,
  });
  input.value = draft.value ?? "";
  const name = h("label", { for: input.id }, h("span", { class: "unseen" }, t("lessons.your_answer")), inline(label));
  const element = h("div", { class: "lesson-number" }, name, input);
  return {
    element,
    read: () => input.value.trim() ? { answer: input.value } : null,
    settle() {
      input.readOnly = true;
      show(element, input.value !== "");
    },
  };
}

/** `draft.value` is the index that is ticked, or with several right answers a list of them. */
function choice({ kind, options }, draft) {
  const isSeveral = kind === "several";
  const boxes = options.map((_, i) =>
    h("input", { type: isSeveral ? "checkbox" : "radio", name: "choice", checked: [draft.value].flat().includes(i) })
  );
  const rows = options.map((option, i) => h("label", {}, boxes[i], inline(option)));
  const title = isSeveral
    ? h("legend", {}, t("lessons.several"))
    : h("legend", { class: "unseen" }, t("lessons.your_answer"));
  const element = h("fieldset", { class: "lesson-choice" }, title, rows);
  element.onchange = () => {
    const ticked = [...boxes.keys()].filter((i) => boxes[i].checked);
    draft.value = isSeveral && ticked.length ? ticked : ticked[0];
  };
  return {
    element,
    read: () => draft.value === undefined ? null : { answer: draft.value },
    settle(expected) {
      element.disabled = true;
      for (const i of [expected].flat()) {
        rows[i].classList.add("right");
        rows[i].append(icon("converge"), h("span", { class: "unseen" }, t("lessons.right_option")));
      }
    },
  };
}

function ordering({ options }, draft) {
  draft.value ??= options.map((_, i) => i);
  const list = h("ol", { "aria-label": t("lessons.your_order") });
  const announcer = h("p", { class: "unseen", role: "status" });
  const mover = (i, shift, key) =>
    h("button", {
      class: "plain square",
      "aria-label": t(key),
      "aria-describedby": `lesson-item-${i}`,
      onclick: ({ currentTarget }) => move(i, shift, currentTarget),
    }, icon(shift < 0 ? "back" : "forward"));
  const rows = options.map((option, i) =>
    h(
      "li",
      {},
      h("span", { id: `lesson-item-${i}` }, inline(option)),
      mover(i, -1, "lessons.up"),
      mover(i, 1, "lessons.down"),
    )
  );

  function arrange(order) {
    list.append(...order.map((i) => rows[i]));
    order.forEach((i, rank) => {
      const [up, down] = rows[i].querySelectorAll("button");
      // Not `disabled`, which would drop the focus from the button that has just reached the end.
      setAttribute(up, "aria-disabled", rank === 0);
      setAttribute(down, "aria-disabled", rank === order.length - 1);
    });
  }

  function move(i, shift, button) {
    const from = draft.value.indexOf(i);
    if (!(from + shift in draft.value)) return;
    draft.value = draft.value.with(from, draft.value[from + shift]).with(from + shift, i);
    arrange(draft.value);
    button.focus();
    setText(announcer, t("lessons.moved", { rank: from + shift + 1, total: rows.length }));
  }

  arrange(draft.value);
  return {
    element: h("div", { class: "lesson-ordering" }, list, announcer),
    read: () => ({ answer: draft.value }),
    settle(expected) {
      arrange(expected);
      list.setAttribute("aria-label", t("lessons.right_order"));
      list.classList.add("right");
      list.querySelectorAll("button").forEach((button) => button.remove());
    },
  };
}

const challenge = (_question, _draft) => ({
  element: null,
  read: () => ({ experiment: getSpace().experiment }),
  settle() {},
});

/**
 * It has a Run button in place of `read`, and can be run again once settled. `after` goes under the feedback.
 * @param {Api.Question} question
 */
function code(question, _, step) {
  const [element, after] = [h("div"), h("div")];
  const input = SERVICES.codeQuestion.load().then(({ mount }) => mount(element, after, question.code, step), () => {
    notify("module", { key: "app.part_missing", tone: "warning" });
  });
  return {
    element,
    after,
    showMark: async (mark) => (await input)?.showMark(mark.code),
    settle: async (example) => (await input)?.showExample(example),
  };
}

export const INPUTS = { number, choice, several: choice, ordering, challenge, code };
