// Projector mode: large type, few controls, and a bar to run the talk from.

import { currentView } from "../../api/view.js";
import { config } from "../../core/config.js";
import { byId, h, icon, loadStyle, setAttribute, setText, show } from "../../core/dom.js";
import { redraw } from "../../core/frame.js";
import { t } from "../../core/i18n.js";
import { LinkError } from "../../core/link.js";
import { notify } from "../../core/notices.js";
import { readStored } from "../../core/snapshots.js";
import { getSpace, getState, setSlot, updateSpace } from "../../core/store.js";
import { offeredSides } from "../../ui/shell/sides.js";
import { adoptDeck, sceneIndex, scenes } from "./deck.js";
import { mountKeys } from "./keys.js";
import { addScene, openScenes } from "./scenes.js";
import * as clicker from "./clicker.js";

await Promise.all(["css/present.css", "css/compact.css"].map(loadStyle));

const root = document.documentElement;
const isPresenting = () => root.dataset.mode === "present";
/** Every control is back, at its usual size, to prepare a scene. */
let isEditing = false;
let showsJoin = Boolean(config.join_url);

function writeMode() {
  const url = new URL(location.href);
  isPresenting() ? url.searchParams.set("mode", "present") : url.searchParams.delete("mode");
  history.replaceState(history.state, "", url);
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

/** There is room for one view under the verdict: the cost, then each side view in turn. */
function nextView() {
  const offered = currentView().run ? offeredSides(currentView()) : [];
  updateSpace({ side: offered[offered.indexOf(getSpace().side) + 1] ?? null }, { replace: true });
}

/** The talk has begun: the address makes way for the cost. */
const talking = (run) => () => showsJoin ? (showsJoin = false, run()) : run();

const COMMANDS = {
  next: { keys: ["PageDown", "ArrowDown"], shown: "present.page_down", run: talking(clicker.next) },
  back: { keys: ["PageUp", "ArrowUp"], shown: "present.page_up", run: clicker.back },
  play: { keys: [" "], shown: "present.space", run: talking(clicker.playOrPause) },
  step_forward: { keys: ["ArrowRight"], shown: "present.right", run: talking(clicker.stepForward) },
  step_back: { keys: ["ArrowLeft"], shown: "present.left", run: clicker.stepBack },
  path: { keys: ["p"], run: () => clicker.toggle("path") },
  verdict: { keys: ["v"], run: () => clicker.toggle("verdict") },
  view: { keys: ["c"], run: talking(nextView) },
  edit: { keys: ["e"], run: () => isEditing = !isEditing },
  save_scene: { keys: ["s"], run: addScene },
  scenes: { keys: ["d"], run: openScenes },
  ...(config.join_url && { join: { keys: ["j"], run: () => showsJoin = !showsJoin } }),
  full_screen: { keys: ["f"], run: () => setFullScreen(!document.fullscreenElement) },
  keys: { keys: ["?"], run: () => listKeys() },
};
for (const command of Object.values(COMMANDS)) {
  const { run } = command;
  command.run = () => {
    run();
    redraw();
  };
}
const listKeys = mountKeys(COMMANDS, isPresenting);

function joinCard() {
  const address = config.join_url.replace(/\/$/, "");
  const code = h("img", { src: "join.svg", alt: "", label: "present.qr_code" });
  return h("section", { id: "join", class: "card", label: "present.join" }, code, h("p", {}, address));
}

/** @returns {Render} */
export function mount() {
  const button = (name, symbol, { worded = false, run = COMMANDS[name].run } = {}) =>
    h(
      "button",
      { id: `present-${name}`, class: worded ? "plain" : "plain square", label: `present.${name}`, onclick: run },
      symbol && icon(symbol),
      worded && h("span", { t: `present.${name}_word` }),
    );
  const [title, place] = [h("span"), h("span", { id: "scene-place" })];
  const [back, next] = [button("back", "back"), button("next", "forward")];
  const hiders = ["path", "verdict"].map((name) => ({ name, button: button(name, "concealed", { worded: true }) }));
  const [edit, saveScene] = [button("edit", "options"), button("save_scene", "star", { worded: true })];
  const join = config.join_url && { button: button("join", "qr"), card: joinCard() };
  const bar = h(
    "section",
    { id: "presenter", label: "present.title" },
    h("h1", { id: "scene-title", "aria-live": "polite" }, place, title),
    h(
      "div",
      {},
      [back, next, saveScene, ...hiders.map(({ button }) => button), button("view", "twin"), edit],
      [button("scenes", "gallery"), join?.button, button("full_screen", "reframe"), button("keys", "undecided")],
      button("leave", "close", { run: () => setPresenting(false) }),
    ),
  );
  byId("workspace").before(bar);
  if (join) byId("cost").before(join.card);
  // The mode is not something for Back to undo.
  addEventListener("popstate", writeMode);

  return ({ state, space }) => {
    if (state.slots.deck && getState().slots.deck) takeLinkedDeck(state.slots.deck);
    const isOn = isPresenting();
    // A tab with no experiment yet has nothing to project, and needs the header to get away from.
    const isProjecting = isOn && !isEditing && space.experiment !== null;
    show(bar, isOn);
    setAttribute(root, "data-projecting", isProjecting);
    setAttribute(byId("explorer"), "data-side", space.side);
    setAttribute(byId("explorer"), "data-concealed", state.concealed.path || state.concealed.verdict);
    if (join) {
      show(join.card, isProjecting && showsJoin);
      setAttribute(join.button, "aria-pressed", showsJoin);
    }
    if (!isOn) return;
    const [index, count] = [sceneIndex(), scenes().length];
    setText(title, scenes()[index]?.title ?? "Descent Explorer");
    setText(place, count ? `${index + 1}/${count}` : "");
    for (const { name, button } of hiders) setAttribute(button, "aria-pressed", state.concealed[name]);
    for (const button of [back, next]) show(button, count > 0);
    setAttribute(next, "title", t(`present.next_${clicker.nextAction()}`));
    setAttribute(edit, "aria-pressed", isEditing);
    show(saveScene, !isProjecting);
  };
}
