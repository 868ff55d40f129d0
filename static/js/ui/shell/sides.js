// The tabs of the side card.

import { byId } from "../../core/dom.js";
import { redraw } from "../../core/frame.js";
import { html, live, optionsOf, render } from "../../core/html.js";
import { t } from "../../core/i18n.js";
import { clamp } from "../../core/numbers.js";
import { SIDE_VIEWS } from "../../core/plugins.js";
import { updateSpace } from "../../core/store.js";
import { offeredSides, openSide } from "./arrangement.js";

const TAB_REM = 5.3; // a tab's usual width
const MOST_TABS = 6; // more would be a second menu bar

const choose = (id) => updateSpace({ side: id }, { replace: true });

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
        tabindex=${id === (inMenu ? inRow[0] : open) ? 0 : -1} ?hidden=${!inRow.includes(id)}
        @click=${() => choose(id)}>${t(SIDE_VIEWS[id].title)}</button>
    `;
  const tabs = Object.keys(SIDE_VIEWS).map(tab);
  return html`
    <div id="side-tabs" role="tablist" aria-label=${t("app.side")} @keydown=${followArrows}>${tabs}</div>
    <select id="more-sides" aria-label=${t("views.more")} ?hidden=${!folded.length} ?data-open=${inMenu}
      @change=${({ target }) => choose(target.value)}>
      <option value="" disabled hidden .selected=${live(!inMenu)}>${t("views.more")}</option>
      ${optionsOf(folded.map((id) => [id, t(SIDE_VIEWS[id].title)]), inMenu)}
    </select>
  `;
}

/** @returns {Render} */
export function mountSideTabs() {
  let places = MOST_TABS;
  new ResizeObserver(([{ contentRect }]) => {
    const rem = parseFloat(getComputedStyle(document.documentElement).fontSize);
    places = clamp(Math.floor(contentRect.width / (TAB_REM * rem)), 2, MOST_TABS);
    redraw();
  }).observe(byId("side-header"));

  return (view) => {
    const offered = offeredSides(view);
    render(headerOf(offered, foldedOf(offered, places), openSide(view)), byId("side-header"));
  };
}
