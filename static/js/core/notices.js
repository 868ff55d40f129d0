// Short messages that float over the page.

import { byId } from "./dom.js";
import { html, iconButton, nothing, render } from "./html.js";
import { t } from "./i18n.js";

const shown = new Map();

/**
 * Shows a notice, or updates the one of that `name`.
 * @param {string} name
 * @param {{key?: string, text?: string, tone?: "warning" | "progress", seconds?: number,
 *   action?: {key: string, run: () => void}}} notice `key` names a catalogue entry; `text` is already translated.
 */
export function notify(name, { key, text, tone, seconds, action }) {
  const [before, wording] = [shown.get(name), text ?? t(key)];
  clearTimeout(before?.timer);
  const isClosed = !seconds && before?.wording === wording && before.isClosed;
  shown.set(name, {
    wording,
    tone,
    action,
    isClosed,
    timer: seconds && setTimeout(() => dismiss(name), 1000 * seconds),
  });
  renderNotices();
}

export function dismiss(name) {
  clearTimeout(shown.get(name)?.timer);
  if (shown.delete(name)) renderNotices();
}

function renderNotices() {
  const item = ([name, notice]) => {
    const { wording, tone = nothing, action, isClosed } = notice;
    // Closed, not dismissed: what is announced at every redraw would come straight back.
    const close = () => {
      notice.isClosed = true;
      renderNotices();
    };
    return html`
      <div class="notice" data-notice=${name} data-tone=${tone} ?hidden=${isClosed}>
        <span>${wording}</span>${action && html`<button class="small" @click=${action.run}>${t(action.key)}</button>`}
        ${tone === "progress" ? nothing : iconButton("close", t("app.close"), close)}
      </div>
    `;
  };
  render([...shown].map(item), byId("notices"));
}

/** For `.catch`: says why the server refused what a button asked for. */
export const notifyRefusal = (error) => notify("refusal", { text: error.message, tone: "warning", seconds: 12 });
