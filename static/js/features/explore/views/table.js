// The data beside its scaled form, which is what descent sees.

import { listing } from "../../../api/channel.js";
import { h, setText } from "../../../core/dom.js";
import { memo } from "../../../core/frame.js";
import { language, number, t } from "../../../core/i18n.js";
import { isScaled } from "../../../core/scaling.js";
import { scrollingTable } from "../../../ui/table.js";

const MOST_CELLS = 3000;
const datasets = listing("datasets");

const shownAs = (cell, digits) => typeof cell === "string" ? cell : number(cell, { digits });

function recipe({ name, shift, scale }) {
  const shifted = shift ? `(${name} ${shift > 0 ? "−" : "+"} ${number(Math.abs(shift), { digits: 6 })})` : name;
  return scale === 1 ? shifted.replace(/^\((.*)\)$/, "$1") : `${shifted} / ${number(scale, { digits: 6 })}`;
}

/** @returns {Render} */
export function mount(panel) {
  const { element, fill } = scrollingTable("views.table_description");
  const count = h("p", { class: "footnote" });
  panel.append(element, count);

  const list = memo((/** @type {Api.DataView} */ data, credit) => {
    const { features, target, target_term, design, scaled_target, shown, held_out } = data;
    const offset = design[0].length - data.terms.length;
    const derived = data.terms.map((term, j) => ({ term, read: (i) => design[i][j + offset] }))
      .filter(({ term }) => isScaled(term) || !features.some(({ name }) => name === term.name));
    if (isScaled(target_term)) derived.push({ term: target_term, read: (i) => scaled_target[i] });
    const columns = [
      ...[...features, target].map((
        { label, values, categories },
      ) => [label, (i) => categories?.[values[i]] ?? values[i]]),
      ...derived.map(({ term, read }) => [recipe(term), read]),
    ];
    const rows = shown.slice(0, Math.ceil(MOST_CELLS / columns.length)).map((row, i) => [
      { class: held_out[i] ? "held-out" : null },
      [
        number(row + 1, { digits: 9 }) + (held_out[i] ? " ◦" : ""),
        ...columns.map(([, read], j) => shownAs(read(i), j > features.length ? 4 : 8)),
      ],
    ]);
    fill([t("views.row"), ...columns.map(([heading]) => heading)], rows);
    const notes = [
      rows.length < data.rows && t("views.rows_listed", { listed: rows.length, rows: data.rows }),
      held_out.includes(true) && `◦ ${t("views.held_out")}`,
      !derived.length && t("views.unscaled"),
      credit,
    ];
    setText(count, notes.filter(Boolean).join(" · "));
  });
  return ({ data, experiment: { problem } }) =>
    list(data, problem.dataset && datasets()?.find(({ id }) => id === problem.dataset)?.credit, language());
}
