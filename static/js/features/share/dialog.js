// The Share dialog: one section at a time, each loaded when it is first opened.

import { Unavailable } from "../../api/client.js";
import { h, setAttribute, show } from "../../core/dom.js";
import { t } from "../../core/i18n.js";
import { SHARE_SECTIONS } from "../../core/plugins.js";
import { getSpace } from "../../core/store.js";
import { makeDialog } from "../../ui/dialog.js";
import { pause } from "../../ui/player.js";

const sections = Object.entries(SHARE_SECTIONS).map(([name, { load }], i) => ({
  load,
  button: h("button", { "data-section": name, t: `share.${name}`, onclick: () => choose(sections[i]) }),
  panel: h("div", { id: `share-${name}`, class: "section" }),
}));
const switcher = h("div", { class: "segments" }, sections.map(({ button }) => button));
const { dialog, say } = makeDialog("share", "share.title", switcher, sections.map(({ panel }) => panel));
let visit = new AbortController();
dialog.addEventListener("close", () => visit.abort());

/** Runs a job, and says why if it fails. */
async function attempt(job) {
  say();
  try {
    await job();
  } catch (error) {
    if (error.name === "AbortError") return;
    say(error instanceof Unavailable ? t(`share.server_${error.reason}`) : error.message, true);
  }
}

function choose(chosen) {
  visit.abort();
  const { signal } = visit = new AbortController();
  for (const section of sections) {
    setAttribute(section.button, "aria-pressed", section === chosen);
    show(section.panel, section === chosen);
  }
  setAttribute(dialog, "data-ready", false);
  attempt(async () => {
    const module = await chosen.load().catch(() => Promise.reject(new Error(t("app.part_missing"))));
    chosen.refresh ??= module.mount(chosen.panel, { say, attempt, close: () => dialog.close() });
    await chosen.refresh(signal);
  }).then(() => signal.aborted || setAttribute(dialog, "data-ready", true));
}

export function open() {
  pause();
  for (const { button } of sections.slice(1)) button.disabled = !getSpace().experiment;
  choose(sections[0]);
  dialog.showModal();
}
