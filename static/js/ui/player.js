// Play, pause, step and scrub. They only set the step shown, so every view keeps in step.

import { currentView } from "../api/view.js";
import { byId, h, setAttribute } from "../core/dom.js";
import { redrawNow } from "../core/frame.js";
import { glyph, html, iconButton, render } from "../core/html.js";
import { brief, inFull, t } from "../core/i18n.js";
import { clamp } from "../core/numbers.js";
import { endGesture, getGesture, getSpace, updateSpace } from "../core/store.js";
import { slide } from "./slider.js";

const MS_PER_STEP = 350; // slow enough to follow each step
const LONGEST_MS = 9000; // for a whole run: a class waits no longer
let playing = 0;

const indexIn = (timeline, step) => Math.max(0, timeline.findLastIndex((value) => value <= (step ?? Infinity)));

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
  goTo(indexIn(currentView().timeline, getSpace().step), "play");
  endGesture("play");
}

/** From the step shown, or from `place`; at the end, from the start again. */
export function play(place = getSpace().step === null ? 0 : indexIn(currentView().timeline, getSpace().step)) {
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

/** Shows a step, or the nearer end of the run. */
export function showStep(step) {
  pause();
  updateSpace({ step: step >= currentView().timeline.at(-1) ? null : Math.max(0, step) }, { replace: true });
}

/** Moves by `count` steps. Returns false when it is at that end already. */
export function stepBy(count) {
  const last = currentView().timeline.at(-1);
  const from = Math.floor(Math.min(getSpace().step ?? last, last));
  showStep(from + count);
  return clamp(from + count, 0, last) !== from;
}

/** @returns {Render} */
export function mountPlayer() {
  const scrub = h("input", { type: "range", id: "scrub", min: 0, step: 1, label: "controls.scrub" });
  slide(scrub, "scrub", (place) => goTo(place, "scrub"));
  const stepper = (name, count) => iconButton(name, t(`controls.${name}`), () => stepBy(count), { id: `step-${name}` });

  return ({ timeline, step, index, gesture, showsPath, run }) => {
    const place = indexIn(timeline, step);
    const [end, reached] = [timeline.at(-1), gesture ? Math.max(timeline[place], run?.step[index] ?? 0) : step];
    const [now, last] = [gesture || reached === end ? brief(reached) : inFull(reached), brief(end)];
    const [text, action] = [t("controls.step_of", { step: now, last }), isPlaying() ? "pause" : "play"];
    setAttribute(scrub, "max", timeline.length - 1);
    if (scrub.valueAsNumber !== place) scrub.valueAsNumber = place;
    setAttribute(scrub, "aria-valuetext", text);
    setAttribute(byId("player"), "disabled", !run || !showsPath);
    const filled = `--filled:${100 * place / Math.max(1, timeline.length - 1)}%`;
    const word = t(`controls.${action}`);
    const controls = html`
      <button id="play" class="primary" @click=${togglePlay}>${glyph(action)}<span>${word}</span></button>
      ${stepper("back", -1)}${stepper("forward", 1)}
      <div class="slider thin"><div class="track" style=${filled}></div>${scrub}</div>
      <span id="step-shown">${text}</span>
    `;
    render(controls, byId("player"));
  };
}
