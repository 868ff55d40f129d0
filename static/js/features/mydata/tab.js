// The "My data" tab: its rows among the controls, and the stage on which a table is brought in.

import { byId, loadStyle, show } from "../../core/dom.js";
import { glyph, html, nothing, render } from "../../core/html.js";
import { inFull, t } from "../../core/i18n.js";
import { isRegression } from "../../core/problems.js";
import { sourceOf } from "../../core/source.js";
import { scalingRow } from "../../ui/scaling-row.js";
import { close, draft, follow, isExample, isUnread, open, reader } from "./draft.js";
import { followDrawing } from "./drawing.js";
import { followFile } from "./files.js";
import { datasets, intake } from "./intake.js";
import { preview } from "./preview.js";
import { question, reading, titleOf } from "./reading.js";
import { runIfReady, settings } from "./settings.js";

await loadStyle("css/mydata.css");

function nameOf(source, experiment) {
  if (source === sourceOf(experiment.problem) && isExample(experiment)) return t("mydata.example");
  if (!source) return datasets()?.find(({ id }) => id === experiment.problem.dataset)?.title ?? t("mydata.example");
  return source.fileId ? titleOf(source.title) : source.title ?? t("mydata.own");
}

/** @param {View} view */
function summaryOf({ experiment, data: { rows, rows_dropped: dropped, target, features } }) {
  const parts = [
    t("mydata.rows", { count: rows, rows: inFull(rows) }),
    dropped && t("mydata.left_out", { count: dropped, rows: inFull(dropped) }),
    t("mydata.from", { target: target.label, count: features.length, name: features[0].label }),
  ];
  const summary = isExample(experiment) ? t("mydata.invitation") : parts.filter(Boolean).join(" · ");
  return html`<p id="table-summary"><strong>${nameOf(sourceOf(experiment.problem), experiment)}</strong>${summary}</p>`;
}

/** @param {View} view */
function rowsOf(view) {
  const invites = !view.data || isExample(view.experiment);
  return html`
    <div class="row table-row">
      <button id="open-table" class=${invites ? "primary" : nothing} @click=${open}>
        ${t(invites ? "mydata.load" : "mydata.change")}
      </button>
      ${view.data && summaryOf(view)}
    </div>
    <div class="row" ?hidden=${!isRegression(view.space.experiment)}>${scalingRow(view)}</div>
  `;
}

function sheetOf(experiment) {
  const { source, attempt } = draft;
  const name = nameOf(source, experiment);
  const isOtherFile = isUnread() && attempt.id !== source?.fileId;
  return html`
    <section class="card sheet" aria-labelledby="table-title" aria-busy=${reader.pending}>
      <header>
        <h2 id="table-title" tabindex="-1">${isOtherFile ? titleOf(attempt.name) : name}</h2>
        <button id="close-table" class="small" @click=${close}>${glyph("back")}${t("mydata.back")}</button>
      </header>
      ${question(name)}${source && !isOtherFile ? preview() : nothing}${reading()}${source && settings()}
    </section>
  `;
}

/** Moves the focus; on a phone, also scrolls to the top of what has just appeared. */
function leaveFor(control, view = document.body) {
  control.focus({ preventScroll: true });
  view.scrollIntoView();
}

/** @returns {Render} */
function mountStage(stage) {
  stage.classList.add("mydata");
  stage.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  addEventListener("popstate", close);
  let announced = [];

  return ({ space: { experiment } }) => {
    const wasOpen = !stage.hidden;
    show(stage, draft.isOpen);
    // After this frame, since the button is hidden until then.
    if (wasOpen && !draft.isOpen) queueMicrotask(() => leaveFor(byId("open-table")));
    if (!draft.isOpen) return;
    follow();
    runIfReady();
    render([intake(), sheetOf(experiment)], stage);
    const outcome = [draft.attempt?.id, Boolean(reader.error)];
    const isNews = draft.attempt && !reader.pending && String(outcome) !== String(announced);
    if (isNews) announced = outcome;
    // She may describe her code while the file is being read, and must not lose the box under her fingers.
    if (document.activeElement.matches("#code-rate")) return;
    if (isNews) queueMicrotask(() => leaveFor(byId("table-title"), stage.querySelector(".sheet")));
    else if (!wasOpen) queueMicrotask(() => byId("choose-file").focus());
  };
}

/** The verdict's card grows to show every finding, but holds still under a moving hand. */
function steadyDiagnosis({ gesture }) {
  const card = byId("diagnosis");
  if (!gesture) card.style.removeProperty("--held");
  else if (!card.style.getPropertyValue("--held")) card.style.setProperty("--held", `${card.offsetHeight}px`);
}

/** @returns {Render} */
export function mount(row, stage) {
  row.className = "mydata-rows";
  const renderStage = mountStage(stage);
  return (view) => {
    render(rowsOf(view), row);
    renderStage(view);
    steadyDiagnosis(view);
    if (view.gesture) return;
    followFile(view.space.experiment.problem.table);
    followDrawing(view.space);
  };
}
