// The ways in: a file, pasted cells, points by hand, or a built-in table.

import { ask, listing } from "../../api/channel.js";
import { config } from "../../core/config.js";
import { byId, h, takingFile } from "../../core/dom.js";
import { html } from "../../core/html.js";
import { t } from "../../core/i18n.js";
import { notifyRefusal } from "../../core/notices.js";
import { TABS } from "../../core/plugins.js";
import { read, runDataset } from "./draft.js";
import { drawPoints } from "./drawing.js";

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

const takeFile = takingFile((file) => read(file, file.name));

/** @param {Api.DatasetSummary} dataset */
function example({ id, title, description }) {
  const choose = () => ask("datasets/{id}", undefined, { id }).then(runDataset, notifyRefusal);
  return html`<button data-dataset=${id} @click=${choose}><strong>${title}</strong><span>${description}</span></button>`;
}

export function intake() {
  const offered = (datasets() ?? []).filter(({ id, suggested }) =>
    !Object.hasOwn(TABS, id) && !suggested.problem?.kind
  );
  return html`
    <section class="card intake" aria-label=${t("mydata.ways_in")}>
      <div class="dropzone">
        <strong>${t("mydata.drop")}</strong>
        <input id="file" type="file" hidden @change=${takeFile}>
        <button id="choose-file" class="primary" @click=${() => byId("file").click()}>${t("mydata.choose")}</button>
        <p class="footnote">${t("mydata.formats", { megabytes: MEGABYTES })}</p>
      </div>
      <label for=${box.id}>${t("mydata.paste")}</label>${box}
      <div class="buttons">
        <button id="read-pasted" @click=${() => read(new Blob([box.value]))}>${t("mydata.read_pasted")}</button>
        <button id="draw-points" @click=${drawPoints}>${t("mydata.draw")}</button>
      </div>
      <h2>${t("mydata.examples")}</h2>
      <div class="examples">${offered.map(example)}</div>
      <p class="footnote">${[...new Set(offered.map(({ credit }) => credit))].join(" ")}</p>
    </section>
  `;
}
