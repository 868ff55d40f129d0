// The ways in: a file, pasted cells, points by hand, or a built-in table.

import { listing, perform } from "../../api/channel.js";
import { request } from "../../api/client.js";
import { config } from "../../core/config.js";
import { h, patch, setText } from "../../core/dom.js";
import { t } from "../../core/i18n.js";
import { notifyRefusal } from "../../core/notices.js";
import { OPENINGS } from "../../core/openings.js";
import { TABS } from "../../core/plugins.js";
import { openSpace } from "../../core/store.js";
import { close, read, runDataset, TAB } from "./draft.js";

export const MEGABYTES = config.limits.file_bytes / 2 ** 20;
// A browser takes seconds to lay out a longer text in a box.
const MOST_SHOWN_CHARACTERS = 200_000;

export const datasets = listing("datasets");
const box = h("textarea", { id: "pasted", wrap: "off", spellcheck: "false", autocapitalize: "off" });

export function paste(text) {
  box.value = text.length <= MOST_SHOWN_CHARACTERS ? text : "";
  read(new Blob([text]));
}

box.onpaste = (event) => {
  const replacesAll = box.selectionEnd - box.selectionStart === box.value.length;
  const text = event.clipboardData.getData("text/plain");
  if (!replacesAll || !text) return;
  event.preventDefault();
  paste(text);
};

function filePicker() {
  const input = h("input", { id: "file", type: "file", hidden: true });
  input.onchange = () => {
    const [file] = input.files;
    if (file) read(file, file.name);
    input.value = ""; // or the same file, corrected, could not be chosen again
  };
  return [
    input,
    h("button", { id: "choose-file", class: "primary", t: "mydata.choose", onclick: () => input.click() }),
  ];
}

function drawPoints() {
  openSpace(TAB, OPENINGS[TAB]);
  close();
}

export function intake() {
  const [formats, credit] = [h("p", { class: "footnote" }), h("p", { class: "footnote" })];
  const examples = h("div", { class: "examples" });
  examples.onclick = ({ target }) => {
    const id = target.closest("button")?.dataset.dataset;
    if (id) perform((signal) => request("datasets/{id}", undefined, signal, { id })).then(runDataset, notifyRefusal);
  };
  const element = h(
    "section",
    { class: "card intake", label: "mydata.ways_in" },
    h("div", { class: "dropzone" }, h("strong", { t: "mydata.drop" }), filePicker(), formats),
    h("label", { for: box.id, t: "mydata.paste" }),
    box,
    h(
      "div",
      { class: "buttons" },
      h("button", { id: "read-pasted", t: "mydata.read_pasted", onclick: () => read(new Blob([box.value])) }),
      h("button", { id: "draw-points", t: "mydata.draw", onclick: drawPoints }),
    ),
    h("h2", { t: "mydata.examples" }),
    examples,
    credit,
  );

  function render() {
    setText(formats, t("mydata.formats", { megabytes: MEGABYTES }));
    const offered = (datasets() ?? []).filter(({ id }) => !Object.hasOwn(TABS, id));
    patch(
      examples,
      offered.map(({ id, title, description }) => ["button", { type: "button", "data-dataset": id }, [
        ["strong", {}, title],
        ["span", {}, description],
      ]]),
    );
    setText(credit, [...new Set(offered.map((dataset) => dataset.credit))].join(" "));
  }
  return { element, render };
}
