// Starts the page: one state in, one view out, at most once a frame.

import { mountLearningRate } from "./controls/learning-rate.js";
import { mountPlayer } from "./controls/player.js";
import { mountStepCount } from "./controls/step-count.js";
import { onFrame, redrawNow } from "./frame.js";
import { mountPlot, plot } from "./plot/plot.js";
import { mountTools } from "./plot/tools.js";
import { EXTENSIONS, TABS } from "./registry.js";
import { mountHeader } from "./shell/header.js";
import { isMounted, renderEntry } from "./shell/lazy.js";
import { mountProblem } from "./shell/problem.js";
import { mountSides } from "./shell/sides.js";
import { renderStatus } from "./shell/status.js";
import { followAddress } from "./state/address.js";
import { refreshView } from "./view.js";
import { mountCost } from "./views/cost.js";
import { mountReadouts } from "./views/readouts.js";
import { mountVerdict } from "./views/verdict.js";

const controls = [mountHeader(), mountProblem(), mountLearningRate(), mountStepCount(), mountPlayer(), mountTools()];
const pictures = [mountPlot(), mountVerdict(), mountReadouts(), mountCost(), mountSides()];
let aspect = 1.5;

function render() {
  aspect = plot.aspect ?? aspect;
  const view = refreshView(aspect);
  for (const control of controls) control(view);
  for (const entry of Object.values(EXTENSIONS)) if (isMounted(entry) || entry.applies(view)) renderEntry(entry, view);
  if (view.run) pictures.forEach((picture) => picture(view));
  renderStatus(view);
}

await followAddress(Object.keys(TABS));
onFrame(render);
redrawNow();
