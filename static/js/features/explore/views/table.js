// The data beside its scaled form, which is what descent sees.

import { listing } from "../../../api/channel.js";
import { memo } from "../../../core/frame.js";
import { html, nothing, render } from "../../../core/html.js";
import { inFull, language, number, t } from "../../../core/i18n.js";
import { isScaled } from "../../../core/scaling.js";
import { figuresTable, scroller, tableRow } from "../../../ui/table.js";

const MOST_CELLS = 3000; // more would take over a frame or two to lay out
const datasets = listing("datasets");

function recipe({ name, shift, scale }) {
  const shifted = shift ? `(${name} ${shift > 0 ? "−" : "+"} ${number(Math.abs(shift), { digits: 6 })})` : name;
  return scale === 1 ? shifted.replace(/^\((.*)\)$/, "$1") : `${shifted} / ${number(scale, { digits: 6 })}`;
}

/** @param {Api.DataView} data */
function contentOf(data, credit) {
  const { features, target, target_term, design, scaled_target, shown, held_out } = data;
  const offset = design[0].length - data.terms.length;
  const derived = data.terms.map((term, j) => ({ term, read: (i) => design[i][j + offset] }))
    .filter(({ term }) => isScaled(term) || !features.some(({ name }) => name === term.name));
  if (isScaled(target_term)) derived.push({ term: target_term, read: (i) => scaled_target[i] });
  const given = [...features, target];
  const headings = [t("views.row"), ...given.map(({ label }) => label), ...derived.map(({ term }) => recipe(term))];
  const rows = shown.slice(0, Math.ceil(MOST_CELLS / (given.length + derived.length))).map((row, i) =>
    tableRow([
      inFull(row + 1) + (held_out[i] ? " ◦" : ""),
      ...given.map(({ values, categories }) => categories?.[values[i]] ?? number(values[i], { digits: 8 })),
      ...derived.map(({ read }) => number(read(i))),
    ], { kind: held_out[i] ? "held-out" : nothing })
  );
  const notes = [
    rows.length < data.rows && t("views.rows_listed", { listed: rows.length, rows: data.rows }),
    held_out.includes(true) && `◦ ${t("views.held_out")}`,
    !derived.length && t("views.unscaled"),
    credit,
  ];
  const footnote = html`<p class="footnote">${notes.filter(Boolean).join(" · ")}</p>`;
  return [scroller("views.table_description", figuresTable(headings, rows)), footnote];
}

/** @returns {Render} */
export function mount(panel) {
  const list = memo((data, credit) => render(contentOf(data, credit), panel));
  return ({ data, experiment: { problem } }) =>
    list(data, problem.dataset && datasets()?.find(({ id }) => id === problem.dataset)?.credit, language());
}
