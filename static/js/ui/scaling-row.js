// A regression's row: the scaling switch, with κ before and after.

import { glyph, html, render } from "../core/html.js";
import { number, t } from "../core/i18n.js";
import { mergePatch } from "../core/patch.js";
import { rescaled, scalingOf } from "../core/scaling.js";
import { editExperiment, getSpace, updateSpace } from "../core/store.js";

const CHOICES = ["none", "center", "minmax", "standard"];

const figure = (value) => number(value, { digits: value >= 1e7 ? 2 : 3 });
const toggleTwin = () => updateSpace({ twin: !getSpace().twin, main: ["plot"] });

/** @param {View} view */
export function scalingRow({ space, data, experiment }) {
  const choice = (scaling) => {
    const choose = () => editExperiment((now) => mergePatch(now, rescaled(now, "scaling", scaling)));
    const [isOn, name] = [scaling === scalingOf(space.experiment), t(`options.scaling_${scaling}`)];
    return html`<button data-scaling=${scaling} aria-pressed=${isOn} @click=${choose}>${name}</button>`;
  };
  const before = data && scalingOf(experiment) !== "none" ? `${figure(data.raw_condition)} → ` : "";
  const condition = data && html`κ&nbsp;=&nbsp;${before}<strong>${figure(data.condition)}</strong>`;
  return html`
    <span class="label">${t("controls.scaling")}</span>
    <div class="wide">
      <div class="segments" role="group" aria-label=${t("controls.scaling")}>${CHOICES.map(choice)}</div>
      <output class="condition" aria-live="off" title=${t("controls.condition_hint")}>${condition}</output>
    </div>
    <button class="extra" data-tool="twin" aria-pressed=${space.twin} @click=${toggleTwin}>
      ${glyph("twin")}<span>${t("controls.twin")}</span>
    </button>
  `;
}

/** @returns {Render} */
export const mount = (row) => (view) => view.space.experiment && render(scalingRow(view), row);
