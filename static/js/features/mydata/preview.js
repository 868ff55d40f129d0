// The table's first and last rows, where the target and the features are chosen.

import { config } from "../../core/config.js";
import { memo } from "../../core/frame.js";
import { html, live, nothing } from "../../core/html.js";
import { inFull, language, number, t } from "../../core/i18n.js";
import { completeRows, defaultChoice, isIndex, isMostlyEmpty, isText, withTarget } from "../../core/source.js";
import { scroller } from "../../ui/table.js";
import { change, draft } from "./draft.js";

// Few enough that the last rows, where a total would hide, show without scrolling.
const [FIRST_ROWS, LAST_ROWS] = [5, 3];

export const keptRows = memo(completeRows);

/** Rows as [number, cells], with dots for those between the first and the last. */
function edgeRows({ upload, names, columns, rows }) {
  const shown = (cell) => typeof cell === "string" ? cell : number(cell, { digits: 10 });
  const read = upload && [...upload.preview.rows, ...upload.preview.last_rows];
  const cellsAt = (i) => read?.at(i) ?? names.map((name) => shown(columns.get(name).at(i)));
  const run = (from, length) => Array.from({ length }, (_, i) => from + i);
  const rowAt = (i) => [inFull(i < 0 ? rows + i + 1 : i + 1), cellsAt(i)];
  if (rows <= FIRST_ROWS + LAST_ROWS) return run(0, rows).map(rowAt);
  return [...run(0, FIRST_ROWS).map(rowAt), ["⋮", names.map(() => "")], ...run(-LAST_ROWS, LAST_ROWS).map(rowAt)];
}

/** Why a column is no feature by default. */
function remarkOn(source, name) {
  if (isIndex(source, name)) return t("mydata.is_index");
  if (!source.columns.has(name)) return t("mydata.is_text");
  if (isMostlyEmpty(source, name)) return t("mydata.is_sparse");
  const cells = source.columns.get(name);
  return isText(cells) ? t("mydata.is_categories", { count: new Set(cells).add(null).size - 1 }) : "";
}

const remarksOf = memo((source) => source.names.map((name) => remarkOn(source, name)));

function choose(role, name, isTicked) {
  const { source, choice } = draft;
  if (role === "target") return change({ choice: withTarget(source, choice, name) });
  const features = source.names.filter((other) => other === name ? isTicked : choice.features.includes(other));
  change({ choice: { ...choice, features } });
}

const tableOf = memo((source, { target, features }) => {
  const remarks = remarksOf(source, language());
  const roleOf = (name) => name === target ? "target" : features.includes(name) ? "feature" : "unused";
  const heading = (name, i) =>
    html`<th scope="col" class=${roleOf(name)}><span title=${name}>${name}</span><small>${remarks[i]}</small></th>`;
  const row = (title, cells, kind = nothing) => {
    const cell = (content, i) => html`<td class=${roleOf(source.names[i])}>${content}</td>`;
    return html`<tr class=${kind}><th scope="row">${title}</th>${cells.map(cell)}</tr>`;
  };
  const input = (role, name) =>
    html`
      <label>
        <input type=${role === "target" ? "radio" : "checkbox"} name=${role} .checked=${live(roleOf(name) === role)}
          aria-label=${t(`mydata.as_${role}`, { name })} ?disabled=${role === "feature" && name === target}
          @change=${(event) => choose(role, name, event.target.checked)}>
      </label>
    `;
  const mayBe = (name) => source.columns.has(name);
  const choosing = (role) =>
    row(t(`mydata.${role}`), source.names.map((name) => mayBe(name) ? input(role, name) : ""), "choosing");
  const rows = edgeRows(source).map(([title, cells]) => row(title, cells));
  return html`
    <table id="preview" class="figures">
      <thead>
        <tr><td></td>${source.names.map(heading)}</tr>
      </thead>
      <tbody>${["target", "feature"].map(choosing)}${rows}</tbody>
    </table>
  `;
});

/** Ticks every usable column, or none if some are ticked. */
function toggleAll() {
  const { source, choice } = draft;
  const usual = defaultChoice(source, config.limits.features);
  const all = [...usual.features, usual.target].filter((name) => name !== choice.target);
  change({ choice: { ...choice, features: choice.features.length ? [] : all } });
}

export function preview() {
  const { source, choice, choice: { target, features } } = draft;
  const rows = keptRows(source, choice);
  const dropped = source.rows - rows;
  const sentences = [
    features.length && t("mydata.model_of", { target, count: features.length, name: features[0] }),
    t("mydata.kept", { count: rows, rows: inFull(rows) }),
    dropped && t("mydata.dropped", { count: dropped, rows: inFull(dropped) }),
  ];
  return html`
    <div class="preview">
      ${scroller("mydata.preview", tableOf(source, choice, language()))}
      <div class="tally">
        <p id="rows-kept" role="status" ?data-dropped=${dropped}>${sentences.filter(Boolean).join(" ")}</p>
        <button id="toggle-features" class="small" ?hidden=${source.columns.size <= 3} @click=${toggleAll}>
          ${t(features.length ? "mydata.untick_all" : "mydata.tick_all")}
        </button>
      </div>
    </div>
  `;
}
