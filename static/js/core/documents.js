// Experiment files and decks as JSON documents, and back. They share the link's version and migrations. Pure.

import { LinkError, upgrade, VERSION } from "./link.js";
import { isObject, withTable } from "./patch.js";

/** @typedef {{title: string, snapshot: Snapshot}} Scene */

export const MAX_SCENES = 100; // far above any talk; it bounds what a file can ask for
export const MAX_TITLE = 100; // characters: one line of a projector
const EXPERIMENT = "descent-explorer/experiment";
const DECK = "descent-explorer/deck";

const tableOf = (snapshot) => snapshot?.space?.experiment?.problem?.table;

const holding = (shot, table) => ({
  ...shot,
  space: { ...shot.space, experiment: withTable(shot.space.experiment, table) },
});

export const experimentDocument = (snapshot) => ({ format: EXPERIMENT, version: VERSION, snapshot });

/** A table is stored once, however many scenes use it: they hold its place in `tables`. @param {Scene[]} scenes */
export function deckDocument(scenes) {
  const tables = [...new Set(scenes.map(({ snapshot }) => tableOf(snapshot)).filter(Boolean))];
  const stored = ({ title, snapshot }) => ({
    title,
    snapshot: tableOf(snapshot) ? holding(snapshot, tables.indexOf(tableOf(snapshot))) : snapshot,
  });
  return { format: DECK, version: VERSION, tables, scenes: scenes.map(stored) };
}

/** @param {unknown} condition @param {"broken" | "newer"} reason */
function demand(condition, reason = "broken") {
  if (!condition) throw new LinkError(reason);
}

/**
 * What a document holds, checked and in today's form. `tabs` are the ids that it may name. Throws only LinkError.
 * @returns {{snapshot?: Snapshot, scenes?: Scene[]}}
 */
export function readDocument(document, tabs) {
  demand(isObject(document) && [EXPERIMENT, DECK].includes(document.format) && Number.isInteger(document.version));
  const { format, version, scenes, tables } = document;
  demand(version <= VERSION, "newer");
  const read = (stored) => {
    const snapshot = upgrade(stored, version);
    demand(tabs.includes(snapshot.tab), "newer");
    demand(!snapshot.table_omitted);
    return snapshot;
  };
  if (format === EXPERIMENT) return { snapshot: read(document.snapshot) };

  demand(Array.isArray(tables) && Array.isArray(scenes) && scenes.length > 0 && scenes.length <= MAX_SCENES);
  return {
    scenes: scenes.map((scene) => {
      demand(typeof scene?.title === "string" && scene.title.length <= MAX_TITLE);
      const place = tableOf(scene.snapshot);
      const snapshot = Number.isInteger(place) ? holding(scene.snapshot, tables[place]) : scene.snapshot;
      return { title: scene.title, snapshot: read(snapshot) };
    }),
  };
}

/** The same, from a file's text. */
export function readText(text, tabs) {
  let document = null;
  try {
    document = JSON.parse(text);
  } catch { /* refused below, like anything else that is no document */ }
  return readDocument(document, tabs);
}
