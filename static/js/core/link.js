// A snapshot as the fragment of a link, `v=1&s=<base64url of deflated JSON>`, and back. Pure.

import { cellCount, isObject } from "./patch.js";
import { isSnapshot } from "./shape.js";

/** MIGRATIONS[n - 1] turns a snapshot of version n into one of version n + 1. Add to it; never edit an entry. */
const MIGRATIONS = [
  // 3D was a flag, and is now one of the views that can be large.
  ({ space: { surface, ...space }, ...rest }) => ({
    ...rest,
    space: { ...space, ...(surface && { main: ["surface"] }) },
  }),
  // "Check my run" kept the values that it had read, and now keeps the text.
  (snapshot) => {
    const asLine = (entry) => `step ${entry?.step}: theta = ${[entry?.theta].flat().join("; ")}`;
    const asLog = ([tab, kept]) => [tab, Array.isArray(kept) ? { log: kept.map(asLine).join("\n") } : kept];
    if (!isObject(snapshot.slots?.check)) return snapshot;
    const check = Object.fromEntries(Object.entries(snapshot.slots.check).map(asLog));
    return { ...snapshot, slots: { ...snapshot.slots, check } };
  },
];
export const VERSION = MIGRATIONS.length + 1;

const MAX_LENGTH = 16_000; // mail and chat programs cut longer links
const MAX_JSON_BYTES = 500_000; // bounds what a short link can inflate to
const MAX_CELLS = 20_000; // a table past this is not worth trying to compress

export class LinkError extends Error {
  /** @param {"broken" | "newer"} reason */
  constructor(reason) {
    super(`Unreadable link: ${reason}`);
    this.reason = reason;
  }
}

/** A snapshot of any past version, from a link or a file, checked and in today's form. Throws only LinkError. */
export function upgrade(stored, version) {
  if (!Number.isInteger(version) || version < 1) throw new LinkError("broken");
  if (version > VERSION) throw new LinkError("newer");
  try {
    const snapshot = MIGRATIONS.slice(version - 1).reduce((older, migrate) => migrate(older), stored);
    if (isSnapshot(snapshot)) return snapshot;
  } catch { /* a migration met a shape that it did not expect */ }
  throw new LinkError("broken");
}

/** JSON as short text that is safe in an address; null if it is more than a link can hold. */
export async function pack(value) {
  const json = new Blob([JSON.stringify(value)]);
  if (json.size > MAX_JSON_BYTES) return null;
  const deflated = await new Response(json.stream().pipeThrough(new CompressionStream("deflate"))).arrayBuffer();
  if (deflated.byteLength > MAX_LENGTH * 3 / 4) return null;
  return btoa(String.fromCharCode(...new Uint8Array(deflated))).replaceAll("+", "-").replaceAll("/", "_")
    .replaceAll("=", "");
}

/** The reverse of `pack`. Throws only LinkError. */
export async function unpack(text) {
  try {
    if (text.length > MAX_LENGTH) throw new RangeError();
    const bytes = Uint8Array.from(atob(text.replaceAll("-", "+").replaceAll("_", "/")), (c) => c.charCodeAt(0));
    let size = 0;
    const bounded = new TransformStream({
      transform(chunk, output) {
        size += chunk.length;
        if (size > MAX_JSON_BYTES) throw new RangeError();
        output.enqueue(chunk);
      },
    });
    const inflated = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
    return await new Response(inflated.pipeThrough(bounded)).json();
  } catch {
    throw new LinkError("broken");
  }
}

/**
 * `complete` is false when the snapshot is too large; the link then says so to whoever opens it.
 * @returns {Promise<{fragment: string, complete: boolean}>}
 */
export async function encodeLink(snapshot) {
  const table = snapshot.space.experiment?.problem.table;
  const whole = cellCount(table) <= MAX_CELLS ? await pack(snapshot) : null;
  const text = whole ?? await pack({ tab: snapshot.tab, space: {}, table_omitted: true });
  return { fragment: `v=${VERSION}&s=${text}`, complete: whole !== null };
}

/** The snapshot in a fragment, with or without its "#". Throws only LinkError. */
export async function decodeLink(fragment) {
  const [, version, text = ""] = /^#?v=(\d{1,6})(?:&s=([\w-]+)$|&|$)/.exec(fragment) ?? [];
  if (Number(version) > VERSION) throw new LinkError("newer");
  return upgrade(await unpack(text), Number(version));
}
