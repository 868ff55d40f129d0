// What her program printed, kept for each tab in the slot "check". A link holds the first lines of a long log, and this
// browser tab keeps the rest.

import { mergePatch } from "../../core/patch.js";
import { getState, setSlot, updateSpace } from "../../core/store.js";
import { stored } from "../../core/stored.js";

/** Packed, this many characters of figures take about a fifth of a link. */
const IN_LINK = 5000;

const saved = stored("sessionStorage", "logs");
/** @type {Record<string, {id: number, text: string}>} Each tab's last long log. */
const longLogs = saved.read() ?? {};

/** The open tab's log, or "". @param {State} state */
export function logIn({ slots, tab }) {
  const { log, id } = slots.check?.[tab] ?? {};
  if (typeof log !== "string") return "";
  return id && longLogs[tab]?.id === id ? longLogs[tab].text : log;
}

/** @param {string} text */
export function setLog(text) {
  const { slots, tab } = getState();
  if (text === logIn(getState())) return;
  let entry = text.trim() ? { log: text, id: null } : null;
  if (entry && text.length > IN_LINK) {
    // A number that is cut short would be read as another.
    entry = { log: text.slice(0, text.lastIndexOf("\n", IN_LINK) + 1), id: Math.random() };
    longLogs[tab] = { id: entry.id, text };
    saved.write(longLogs);
  }
  const all = mergePatch(slots.check, { [tab]: entry });
  setSlot("check", Object.keys(all).length ? all : null, { replace: true });
}

/** For a script that was run on the page. @param {string} text */
export function showLog(text) {
  setLog(text);
  updateSpace({ side: "check" }, { replace: true });
}
