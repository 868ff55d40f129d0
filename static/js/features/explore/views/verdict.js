// The verdict, its reason, and each finding with its fix.

import { pinName } from "../../../api/optimizers.js";
import { byId, setAttribute, setText, show } from "../../../core/dom.js";
import { redraw } from "../../../core/frame.js";
import { html, render } from "../../../core/html.js";
import { t } from "../../../core/i18n.js";
import { keyOf } from "../../../core/patch.js";
import { patchExperiment } from "../../../core/store.js";
import { entrantsOf, standingOf } from "../race.js";

/** Neither "ρ = 0.82" nor "(3, 2)" is split across two lines. */
const unbroken = (text) => text.replace(/ ([=−]) /g, "\u00a0$1\u00a0").replace(/(\(\S+[,;]) (?=\S+\))/g, "$1\u00a0");

/** @param {Api.Finding} finding */
function findingItem({ code, message, fix, fix_label }, i, findings) {
  const cure = () => {
    patchExperiment(fix);
    byId("diagnosis-text").focus({ preventScroll: true }); // the button is about to go
  };
  const label = unbroken(fix_label ?? t("views.fix"));
  const isOffered = findings.slice(0, i).some((earlier) => keyOf(earlier.fix) === keyOf(fix));
  const button = fix && html`<button class=${i ? "fix" : "fix first"} data-fix=${i} @click=${cure}>${label}</button>`;
  return html`<li data-code=${code}><p>${unbroken(message)}</p>${isOffered ? null : button}</li>`;
}

/** In a race, the headline names the leader too. @param {View} view */
function headlineOf(view) {
  const { title } = view.run.verdict;
  const { leaders } = standingOf(entrantsOf(view));
  return leaders.length === 1 ? t("views.leads", { title, name: pinName(leaders[0].pin, view) }) : title;
}

/** @returns {Render} */
export function mountVerdict() {
  const [card, verdict, list, more] = ["diagnosis", "verdict", "findings", "more-findings"].map(byId);
  let findings = [];
  let isExpanded = false;
  more.onclick = () => {
    isExpanded = !isExpanded;
    redraw();
  };

  // A finding that did not fit is out of sight, but its button can still be reached with Tab.
  list.addEventListener("focusin", ({ target }) => isOutOfSight(target.closest("li")) && more.click());

  /** The stylesheet wraps what does not fit into a second column, outside the card. */
  const isOutOfSight = (item) => item.offsetLeft >= list.offsetLeft + list.offsetWidth / 2;

  /** The card grows only for the first finding, so that the charts hold still; a button tells of the rest. */
  function offerTheRest() {
    isExpanded &&= findings.length > 0;
    setAttribute(card, "data-expanded", isExpanded);
    card.style.setProperty("--needed", `${verdict.offsetHeight + (list.querySelector("li")?.offsetHeight ?? 0)}px`);
    const count = [...list.children].filter(isOutOfSight).length;
    show(more, isExpanded || count > 0);
    setAttribute(more, "aria-expanded", isExpanded);
    const offer = count === findings.length ? "views.read_on" : "views.more_findings";
    setText(more, t(isExpanded ? "views.fewer_findings" : offer, { count }));
  }

  return (view) => {
    const { run, dragging, fresh, gesture } = view;
    const { outcome, message, basis, slow } = run.verdict;
    const title = headlineOf(view);
    // A screen reader waits for the end of a drag.
    setAttribute(verdict, "aria-busy", dragging);
    setAttribute(verdict, "data-outcome", outcome);
    // A green tick would read as "has arrived".
    const mood = slow ? "slow" : outcome;
    for (const element of [verdict, byId("verdict-echo")]) setAttribute(element, "data-mood", mood);
    setAttribute(byId("verdict-icon"), "href", `#icon-${mood}`);
    setText(byId("verdict-title"), title);
    setText(byId("verdict-echo"), title);
    setText(byId("verdict-message"), unbroken(message));
    show(byId("verdict-basis"), outcome !== "concealed");
    setText(byId("verdict-basis"), t(`views.${basis}`));
    setAttribute(byId("verdict-basis"), "title", t(`views.${basis}_hint`));

    findings = run.descent?.findings ?? [];
    render(findings.map(findingItem), list);
    // A fix belongs to the request that it was worked out for.
    setAttribute(list, "inert", !fresh);
    if (!gesture) offerTheRest();
    else if (dragging && !isExpanded) show(more, false);
  };
}
