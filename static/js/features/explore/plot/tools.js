// The bar above the main plot.

import { isPlainDescent, scheduleOf, summaryOf } from "../../../api/optimizers.js";
import { currentView, pinOf } from "../../../api/view.js";
import { byId, setAttribute, setText, show } from "../../../core/dom.js";
import { redrawNow } from "../../../core/frame.js";
import { glyph, html, nothing, render } from "../../../core/html.js";
import { t } from "../../../core/i18n.js";
import { inTurn } from "../../../core/safari.js";
import { MAX_PINS } from "../../../core/shape.js";
import { getSpace, getState, update, updateSpace } from "../../../core/store.js";
import { mainViews, makeMain, openSide } from "../../../ui/shell/arrangement.js";
import { plot, zoomTo } from "./plot.js";

const loadViewMenu = inTurn(() => import("../../../ui/shell/view-menu.js"));

function zoomBy(factor) {
  const scaled = ([low, high]) => [-1, 1].map((side) => (low + high) / 2 + side * factor * (high - low) / 2);
  zoomTo({ x: scaled(plot.window.x), y: scaled(plot.window.y) });
}

const isLarge = (id) => (view) => mainViews(view).includes(id);
/** @param {View} view */
const lacksPlot = (view) => !isLarge("plot")(view) && openSide(view) !== "plot";

/** @param {View} view */
const isZoomable = ({ landscape }) => landscape;

function toggleBasins() {
  const view = currentView();
  updateSpace({ basins: !view.space.basins || lacksPlot(view) });
  if (lacksPlot(view)) makeMain(view, ["plot"]);
}

/** @typedef {(view: View) => any} Test
 * @type {Record<string, {run: (event: Event) => void, worded?: boolean, applies?: Test, pressed?: Test, disabled?: Test}>} */
const TOOLS = {
  pin: {
    worded: true,
    run: () => updateSpace({ pins: [...getSpace().pins, pinOf(currentView())], side: "compare" }),
    disabled: (view) =>
      view.space.pins.length >= MAX_PINS || view.error !== null || view.pins.some((pin) => pin.isCurrent),
  },
  basins: {
    worded: true,
    applies: ({ landscape }) => landscape?.formula,
    pressed: (view) => view.space.basins && !lacksPlot(view),
    run: toggleBasins,
  },
  surface: {
    worded: true,
    applies: ({ landscape }) => landscape?.dimension > 1,
    pressed: isLarge("surface"),
    run: () => makeMain(currentView(), [isLarge("surface")(currentView()) ? "plot" : "surface"]),
  },
  views: {
    worded: true,
    run: ({ currentTarget }) => loadViewMenu().then((menu) => menu.openViewMenu(currentTarget)),
  },
  reframe: { run: () => updateSpace({ window: null }), applies: ({ space }) => space.window },
  zoom_in: { run: () => zoomBy(1 / 2), applies: isZoomable, disabled: lacksPlot },
  zoom_out: { run: () => zoomBy(2), applies: isZoomable, disabled: lacksPlot },
};

/** The folded options that are at work, so that a closed drawer hides nothing. @param {Api.Experiment} experiment */
function summary(experiment) {
  const { problem, optimizer, batch, stop, validation } = experiment;
  return [
    !isPlainDescent(experiment) && summaryOf(experiment)?.title,
    batch && t("plot.with_batch", { count: batch.size }),
    scheduleOf(experiment).kind !== "constant" && t("plot.with_schedule"),
    optimizer?.clip_norm && t("plot.with_clipping"),
    optimizer?.gradient_noise && t("plot.with_noise"),
    (problem.init_scale ?? 1) !== 1 && t("plot.with_init_scale", { scale: problem.init_scale }),
    problem.degree > 1 && t("plot.with_degree", { degree: problem.degree }),
    problem.ridge > 0 && t("plot.with_ridge", { ridge: problem.ridge }),
    problem.loss !== undefined && problem.loss !== "mse" && `J = ${t(`options.loss_${problem.loss}`)}`,
    problem.intercept === false && t("plot.without_intercept"),
    validation && t("plot.with_validation"),
    Object.keys(stop ?? {}).length > 0 && t("plot.with_stop"),
  ].filter(Boolean).join(" · ");
}

/** @param {View} view */
function buttonOf(name, view) {
  const { run, worded, applies, pressed, disabled } = TOOLS[name];
  const [hint, isReady] = [t(`plot.${name}_hint`), view.run !== null];
  return html`
    <button class=${worded ? "plain" : "plain square"} data-tool=${name} aria-label=${hint} title=${hint} @click=${run}
      ?hidden=${applies && !(isReady && applies(view))} ?disabled=${!isReady || disabled?.(view)}
      aria-pressed=${isReady && pressed ? pressed(view) : nothing}>
      ${glyph(name)}${worded && html`<span>${t(`plot.${name}`)}</span>`}
    </button>
  `;
}

/** @returns {Render} */
export function mountTools() {
  byId("open-options").onclick = () => {
    update({ options: !getState().options }, { replace: true });
    redrawNow();
    byId("close-options").focus({ preventScroll: true }); // has no effect when the drawer has just closed
  };

  return (view) => {
    const { experiment } = view.space;
    show(byId("options"), view.state.options && experiment);
    setAttribute(byId("open-options"), "aria-expanded", view.state.options);
    setText(byId("options-summary"), experiment ? summary(experiment) : "");
    render(Object.keys(TOOLS).map((name) => buttonOf(name, view)), byId("tools"));
  };
}
