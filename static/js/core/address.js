// Keeps the address and the state equal, both ways.

import { loadSnapshot, storeSnapshot } from "./large-tables.js";
import { decodeLink, encodeLink, LinkError } from "./link.js";
import { dismiss, notify } from "./notices.js";
import { EMPTY_SPACE } from "./openings.js";
import { TABS } from "./plugins.js";
import { whenHistoryAllows } from "./safari.js";
import { FIRST_STATE, getState, onSettle, snapshot, update } from "./store.js";

const REMEMBERED_ENTRIES = 100;

// Whole states by history entry, so that Back also restores a table that no link could hold.
const states = new Map();
// Each tab's last link. They are kept in the history entry, so that a reload keeps the other tabs too.
let fragments = {};
// What brings back, from this browser's storage, a snapshot that was too large for its link.
let receipt = null;
let latest = 0;
let pushPending = false;
let announcedTable;

/** `from` is the address that this entry followed. */
function remember(state, from = history.state?.from) {
  const id = Math.random();
  states.set(id, state);
  if (states.size > REMEMBERED_ENTRIES) states.delete(states.keys().next().value);
  return { id, from, fragments, ticket: receipt };
}

function writeEntry(state, fragment, complete) {
  const isNew = !complete || location.hash !== `#${fragment}`;
  // A frame shares its history with the page around it, whose Back button must keep working.
  const mayPush = pushPending && isNew && window === window.top;
  // An entry whose edit was taken back repeats the one before it, and is used again.
  const isSpare = complete && location.hash === history.state?.from;
  if (mayPush && !isSpare) history.pushState(remember(state, location.hash), "", `#${fragment}`);
  else history.replaceState(remember(state), "", `#${fragment}`);
  pushPending = false;
}

async function write({ push }) {
  const state = getState();
  if (state === states.get(history.state?.id)) return;
  const turn = ++latest;
  const shot = snapshot();
  pushPending ||= push;
  const { fragment, complete } = await encodeLink(shot);
  const stored = complete ? receipt : await storeSnapshot(shot);
  if (turn !== latest) return;
  receipt = stored;
  fragments = { ...fragments, [state.tab]: fragment };
  whenHistoryAllows(() => turn === latest && writeEntry(state, fragment, complete));

  const table = shot.space.experiment?.problem.table;
  const key = receipt ? "mydata.kept_here" : "app.table_too_large";
  if (complete) dismiss("too-large");
  else if (table !== announcedTable) notify("too-large", { key, seconds: 10 });
  if (!complete) announcedTable = table;
}

async function snapshotOf(fragment) {
  const shot = await decodeLink(fragment);
  const kept = shot.table_omitted && history.state?.ticket && await loadSnapshot(history.state.ticket);
  return kept || shot;
}

async function stateInAddress() {
  const spaces = { ...getState().spaces };
  for (const fragment of Object.values(history.state?.fragments ?? {})) {
    const other = await snapshotOf(fragment).catch(() => null);
    if (other && !other.table_omitted) spaces[other.tab] = { ...EMPTY_SPACE, ...other.space };
  }
  if (!location.hash) return { ...FIRST_STATE, spaces: { ...spaces, valley: FIRST_STATE.spaces.valley } };
  const { space, table_omitted, ...view } = await snapshotOf(location.hash);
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
    if (turn !== latest) return;
    fragments = { ...fragments, ...history.state?.fragments };
    receipt = history.state?.ticket ?? null;
    update(state, { replace: true });
    const settled = ++latest; // the address is right already: drop the write that the update began
    fragments[state.tab] = location.hash.slice(1);
    whenHistoryAllows(() => settled === latest && history.replaceState(remember(getState()), ""));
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
