// The table's first rows, where the target and the features are chosen.

import { config } from "../../core/config.js";
import { h, patch, setAttribute, setText, show } from "../../core/dom.js";
import { memo } from "../../core/frame.js";
import { language, number, t } from "../../core/i18n.js";
import { completeRows, defaultChoice, isIndex, isMostlyEmpty, withTarget } from "../../core/source.js";
import { change, draft } from "./draft.js";

const PREVIEW_ROWS = 8;

export const count = (value) => number(value, { digits: 9 });
export const keptRows = memo(completeRows);

function firstRows({ upload, names, columns, rows }) {
  const row = (_, i) => names.map((name) => number(columns.get(name)[i], { digits: 10 }));
  return upload?.preview.rows ?? Array.from({ length: Math.min(rows, PREVIEW_ROWS) }, row);
}

/** Why a column is no feature by default. */
function remarkOn(source, name) {
  if (isIndex(source, name)) return t("mydata.is_index");
  if (!source.columns.has(name)) return t("mydata.is_text");
  return isMostlyEmpty(source, name) ? t("mydata.is_sparse") : "";
}

const remarksOf = memo((source) => source.names.map((name) => remarkOn(source, name)));

function tableNodes(source, { target, features }) {
  const { names, columns } = source;
  const remarks = remarksOf(source, language());
  const roleOf = (name) => name === target ? "target" : features.includes(name) ? "feature" : "unused";
  const cell = (tag, name, content, more) => [tag, { class: roleOf(name), ...more }, content];
  const heading = (name, i) =>
    cell("th", name, [["span", { title: name }, name], ["small", {}, remarks[i]]], { scope: "col" });
  const inputs = (role, type) => {
    const input = (
      name,
      value,
    ) => ["input", { type, name: role, value, "aria-label": t(`mydata.as_${role}`, { name }) }];
    const cells = names.map((name, i) => cell("td", name, columns.has(name) ? [["label", {}, [input(name, i)]]] : []));
    return ["tr", { class: "choosing" }, [["th", { scope: "row" }, t(`mydata.${role}`)], ...cells]];
  };
  const row = (cells, i) => ["tr", {}, [
    ["th", { scope: "row" }, String(i + 1)],
    ...cells.map((text, j) => cell("td", names[j], text)),
  ]];
  return [
    ["thead", {}, [["tr", {}, [["td"], ...names.map(heading)]]]],
    ["tbody", {}, [inputs("target", "radio"), inputs("feature", "checkbox"), ...firstRows(source).map(row)]],
  ];
}

function choose({ target: input }) {
  const { source, choice } = draft;
  const chosen = source.names[input.value];
  if (input.name === "target") return change({ choice: withTarget(source, choice, chosen) });
  const features = source.names.filter((name) => name === chosen ? input.checked : choice.features.includes(name));
  change({ choice: { ...choice, features } });
}

/** Ticks every usable column, or none if some are ticked. */
function toggleAll() {
  const { source, choice } = draft;
  const usual = defaultChoice(source, config.limits.features);
  const all = [...usual.features, usual.target].filter((name) => name !== choice.target);
  change({ choice: { ...choice, features: choice.features.length ? [] : all } });
}

export function preview() {
  const table = h("table", { id: "preview", class: "figures", onchange: choose });
  const rows = h("p", { id: "rows-kept", role: "status" });
  const all = h("button", { id: "toggle-features", class: "small", onclick: toggleAll });
  const scroller = h("div", { class: "scroller", tabindex: 0, role: "group", label: "mydata.preview" }, table);
  const element = h("div", { class: "preview" }, scroller, h("div", { class: "tally" }, rows, all));

  const fill = memo((source, choice) => {
    patch(table, tableNodes(source, choice));
    for (const input of table.querySelectorAll("input")) {
      const name = source.names[input.value];
      input.checked = input.name === "target" ? name === choice.target : choice.features.includes(name);
      input.disabled = input.name === "feature" && name === choice.target;
    }
    const kept = keptRows(source, choice);
    const dropped = source.rows - kept;
    const sentences = [
      choice.features.length &&
      t("mydata.model_of", { target: choice.target, count: choice.features.length, name: choice.features[0] }),
      t("mydata.kept", { count: kept, rows: count(kept) }),
      dropped && t("mydata.dropped", { count: dropped, rows: count(dropped) }),
    ];
    setText(rows, sentences.filter(Boolean).join(" "));
    setAttribute(rows, "data-dropped", dropped > 0);
    setText(all, t(choice.features.length ? "mydata.untick_all" : "mydata.tick_all"));
    show(all, source.columns.size > 3);
  });

  function render() {
    show(element, draft.source);
    if (draft.source) fill(draft.source, draft.choice, language());
  }
  return { element, render };
}
