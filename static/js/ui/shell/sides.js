// The side views and their tabs. Only the open one is loaded, drawn, or allowed to ask the server for anything.

import { byId, h, setAttribute, show } from "../../core/dom.js";
import { redraw } from "../../core/frame.js";
import { html, live, optionsOf, render } from "../../core/html.js";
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

/** The id of the side view that is open. @param {View} view */
export function openSideOf(view) {
  const offered = offeredSides(view);
  return offered.includes(view.space.side) ? view.space.side : offered[0];
}

/** The views that go in the menu, which itself takes one of the row's `places`. */
function foldedOf(ids, places) {
  if (ids.length <= places) return [];
  const kept = ids.toSorted((a, b) => SIDE_VIEWS[a].rank - SIDE_VIEWS[b].rank).slice(0, places - 1);
  return ids.filter((id) => !kept.includes(id));
}

function followArrows(event) {
  const tabs = [...byId("side-tabs").querySelectorAll("button")].filter((tab) => !tab.hidden);
  const here = tabs.indexOf(event.target);
  const next = { ArrowLeft: here - 1, ArrowRight: here + 1, Home: 0, End: -1 }[event.key];
  if (next === undefined) return;
  event.preventDefault();
  tabs.at(next % tabs.length).focus();
  document.activeElement.click();
}

function headerOf(offered, folded, open) {
  const inMenu = folded.includes(open) ? open : "";
  const inRow = offered.filter((id) => !folded.includes(id));
  const tab = (id) =>
    html`
      <button id="side-tab-${id}" role="tab" aria-controls="side-${id}" aria-selected=${id === open}
        @click=${() => openSide(id)}
        tabindex=${id === (inMenu ? inRow[0] : open) ? 0 : -1} ?hidden=${!inRow.includes(id)}>${t(
          SIDE_VIEWS[id].title,
        )}</button>
    `;
  const tabs = Object.keys(SIDE_VIEWS).map(tab);
  return html`
    <div id="side-tabs" role="tablist" aria-label=${t("app.side")} @keydown=${followArrows}>${tabs}</div>
    <select id="more-sides" aria-label=${t("views.more")} ?hidden=${!folded.length} ?data-open=${inMenu}
      @change=${({ target }) => openSide(target.value)}>
      <option value="" disabled hidden .selected=${live(!inMenu)}>${t("views.more")}</option>
      ${optionsOf(folded.map((id) => [id, t(SIDE_VIEWS[id].title)]), inMenu)}
    </select>
  `;
}

/** @returns {Render} */
export function mountSides() {
  const panels = Object.entries(SIDE_VIEWS).map(([id, entry]) => {
    const properties = { id: `side-${id}`, class: "panel", role: "tabpanel", "aria-labelledby": `side-tab-${id}` };
    return { id, entry, panel: byId("side").appendChild(h("div", { ...properties, hidden: true })) };
  });

  // A mode may hide the side views. Asking at each frame would force a layout.
  let isOnScreen = true;
  let places = MOST_TABS;
  new ResizeObserver(([{ contentRect }]) => {
    isOnScreen = contentRect.width > 0;
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    places = clamp(Math.floor(contentRect.width / (TAB_REM * rem)), 2, MOST_TABS);
    redraw();
  }).observe(byId("side"));

  return (view) => {
    const offered = offeredSides(view);
    const open = openSideOf(view);
    render(headerOf(offered, foldedOf(offered, places), open), byId("side-header"));
    for (const { id, entry, panel } of panels) {
      const isWithheld = entry.tellsVerdict && !view.showsVerdict;
      show(panel, id === open);
      setAttribute(panel, "data-withheld", isWithheld ? view.run.verdict.title : null);
      if (id === open && isOnScreen && !isWithheld) renderEntry(entry, view, panel);
    }
  };
}
