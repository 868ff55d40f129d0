// Pinned runs on the main plot.

import { pinName } from "../../../api/optimizers.js";
import { upTo } from "../../../api/runs.js";
import { label } from "../../../chart/marks.js";
import { pathMarks } from "../../../chart/terrain.js";

const EARLY_STEPS = 16; // later, the runs are too close to name apart

/**
 * Runs end on top of each other, so each is named at the early step where it is furthest from the rest.
 * @param {Run} run
 */
function loneliestStep(run, others, { x, y }) {
  const crowd = others.flatMap(({ points }) => points.slice(0, 2 * EARLY_STEPS));
  const [width, height] = [x[1] - x[0], y[1] - y[0]];
  let best = { step: run.step[0], room: -1 };
  run.points.slice(1, EARLY_STEPS).forEach(([a, b], i) => {
    if (a < x[0] || a > x[1] || b < y[0] || b > y[1]) return;
    let room = Infinity;
    for (const point of crowd) room = Math.min(room, ((a - point[0]) / width) ** 2 + ((b - point[1]) / height) ** 2);
    if (room > best.room) best = { step: run.step[i + 1], room };
  });
  return best.step;
}

/** @param {View} view */
export function marks({ pins, space, step, landscape, run: current }) {
  const drawn = pins.filter(({ run }) => run);
  return drawn.map(({ pin, run, color, dash, isCurrent }) => {
    const others = [...drawn.map((other) => other.run), ...(isCurrent ? [] : [current])].filter((other) =>
      other !== run
    );
    const at = upTo(run, run.points, Math.min(step, loneliestStep(run, others, landscape.window))).at(-1);
    const sides = at[0] < run.points.at(-1)[0] ? ["left", "above", "right"] : ["right", "above", "left"];
    return [
      !isCurrent && pathMarks(run, step, { color, width: 2, dash, dotted: false }),
      step > 0 &&
      label(at, pinName(pin, { space, pins }), { color: isCurrent ? "path-ink" : color, bold: true, sides }),
    ];
  });
}
