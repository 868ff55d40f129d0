// The Network tab's rows among the controls: its data, and its layers.

import { listing } from "../../api/channel.js";
import { setStopped } from "../../api/training.js";
import { config } from "../../core/config.js";
import { loadStyle } from "../../core/dom.js";
import { drawingOf, DRAWINGS, drawnData, pointsOf } from "../../core/drawing.js";
import { FIELDS } from "../../core/fields.js";
import { glyph, html, nothing, optionsOf, render } from "../../core/html.js";
import { t } from "../../core/i18n.js";
import { networkOn } from "../../core/openings.js";
import { settingAt } from "../../core/patch.js";
import { isNetwork } from "../../core/problems.js";
import { editExperiment, getSpace, patchExperiment } from "../../core/store.js";

await loadStyle("css/network.css");

const datasets = listing("datasets");
const NEW_LAYER = 4;
/** What was last drawn of each kind, so that a look at another set loses nothing. */
const drawn = new Map();

/** @param {Api.Experiment["problem"]} problem */
function sourceName(problem) {
  const drawing = drawingOf(problem);
  return problem.dataset ?? (drawing ? `draw_${drawing === DRAWINGS.curve ? "curve" : "classes"}` : "table");
}

/** Each as [name, title, its data fields]. @param {Api.Experiment["problem"]} problem */
function sourcesFor(problem) {
  const sets = (datasets() ?? []).filter(({ id, suggested }) => isNetwork(suggested) || id === problem.dataset);
  const drawings = Object.entries(DRAWINGS).map(([name, drawing]) => [
    `draw_${name}`,
    t(`network.draw_${name}`),
    () => drawnData(drawing, drawn.get(drawing) ?? drawing.points),
  ]);
  return [
    ...sets.map(({ id, title }) => [id, title, () => ({ dataset: id })]),
    ...drawings,
    ...(sourceName(problem) === "table" ? [["table", t("network.this_table"), () => problem]] : []),
    ["mydata", t("network.from_my_data"), () => ({ model: "linear", ...getSpace("mydata").experiment.problem })],
  ];
}

/** @param {View} view */
function dataRow({ space: { experiment: { problem } }, network, fresh }) {
  const sources = sourcesFor(problem);
  const choose = ({ target }) => editExperiment((now) => networkOn(sources[target.selectedIndex][2](), now));
  const reseed = () =>
    patchExperiment({ problem: { seed: settingAt(getSpace().experiment, "problem.seed") + 1 }, start: null });
  const isTraining = fresh && network?.resume;
  return html`
    <div class="row">
      <label for="network-data">${t("network.data")}</label>
      <div class="wide">
        <div class="field" data-path="problem">
          <select id="network-data" @change=${choose}>${optionsOf(sources, sourceName(problem))}</select>
        </div>
        <button id="stop-training" class="primary" ?hidden=${!isTraining}
          @click=${() => setStopped(!network.isStopped)}>
          ${t(network?.isStopped ? "network.go_on" : "network.stop")}
        </button>
        <button id="new-start" @click=${reseed}>
        ${glyph("renew")}<span>${t("network.new_start")}</span>
      </button>
      </div>
    </div>
  `;
}

/** A start that was given has the length of the old layers. A layer with no neuron goes. */
const reshape = (change) =>
  patchExperiment({
    problem: { hidden: change(settingAt(getSpace().experiment, "problem.hidden")).filter(Boolean) },
    start: null,
  });

function stepper(width, i) {
  const button = (name, by, sign) =>
    html`
      <button data-neurons=${name} aria-label=${t(`network.${name}_neuron`, { layer: i + 1 })}
        @click=${() => reshape((hidden) => hidden.with(i, hidden[i] + by))}>${sign}</button>
    `;
  return html`<div class="layer">${button("remove", -1, "−")}<output>${width}</output>${button("add", 1, "+")}</div>`;
}

/** @param {View} view */
function layersRow({ space: { experiment } }) {
  const hidden = settingAt(experiment, "problem.hidden");
  const activations = FIELDS["problem.activation"].choices.map((name) => [name, t(`network.${name}`)]);
  const layerButton = (name, change) =>
    html`
      <button id="${name}-layer" class="small" aria-label=${t(`network.${name}_layer`)}
        @click=${() => reshape(change)}>${t(`network.${name}_layer_short`)}</button>
    `;
  return html`
    <div class="row">
      <span class="label">${t("network.layers")}</span>
      <div class="wide" role="group" aria-label=${t("network.layers")}>
        ${hidden.length ? hidden.map(stepper) : html`<span class="footnote">${t("network.no_layer")}</span>`}
        ${hidden.length < config.limits.hidden_layers
          ? layerButton("add", (now) => [...now, now.at(-1) ?? NEW_LAYER])
          : nothing}
        ${hidden.length ? layerButton("remove", (now) => now.slice(0, -1)) : nothing}
      <select id="activation" aria-label=${t("network.activation")} ?disabled=${!hidden.length}
        @change=${({ target }) => patchExperiment({ problem: { activation: target.value } })}>
        ${optionsOf(activations, settingAt(experiment, "problem.activation"))}
      </select>
      </div>
    </div>
  `;
}

/** @returns {Render} */
export function mount(row) {
  row.className = "network-rows";
  return (view) => {
    if (!isNetwork(view.space.experiment)) return render(nothing, row);
    const { problem } = view.space.experiment;
    const drawing = drawingOf(problem);
    if (drawing) drawn.set(drawing, pointsOf(drawing, problem.table));
    render([dataRow(view), layersRow(view)], row);
  };
}
