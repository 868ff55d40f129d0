// The side views and their tabs. Only the open one is loaded, drawn, or allowed to ask the server for anything.

import { byId, h, setAttribute, show } from "../dom.js";
import { redraw } from "../frame.js";
import { SIDE_VIEWS } from "../registry.js";
import { updateSpace } from "../state/store.js";
import { renderEntry } from "./lazy.js";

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
      onclick: () => updateSpace({ side: id }, { replace: true }),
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
  byId("side").append(...sides.map(({ panel }) => panel));

  // A mode may hide the side views. Asking at each frame would force a layout.
  let isOnScreen = true;
  new ResizeObserver(([{ contentRect }]) => {
    isOnScreen = contentRect.width > 0;
    redraw();
  }).observe(byId("side"));

  byId("side-tabs").onkeydown = (event) => {
    const tabs = sides.map(({ tab }) => tab).filter((tab) => !tab.hidden);
    const here = tabs.indexOf(event.target);
    const next = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: -1 }[event.key];
    if (next === undefined) return;
    event.preventDefault();
    tabs.at(next % tabs.length).focus();
    document.activeElement.click();
  };

  return (view) => {
    const offered = sides.filter(({ entry }) => !entry.applies || entry.applies(view));
    const open = offered.find(({ id }) => id === view.space.side) ?? offered[0];
    for (const side of sides) {
      show(side.tab, offered.includes(side));
      show(side.panel, side === open);
      setAttribute(side.tab, "aria-selected", side === open);
      setAttribute(side.tab, "tabindex", side === open ? 0 : -1);
    }
    if (isOnScreen) renderEntry(open.entry, view, open.panel);
  };
}
