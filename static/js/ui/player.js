// Play, pause, step and scrub. They only set the step shown, so every view keeps in step.

import { currentView } from "../api/view.js";
import { byId, h, icon, setAttribute, setText } from "../core/dom.js";
import { redrawNow } from "../core/frame.js";
import { number, t } from "../core/i18n.js";
import { clamp } from "../core/numbers.js";
import { endGesture, getGesture, getSpace, updateSpace } from "../core/store.js";
import { slide } from "./slider.js";

const MS_PER_STEP = 350;
const LONGEST_MS = 9000;
let playing = 0;

const placeOf = (timeline, step) => Math.max(0, timeline.findLastIndex((value) => value <= (step ?? Infinity)));

/** Shows the step at `place` in the timeline; a fraction is part of the way to the next. */
function goTo(place, gesture) {
  const { timeline } = currentView();
  const i = Math.floor(place);
  const step = i >= timeline.length - 1 ? null : timeline[i] + (place - i) * (timeline[i + 1] - timeline[i]);
  updateSpace({ step }, { gesture, replace: true });
}

export const isPlaying = () => getGesture() === "play";

export function pause() {
  if (!isPlaying()) return;
  goTo(placeOf(currentView().timeline, getSpace().step), "play");
  endGesture("play");
}

/** From the step shown, or from `place`; at the end, from the start again. */
export function play(place = getSpace().step === null ? 0 : placeOf(currentView().timeline, getSpace().step)) {
  const turn = ++playing;
  const glides = !matchMedia("(prefers-reduced-motion: reduce)").matches;
  let before;
  goTo(place, "play");
  requestAnimationFrame(function advance(now) {
    if (!isPlaying() || turn !== playing) return;
    const last = currentView().timeline.length - 1;
    place += (now - (before ?? now)) / Math.min(MS_PER_STEP, LONGEST_MS / last);
    before = now;
    goTo(glides ? place : Math.floor(place), "play");
    if (place >= last) endGesture("play");
    else requestAnimationFrame(advance);
    redrawNow();
  });
}

export const togglePlay = () => isPlaying() ? pause() : play();

/** Moves by `count` entries of the timeline. Returns false when it is at that end already. */
export function stepBy(count) {
  pause();
  const { timeline } = currentView();
  const from = placeOf(timeline, getSpace().step);
  const to = clamp(from + count, 0, timeline.length - 1);
  goTo(to);
  return to !== from;
}

/** @returns {Render} */
export function mountPlayer() {
  const [symbol, word] = [icon("play"), h("span")];
  const toggle = h("button", { id: "play", class: "primary", onclick: togglePlay }, symbol, word);
  const stepper = (name, count) =>
    h(
      "button",
      { id: `step-${name}`, class: "plain square", label: `controls.${name}`, onclick: () => stepBy(count) },
      icon(name),
    );
  const scrub = h("input", { type: "range", id: "scrub", min: 0, step: 1, label: "controls.scrub" });
  const track = h("div", { class: "track" });
  const counter = h("span", { id: "step-shown" });
  slide(scrub, "scrub", (place) => goTo(place, "scrub"));
  byId("player").append(
    toggle,
    stepper("back", -1),
    stepper("forward", 1),
    h("div", { class: "slider thin" }, track, scrub),
    counter,
  );

  return ({ timeline, step, showsPath, run }) => {
    const place = placeOf(timeline, step);
    const text = t("controls.step_of", {
      step: number(timeline[place], { digits: 3 }),
      last: number(timeline.at(-1), { digits: 3 }),
    });
    setAttribute(symbol.firstChild, "href", isPlaying() ? "#icon-pause" : "#icon-play");
    setText(word, t(isPlaying() ? "controls.pause" : "controls.play"));
    setAttribute(scrub, "max", timeline.length - 1);
    if (scrub.valueAsNumber !== place) scrub.valueAsNumber = place;
    setAttribute(scrub, "aria-valuetext", text);
    setAttribute(track, "style", `--filled:${100 * place / Math.max(1, timeline.length - 1)}%`);
    setText(counter, text);
    setAttribute(byId("player"), "disabled", !run || !showsPath);
  };
}
