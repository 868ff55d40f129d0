// A table of figures that scrolls under its heading.

import { h, patch } from "../core/dom.js";

/** `name` is a catalogue key. `fill(headings, rows)` takes rows as [attributes, cells]; a row's first cell heads it. */
export function scrollingTable(name) {
  const table = h("table", { class: "figures" });
  const element = h("div", { class: "scroller", tabindex: 0, role: "group", label: name }, table);
  const cell = (content, i) => i ? ["td", {}, content] : ["th", { scope: "row" }, content];
  const fill = (headings, rows) =>
    patch(table, [
      ["thead", {}, [["tr", {}, headings.map((text) => ["th", { scope: "col" }, text])]]],
      ["tbody", {}, rows.map(([attributes, cells]) => ["tr", attributes, cells.map(cell)])],
    ]);
  return { element, fill };
}
