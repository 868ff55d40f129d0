// The map of which minimum each start reaches.

import { Channel } from "../../../api/channel.js";
import { scheduleOf } from "../../../api/optimizers.js";
import { windowOf } from "../../../api/picture.js";
import { plottedAt } from "../../../api/runs.js";
import { band, box, dots, note } from "../../../chart/marks.js";
import { memo } from "../../../core/frame.js";
import { t } from "../../../core/i18n.js";
import { coordinatesOf } from "../../../core/patch.js";

const COLORS = 6; // --basin-1 to --basin-6
const ESCAPES = -2;
const channel = new Channel("basins");

/** The cell round the i-th of evenly spaced values, to the cell round the j-th. */
const cells = (values, i, j) => [values[i] - (values[1] - values[0]) / 2, values[j] + (values[1] - values[0]) / 2];

/** A thin strip halfway between two neighbouring values. */
const between = (values, i, j) => [0.38, 0.62].map((share) => values[i] + share * (values[j] - values[i]));

/** The pairs of cells side by side, or one above the other, that lead to different ends, as [row, column] twice. */
const bordersOf = (basin) =>
  basin.flatMap((row, r) =>
    row.flatMap((end, c) =>
      [[r, c + 1], [r + 1, c]].filter(([s, d]) => (basin[s]?.[d] ?? end) !== end).map((other) => [r, c, ...other])
    )
  );

/** For each minimum, the colour that it shares the least border with; of equals, the next in turn. */
function colorsOf(count, basin, borders) {
  const neighbours = Array.from({ length: count }, () => []);
  for (const [r, c, s, d] of borders) {
    neighbours[basin[r][c]]?.push(basin[s][d]);
    neighbours[basin[s][d]]?.push(basin[r][c]);
  }
  const colors = [];
  neighbours.forEach((others, i) => {
    const shared = (color) => others.filter((other) => colors[other] === color).length;
    colors.push(
      Array.from({ length: COLORS }, (_, j) => (i + j) % COLORS).reduce((a, b) => shared(b) < shared(a) ? b : a),
    );
  });
  return colors.map((color) => `basin-${color + 1}`);
}

/** Each run of equal cells in a row is one rectangle. */
const painted = memo((/** @type {Api.Basins} */ { x, y, minima, basin }, window) => {
  const rows = (i, j) => y.length ? cells(y, i, j) : window.y;
  const regions = new Map();
  basin.forEach((row, r) => {
    for (let from = 0, to = 0; from < row.length; from = ++to) {
      while (row[to + 1] === row[from]) to++;
      if (!regions.has(row[from])) regions.set(row[from], []);
      regions.get(row[from]).push(box(cells(x, from, to), rows(r, r)));
    }
  });
  const borders = bordersOf(basin);
  const colors = colorsOf(minima.length, basin, borders);
  const edges = borders.map(([r, c, s, d]) =>
    r === s ? box(between(x, c, d), rows(r, r)) : box(cells(x, c, c), between(y, r, s))
  );
  const size = minima.length > COLORS ? 7 : 11;
  return [
    minima.map((_, i) => regions.has(i) && band(regions.get(i), { color: colors[i], opacity: y.length ? 0.42 : 0.25 })),
    regions.has(ESCAPES) && band(regions.get(ESCAPES), { color: "ink", opacity: 0.3 }),
    edges.length > 0 && band(edges, { color: "surface", opacity: 0.9 }),
    minima.map(({ position, cost }, i) => dots([plottedAt(position, cost)], { color: colors[i], size })),
  ];
});

/** @param {View} view */
export function marks({ experiment, descent, landscape, dragging }) {
  const optimizer = { ...experiment.optimizer, learning_rate: descent.analysis.learning_rate };
  // Of the schedules, only a cosine depends on the run's length.
  const steps = scheduleOf(experiment).kind === "cosine" ? experiment.steps : undefined;
  const everywhere = { problem: experiment.problem, optimizer, steps };
  if (!dragging) channel.want({ experiment: everywhere, window: windowOf(landscape) });
  if (channel.error) return note("top-left", channel.error.message, { color: "bad" });
  if (!channel.answer || coordinatesOf(channel.input.experiment) !== coordinatesOf(experiment)) return [];
  const leftOut = channel.answer.basin.some((row) => row.some((index) => index < 0));
  return [
    painted(channel.answer, landscape.window),
    note("heading", t("plot.basins_key")),
    leftOut && note("top-left", t("plot.basins_rest"), { color: "muted" }),
  ];
}
