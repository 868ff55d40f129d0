// The "My data" tab: its rows among the controls, and the stage on which a table is brought in.

import { byId, h, icon, loadStyle, setAttribute, setText, show } from "../../core/dom.js";
import { t } from "../../core/i18n.js";
import { sourceOf } from "../../core/source.js";
import { mount as mountScaling } from "../../ui/scaling-row.js";
import { close, draft, follow, isExample, open, reader } from "./draft.js";
import { datasets, intake } from "./intake.js";
import { count, preview } from "./preview.js";
import { question, reading, titleOf } from "./reading.js";
import { settings } from "./settings.js";

await loadStyle("css/mydata.css");

function nameOf(source, experiment) {
  if (source === sourceOf(experiment.problem) && isExample(experiment)) return t("mydata.example");
  if (!source) return datasets()?.find(({ id }) => id === experiment.problem.dataset)?.title ?? t("mydata.example");
  return source.attempt ? titleOf(source.title) : source.title ?? t("mydata.own");
}

function tableRow() {
  const [name, summary] = [h("strong"), h("span")];
  const button = h("button", { id: "open-table", onclick: open });
  const element = h("div", { class: "row table-row" }, button, h("p", { id: "table-summary" }, name, summary));

  /** @param {View} view */
  function render({ experiment, data }) {
    const invites = !data || isExample(experiment);
    setText(button, t(invites ? "mydata.load" : "mydata.change"));
    setAttribute(button, "class", invites ? "primary" : null);
    show(summary.parentElement, data);
    if (!data) return;
    const { rows, rows_dropped: dropped, target, features } = data;
    const parts = [
      t("mydata.rows", { count: rows, rows: count(rows) }),
      dropped && t("mydata.left_out", { count: dropped, rows: count(dropped) }),
      t("mydata.from", { target: target.label, count: features.length, name: features[0].label }),
    ];
    setText(name, nameOf(sourceOf(experiment.problem), experiment));
    setText(summary, invites ? t("mydata.invitation") : parts.filter(Boolean).join(" · "));
  }
  return { element, button, render };
}

/** Moves the focus; on a phone, also scrolls to the top of what has just appeared. */
function leaveFor(control, view = document.body) {
  control.focus({ preventScroll: true });
  view.scrollIntoView();
}

/** @returns {Render} */
function mountStage(stage, opener) {
  const title = h("h2", { id: "table-title", tabindex: -1 });
  const back = h(
    "button",
    { id: "close-table", class: "small", onclick: close },
    icon("back"),
    h("span", { t: "mydata.back" }),
  );
  const [ways, ...parts] = [intake(), question(), preview(), reading(), settings()];
  const sheet = h(
    "section",
    { class: "card sheet", "aria-labelledby": title.id },
    h("header", {}, title, back),
    parts.map(({ element }) => element),
  );
  stage.classList.add("mydata");
  stage.append(ways.element, sheet);
  stage.addEventListener("keydown", ({ key }) => key === "Escape" && close());
  addEventListener("popstate", close);
  let announced = [];

  return ({ space: { experiment } }) => {
    const wasOpen = !stage.hidden;
    show(stage, draft.isOpen);
    // After this frame, since the button is hidden until then.
    if (wasOpen && !draft.isOpen) queueMicrotask(() => leaveFor(opener));
    if (!draft.isOpen) return;
    follow();
    setText(title, nameOf(draft.source, experiment));
    setAttribute(sheet, "aria-busy", reader.pending);
    for (const part of [ways, ...parts]) part.render();
    const outcome = [draft.attempt?.id, Boolean(reader.error)];
    const isNews = draft.attempt && !reader.pending && String(outcome) !== String(announced);
    if (isNews) announced = outcome;
    if (isNews) queueMicrotask(() => leaveFor(title, sheet));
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
  const [table, scalingRow] = [tableRow(), h("div", { class: "row" })];
  row.className = "mydata-rows";
  row.append(table.element, scalingRow);
  const renderers = [table.render, mountScaling(scalingRow), mountStage(stage, table.button), steadyDiagnosis];
  return (view) => {
    show(scalingRow, view.space.experiment.problem.kind === "regression");
    renderers.forEach((render) => render(view));
  };
}
