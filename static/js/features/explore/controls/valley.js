// The valley's row: the κ slider.

import { html, render } from "../../../core/html.js";
import { t } from "../../../core/i18n.js";
import { roundTo } from "../../../core/numbers.js";
import { settingAt } from "../../../core/patch.js";
import { isValley } from "../../../core/problems.js";
import { slider } from "../../../ui/slider.js";

const SCALE = { stops: [...new Set(Array.from({ length: 109 }, (_, i) => roundTo(10 ** (i / 36), 2)))] };
const remark = (end) => html`<div class="remark ${end}">${t(`controls.${end}`)}</div>`;

/** @returns {Render} */
export function mount(row) {
  const control = slider({
    id: "condition",
    path: "problem.condition",
    title: "controls.condition",
    symbol: "κ",
    lookup: "condition",
    thousands: true,
  });
  row.append(...control.elements);

  return (view) => {
    const { experiment } = view.space;
    // A lesson or a link may put another kind of problem in this tab.
    row.classList.toggle("void", !isValley(experiment));
    control.show(view, settingAt(experiment, "problem.condition"), SCALE);
    render(["round", "narrow"].map(remark), control.track);
  };
}
