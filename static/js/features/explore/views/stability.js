// The (η, β) plane of momentum: where it converges, and how fast. A click tries that pair.

import { Channel } from "../../../api/channel.js";
import { methodOf } from "../../../api/optimizers.js";
import { zip } from "../../../api/runs.js";
import { Chart } from "../../../chart/chart.js";
import { dots, label, line, note } from "../../../chart/marks.js";
import { levelBands } from "../../../chart/terrain.js";
import { h, setAttribute } from "../../../core/dom.js";
import { memo } from "../../../core/frame.js";
import { number, t } from "../../../core/i18n.js";
import { clamp, roundTo } from "../../../core/numbers.js";
import { settingAt } from "../../../core/patch.js";
import { patchExperiment } from "../../../core/store.js";
import { rhoText } from "./readouts.js";

const choose = (learning_rate, momentum) => patchExperiment({ optimizer: { learning_rate, momentum } });

/** @returns {Render} */
export function mount(panel) {
  const channel = new Channel("stability");
  const onPick = ([rate, momentum]) =>
    rate > 0 && choose(roundTo(rate, 3), clamp(Math.round(100 * momentum), 0, 99) / 100);
  const chart = new Chart("stability", { onPick });
  const onclick = () => choose(channel.answer.best.learning_rate, channel.answer.best.momentum);
  const takeBest = h("button", { id: "best-pair", class: "small", t: "views.best_pair", onclick });
  const bands = memo(({ levels }) => levelBands(levels.map(({ rings }) => rings), { tint: 0.6 }));
  panel.append(chart.element, takeBest);

  return ({ experiment, space, run, dragging }) => {
    const { problem, validation } = experiment;
    if (!dragging) channel.want({ experiment: { problem, validation, optimizer: { method: methodOf(experiment) } } });
    const map = channel.answer;
    panel.classList.toggle("stale", !channel.fresh);
    setAttribute(takeBest, "disabled", !channel.fresh);
    if (!map) return;
    const here = [run.analysis.learning_rate, settingAt(space.experiment, "optimizer.momentum")];
    const best = [map.best.learning_rate, map.best.momentum];
    const unstableCorner = map.max_learning_rate.at(-1) < map.max_learning_rate[0] ? "top-right" : "bottom-right";
    const figures = { rate: best[0], momentum: best[1], rho: map.best.rho };
    chart.draw({
      x: { range: [0, map.learning_rate.at(-1)], title: t("views.rate_axis") },
      y: { range: [0, 1], title: t("views.momentum_axis") },
      grid: false,
      marks: [
        bands(map),
        line(zip(map.max_learning_rate, map.momentum), { color: "bad", width: 1.5 }),
        note(unstableCorner, t("controls.zone_diverges"), { color: "bad", bold: true }),
        label(here, `ρ = ${rhoText(run)}`, { color: "path-ink", bold: true, gap: 11 }),
        label(best, t("views.best_rho", { rho: number(map.best.rho, { digits: 3, limit: 1 }) }), {
          sides: ["left", "below", "above"],
          gap: 11,
        }),
        dots([here], { color: "path", size: 7 }),
        dots([best], { shape: "star", size: 5 }),
      ],
      description: t("views.stability_description", figures),
    });
  };
}
