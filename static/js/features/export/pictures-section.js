// Choosing a chart, and saving it.

import { currentView } from "../../api/view.js";
import { byId } from "../../core/dom.js";
import { html, optionsOf, textButton } from "../../core/html.js";
import { t } from "../../core/i18n.js";
import { download } from "../../ui/dialog.js";
import { gifOf, imageAddress, pictures, pngOf, svgOf } from "./pictures.js";

export async function prepare({ say, attempt, draw, signal }) {
  const offered = pictures();
  if (!offered.length) throw new Error(t("share.no_chart"));
  let [picture, theme, preview] = [offered[0], "light", await imageAddress(offered[0], "light")];
  /** @type {{stopper: AbortController, progress: number} | null} */
  let recording = null;

  async function choose(newPicture, newTheme) {
    [picture, theme] = [newPicture, newTheme];
    const source = await imageAddress(picture, theme);
    if (picture === newPicture) preview = source;
    draw();
  }
  const onChart = ({ target }) => attempt(() => choose(offered[target.selectedIndex], theme));
  const onDark = ({ target }) => attempt(() => choose(picture, target.checked ? "dark" : "light"));

  function setRecording(value) {
    recording = value;
    draw();
    byId(recording ? "share-cancel" : "share-gif")?.focus();
  }

  async function record() {
    if (!currentView().showsPath) throw new Error(t("share.path_hidden"));
    setRecording({ stopper: new AbortController(), progress: 0 });
    const stopped = AbortSignal.any([recording.stopper.signal, signal]);
    return await gifOf(picture, theme, stopped, (share) => recording.progress = share).finally(() =>
      setRecording(null)
    );
  }

  function saver(extension, type, make, disabled) {
    const save = async () => say(download(`descent-${picture.name}.${extension}`, await make(picture, theme), type));
    return textButton(`share-${extension}`, `share.${extension}`, () => attempt(save), { disabled });
  }
  const savers = () => [
    saver("png", "image/png", pngOf),
    saver("svg", "image/svg+xml", svgOf, !picture.chart),
    saver("gif", "image/gif", record, !picture.chart),
  ];
  const progress = () => [
    html`<progress aria-label=${t("share.recording")} .value=${recording.progress}></progress>`,
    textButton("share-cancel", "app.cancel", () => recording.stopper.abort()),
  ];
  return () =>
    html`
      <fieldset class="line" ?disabled=${recording}>
        <select id="share-chart" aria-label=${t("share.chart")} @change=${onChart}>
          ${optionsOf(offered.map(({ name, title }) => [name, title]), picture.name)}
        </select>
        <label class="check">
          <input id="share-dark" type="checkbox" ?disabled=${!picture.chart} @change=${onDark}>${t("share.dark")}
        </label>
      </fieldset>
      <img class="preview" src=${preview} alt=${picture.title}>
      <div class="buttons">${recording ? progress() : savers()}</div>
    `;
}
