// The drawer of options, built from the table of settings.

import { currentView } from "../../../api/view.js";
import { byId, h, loadStyle, patch, setAttribute, setText, show } from "../../../core/dom.js";
import { FIELDS } from "../../../core/fields.js";
import { editable, t } from "../../../core/i18n.js";
import { patchAt, valueAt } from "../../../core/patch.js";
import { getSpace, patchExperiment, update, updateSpace } from "../../../core/store.js";
import { numberBox } from "../../../ui/field.js";
import { slider } from "../../../ui/slider.js";
import { GROUPS } from "./settings.js";

await loadStyle("css/options.css");

function apply(setting, value) {
  patchExperiment(setting.patch?.(value, getSpace().experiment) ?? patchAt(setting.path, value));
  if (setting.side && value !== null) updateSpace({ side: setting.side }, { replace: true });
}

// Each kind of control gives its elements and `show(value, view)`.

function menu(setting, id) {
  let choices = [];
  const select = h("select", { id, onchange: () => apply(setting, choices[select.selectedIndex][0]) });
  return {
    elements: [h("div", { class: "field", "data-path": setting.path }, select)],
    show(value, view) {
      choices = setting.choices(view);
      patch(select, choices.map(([choice, text]) => ["option", { value: choice }, text]));
      const wanted = String(value ?? setting.fallback);
      if (select.value !== wanted) select.value = wanted;
    },
  };
}

function checkBox(setting, id) {
  const input = h("input", { id, type: "checkbox", onchange: () => apply(setting, input.checked) });
  return {
    elements: [h("div", { class: "field", "data-path": setting.path }, input)],
    show: (value) => input.checked = value ?? setting.fallback,
  };
}

function box(setting, id) {
  const { path, integer, empty, fallback } = setting;
  const control = numberBox({ id, path, integer, optional: true, onCommit: (value) => apply(setting, value) });
  const meaning = () => empty ? t(empty) : fallback === undefined ? null : editable(fallback);
  return { elements: [control.element], show: (value) => control.show(value, meaning()) };
}

function sliding({ path, stops = [], fallback }, id, title) {
  const control = slider({ id, path, title });
  return { elements: control.elements, show: (value, view) => control.show(view, value ?? fallback, { stops }) };
}

/** @param {import("./settings.js").Setting} line */
function rowOf(line) {
  const field = FIELDS[line.path];
  const setting = { fallback: field?.default, integer: field?.shapes[0] === "integer", ...line };
  const id = `option-${setting.path.replaceAll(".", "-")}`;
  const title = `options.${setting.name ?? setting.path.split(".").at(-1)}`;
  const kind = setting.stops
    ? sliding
    : setting.choices
    ? menu
    : typeof setting.fallback === "boolean"
    ? checkBox
    : box;
  const control = kind(setting, id, title);
  const element = h(
    "div",
    { class: "option" },
    kind !== sliding && h("label", { for: id, t: title }),
    control.elements,
  );
  /** @param {View} view */
  function render(view) {
    const { experiment } = view.space;
    const applies = !setting.applies || setting.applies(experiment, view);
    show(element, applies);
    if (applies) control.show(setting.read ? setting.read(experiment, view) : valueAt(experiment, setting.path), view);
  }
  return { element, render };
}

function groupOf(name, { applies = null, settings }) {
  const rows = settings.map(rowOf);
  const element = h("fieldset", {}, h("legend", { t: `options.group_${name}` }), rows.map((row) => row.element));
  /** @param {View} view */
  function render(view) {
    show(element, !applies || applies(view.space.experiment));
    if (!element.hidden) rows.forEach((row) => row.render(view));
  }
  return { element, render };
}

/** A box for each parameter, however many the problem has. */
function startGroup() {
  const rows = [];
  const list = h("div", { class: "field", "data-path": "start" });
  const reset = h("button", {
    class: "small",
    t: "options.reset_start",
    onclick: () => patchExperiment({ start: null }),
  });
  /** @param {View} view */
  const startOf = ({ space, descent }) => space.experiment.start ?? descent.trajectory.theta[0];

  function addRow(i) {
    const onCommit = (value) => patchExperiment({ start: startOf(currentView()).with(i, value) });
    const control = numberBox({ id: `option-start-${i}`, path: `start.${i}`, onCommit });
    const label = h("label", { for: control.input.id });
    rows.push({ control, label, element: list.appendChild(h("div", { class: "option" }, label, control.element)) });
  }

  /** @param {View} view */
  function render(view) {
    const names = view.descent?.parameters ?? [];
    while (rows.length < names.length) addRow(rows.length);
    rows.forEach(({ control, label, element }, i) => {
      show(element, i < names.length);
      if (i >= names.length) return;
      setText(label, names[i]);
      control.show(startOf(view)[i]);
    });
    setAttribute(reset, "disabled", !view.space.experiment.start);
  }
  return { element: h("fieldset", {}, h("legend", { t: "options.group_start" }), list, reset), render };
}

/** @returns {Render} */
export function mount() {
  const groups = [...Object.entries(GROUPS).map(([name, group]) => groupOf(name, group)), startGroup()];
  const drawer = byId("options");
  const close = () => {
    update({ options: false }, { replace: true });
    byId("open-options").focus();
  };
  byId("options-list").append(...groups.map(({ element }) => element));
  byId("close-options").onclick = close;
  drawer.addEventListener("keydown", ({ key }) => key === "Escape" && close());

  return (view) => {
    if (!drawer.hidden) groups.forEach((group) => group.render(view));
  };
}
