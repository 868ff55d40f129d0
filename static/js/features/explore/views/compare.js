// The pinned runs in a table, with the steps that each needs to arrive.

import { extrasOf, optimizers, picksItsStep, summaryOf, tuned } from "../../../api/optimizers.js";
import { currentView, withPin } from "../../../api/view.js";
import { loadStyle } from "../../../core/dom.js";
import { onFrame } from "../../../core/frame.js";
import { glyph, html, nothing, optionsOf, render, textButton } from "../../../core/html.js";
import { number, t } from "../../../core/i18n.js";
import { notifyRefusal } from "../../../core/notices.js";
import { MAX_PINS } from "../../../core/shape.js";
import { getSpace, patchExperiment, updateSpace } from "../../../core/store.js";
import { play } from "../../../ui/player.js";
import { figuresTable, scroller, tableRow } from "../../../ui/table.js";
import { entrantsOf, standingOf } from "../race.js";

await loadStyle("css/compare.css");

/** Past this many steps, waiting for a slow method would crush the quick ones into the first frames. */
const LONGEST_RACE = 1000;

/** @param {Run} run */
function arrivalText({ verdict: { outcome, pattern, steps } }) {
  if (outcome === "concealed") return "?";
  if (outcome === "converge") return steps === null ? t("views.slowly") : number(steps);
  if (outcome === "undecided") return t(pattern === "stall" ? "views.never_stall" : "views.not_known");
  return t(`views.never_${outcome}`);
}

async function makeFair() {
  const before = getSpace();
  const [experiment, ...rivals] = await tuned([
    before.experiment,
    ...before.pins.map((pin) => withPin(before.experiment, pin)),
  ]);
  if (getSpace().experiment !== before.experiment || getSpace().pins !== before.pins) return;
  const pins = before.pins.map((pin, i) => ({ ...pin, optimizer: rivals[i].optimizer }));
  updateSpace({ experiment: { ...before.experiment, optimizer: experiment.optimizer }, pins, step: null });
}

/** @param {Partial<PinnedRun> & {place?: number}} entrant */
function rowOf({ pin, run, color, dash, error, place }, isWinner, isSplit, resultOf) {
  const { momentum } = pin.optimizer ?? {};
  const summary = summaryOf(pin);
  const extras = [
    summary?.settings.includes("momentum") && momentum !== undefined &&
    `β = ${number(momentum, { digits: 2, limit: 1 })}`,
    ...extrasOf(pin),
    isSplit && run?.verdict.outcome === "converge" && t("views.ends_at", { cost: run.analysis.minimum }),
    place === undefined && t("views.current"),
  ].filter(Boolean);
  const [name, [on, off] = [1, 0]] = [summary?.title ?? "", dash];
  const swatch = html`<i class="swatch" style="color:var(--${color});--on:${on}px;--off:${off}px"></i>`;
  const { learning_rate: rate, max_learning_rate: limit } = run?.analysis ?? {};
  const unpin = () => updateSpace({ pins: getSpace().pins.toSpliced(place, 1) });
  const hint = t("views.unpin", { name });
  return tableRow([
    html`${swatch}<span>${name}</span><small>${extras.join(", ")}</small>`,
    picksItsStep(pin) ? t("views.own_step") : number(rate, { digits: 3, limit }),
    error?.message ?? `${isWinner ? "★ " : ""}${run ? resultOf(run) : "…"}`,
    place >= 0
      ? html`<button class="plain square" data-unpin=${place} aria-label=${hint} @click=${unpin}>×</button>`
      : "",
  ], { kind: isWinner ? "winner" : nothing });
}

/** Lengthens the run until every method that arrives has, or at least the first, then plays it. */
function race(arrivals) {
  const steps = Math.max(0, ...arrivals.filter((count) => count <= Math.max(LONGEST_RACE, Math.min(...arrivals))));
  if (steps > currentView().timeline.at(-1)) patchExperiment({ steps, epochs: null });
  const { experiment } = getSpace();
  const stop = onFrame(() => {
    const { fresh, pending, space } = currentView();
    if (space.experiment === experiment && (!fresh || pending)) return;
    stop();
    if (space.experiment === experiment) play(0);
  });
}

/** @param {View} view @param {number[]} arrivals The steps needed by those that arrive. */
function buttonsOf({ pins }, arrivals) {
  const add = ({ target }) => updateSpace({ pins: [...getSpace().pins, { optimizer: { method: target.value } }] });
  const methods = [["", t("views.add_pin")], ...(optimizers() ?? []).map(({ id, title }) => [id, title])];
  return html`
    <button id="race" class="small primary" @click=${() => race(arrivals)}>${glyph("play")}${t("views.race")}</button>
    ${textButton("make-fair", "views.make_fair", () => makeFair().catch(notifyRefusal), { kind: "small" })}
    <select id="add-pin" aria-label=${t("views.add_pin")} ?disabled=${pins.length >= MAX_PINS} @change=${add}>
      ${optionsOf(methods, "")}
    </select>
    ${textButton("unpin-all", "views.unpin_all", () => updateSpace({ pins: [] }), { kind: "small plain" })}
  `;
}

/** @returns {Render} */
export const mount = (panel) => (view) => {
  const entrants = entrantsOf(view);
  const { leaders, isSplit } = standingOf(entrants);
  // A network arrives nowhere, so its runs are compared by where they end.
  const lastCost = (run) => number(view.showsPath ? run.cost.at(-1) : NaN, { digits: 3 });
  const resultOf = view.network ? lastCost : arrivalText;
  const rows = entrants.map((entrant) => rowOf(entrant, leaders.includes(entrant), isSplit, resultOf));
  const unpin = html`<span class="unseen">${t("views.unpin_column")}</span>`;
  const headings = [t("options.method"), "η", t(view.network ? "network.last_cost" : "views.steps_to_arrive"), unpin];
  const buttons = buttonsOf(view, entrants.map(({ run }) => run?.verdict.steps).filter(Number.isFinite));
  render(html`<div class="buttons">${buttons}</div>${scroller("views.compare", figuresTable(headings, rows))}`, panel);
};
