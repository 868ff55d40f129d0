// The map of which minimum each start reaches.

import { Channel } from "../../../api/channel.js";
import { windowOf } from "../../../api/picture.js";
import { band, box, dots, note } from "../../../chart/marks.js";
import { memo } from "../../../core/frame.js";
import { t } from "../../../core/i18n.js";
import { coordinatesOf } from "../../../core/patch.js";
import { placeOf } from "./local.js";

const COLORS = 6;
const ESCAPES = -2;
const channel = new Channel("basins");

/** The cell round the i-th of evenly spaced values, to the cell round the j-th. */
const cells = (values, i, j) => [values[i] - (values[1] - values[0]) / 2, values[j] + (values[1] - values[0]) / 2];

/** Each run of equal cells in a row is one rectangle. */
const painted = memo((/** @type {Api.Basins} */ { x, y, minima, basin }, window) => {
  const regions = new Map();
  basin.forEach((row, r) => {
    for (let from = 0, to = 0; from < row.length; from = ++to) {
      while (row[to + 1] === row[from]) to++;
      if (!regions.has(row[from])) regions.set(row[from], []);
      regions.get(row[from]).push(box(cells(x, from, to), y.length ? cells(y, r, r) : window.y));
    }
  });
  const colorOf = (index) => `basin-${index % COLORS + 1}`;
  return [
    minima.map((_, i) =>
      regions.has(i) && band(regions.get(i), { color: colorOf(i), opacity: y.length ? 0.42 : 0.25 })
    ),
    regions.has(ESCAPES) && band(regions.get(ESCAPES), { color: "ink", opacity: 0.3 }),
    minima.map((minimum, i) => dots([placeOf(minimum)], { color: colorOf(i), size: minima.length > COLORS ? 7 : 11 })),
  ];
});

/** @param {View} view */
export function marks({ experiment, descent, landscape, dragging }) {
  const optimizer = { ...experiment.optimizer, learning_rate: descent.analysis.learning_rate };
  if (!dragging) channel.want({ experiment: { problem: experiment.problem, optimizer }, window: windowOf(landscape) });
  if (channel.error) return note("top-left", channel.error.message, { color: "bad" });
  if (!channel.answer || coordinatesOf(channel.input.experiment) !== coordinatesOf(experiment)) return [];
  const leftOut = channel.answer.basin.some((row) => row.some((index) => index < 0));
  return [
    painted(channel.answer, landscape.window),
    note("top-left", t("plot.basins_key")),
    leftOut && note("top-left", t("plot.basins_rest"), { color: "muted" }),
  ];
}
