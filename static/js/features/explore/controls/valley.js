// The valley's row: the κ slider.

import { patch } from "../../../core/dom.js";
import { t } from "../../../core/i18n.js";
import { roundTo } from "../../../core/numbers.js";
import { slider } from "../../../ui/slider.js";

const DEFAULT_CONDITION = 10;
const SCALE = { stops: [...new Set(Array.from({ length: 109 }, (_, i) => roundTo(10 ** (i / 36), 2)))] };

export function mount(row) {
  const control = slider({
    id: "condition",
    path: "problem.condition",
    title: "controls.condition",
    symbol: "κ",
    lookup: "condition",
  });
  row.append(...control.elements);

  return (view) => {
    const { kind, condition = DEFAULT_CONDITION } = view.space.experiment.problem;
    // A lesson or a link may put another kind of problem in this tab.
    row.classList.toggle("void", kind !== "quadratic");
    control.show(view, condition, SCALE);
    patch(control.track, ["round", "narrow"].map((end) => ["div", { class: `remark ${end}` }, t(`controls.${end}`)]));
  };
}
