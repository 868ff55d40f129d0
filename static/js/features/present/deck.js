// The teacher's decks. One is open, and one that comes by link or file is added beside the others, never over them.

import { result, storeIn } from "../../core/database.js";
import { deckDocument, MAX_SCENES } from "../../core/documents.js";
import { redraw } from "../../core/frame.js";
import { t } from "../../core/i18n.js";
import { notify } from "../../core/notices.js";
import { TABS } from "../../core/plugins.js";
import { openSnapshot, portableSnapshot, readStored } from "../../core/snapshots.js";
import { getState, setSlot } from "../../core/store.js";

/** @type {Map<string, import("../../core/documents.js").Scene[]>} By id; none is empty. */
export const decks = new Map();
/** When each deck came to this browser, which tells a revision from the one before it. */
const arrivals = new Map();
const withStore = storeIn("descent-explorer.decks.v1", "decks");
const otherWindows = new BroadcastChannel("descent-explorer.decks");
const newId = () => crypto.getRandomValues(new Uint32Array(2)).join("-");
let openId, persistence;

export const openDeckId = () => openId;
export const scenes = () => decks.get(openId) ?? [];

/** The place of the scene on screen, or −1. It is in the state, so that Back and a reload keep it. */
export function sceneIndex() {
  const { deck, index } = getState().slots.scene ?? {};
  return deck === openId && Number.isInteger(index) && scenes()[index] ? index : -1;
}

const markScene = (index) => setSlot("scene", index < 0 ? null : { deck: openId, index }, { replace: true });

async function loadDecks() {
  const records = await withStore((store) => result(store.getAll())).catch(() => []);
  decks.clear();
  for (const { id, document, used, arrived = used } of records.sort((a, b) => b.used - a.used)) {
    try {
      decks.set(id, readStored(document).scenes);
      arrivals.set(id, arrived);
    } catch { /* a later release stored it: it stays there, for that release */ }
  }
  redraw();
}

async function keep(list) {
  list.length ? decks.set(openId, list) : decks.delete(openId);
  redraw();
  if (!arrivals.has(openId)) arrivals.set(openId, Date.now());
  const record = { id: openId, used: Date.now(), arrived: arrivals.get(openId), document: deckDocument(list) };
  try {
    await withStore((store) => list.length ? store.put(record, record.id) : store.delete(record.id));
    otherWindows.postMessage(null);
  } catch {
    notify("deck", { key: "present.not_kept", tone: "warning" });
  }
}

/** Replaces the open deck's scenes; `shown` is the one that is then on screen, if any. */
export function setScenes(list, shown = scenes()[sceneIndex()]) {
  markScene(list.indexOf(shown));
  return keep(list);
}

/** Without an id, a new and empty deck. */
export function openDeck(id = newId()) {
  openId = id;
  return setScenes(scenes(), null);
}

/** A deck goes by its first scene. Decks that begin alike are numbered, oldest first. */
export function nameOf(id) {
  if (!decks.has(id)) return t("present.new_deck");
  const titleOf = (id) => decks.get(id)[0].title;
  const alike = [...decks.keys()].filter((other) => titleOf(other) === titleOf(id));
  const name = t("present.deck_name", { title: titleOf(id), count: decks.get(id).length });
  const version = alike.sort((a, b) => arrivals.get(a) - arrivals.get(b)).indexOf(id) + 1;
  return alike.length > 1 ? t("present.deck_version", { name, version }) : name;
}

/** Opens the deck with these scenes, and shows the first. */
export async function adoptDeck(list) {
  const textOf = (scenes) => JSON.stringify(deckDocument(scenes));
  const text = textOf(list);
  openId = [...decks].find(([, scenes]) => textOf(scenes) === text)?.[0] ?? newId();
  const kept = keep(list);
  showScene(0);
  await kept;
}

/** Returns false when there is no such scene. */
export function showScene(index) {
  const scene = scenes()[index];
  if (scene) openSnapshot(scene.snapshot, { scene: { deck: openId, index } });
  return Boolean(scene);
}

/** What is on screen, as a scene. The drawer is for preparing one, so it is saved shut. */
export const capture = () => ({ ...portableSnapshot(), options: false });

/** Adds what is on screen, after the scene that it came from or else last. Returns a sentence on what happened. */
export function saveScene() {
  if (scenes().length >= MAX_SCENES) return t("present.deck_full", { limit: MAX_SCENES });
  const snapshot = capture();
  const place = sceneIndex() + 1 || scenes().length;
  const scene = { title: t(TABS[snapshot.tab].title), snapshot };
  setScenes(scenes().toSpliced(place, 0, scene), scene);
  // A browser may otherwise clear the decks when it is short of space. A page on plain http cannot ask.
  persistence ??= navigator.storage?.persist().catch(() => false);
  return t("present.scene_saved", { place: place + 1 });
}

await loadDecks();
otherWindows.onmessage = loadDecks;
openId = [getState().slots.scene?.deck, ...decks.keys()].find((id) => decks.has(id)) ?? newId();
