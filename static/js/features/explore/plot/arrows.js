// Why the next step goes where it goes: the gradient, what momentum carries over, and their sum.

import { roundStep } from "../../../chart/axes.js";
import { arrow, label, note } from "../../../chart/marks.js";
import { brief, t } from "../../../core/i18n.js";
import { extent } from "../../../core/numbers.js";

// Lengths, as shares of the window.
const SHORTEST = 0.13; // under this, heads and labels would cover the arrows
const ENLARGED = 0.26;
const UPHILL = 0.2;
const MOST_SCALES = 4; // more lines would cover the plot

const opposite = (move) => move.map((value) => -value);
const sum = (a, b, factor = 1) => a.map((value, i) => value + factor * (b[i] ?? 0));

/** One line for each parameter's own step size; with many, their range. */
function scaleNotes(scales, names) {
  const [low, high] = extent(scales).map((scale) => brief(scale));
  const lines = scales.length > MOST_SCALES
    ? [t("stage.scales", { low, high })]
    : scales.map((scale, i) => t("stage.scale", { name: names[i], scale: brief(scale) }));
  return lines.map((text) => note("top-left", text, { color: "run-2", bold: true }));
}

/** @param {View} view */
export function marks({ run, space, index: shown, landscape: { window, equal_axes }, showsPath }) {
  const { gradient_arrow, step_arrow, pull_arrow, momentum_arrow, scales } = run.descent?.details ?? {};
  // A finished run's last steps are too short to see. It shows its first, or the first that has momentum.
  const index = space.step === null ? Math.min(shown, momentum_arrow ? 1 : 0) : shown;
  if (!showsPath || !step_arrow?.[index]?.every(Number.isFinite)) return [];
  const here = run.points[index];
  const spans = [window.x, window.y].map(([low, high]) => high - low);
  const [uphill, step, pull, carried] = [gradient_arrow, step_arrow, pull_arrow, momentum_arrow].map((arrows) =>
    arrows?.[index]
  );
  // In shares of the window's shorter side, so that a step looks as long in any direction.
  const unit = equal_axes ? Array(2).fill(Math.min(...spans)) : spans;
  const scaled = (move) => unit.map((length, i) => (move[i] ?? 0) / length);
  const share = (move) => Math.hypot(...scaled(move));
  const longest = Math.max(...[step, pull, carried].filter(Boolean).map(share));
  if (!(longest > 0)) return [];
  const factor = longest < SHORTEST ? roundStep(ENLARGED / longest) : 1;

  /** The name goes beside the arrow, on the side away from `inside`, where the other arrows are. */
  function named(name, from, move, inside, color, width) {
    const [[dx, dy], [ix, iy]] = [move, inside].map(scaled);
    const turn = dx * iy - dy * ix >= 0 ? 1 : -1;
    const [across, up] = [turn * dy > 0 ? "right" : "left", turn * dx > 0 ? "below" : "above"];
    const style = {
      color: color === "path" ? "path-ink" : color,
      bold: true,
      sides: Math.abs(dx) > 2 * Math.abs(dy) ? [up, across] : [across, up],
    };
    return share(move) > 0 && [
      arrow(from, sum(from, move, factor), { color, width }),
      label(sum(from, move, 0.6 * factor), t(`stage.${name}`), style),
    ];
  }
  const hasMomentum = carried && share(carried) > 0;
  const direction = uphill.map((slope) => slope * UPHILL / share(uphill) / factor);
  return [
    scales && scaleNotes(scales[index], run.descent.parameters),
    factor > 1 && note("top-left", t("stage.enlarged", { factor }), { color: "muted" }),
    named("step", here, step, carried ?? uphill, "path", 3.5),
    hasMomentum && [
      named("momentum", here, carried, step, "fan", 2.25),
      named(scales ? "scaled_pull" : "pull", sum(here, carried, factor), pull, opposite(carried), "run-2", 2.25),
    ],
    named("gradient", here, direction, step, "ink", 1.5),
  ];
}
