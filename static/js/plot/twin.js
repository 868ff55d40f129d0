// Raw and standardised, side by side: the other of the two, with its own best step, beside the main plot.

import { pictureChannel } from "../api/picture.js";
import { indexAt, runOf } from "../api/runs.js";
import { Chart } from "../chart/chart.js";
import { rescaled, scalingOf } from "../controls/scaling.js";
import { byId, h, patch, setAttribute, show } from "../dom.js";
import { memo } from "../frame.js";
import { number, t } from "../i18n.js";
import { mergePatch } from "../state/patch.js";
import { groundMarks, landscapeFigure, minimumLabel, minimumMark, pathMarks, startMark } from "./terrain.js";

function caption(experiment, { analysis, verdict }, concealed) {
  const name = t(`options.scaling_${scalingOf(experiment)}`);
  const figures = `κ = ${number(analysis.condition, { digits: 3 })} · η = ${
    number(analysis.learning_rate, { digits: 3 })
  }`;
  return ["p", {}, [["strong", {}, name], ["span", {}, figures], [
    "span",
    { class: "fate" },
    concealed.verdict ? "" : verdict.title,
  ]]];
}

export function mount() {
  const channel = pictureChannel();
  const chart = new Chart("twin");
  const captions = h("div", { class: "captions" });
  const ground = memo(groundMarks);
  byId("plots").append(captions, chart.element);

  return ({ space, state, experiment, data, run, step, dragging }) => {
    if (!run && space.twin) return;
    const isOn = space.twin && data !== null;
    const isRaw = isOn && scalingOf(experiment) === "none";
    setAttribute(byId("plots"), "data-twin", isOn && (isRaw ? "after" : "before"));
    show(chart.element, isOn);
    show(captions, isOn);
    if (!isOn) return channel.stop();
    const other = mergePatch(experiment, {
      ...rescaled(experiment, "scaling", isRaw ? "standard" : "none"),
      predict: null,
    });
    if (!dragging && chart.aspect) {
      channel.want({ tab: state.tab, experiment: other, window: null, aspect: chart.aspect });
    }
    if (channel.answer?.tab !== state.tab) return;

    const { landscape, descent } = channel.answer;
    const twin = runOf(descent);
    const until = space.step === null && !state.concealed.path ? Infinity : step;
    chart.draw(landscapeFigure(landscape, twin, indexAt(twin, until), [
      ground(landscape, landscape.ellipses),
      pathMarks(twin, until),
      startMark(twin.points[0]),
      minimumMark(landscape, twin),
      minimumLabel(landscape, twin),
    ]));
    const both = [caption(experiment, run, state.concealed), caption(channel.answer.experiment, twin, state.concealed)];
    patch(captions, isRaw ? both : both.reverse());
  };
}
