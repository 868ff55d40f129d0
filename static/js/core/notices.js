// Short messages that float over the page.

import { byId, h, icon, setAttribute, setText } from "./dom.js";
import { t } from "./i18n.js";

const shown = new Map();

/**
 * Shows a notice, or updates the one of that `name`.
 * @param {string} name
 * @param {{key?: string, text?: string, tone?: "warning" | "progress", seconds?: number,
 *   action?: {key: string, run: () => void}}} notice `key` names a catalogue entry; `text` is already translated.
 */
export function notify(name, { key, text, tone, seconds, action }) {
  if (!shown.has(name)) {
    const [message, button] = [h("span"), h("button", { class: "small" })];
    const close = h("button", { class: "plain square close", label: "app.close" }, icon("close"));
    const element = h("div", { class: "notice", "data-notice": name }, message, button, close);
    // Hidden, not dismissed: what is announced at every redraw would come straight back.
    close.onclick = () => element.hidden = true;
    byId("notices").append(element);
    shown.set(name, { element, message, button });
  }
  const notice = shown.get(name);
  const wording = text ?? t(key);
  if (seconds || notice.message.textContent !== wording) notice.element.hidden = false;
  setText(notice.message, wording);
  setAttribute(notice.element, "data-tone", tone);
  setAttribute(notice.button, "hidden", !action);
  setText(notice.button, action ? t(action.key) : "");
  notice.button.onclick = action?.run;
  clearTimeout(notice.timer);
  if (seconds) notice.timer = setTimeout(() => dismiss(name), 1000 * seconds);
}

export function dismiss(name) {
  clearTimeout(shown.get(name)?.timer);
  shown.get(name)?.element.remove();
  shown.delete(name);
}

/** For `.catch`: says why the server refused what a button asked for. */
export const notifyRefusal = (error) => notify("refusal", { text: error.message, tone: "warning", seconds: 12 });
