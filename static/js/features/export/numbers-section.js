// The iterates, for a spreadsheet or a report.

import { request } from "../../api/client.js";
import { config } from "../../core/config.js";
import { html, optionsOf, textButton } from "../../core/html.js";
import { t } from "../../core/i18n.js";
import { isRegression } from "../../core/problems.js";
import { getSpace } from "../../core/store.js";
import { copyBox, download } from "../../ui/dialog.js";
import { texNumber } from "../../ui/math.js";
import { latexOf } from "./latex.js";
import { csvOf, runColumns } from "./texts.js";

const LATEX_ROWS = 31; // about a page
const NUMBERS_BESIDE_THETA = 4; // for each step, as the server counts them against its limit

/** The run's columns at no more than `most` steps, and a sentence on which steps those are. */
async function iterates(most, signal) {
  const { at: _, predict: __, ...experiment } = getSpace().experiment;
  const descent = await request("descent", { ...experiment, max_points: most, details: false }, signal);
  const [count, total] = [descent.trajectory.step.length, descent.final.step + 1];
  const firstIndex = experiment.problem.intercept === false ? 1 : 0;
  return {
    columns: runColumns(descent, isRegression(experiment) ? firstIndex : null),
    extent: t(count < total ? "share.thinned" : "share.every_step", { rows: count, last: descent.final.step }),
    parameters: descent.parameters.length,
  };
}

export async function prepare({ say, attempt, signal }) {
  const { columns, extent, parameters } = await iterates(LATEX_ROWS, signal);
  const latex = latexOf(columns, (value) => texNumber(value, { digits: Number.isSafeInteger(value) ? 13 : 5 }));
  const formats = [[".", t("share.csv_point")], [",", t("share.csv_comma")]];
  let decimal = t("app.decimal");
  const choose = ({ target }) => decimal = target.value;

  async function saveCsv() {
    say(t("app.slow"));
    const { points, answer_numbers } = config.limits;
    const all = await iterates(
      Math.min(points, Math.floor(answer_numbers / (parameters + NUMBERS_BESIDE_THETA))),
      signal,
    );
    say(`${download("descent-steps.csv", csvOf(all.columns, decimal), "text/csv")} ${all.extent}`);
  }
  return () =>
    html`
      <div>
        <label for="share-decimal">${t("share.spreadsheet")}</label>
        <div class="line">
          <select id="share-decimal" @change=${choose}>${optionsOf(formats, decimal)}</select>
          ${textButton("share-csv", "share.csv", () => attempt(saveCsv))}
        </div>
      </div>
      ${copyBox("share-latex", "share.latex", latex, say, { rows: 9 })}
      <p class="footnote">${extent}</p>
    `;
}
