// What the wall shows: which views, which slider, and the line that says what is running.

import { currentView } from "../../api/view.js";
import { byId, h, show } from "../../core/dom.js";
import { inTurn } from "../../core/safari.js";
import { CONTROLS, shows } from "../../core/screen.js";
import { getState, setSlot } from "../../core/store.js";
import { choosableViews, mainViews, makeMain } from "../../ui/shell/arrangement.js";
import { moduleOf } from "../../ui/shell/lazy.js";

/** `choose(ids, main)` gives the new large views. */
const arranging = (choose) => (key) => {
  const view = currentView();
  const main = view.run ? choose(choosableViews(view), mainViews(view), key).filter(Boolean) : [];
  if (main.length) makeMain(view, main);
};

export const showNumbered = arranging((ids, _, digit) => [ids[digit - 1]]);
export const swapViews = arranging((_, main) => main.toReversed());

/** Each of the other views in turn, then none. */
export const nextBeside = arranging((ids, [first, second]) => {
  const others = ids.filter((id) => id !== first);
  return [first, others[others.indexOf(second) + 1]];
});

const setProjector = (changes) =>
  setSlot("projector", { ...getState().slots.projector, ...changes }, { replace: true });

export const nextControl = () => setProjector({ control: CONTROLS[(CONTROLS.findIndex(shows) + 1) % CONTROLS.length] });
export const toggleReason = () => setProjector({ explains: !getState().slots.projector?.explains });

const MATH = { load: inTurn(() => import("../../ui/math.js")) };

/** A typed function is typeset over the picture, since its box is put away. @returns {(view: View, isOn: boolean) => void} */
export function mountFormula() {
  const formula = h("span", { id: "wall-formula", hidden: true });
  byId("toolbar").prepend(formula);
  return ({ landscape }, isOn) => {
    const latex = isOn && landscape?.formula?.latex;
    show(formula, latex);
    if (latex) moduleOf(MATH)?.typeset(formula, `J = ${latex}`);
  };
}
