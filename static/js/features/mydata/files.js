// The address holds only the columns in use. The last few files are kept whole in this browser, so that a reload brings
// back their names and their other columns.

import { result, storeIn } from "../../core/database.js";
import { memo, redraw } from "../../core/frame.js";
import { setSource, sourceOf } from "../../core/source.js";

const MOST_FILES = 3; // each may take tens of megabytes
const withStore = storeIn("descent-explorer.files.v1", "files");

/** A file is kept twice at most: as it was read, and with its points as last edited. */
const keep = (source) =>
  withStore(async (store) => {
    await result(store.put(source, [source.fileId, source.attempt ? "read" : "edited"]));
    const keys = await result(store.getAllKeys());
    const newest = [...new Set(keys.map(([fileId]) => fileId))].slice(-MOST_FILES);
    for (const key of keys) if (!newest.includes(key[0])) store.delete(key);
  });

const holds = ({ columns }, table) =>
  Object.entries(table).every(([name, cells]) =>
    columns.get(name)?.length === cells.length && cells.every((cell, i) => cell === columns.get(name)[i])
  );

async function recall(table) {
  const source = (await withStore((store) => result(store.getAll()))).findLast((kept) => holds(kept, table));
  if (source) setSource(table, source);
  redraw();
}

/** Keeps the file of the table in use or, where that table came from the address, looks for its file. */
export const followFile = memo((table) => {
  const source = sourceOf({ kind: "regression", table });
  // Storage may be denied or full. The columns in use are in the address all the same.
  if (source) (source.fileId ? keep(source) : recall(table)).catch(() => {});
});
