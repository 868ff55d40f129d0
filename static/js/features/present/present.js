// Projector mode: the picture, one line of verdict, one slider, and a bar to run the talk from.

import { config } from "../../core/config.js";
import { byId, h, icon, loadStyle, setAttribute, setText, show } from "../../core/dom.js";
import { redraw } from "../../core/frame.js";
import { t } from "../../core/i18n.js";
import { LinkError } from "../../core/link.js";
import { notify } from "../../core/notices.js";
import { setQuery } from "../../core/query.js";
import { isProjecting } from "../../core/screen.js";
import { readStored } from "../../core/snapshots.js";
import { getState, setSlot } from "../../core/store.js";
import { openViewMenu, toggleArrows, togglePlainCost } from "../../ui/shell/view-menu.js";
import { adoptDeck, sceneIndex, scenes } from "./deck.js";
import { keepFitted } from "./fitting.js";
import { mountKeys } from "./keys.js";
import { addScene, openScenes } from "./scenes.js";
import * as clicker from "./clicker.js";
import * as wall from "./wall.js";

await loadStyle("css/present.css");

const root = document.documentElement;
const isPresenting = () => root.dataset.mode === "present";
/** Every control is back, at its usual size, to prepare a scene. */
let isEditing = false;
let showsJoin = Boolean(config.join_url);

function writeMode() {
  setQuery("mode", isPresenting() ? "present" : null);
}

function setPresenting(isOn) {
  setAttribute(root, "data-mode", isOn ? "present" : null);
  isEditing = false;
  writeMode();
  setFullScreen(isOn);
  redraw();
}

/** A browser may refuse, and the mode then simply fills the window. */
function setFullScreen(isOn) {
  if (isOn) root.requestFullscreen?.().catch(() => {});
  else if (document.fullscreenElement) document.exitFullscreen();
}

export function open() {
  document.activeElement.blur();
  setPresenting(true);
}

export async function openDocument(scenes) {
  open();
  await adoptDeck(scenes);
}

/** A deck's link carries it in a slot. */
function takeLinkedDeck(document) {
  setSlot("deck", null, { replace: true });
  try {
    const { scenes } = readStored(document);
    if (!scenes) throw new LinkError("broken");
    adoptDeck(scenes);
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    notify("deck", { key: `app.link_${error.reason}`, tone: "warning" });
  }
}

/** The talk has begun: the address makes way for the picture. */
const talking = (run) => (key) => {
  showsJoin = false;
  run(key);
};

const COMMANDS = {
  next: { keys: ["PageDown", "ArrowDown"], shown: "present.page_down", run: talking(clicker.next) },
  back: { keys: ["PageUp", "ArrowUp"], shown: "present.page_up", run: clicker.back },
  play: { keys: [" "], shown: "present.space", run: talking(clicker.playOrPause) },
  step_forward: { keys: ["ArrowRight"], shown: "present.right", run: talking(clicker.stepForward) },
  step_back: { keys: ["ArrowLeft"], shown: "present.left", run: clicker.stepBack },
  path: { keys: ["p"], run: () => clicker.toggle("path") },
  verdict: { keys: ["v"], run: () => clicker.toggle("verdict") },
  reason: { keys: ["w"], run: wall.toggleReason },
  main: { keys: [..."123456789"], shown: "present.digits", run: talking(wall.showNumbered) },
  beside: { keys: ["c"], run: talking(wall.nextBeside) },
  swap: { keys: ["x"], run: wall.swapViews },
  arrows: { keys: ["a"], run: toggleArrows },
  plain_cost: { keys: ["l"], run: togglePlainCost },
  control: { keys: ["k"], run: wall.nextControl },
  edit: { keys: ["e"], run: () => isEditing = !isEditing },
  save_scene: { keys: ["s"], run: addScene },
  scenes: { keys: ["d"], run: openScenes },
  ...(config.join_url && { join: { keys: ["j"], run: () => showsJoin = !showsJoin } }),
  full_screen: { keys: ["f"], run: () => setFullScreen(!document.fullscreenElement) },
  keys: { keys: ["?"], run: () => listKeys() },
};
for (const command of Object.values(COMMANDS)) {
  const { run } = command;
  command.run = (key) => {
    run(key);
    redraw();
  };
}
const listKeys = mountKeys(COMMANDS, isPresenting);

function joinCard() {
  const address = config.join_url.replace(/\/$/, "");
  const code = h("img", { src: "join.svg", alt: "", label: "present.qr_code" });
  return h("section", { id: "join", class: "card", label: "present.join" }, code, h("p", {}, address));
}

const button = (name, symbol, onclick = COMMANDS[name].run) =>
  h("button", { id: `present-${name}`, class: "plain square", label: `present.${name}`, onclick }, icon(symbol));

/** The teacher's buttons, down the edge. Returns `render(view)`. */
function mountBar() {
  const [back, next] = [button("back", "back"), button("next", "forward")];
  const [path, verdict, reason] = [button("path", "path"), button("verdict", "concealed"), button("reason", "reason")];
  const views = button("views", "views", talking(() => openViewMenu(views)));
  const [control, edit] = [button("control", "slider"), button("edit", "options")];
  const join = config.join_url && button("join", "qr");
  const bar = h(
    "section",
    { id: "presenter", label: "present.title" },
    button("leave", "close", () => setPresenting(false)),
    [back, next, path, verdict, reason, views, control, edit],
    [button("save_scene", "star"), button("scenes", "gallery"), join],
    [button("full_screen", "reframe"), button("keys", "undecided")],
  );
  byId("workspace").append(bar);

  /** @param {View} view */
  return ({ state: { concealed, slots } }) => {
    show(bar, isPresenting());
    if (!isPresenting()) return;
    for (const button of [back, next]) show(button, scenes().length > 0);
    for (const button of [reason, control]) show(button, isProjecting());
    setAttribute(next, "title", t(`present.next_${clicker.nextAction()}`));
    setAttribute(path, "aria-pressed", concealed.path);
    setAttribute(verdict, "aria-pressed", concealed.verdict);
    setAttribute(reason, "aria-pressed", Boolean(slots.projector?.explains));
    setAttribute(edit, "aria-pressed", isEditing);
    if (join) setAttribute(join, "aria-pressed", showsJoin);
  };
}

/** @returns {Render} */
export function mount() {
  const [title, place] = [h("span"), h("span", { id: "scene-place" })];
  const heading = h("h1", { id: "scene-title", "aria-live": "polite" }, place, title);
  const join = config.join_url && joinCard();
  const [renderBar, renderFormula] = [mountBar(), wall.mountFormula()];
  byId("headline").append(heading);
  if (join) byId("explorer").append(join);
  // The mode is not something for Back to undo.
  addEventListener("popstate", writeMode);

  return (view) => {
    const { state, space } = view;
    if (state.slots.deck && getState().slots.deck) takeLinkedDeck(state.slots.deck);
    // A tab with no experiment yet has nothing to project, and needs the header to get away from.
    setAttribute(root, "data-projecting", isPresenting() && !isEditing && space.experiment !== null);
    setAttribute(byId("explorer"), "data-concealed", state.concealed.path || state.concealed.verdict);
    renderBar(view);
    renderFormula(view, isProjecting());
    if (join) show(join, isProjecting() && showsJoin);
    const scene = isPresenting() && scenes()[sceneIndex()];
    show(heading, scene);
    setText(title, scene?.title ?? "");
    setText(place, scene ? `${sceneIndex() + 1}/${scenes().length}` : "");
    // The views are drawn after this.
    if (isProjecting()) queueMicrotask(() => keepFitted(isProjecting));
  };
}
