// What the Share and Scenes dialogs are made of.

import { byId, h, loadStyle, takingFile } from "../core/dom.js";
import { html, textButton } from "../core/html.js";
import { t } from "../core/i18n.js";
import { modal } from "./modal.js";

await loadStyle("css/classroom.css");

const DOWNLOAD_MS = 60_000; // the browser must have begun to read the file

/** A `modal` with a last line for `say(text, isWarning)`: the page's notices would be behind it. */
export function makeDialog(id, title, content) {
  let said = { text: "", isWarning: false };
  const outcome = () => html`<p class="outcome" role="status" ?data-warning=${said.isWarning}>${said.text}</p>`;
  const made = modal(id, title, () => [content(), outcome()]);
  function say(text = "", isWarning = false) {
    said = { text, isWarning };
    made.draw();
  }
  made.dialog.className = "classroom";
  made.dialog.onclose = () => say();
  return { ...made, say };
}

/** Saves a file, and returns the sentence that says so. */
export function download(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
  return t("share.saved", { name });
}

export const downloadJson = (name, value) => download(name, JSON.stringify(value), "application/json");

/** A page on plain http has no `navigator.clipboard`, and a frame may be denied it. */
async function copyFrom(box) {
  box.select();
  try {
    await navigator.clipboard.writeText(box.value);
    return true;
  } catch {
    return document.execCommand("copy");
  }
}

/** A labelled, read-only box and its Copy button. `rows` makes it a text area; `extra` goes beside the button. */
export function copyBox(id, title, text, say, { rows = 0, extra = null } = {}) {
  async function copy({ currentTarget: button }) {
    const isCopied = await copyFrom(byId(id));
    if (isCopied) button.focus();
    say(t(isCopied ? "share.copied" : "share.copy_by_hand"), !isCopied);
  }
  const box = rows
    ? html`<textarea id=${id} readonly rows=${rows} wrap="off" .value=${text}></textarea>`
    : html`<input id=${id} readonly type="text" .value=${text}>`;
  return html`
    <div class="copy">
      <label id="${id}-label" for=${id}>${t(title)}</label>
      <div class="buttons">
        ${extra}<button id="${id}-copy" aria-describedby="${id}-label" @click=${copy}>${t("share.copy")}</button>
      </div>
      ${box}
    </div>
  `;
}

/** A button that asks for a JSON file. */
export function fileButton(id, onFile) {
  const take = takingFile(onFile);
  const input = html`<input id="${id}-file" type="file" accept=".json,application/json" hidden @change=${take}>`;
  return [textButton(id, "share.open_file", () => byId(`${id}-file`).click()), input];
}
