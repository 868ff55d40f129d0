// The pinned runs in a table, with the steps that each needs to arrive.

import { Channel } from "../../../api/channel.js";
import { optimizers, picksItsStep, summaryOf, tuned } from "../../../api/optimizers.js";
import { currentView, pinOf, withPin } from "../../../api/view.js";
import { h, loadStyle } from "../../../core/dom.js";
import { onFrame } from "../../../core/frame.js";
import { glyph, html, optionsOf, render } from "../../../core/html.js";
import { number, t } from "../../../core/i18n.js";
import { notifyRefusal } from "../../../core/notices.js";
import { mergePatch } from "../../../core/patch.js";
import { MAX_PINS } from "../../../core/shape.js";
import { getSpace, patchExperiment, updateSpace } from "../../../core/store.js";
import { play } from "../../../ui/player.js";
import { scrollingTable } from "../../../ui/table.js";

await loadStyle("css/compare.css");

/** Past this many steps, waiting for a slow method would crush the quick ones into the first frames. */
const LONGEST_RACE = 1000;
const channels = Array.from({ length: MAX_PINS + 1 }, () => new Channel("descent"));

/**
 * A run that has not arrived within its k steps is run again, without that limit.
 * @param {Run} run @param {Api.Experiment} experiment @param {Channel<"descent">} channel
 */
function arrivalOf(run, experiment, channel, dragging) {
  if (!run?.descent) return { text: "…" };
  let { final, verdict } = run.descent;
  if (final.reached_at === null && verdict.outcome !== "diverge" && verdict.outcome !== "oscillate") {
    const endless = mergePatch(experiment, { steps: null, epochs: null, stop: null, at: null, max_points: 2 });
    if (!dragging) channel.want(endless);
    if (dragging || !channel.fresh) return { text: channel.error ? "–" : "…" };
    ({ final, verdict } = channel.answer);
  }
  if (final.reached_at !== null) return { steps: final.reached_at, text: number(final.reached_at) };
  if (verdict.outcome === "diverge" || verdict.outcome === "oscillate") {
    return { text: t(`views.never_${verdict.outcome}`) };
  }
  return { text: t("views.not_within", { steps: final.step }) };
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

/** @param {Partial<PinnedRun> & {arrival: {text: string}, place?: number}} entrant */
function rowOf({ pin, run, color, dash, error, arrival, place }, isWinner) {
  const { momentum } = pin.optimizer ?? {};
  const summary = summaryOf(pin);
  const extras = [
    summary?.settings.includes("momentum") && momentum !== undefined &&
    `β = ${number(momentum, { digits: 2, limit: 1 })}`,
    pin.batch && t("plot.with_batch", { count: pin.batch.size }),
    place === undefined && t("views.current"),
  ].filter(Boolean);
  const pattern = (dash ?? [1, 0]).slice(0, 2);
  const swatch = ["i", { class: "swatch", style: `color:var(--${color});--on:${pattern[0]}px;--off:${pattern[1]}px` }];
  const remove = ["button", {
    type: "button",
    class: "plain square",
    "data-unpin": place,
    "aria-label": t("views.unpin", { name: summary?.title ?? "" }),
  }, "×"];
  return [{ class: isWinner ? "winner" : null }, [
    [swatch, ["span", {}, summary?.title ?? ""], ["small", {}, extras.join(", ")]],
    picksItsStep(pin)
      ? t("views.own_step")
      : number(run?.analysis.learning_rate, { digits: 3, limit: run?.analysis.max_learning_rate }),
    error?.message ?? `${isWinner ? "★ " : ""}${arrival.text}`,
    place === undefined ? "" : [remove],
  ]];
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
    <button id="make-fair" class="small" @click=${() => makeFair().catch(notifyRefusal)}>${t(
      "views.make_fair",
    )}</button>
    <select id="add-pin" aria-label=${t("views.add_pin")} ?disabled=${pins.length >= MAX_PINS} @change=${add}>
      ${optionsOf(methods, "")}
    </select>
    <button id="unpin-all" class="small plain" @click=${() => updateSpace({ pins: [] })}>${t(
      "views.unpin_all",
    )}</button>
  `;
}

/** @returns {Render} */
export function mount(panel) {
  const { element, fill } = scrollingTable("views.compare");
  const buttons = h("div", { class: "buttons" });
  element.classList.add("rivals");
  element.onclick = ({ target }) => {
    if (target.dataset.unpin) updateSpace({ pins: getSpace().pins.toSpliced(Number(target.dataset.unpin), 1) });
  };
  panel.append(buttons, element);

  return (view) => {
    const { experiment, dragging } = view;
    const current = { pin: pinOf(view), run: view.run, color: "path", place: undefined };
    const pins = view.pins.map((entry, place) => ({ ...entry, place }));
    const entrants = [...pins, ...(pins.some(({ isCurrent }) => isCurrent) ? [] : [current])].map((entrant) => {
      const channel = channels[entrant.place ?? MAX_PINS];
      return { ...entrant, arrival: arrivalOf(entrant.run, withPin(experiment, entrant.pin), channel, dragging) };
    });
    const fewest = Math.min(...entrants.map(({ arrival }) => arrival.steps ?? Infinity));
    const rows = entrants.map((entrant) => rowOf(entrant, entrants.length > 1 && entrant.arrival.steps === fewest));
    const unpin = [["span", { class: "unseen" }, t("views.unpin_column")]];
    fill([t("options.method"), "η", t("views.steps_to_arrive"), unpin], rows);
    render(buttonsOf(view, entrants.map(({ arrival }) => arrival.steps).filter(Number.isFinite)), buttons);
  };
}
