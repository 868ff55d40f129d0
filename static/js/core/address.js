// Keeps the address and the state equal, both ways.

import { bringBack, putAway, storeSnapshot } from "./large-tables.js";
import { decodeLink, encodeLink, LinkError } from "./link.js";
import { dismiss, notify } from "./notices.js";
import { EMPTY_SPACE } from "./openings.js";
import { TABS } from "./plugins.js";
import { whenHistoryAllows } from "./safari.js";
import { FIRST_STATE, getState, onSettle, snapshot, update } from "./store.js";

const REMEMBERED_ENTRIES = 100; // as many as a browser keeps for Back

// Whole states by history entry, so that Back also restores a table that no link could hold.
const states = new Map();
const spacesPutAway = new WeakMap();
let latest = 0;
let pushPending = false;
let announcedTable;

/** The other tabs that have been changed. They go in the history entry, so that a reload keeps them too. */
async function otherTabs({ tab: open, spaces }) {
  const changed = Object.entries(spaces).filter(([tab, space]) => tab !== open && space !== FIRST_STATE.spaces[tab]);
  const fragments = {};
  for (const [tab, space] of changed) {
    if (!spacesPutAway.has(space)) spacesPutAway.set(space, putAway({ tab, space }));
    fragments[tab] = await spacesPutAway.get(space);
  }
  return fragments;
}

/**
 * What a history entry holds. `kept` has the `fragments` of the other tabs, and the `ticket` that brings back a snapshot
 * too large for its link. `from` is the address that this entry followed.
 */
function remember(state, kept, from = history.state?.from) {
  const id = Math.random();
  states.set(id, state);
  if (states.size > REMEMBERED_ENTRIES) states.delete(states.keys().next().value);
  return { id, from, ...kept };
}

function writeEntry(state, kept, fragment, complete) {
  const isNew = !complete || location.hash !== `#${fragment}`;
  // A frame shares its history with the page around it, whose Back button must keep working.
  const mayPush = pushPending && isNew && window === window.top;
  // An entry whose edit was taken back repeats the one before it, and is used again.
  const isSpare = complete && location.hash === history.state?.from;
  if (mayPush && !isSpare) history.pushState(remember(state, kept, location.hash), "", `#${fragment}`);
  else history.replaceState(remember(state, kept), "", `#${fragment}`);
  pushPending = false;
}

async function write({ push }) {
  const state = getState();
  if (state === states.get(history.state?.id)) return;
  const turn = ++latest;
  const shot = snapshot();
  pushPending ||= push;
  const { fragment, complete } = await encodeLink(shot);
  const kept = { ticket: complete ? null : await storeSnapshot(shot), fragments: await otherTabs(state) };
  if (turn !== latest) return;
  whenHistoryAllows(() => turn === latest && writeEntry(state, kept, fragment, complete));

  const table = shot.space.experiment?.problem.table;
  const key = kept.ticket ? "mydata.kept_here" : "app.table_too_large";
  if (complete) dismiss("too-large");
  else if (table !== announcedTable) notify("too-large", { key, seconds: 10 });
  if (!complete) announcedTable = table;
}

async function stateInAddress() {
  const { ticket, fragments = {} } = history.state ?? {};
  const [large, ...others] = await Promise.all([ticket, ...Object.values(fragments)].map(bringBack));
  const spaces = { ...getState().spaces };
  for (const shot of [large, ...others]) {
    if (shot && !shot.table_omitted) spaces[shot.tab] = { ...EMPTY_SPACE, ...shot.space };
  }
  if (!location.hash) return { ...FIRST_STATE, spaces: { ...spaces, valley: FIRST_STATE.spaces.valley } };
  const linked = await decodeLink(location.hash);
  const { space, table_omitted, ...view } = linked.table_omitted && large ? large : linked;
  if (!Object.hasOwn(TABS, view.tab)) throw new LinkError("newer");
  if (table_omitted) notify("link", { key: "app.link_without_table", tone: "warning" });
  const opened = space.experiment ? space : { ...FIRST_STATE.spaces[view.tab] };
  return { ...FIRST_STATE, ...view, spaces: { ...spaces, [view.tab]: { ...EMPTY_SPACE, ...opened } } };
}

async function read() {
  const turn = ++latest;
  pushPending = false;
  dismiss("link");
  try {
    const state = states.get(history.state?.id) ?? await stateInAddress();
    const kept = { ticket: history.state?.ticket ?? null, fragments: await otherTabs(state) };
    if (turn !== latest) return;
    update(state, { replace: true });
    const settled = ++latest; // the address is right already: drop the write that the update began
    whenHistoryAllows(() => settled === latest && history.replaceState(remember(getState(), kept), ""));
  } catch (error) {
    if (!(error instanceof LinkError)) throw error;
    notify("link", { key: `app.link_${error.reason}`, tone: "warning" });
  }
}

/** Opens what the address holds, then follows both. */
export async function followAddress() {
  await read();
  onSettle(write);
  addEventListener("popstate", () => read());
}
