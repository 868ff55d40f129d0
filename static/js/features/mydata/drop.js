// A file dropped anywhere on the page, or cells pasted outside a box, go to "My data".

import { loadStyle } from "../../core/dom.js";
import { notifyRefusal } from "../../core/notices.js";
import { inTurn } from "../../core/safari.js";
import { getState } from "../../core/store.js";

const loadDraft = inTurn(() => import("./draft.js"));
const loadIntake = inTurn(() => import("./intake.js"));
const loadSnapshots = inTurn(() => import("../../core/snapshots.js"));
const root = document.documentElement;
const carriesFile = ({ dataTransfer }) => dataTransfer.types.includes("Files");

/** The explorer's own experiment and deck files are no tables. */
async function receive(file) {
  const head = await file.slice(0, 80).text().catch(() => "");
  if (!head.includes('"descent-explorer/')) return (await loadDraft()).read(file, file.name);
  await (await loadSnapshots()).openFile(file).catch(notifyRefusal);
}

export function mount() {
  addEventListener("dragover", (event) => {
    if (!carriesFile(event)) return;
    event.preventDefault();
    loadStyle("css/mydata.css");
    root.classList.add("receiving");
  });
  addEventListener("dragleave", ({ relatedTarget }) => relatedTarget || root.classList.remove("receiving"));
  addEventListener("drop", (event) => {
    root.classList.remove("receiving");
    if (!carriesFile(event) || event.defaultPrevented) return;
    event.preventDefault();
    const [file] = event.dataTransfer.files;
    if (file) receive(file);
  });
  addEventListener("paste", async ({ target, clipboardData }) => {
    if (getState().tab !== "mydata" || target.closest?.("input[type=text], textarea, dialog")) return;
    // A spreadsheet also puts a picture of its cells on the clipboard, so the text comes first.
    const [text, file] = [clipboardData.getData("text/plain"), clipboardData.files[0]];
    if (text.trim()) (await loadIntake()).paste(text);
    else if (file) receive(file);
  });
}
