// Choosing a chart, and saving it.

import { currentView } from "../../api/view.js";
import { h, patch, show } from "../../core/dom.js";
import { t } from "../../core/i18n.js";
import { download } from "../../ui/dialog.js";
import { gifOf, pictures, pngOf, sourceOf, svgOf } from "./pictures.js";

export function mount(panel, { say, attempt }) {
  let offered, visit, recording;
  const choice = h("select", { id: "share-chart", label: "share.chart" });
  const dark = h("input", { id: "share-dark", type: "checkbox" });
  const preview = h("img", { class: "preview", alt: "" });
  const chosen = () => offered[choice.selectedIndex];
  const theme = () => dark.checked ? "dark" : "light";

  const saver = (extension, type, make) => {
    const onclick = () =>
      attempt(async () => {
        const name = `descent-${chosen().name}.${extension}`;
        download(name, await make(chosen(), theme()), type);
        say(t("share.saved", { name }));
      });
    return h("button", { id: `share-${extension}`, t: `share.${extension}`, onclick });
  };
  const [svg, gif] = [saver("svg", "image/svg+xml", svgOf), saver("gif", "image/gif", record)];
  const savers = h("div", { class: "buttons" }, saver("png", "image/png", pngOf), svg, gif);
  const progress = h("progress", { label: "share.recording" });
  const cancel = h("button", { id: "share-cancel", t: "app.cancel", onclick: () => recording.abort() });
  const busy = h("div", { class: "buttons", hidden: true }, progress, cancel);
  const settings = h(
    "fieldset",
    { class: "line" },
    choice,
    h("label", { class: "check" }, dark, h("span", { t: "share.dark" })),
  );

  function showRecording(isOn) {
    show(savers, !isOn);
    show(busy, isOn);
    settings.disabled = isOn;
    (isOn ? cancel : gif).focus();
  }

  async function record(picture, theme) {
    if (!currentView().showsPath) throw new Error(t("share.path_hidden"));
    recording = new AbortController();
    progress.value = 0;
    showRecording(true);
    const signal = AbortSignal.any([recording.signal, visit]);
    return await gifOf(picture, theme, signal, (share) => progress.value = share).finally(() => showRecording(false));
  }

  async function showChosen() {
    const picture = chosen();
    svg.disabled = gif.disabled = dark.disabled = !picture.chart;
    const source = await sourceOf(picture, theme());
    if (picture === chosen()) Object.assign(preview, { src: source, alt: picture.title });
  }

  choice.onchange = dark.onchange = () => attempt(showChosen);
  const content = h("div", { class: "section" }, settings, preview, savers, busy);
  panel.append(content);

  return async (signal) => {
    [offered, visit] = [pictures(), signal];
    show(content, offered.length);
    if (!offered.length) throw new Error(t("share.no_chart"));
    patch(choice, offered.map(({ name, title }) => ["option", { value: name }, title]));
    await showChosen();
  };
}
