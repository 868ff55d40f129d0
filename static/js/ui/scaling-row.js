// A regression's row: the scaling switch, with κ before and after.

import { h, icon, patch, setAttribute } from "../core/dom.js";
import { number, t } from "../core/i18n.js";
import { rescaled, scalingOf } from "../core/scaling.js";
import { getSpace, patchExperiment, updateSpace } from "../core/store.js";

const CHOICES = ["none", "center", "minmax", "standard"];

/** @returns {Render} */
export function mount(row) {
  const choices = CHOICES.map((scaling) =>
    h("button", {
      "data-scaling": scaling,
      t: `options.scaling_${scaling}`,
      onclick: () => patchExperiment(rescaled(getSpace().experiment, "scaling", scaling)),
    })
  );
  const group = h("div", { class: "segments", role: "group", label: "controls.scaling" }, choices);
  const condition = h("output", { class: "condition", "aria-live": "off" });
  const onclick = () => updateSpace({ twin: !getSpace().twin, surface: false });
  const twin = h(
    "button",
    { class: "extra", "data-tool": "twin", onclick },
    icon("twin"),
    h("span", { t: "controls.twin" }),
  );
  row.append(h("span", { class: "label", t: "controls.scaling" }), h("div", { class: "wide" }, group, condition), twin);

  return ({ space, data, experiment }) => {
    if (!space.experiment) return;
    for (const choice of choices) {
      setAttribute(choice, "aria-pressed", choice.dataset.scaling === scalingOf(space.experiment));
    }
    setAttribute(twin, "aria-pressed", space.twin);
    if (!data) return;
    const figure = (value) => number(value, { digits: value >= 1e7 ? 2 : 3 });
    const before = scalingOf(experiment) === "none" ? "" : `${figure(data.raw_condition)} → `;
    patch(condition, [["span", {}, `κ = ${before}`], ["strong", {}, figure(data.condition)]]);
    setAttribute(condition, "title", t("controls.condition_hint"));
  };
}
