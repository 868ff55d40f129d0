// A table too large for the address is kept in this browser, so that a reload or Back brings it back.

import { result, storeIn } from "./database.js";
import { decodeLink, encodeLink, upgrade, VERSION } from "./link.js";
import { mergePatch, withTable } from "./patch.js";

const withStore = storeIn("descent-explorer.tables.v1", "tables");
const MOST_TABLES = 3; // each may take tens of megabytes

const keys = new WeakMap();
const tables = new Map();

/** Keys sort by age, and are never used twice: an old history entry cannot meet another table. */
const put = (table) =>
  withStore(async (store) => {
    const key = await result(store.put(table, [Date.now(), Math.random()]));
    for (const old of (await result(store.getAllKeys())).slice(0, -MOST_TABLES)) store.delete(old);
    return key;
  });

/** Stores a snapshot's table, and gives a receipt small enough for a history entry; null if the browser refuses. */
export async function storeSnapshot(shot) {
  const table = shot.space.experiment?.problem.table;
  if (!table) return null;
  if (!keys.has(table)) keys.set(table, put(table).catch(() => null));
  const key = await keys.get(table);
  return key &&
    { version: VERSION, key, shot: mergePatch(shot, { space: { experiment: { problem: { table: null } } } }) };
}

/** The snapshot of a receipt, or null if its table is gone. */
async function loadSnapshot({ version, key, shot }) {
  try {
    const table = tables.get(String(key)) ?? await withStore((store) => result(store.get(key)));
    if (!table) return null;
    tables.set(String(key), table);
    keys.set(table, key);
    const space = { ...shot.space, experiment: withTable(shot.space.experiment, table) };
    return upgrade({ ...shot, space }, version);
  } catch {
    return null;
  }
}

/** A snapshot in a form small enough for a history entry: the fragment of its link, or else its receipt. */
export async function putAway(shot) {
  const { fragment, complete } = await encodeLink(shot);
  return complete ? fragment : await storeSnapshot(shot);
}

/** The reverse of `putAway`; null if it cannot be read. @returns {Promise<Snapshot | null>} */
export const bringBack = (kept) => (typeof kept === "string" ? decodeLink(kept) : loadSnapshot(kept)).catch(() => null);
