// "Your code": what the user's own program does with the table, and the button that diagnoses it.

import { config } from "../../core/config.js";
import { h, patch, setAttribute, setText, show } from "../../core/dom.js";
import { FIELDS } from "../../core/fields.js";
import { memo } from "../../core/frame.js";
import { t } from "../../core/i18n.js";
import { hasTwoValues } from "../../core/source.js";
import { numberBox } from "../../ui/field.js";
import { change, draft, run } from "./draft.js";
import { keptRows } from "./preview.js";

const SCALINGS = ["none", "standard", "minmax"];
const isBinary = memo(hasTwoValues);
const describe = (fields) => change({ code: { ...draft.code, ...fields } });

/** What stands in the way of a run, as a sentence. */
function obstacle({ source, choice, code }) {
  if (source.columns.size < 2) return t("mydata.one_column");
  if (!choice.features.length) return t("mydata.no_feature");
  if (choice.features.length > config.limits.features) return t("mydata.many_features", config.limits);
  if (!keptRows(source, choice)) return t("mydata.no_row");
  return code.rate !== null && code.rate <= 0 ? t("mydata.rate_positive") : "";
}

function menu(name, onChoice) {
  const { choices } = FIELDS[`problem.${name}`];
  const select = h("select", { id: `code-${name}`, onchange: () => onChoice(select.value) });
  const element = h("label", {}, h("span", { t: `mydata.${name}` }), select);
  function render(chosen, applies) {
    show(element, applies);
    patch(select, choices.map((value) => ["option", { value }, t(`options.${name}_${value}`)]));
    if (select.value !== chosen) select.value = chosen;
  }
  return { element, render };
}

export function settings() {
  const scalings = h("div", { class: "segments", role: "group", label: "mydata.scaling" });
  scalings.onclick = ({ target }) => target.matches("button") && describe({ scaling: target.getAttribute("value") });
  const rate = numberBox({ id: "code-rate", optional: true, onCommit: (value) => describe({ rate: value }) });
  const loss = menu("loss", (value) => describe({ loss: value }));
  const model = menu("model", (value) => change({ choice: { ...draft.choice, model: value } }));
  const remark = h("p", { id: "code-remark", role: "status" });
  const submit = h("button", { id: "diagnose", type: "submit", class: "primary", t: "mydata.run" });
  const onsubmit = (event) => {
    event.preventDefault();
    if (rate.input.ariaInvalid) rate.input.focus();
    else if (!obstacle(draft)) run();
  };
  const element = h(
    "form",
    { class: "code", onsubmit },
    h("h2", { t: "mydata.code" }),
    h("div", { class: "scalings" }, h("span", { t: "mydata.scaling" }), scalings),
    h("label", { class: "rate" }, h("span", { t: "mydata.rate" }), rate.element),
    model.element,
    loss.element,
    submit,
    remark,
  );

  function render() {
    const { source, choice, code } = draft;
    show(element, source);
    if (!source) return;
    const button = (value) => [
      "button",
      { type: "button", value, "aria-pressed": value === code.scaling },
      t(value === "none" ? "mydata.unscaled" : `options.scaling_${value}`),
    ];
    patch(scalings, [...new Set([...SCALINGS, code.scaling])].map(button));
    rate.show(code.rate, t("mydata.best_rate"));
    const hasClasses = source.columns.has(choice.target) && isBinary(source, choice.target);
    model.render(choice.model, hasClasses || choice.model === "logistic");
    loss.render(code.loss, choice.model === "linear");
    const fault = obstacle(draft);
    setText(remark, fault || (hasClasses ? t("mydata.two_values", { name: choice.target }) : ""));
    setAttribute(remark, "class", fault ? "caution" : null);
    setAttribute(submit, "disabled", Boolean(fault));
  }
  return { element, render };
}
