// The iterates, for a spreadsheet or a report.

import { request } from "../../api/client.js";
import { config } from "../../core/config.js";
import { h, patch, setText } from "../../core/dom.js";
import { t } from "../../core/i18n.js";
import { getSpace } from "../../core/store.js";
import { copyBox, download } from "../../ui/dialog.js";
import { texNumber } from "../../ui/math.js";
import { latexOf } from "./latex.js";
import { columnsOf, csvOf } from "./texts.js";

const LATEX_ROWS = 31; // about a page
const NUMBERS_BESIDE_THETA = 4;

/** The run's columns at no more than `most` steps, and a sentence on which steps those are. */
async function iterates(most, signal) {
  const { at: _, predict: __, ...experiment } = getSpace().experiment;
  const descent = await request("descent", { ...experiment, max_points: most, details: false }, signal);
  const [count, total] = [descent.trajectory.step.length, descent.final.step + 1];
  const { kind, intercept } = experiment.problem;
  return {
    columns: columnsOf(descent, kind !== "regression" ? null : intercept === false ? 1 : 0),
    extent: t(count < total ? "share.thinned" : "share.every_step", { rows: count, last: descent.final.step }),
    parameters: descent.parameters.length,
  };
}

export function mount(panel, { say, attempt }) {
  let visit, most;
  const format = h("select", { id: "share-decimal" });
  const save = h("button", { id: "share-csv", t: "share.csv" });
  const latex = copyBox("share-latex", "share.latex", say, { rows: 9 });
  const latexExtent = h("p", { class: "footnote" });
  save.onclick = () =>
    attempt(async () => {
      say(t("app.slow"));
      const { columns, extent } = await iterates(most, visit);
      download("descent-steps.csv", csvOf(columns, format.value), "text/csv");
      say(`${t("share.saved", { name: "descent-steps.csv" })} ${extent}`);
    });
  const label = h("label", { for: format.id, t: "share.spreadsheet" });
  panel.append(h("div", {}, label, h("div", { class: "line" }, format, save)), latex.element, latexExtent);

  return async (signal) => {
    visit = signal;
    patch(format, [["option", { value: "." }, t("share.csv_point")], ["option", { value: "," }, t("share.csv_comma")]]);
    format.value = t("app.decimal");
    save.disabled = true;
    latex.fill(null);
    setText(latexExtent, "");
    const { columns, extent, parameters } = await iterates(LATEX_ROWS, signal);
    const { points, answer_numbers } = config.limits;
    most = Math.min(points, Math.floor(answer_numbers / (parameters + NUMBERS_BESIDE_THETA)));
    save.disabled = false;
    latex.fill(latexOf(columns, (value) => texNumber(value, { digits: Number.isSafeInteger(value) ? 13 : 5 })));
    setText(latexExtent, extent);
  };
}
