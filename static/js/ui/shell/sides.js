// The side views and their tabs. Only the open one is loaded, drawn, or allowed to ask the server for anything.

import { byId, h, patch, setAttribute, show } from "../../core/dom.js";
import { redraw } from "../../core/frame.js";
import { t } from "../../core/i18n.js";
import { clamp } from "../../core/numbers.js";
import { SIDE_VIEWS } from "../../core/plugins.js";
import { updateSpace } from "../../core/store.js";
import { renderEntry } from "./lazy.js";

const TAB_REM = 5.3;
const MOST_TABS = 6;

const openSide = (id) => updateSpace({ side: id }, { replace: true });

/** The ids of the side views that apply. @param {View} view */
export const offeredSides = (view) =>
  Object.keys(SIDE_VIEWS).filter((id) => !SIDE_VIEWS[id].applies || SIDE_VIEWS[id].applies(view));

/** The views that go in the menu, which itself takes one of the row's `places`. */
function foldedOf(ids, places) {
  if (ids.length <= places) return [];
  const kept = ids.toSorted((a, b) => SIDE_VIEWS[a].rank - SIDE_VIEWS[b].rank).slice(0, places - 1);
  return ids.filter((id) => !kept.includes(id));
}

/** @returns {Render} */
export function mountSides() {
  const sides = Object.entries(SIDE_VIEWS).map(([id, entry]) => ({
    id,
    entry,
    tab: h("button", {
      id: `side-tab-${id}`,
      role: "tab",
      "aria-controls": `side-${id}`,
      t: entry.title,
      hidden: true,
      onclick: () => openSide(id),
    }),
    panel: h("div", {
      id: `side-${id}`,
      class: "panel",
      role: "tabpanel",
      "aria-labelledby": `side-tab-${id}`,
      hidden: true,
    }),
  }));
  byId("side-tabs").append(...sides.map(({ tab }) => tab));
  const menu = h("select", {
    id: "more-sides",
    label: "views.more",
    hidden: true,
    onchange: () => openSide(menu.value),
  });
  byId("side-tabs").after(menu);
  byId("side").append(...sides.map(({ panel }) => panel));

  // A mode may hide the side views. Asking at each frame would force a layout.
  let isOnScreen = true;
  let places = MOST_TABS;
  new ResizeObserver(([{ contentRect }]) => {
    isOnScreen = contentRect.width > 0;
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    places = clamp(Math.floor(contentRect.width / (TAB_REM * rem)), 2, MOST_TABS);
    redraw();
  }).observe(byId("side"));

  byId("side-tabs").onkeydown = (event) => {
    const tabs = sides.map(({ tab }) => tab).filter((tab) => !tab.hidden);
    const here = tabs.findIndex((tab) => tab === event.target);
    const next = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    tabs.at(next % tabs.length).focus();
    document.activeElement.click();
  };

  return (view) => {
    const offered = offeredSides(view);
    const folded = foldedOf(offered, places);
    const open = offered.includes(view.space.side) ? view.space.side : offered[0];
    const inMenu = folded.includes(open) ? open : "";
    const focusable = inMenu ? offered.find((id) => !folded.includes(id)) : open;
    for (const { id, entry, tab, panel } of sides) {
      show(tab, offered.includes(id) && !folded.includes(id));
      show(panel, id === open);
      setAttribute(tab, "aria-selected", id === open);
      setAttribute(tab, "tabindex", id === focusable ? 0 : -1);
      const isWithheld = entry.tellsVerdict && !view.showsVerdict;
      setAttribute(panel, "data-withheld", isWithheld ? view.run.verdict.title : null);
      if (id === open && isOnScreen && !isWithheld) renderEntry(entry, view, panel);
    }
    show(menu, folded.length > 0);
    setAttribute(menu, "data-open", Boolean(inMenu));
    patch(menu, [
      ["option", { value: "", disabled: true, hidden: true }, t("views.more")],
      ...folded.map((id) => ["option", { value: id }, t(SIDE_VIEWS[id].title)]),
    ]);
    if (menu.value !== inMenu) menu.value = inMenu;
  };
}
