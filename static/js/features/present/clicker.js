// What "next" and "back" mean in a talk. Two buttons of a clicker are enough to give a whole deck.

import { currentView } from "../../api/view.js";
import { byId } from "../../core/dom.js";
import { redrawNow } from "../../core/frame.js";
import { conceal, getSpace, getState } from "../../core/store.js";
import { isPlaying, play, stepBy, togglePlay } from "../../ui/player.js";
import { sceneIndex, scenes, showScene } from "./deck.js";

const QUIETLY = { replace: true };

function revealPath() {
  conceal({ path: false }, QUIETLY);
  redrawNow();
}

/**
 * The picture is still that of the scene before: a press now would reveal or play what nobody has seen.
 * @param {View} view
 */
const isLoading = ({ fresh, error, space }) => !fresh && !error && space.experiment;

/** A lesson that is open, and is not a scene of the deck, takes the deck's place. */
const isInLesson = () => sceneIndex() < 0 && Boolean(getState().slots.lesson);

/** What the next press will do: "solution", "path", "finish", "verdict", "lesson", "scene" or "step". */
export function nextAction() {
  const { path, verdict } = getState().concealed;
  if (byId("lesson-solve")?.checkVisibility()) return "solution";
  if (path) return "path";
  if (isPlaying() || (getSpace().step !== null && (scenes().length || isInLesson()))) return "finish";
  if (verdict && getSpace().step === null) return "verdict";
  if (isInLesson()) return "lesson";
  return sceneIndex() + 1 < scenes().length ? "scene" : "step";
}

const ON_NEXT = {
  solution: () => byId("lesson-solve").click(),
  path() {
    revealPath();
    play(0);
  },
  finish: () => isPlaying() ? stepBy(Infinity) : play(),
  verdict: () => conceal({ verdict: false }, QUIETLY),
  lesson: () => byId("lesson-next")?.click(),
  scene: () => showScene(sceneIndex() + 1),
  step: () => stepBy(1),
};

export function next() {
  redrawNow();
  const action = nextAction();
  if (action === "scene" || !isLoading(currentView())) ON_NEXT[action]();
}

/** The scene before, as it was saved; the first one starts again. */
export function back() {
  if (isInLesson()) byId("lesson-previous")?.click();
  else if (sceneIndex() < 0) stepBy(-1);
  else showScene(Math.max(0, sceneIndex() - 1));
}

// Many clickers send the arrow keys, so past either end of the run they too go on through the deck.

export function stepForward() {
  if (getState().concealed.path && !isLoading(currentView())) {
    revealPath();
    stepBy(-Infinity);
  }
  if (getState().concealed.path || !stepBy(1)) next();
}

export function stepBack() {
  if (getState().concealed.path || !stepBy(-1)) back();
}

export const playOrPause = () => getState().concealed.path ? next() : togglePlay();

/** Hides "path" or "verdict", or shows it again. */
export function toggle(name) {
  const isHidden = getState().concealed[name];
  if (isHidden) return name === "path" ? ON_NEXT.path() : ON_NEXT.verdict();
  stepBy(Infinity);
  conceal({ [name]: true }, QUIETLY);
}
