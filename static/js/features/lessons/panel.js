// The lesson beside the explorer: one step at a time.

import { Channel } from "../../api/channel.js";
import { byId, h, icon, loadStyle, patch, setAttribute, setText, show } from "../../core/dom.js";
import { number, t } from "../../core/i18n.js";
import { redraw } from "../../core/frame.js";
import { keyOf } from "../../core/patch.js";
import { setQuery } from "../../core/query.js";
import { isProjecting } from "../../core/screen.js";
import { getSpace, getState, updateSpace } from "../../core/store.js";
import { fetchLesson, goTo, isInUse, leave, placeOf, stage } from "./course.js";
import { open as openList, openFollowing } from "./list.js";
import { answerOf, isOver, progressOf, saveAnswer, saveProgress } from "./progress.js";
import { inline, prose } from "./prose.js";
import { questionOf } from "./question.js";

await loadStyle("css/lessons.css");

const here = () => placeOf(getState());
const keyOfPlace = (place) => keyOf({ ...place, revealed: undefined });

/** `?lesson=id` is how other sites link to a lesson. From then on the fragment holds the place. */
async function followQuery() {
  const id = new URLSearchParams(location.search).get("lesson");
  if (id === null) return;
  await goTo({ id }, { replace: true });
  // Only now, since the explorer stays out of sight while the query is there.
  await setQuery("lesson", null);
  redraw();
}

function dotsOf(steps, place) {
  const { marks } = progressOf(place.id);
  return steps.map(({ title }, i) => {
    const isRight = marks[i] === "right";
    const name = t(isRight ? "lessons.step_right" : "lessons.step", { rank: i + 1, title });
    const state = { "aria-current": i === place.step ? "step" : null, "data-mark": isRight ? "right" : null };
    return ["button", { type: "button", "data-step": i, "aria-label": name, title: name, ...state }, number(i + 1)];
  });
}

/** @param {Api.StepView} step */
function pageOf(step, place, draft) {
  const heading = h(
    "h3",
    { id: "lesson-step-title", tabindex: -1 },
    h("small", {}, t(`lessons.kind_${step.kind}`)),
    " ",
    step.title,
  );
  const question = step.question && questionOf(place, step, draft);
  const buttons = step.buttons.map(({ label, experiment }) => ({
    key: keyOf(experiment),
    element: h("button", { onclick: () => stage(here(), step, experiment) }, inline(label)),
  }));
  const tries = h("div", { class: "buttons lesson-tries" }, buttons.map(({ element }) => element));
  const proof = step.proof.length > 0 && h("details", {}, h("summary", {}, t("lessons.proof")), prose(step.proof));
  const elements = [heading, ...prose(step.text), question?.element, tries, proof].filter(Boolean);

  /** @param {View} view */
  function render({ space }, { revealed }) {
    show(tries, buttons.length > 0 && (!question || revealed));
    for (const { key, element } of buttons) setAttribute(element, "aria-pressed", key === keyOf(space.experiment));
  }
  return { elements, heading, question, render };
}

/** @returns {Render} */
export function mount() {
  const channel = new Channel(fetchLesson);
  const title = h("h2", { id: "lesson-title" });
  const dots = h("nav", { class: "lesson-dots", label: "lessons.steps" });
  const body = h("div", { id: "lesson-body", tabindex: 0, role: "group", "aria-labelledby": "lesson-title" });
  const previous = h(
    "button",
    { id: "lesson-previous", onclick: () => turn(-1) },
    icon("back"),
    h("span", { t: "lessons.previous" }),
  );
  const reset = h("button", { id: "lesson-reset", class: "plain", t: "lessons.reset", onclick: startAgain });
  const nextText = h("span");
  const next = h("button", { id: "lesson-next", onclick: () => turn(1) }, nextText, icon("forward"));
  const close = h("button", { id: "lesson-close", class: "plain square", label: "lessons.leave" }, icon("close"));
  const everything = h("button", {
    id: "lesson-everything",
    class: "plain square",
    label: "lessons.everything",
    onclick: toggleScreen,
  }, icon("views"));
  const panel = h(
    "section",
    { id: "lesson", class: "card", "aria-labelledby": "lesson-title", hidden: true },
    h("header", {}, title, everything, close),
    dots,
    body,
    h("footer", {}, previous, reset, next),
  );
  let shown = {};

  function turn(shift) {
    const place = here();
    if (place.step + shift !== shown.lesson?.steps.length) return goTo({ ...place, step: place.step + shift });
    saveProgress(place.id, { step: 0, finished: true });
    isProjecting() ? openFollowing(place.id) : openList(place.id);
  }

  /** An exercise may be done again; a prediction may not. */
  async function startAgain() {
    const { id, step } = here();
    if (shown.lesson.steps[step].kind !== "predict") saveAnswer(id, step, null);
    await turn(0);
    shown.key = null; // so that the step is built again
  }

  function toggleScreen() {
    updateSpace({ screen: getSpace().screen ? null : shown.lesson.steps[here().step].scene.screen }, { replace: true });
  }

  dots.onclick = ({ target }) => target.dataset.step && goTo({ ...here(), step: Number(target.dataset.step) });
  close.onclick = () => leave().then(() => document.querySelector("[data-action=lessons]")?.focus());
  byId("dock").append(panel);
  followQuery();

  function build(lesson, place) {
    const key = keyOfPlace(place);
    const isSettled = shown.page?.question?.isSettled() ?? false;
    // Back and Forward can also cross the moment when the question was answered.
    const isCrossed = shown.revealed !== place.revealed && isSettled !== place.revealed;
    const isNew = key !== shown.key || isCrossed;
    if (isNew || lesson !== shown.lesson) {
      const kept = answerOf(place.id, place.step);
      const draft = !isNew ? shown.draft : kept?.seed === place.seed ? kept : {};
      shown = { key, lesson, draft, page: pageOf(lesson.steps[place.step], place, draft) };
      body.replaceChildren(...shown.page.elements);
      shown.revealed = null;
    }
    if (shown.revealed !== place.revealed) patch(dots, dotsOf(lesson.steps, place));
    shown.revealed = place.revealed;
    if (!isNew) return;
    body.scrollTop = 0;
    if (!isInUse()) return;
    shown.page.heading.focus({ preventScroll: true });
    panel.scrollIntoView({ block: "nearest" });
  }

  return (view) => {
    const place = placeOf(view.state);
    if (panel.hidden !== !place) [panel, byId("dock")].forEach((element) => show(element, place));
    if (!place) {
      shown = {};
      return channel.stop();
    }
    const lesson = channel.want({ id: place.id, seed: place.seed });
    setAttribute(panel, "aria-busy", !channel.fresh && !channel.error);
    setAttribute(panel, "data-hiding", !view.showsVerdict);
    setAttribute(panel, "data-missing", Boolean(channel.error));
    if (channel.error) {
      shown = {};
      setText(title, t("lessons.title"));
      return setText(body, channel.error.message);
    }
    if (!channel.fresh) return;
    if (place.step >= lesson.steps.length) {
      return stage({ ...place, step: 0, revealed: false }, lesson.steps[0], null, { replace: true });
    }
    const step = lesson.steps[place.step];
    // Back, or a link, can lead to the moment before the question was answered.
    if (!place.revealed && isOver(place, step)) {
      return stage({ ...place, revealed: true }, step, answerOf(place.id, place.step)?.experiment, { replace: true });
    }
    build(lesson, place);
    show(everything, step.scene.screen);
    setAttribute(everything, "aria-pressed", !view.space.screen);
    shown.page.render(view, place);
    setText(title, lesson.title);
    setAttribute(previous, "disabled", place.step === 0);
    setText(nextText, t(place.step === lesson.steps.length - 1 ? "lessons.finish" : "lessons.next"));
    next.classList.toggle("primary", !shown.page.question || place.revealed);
  };
}
