// What the Share and Scenes dialogs are made of.

import { h, icon, loadStyle, setAttribute, setText } from "../core/dom.js";
import { t } from "../core/i18n.js";

await loadStyle("css/classroom.css");

const DOWNLOAD_MS = 60_000;

/** A modal dialog, with a last line for `say(text, isWarning)`: the page's notices would be behind it. */
export function makeDialog(id, title, ...children) {
  const close = h("button", { class: "plain square", label: "app.close" }, icon("close"));
  const status = h("p", { class: "outcome", role: "status" });
  const heading = h("header", {}, h("h2", { id: `${id}-title`, t: title }), close);
  const properties = { id, class: "classroom", "aria-labelledby": `${id}-title`, closedby: "any" };
  const dialog = h("dialog", properties, heading, ...children, status);
  const say = (text = "", isWarning = false) => {
    setText(status, text);
    setAttribute(status, "data-warning", isWarning);
  };
  close.onclick = () => dialog.close();
  dialog.onclose = () => say();
  document.body.append(dialog);
  return { dialog, say };
}

export function download(name, content, type) {
  const href = URL.createObjectURL(new Blob([content], { type }));
  h("a", { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_MS);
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

/** A labelled, read-only box and its Copy button. `rows` makes it a text area; `extras` go beside the button. */
export function copyBox(id, title, say, { rows = 0, extras = [] } = {}) {
  const box = h(rows ? "textarea" : "input", {
    id,
    readonly: true,
    ...(rows ? { rows, wrap: "off" } : { type: "text" }),
  });
  const copy = h("button", { id: `${id}-copy`, t: "share.copy", "aria-describedby": `${id}-label` });
  copy.onclick = async () => {
    const isCopied = await copyFrom(box);
    if (isCopied) copy.focus();
    say(t(isCopied ? "share.copied" : "share.copy_by_hand"), !isCopied);
  };
  const label = h("label", { id: `${id}-label`, for: id, t: title });
  const element = h("div", { class: "copy" }, label, h("div", { class: "buttons" }, extras, copy), box);
  const fill = (text) => {
    box.value = text ?? "";
    copy.disabled = !text;
  };
  return { element, fill };
}

/** A button that asks for a JSON file. */
export function fileButton(id, title, onFile) {
  const input = h("input", { id: `${id}-file`, type: "file", accept: ".json,application/json", hidden: true });
  input.onchange = () => {
    const [file] = input.files;
    input.value = ""; // so that the same file can be chosen again
    if (file) onFile(file);
  };
  return [h("button", { id, t: title, onclick: () => input.click() }), input];
}
