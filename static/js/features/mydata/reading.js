// How the file was read: the reader's refusal or question, its notes, and the options that overrule it.

import { h, patch, setAttribute, setText, show } from "../../core/dom.js";
import { t } from "../../core/i18n.js";
import { numberBox } from "../../ui/field.js";
import { draft, isTooLarge, overrule, reader } from "./draft.js";
import { MEGABYTES } from "./intake.js";

const MENUS = {
  sheet: [],
  delimiter: ["comma", "semicolon", "tab", "space"],
  decimal: ["point", "comma"],
  header: [true, false],
  index: [true, false],
  date_order: ["day_first", "month_first"],
  text_as_missing: [true, false],
};
const LINES = ["first_line", "last_line"];
const STRAY_TEXT = { option: "text_as_missing", choices: [true] };

export const titleOf = (name) => name ?? t("mydata.pasted");

function wording(option, choice) {
  if (option === "sheet") return choice;
  return LINES.includes(option) ? t("mydata.line", { line: String(choice) }) : t(`mydata.${option}_${choice}`);
}

/** Whether a column that was set aside as text shows numbers too. @param {Api.Upload} upload */
function hasStrayText({ text_columns, preview: { header, rows } }) {
  const isNumber = (cell) => /^[^\p{L}]*\d[^\p{L}]*$/u.test(cell);
  return text_columns.some((name) => rows.some((row) => isNumber(row[header.indexOf(name)])));
}

/** Why the latest file gave no table, with the `choices` of the `option` that would settle it. */
function refusal() {
  if (isTooLarge(draft.attempt)) return { message: t("mydata.too_large", { megabytes: MEGABYTES }) };
  if (!reader.error) return null;
  const { message = t("mydata.unreadable"), context = {} } = reader.error.problems[0] ?? {};
  const namesACell = "column" in context && !draft.attempt.options.text_as_missing;
  return { message, ...(context.option ? context : namesACell && STRAY_TEXT) };
}

export function question() {
  const [name, message, buttons] = [h("strong"), h("p"), h("div", { class: "buttons" })];
  const element = h("div", { id: "question", role: "alert", hidden: true }, name, message, buttons);
  let asked;
  buttons.onclick = ({ target }) =>
    target.dataset.choice && overrule(asked.option, asked.choices[target.dataset.choice]);

  function render() {
    asked = refusal();
    show(element, asked);
    if (!asked) return;
    setText(name, t(asked.option ? "mydata.question" : "mydata.refused", { name: titleOf(draft.attempt.name) }));
    setText(message, asked.message);
    const button = (choice, i) => ["button", { type: "button", "data-choice": i }, wording(asked.option, choice)];
    patch(buttons, (asked.choices ?? []).map(button));
  }
  return { element, render };
}

function menu(option) {
  let choices;
  const onchange = () => overrule(option, choices[select.selectedIndex - 1] ?? null);
  const select = h("select", { id: `read-${option}`, onchange });
  const element = h("label", {}, h("span", { t: `mydata.${option}` }), select);
  function render(chosen, upload) {
    choices = option === "sheet" ? upload?.sheets ?? [] : MENUS[option];
    show(element, choices.length > 0 && !(option === "delimiter" && upload?.sheets.length));
    const found = option in chosen ? null : upload?.options[option] ?? null;
    const automatic = found === null ? t("mydata.automatic") : t("mydata.found", { value: wording(option, found) });
    patch(select, [automatic, ...choices.map((choice) => wording(option, choice))].map((text) => ["option", {}, text]));
    const index = choices.indexOf(chosen[option]) + 1;
    if (select.selectedIndex !== index) select.selectedIndex = index;
  }
  return { element, render };
}

function lineBox(option) {
  const onCommit = (line) => overrule(option, line);
  const control = numberBox({ id: `read-${option}`, integer: true, optional: true, inputmode: "numeric", onCommit });
  const element = h("label", {}, h("span", { t: `mydata.${option}` }), control.element);
  return { element, render: (chosen) => control.show(chosen[option], t("mydata.automatic")) };
}

export function reading() {
  const controls = [...Object.keys(MENUS).map(menu), ...LINES.map(lineBox)];
  const notes = h("ul", { id: "notes" });
  const rescue = h("button", {
    id: "rescue-text",
    class: "small",
    t: "mydata.text_as_missing_true",
    onclick: () => overrule("text_as_missing", true),
  });
  const options = h(
    "details",
    {},
    h("summary", { t: "mydata.reading" }),
    h("div", { class: "fields" }, controls.map(({ element }) => element)),
  );
  const element = h("div", { class: "reading", role: "group", label: "mydata.notes" }, notes, rescue, options);

  function render() {
    const { source, attempt } = draft;
    const upload = attempt && source?.attempt?.id === attempt.id ? source.upload : null;
    const remarks = [...source?.upload?.notes ?? [], source?.credit].filter(Boolean);
    patch(notes, remarks.map((note) => ["li", {}, note]));
    setAttribute(element, "tabindex", remarks.length ? 0 : null);
    show(rescue, upload && !("text_as_missing" in attempt.options) && hasStrayText(upload));
    show(options, attempt && !isTooLarge(attempt));
    if (attempt) controls.forEach((control) => control.render(attempt.options, upload));
  }
  return { element, render };
}
