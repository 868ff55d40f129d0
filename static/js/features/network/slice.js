// The path on a slice of the landscape, along the path's own principal directions.

import { Channel } from "../../api/channel.js";
import { settingOf } from "../../api/picture.js";
import { Chart } from "../../chart/chart.js";
import { label, note } from "../../chart/marks.js";
import { levelBands, pathMarks, startMark } from "../../chart/terrain.js";
import { memo } from "../../core/frame.js";
import { t } from "../../core/i18n.js";

const channel = new Channel("slice");
let asked = null;
const ground = memo((/** @type {Api.PathSlice} */ { levels }) => levelBands(levels.map(({ rings }) => rings)));

/** @returns {Render} */
export function mount(panel) {
  const chart = new Chart("slice");
  panel.append(chart.element);

  return ({ experiment, run, step, dragging, network }) => {
    // A path that is still growing would turn the plane at every piece.
    const isWhole = !dragging && (!network.resume || network.isStopped);
    if (isWhole && asked !== run.theta) channel.want({ experiment: settingOf(experiment), path: asked = run.theta });
    const isCurrent = channel.fresh && asked === run.theta;
    chart.element.toggleAttribute("data-outdated", !isCurrent);
    if (!isCurrent) return;
    const { window, position, shares } = channel.answer;
    const axis = (range, i) => ({
      range,
      title: t("network.direction", { place: i + 1, share: Math.round(100 * shares[i]) }),
    });
    const count = run.theta[0].length;
    chart.draw({
      x: axis(window.x, 0),
      y: axis(window.y, 1),
      grid: false,
      marks: [
        ground(channel.answer),
        pathMarks({ ...run, points: position }, step),
        startMark(position[0]),
        label(position[0], t("plot.start"), { color: "path-ink", bold: true, gap: 12, optional: true }),
        note("top-right", t("plot.slice", { count }), { color: "muted" }),
      ],
      description: t("network.slice_description", { count }),
    });
  };
}
