// The presenter's keys, and the dialog that lists them.

import { h } from "../../core/dom.js";
import { makeDialog } from "../../ui/dialog.js";

const ARROW_USERS = "input, select, textarea, [role=tab], .handle, .scroller";
const SPACE_USERS = "button, a, summary, select, textarea, input:not([type=range])";
const TYPING = "select, textarea, input:not([type=range], [type=checkbox], [type=radio])";

/** A clicker works wherever the focus is; other keys go first to the control that has a use for them. */
function isTaken({ key, target }) {
  if (key.startsWith("Page")) return false;
  return target.closest(key === " " ? SPACE_USERS : key.startsWith("Arrow") ? ARROW_USERS : TYPING) !== null;
}

/**
 * Listens while `isOn()`, and returns the function that opens the list.
 * @param {Record<string, {keys: string[], shown?: string, run: () => void}>} commands By catalogue name.
 */
export function mountKeys(commands, isOn) {
  const letters = h("input", { type: "checkbox", checked: true });
  const entries = Object.entries(commands).flatMap(([name, { keys, shown }]) => [
    h("dt", {}, shown ? h("kbd", { t: shown }) : h("kbd", {}, keys[0].toUpperCase())),
    h("dd", { t: `present.${name}_key` }),
  ]);
  const switcher = h("label", { class: "check" }, letters, h("span", { t: "present.letter_keys" }));
  const { dialog } = makeDialog("keys", "present.keys", h("dl", {}, entries), switcher);

  addEventListener("keydown", (event) => {
    if (!isOn() || event.ctrlKey || event.metaKey || event.altKey || document.querySelector("dialog[open]")) return;
    const isLetter = /^\S$/.test(event.key);
    const command = Object.values(commands).find(({ keys }) =>
      keys.includes(isLetter ? event.key.toLowerCase() : event.key)
    );
    if (!command || isTaken(event) || (isLetter && !letters.checked)) return;
    event.preventDefault();
    if (!event.repeat || event.key.startsWith("Arrow")) command.run();
  });

  // A control that the mouse used gives the keys back, or Space would press it again.
  addEventListener("click", ({ detail, target }) => {
    if (isOn() && detail > 0 && !target.closest("dialog")) target.closest("button, [type=range]")?.blur();
  });
  return () => dialog.showModal();
}
