// Pinned runs on the main plot.

import { summaryOf } from "../api/optimizers.js";
import { upTo } from "../api/runs.js";
import { label } from "../chart/marks.js";
import { number, t } from "../i18n.js";
import { pathMarks } from "./terrain.js";

/** What tells a pin from the others: its method, or its η where the method is shared. */
export function nameOf(pin, pins) {
  const title = summaryOf(pin)?.title ?? "";
  const alike = pins.filter((other) => summaryOf(other) === summaryOf(pin));
  const rate = alike.length > 1 || pins.length === 1
    ? `η = ${number(pin.optimizer?.learning_rate, { digits: 3 })}`
    : "";
  const batch = pin.batch && t("plot.with_batch", { count: pin.batch.size });
  return [(alike.length < pins.length || pins.length === 1) && title, rate, batch].filter(Boolean).join(", ");
}

export function marks({ pins, space, step }) {
  return pins.map(({ pin, run, color, dash }, i) =>
    run && [
      pathMarks(run, step, { color, width: 2, dash, dotted: false }),
      // Runs end on top of each other, so each is named early on, where they are still apart.
      step > 0 &&
      label(upTo(run, run.points, Math.min(step, run.step[i + 2] ?? step)).at(-1), nameOf(pin, space.pins), {
        color,
        bold: true,
      }),
    ]
  );
}
