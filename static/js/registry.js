// Everything that plugs into the page, one line each. `load` gives a module, and is first called when it is needed.
// `title` is a catalogue key; `applies` gets the View of view.js.

import * as valley from "./controls/valley.js";
import * as rate from "./views/rate.js";
import { methodOf } from "./api/optimizers.js";

const MOST_EDITED_ROWS = 400;
const scaling = () => import("./controls/scaling.js");

/** Problem tabs. The module's `mount(row, stage)` fills its row of the controls, and returns `render(view)`. */
export const TABS = {
  valley: { title: "app.valley", load: () => valley },
  rent: { title: "app.rent", load: scaling },
  cars: { title: "app.cars", load: scaling },
  formula: { title: "app.formula", load: () => import("./controls/formula.js") },
  mydata: { title: "mydata.tab", load: () => import("./mydata/tab.js") },
};

const hasModes = ({ descent }) => descent.details.modes;
const hasManyModes = ({ descent }) => descent.analysis.eigenvalues?.length > 2;
const hasStopRule = ({ experiment: { stop } }) => stop?.gradient_norm || stop?.relative_decrease;
const hasFewPoints = ({ space: { experiment: { problem } } }) =>
  problem.table && problem.features?.length === 1 && problem.table[problem.features[0]]?.length <= MOST_EDITED_ROWS;
const mayBeChecked = ({ state: { concealed } }) => !concealed.verdict && !concealed.path;
const hasMomentumTheory = ({ experiment, descent }) => methodOf(experiment) !== "gd" && descent.analysis.best_pair;

/**
 * Side views; the first that applies opens by default. Where the tabs are too many, those last in `rank` go in a menu.
 * The module's `mount(panel)` returns `render(view)`.
 */
export const SIDE_VIEWS = {
  fit: { rank: 1, title: "views.fit", applies: ({ data }) => data, load: () => import("./views/fit.js") },
  points: { rank: 3, title: "mydata.points", applies: hasFewPoints, load: () => import("./mydata/points.js") },
  table: { rank: 9, title: "views.table", applies: ({ data }) => data, load: () => import("./views/table.js") },
  rate: { rank: 6, title: "views.rate", applies: ({ run }) => run.rhoCurve, load: () => rate },
  stability: {
    rank: 4,
    title: "views.stability",
    applies: hasMomentumTheory,
    load: () => import("./views/stability.js"),
  },
  modes: { rank: 10, title: "views.modes", applies: hasModes, load: () => import("./views/modes.js") },
  spectrum: { rank: 12, title: "views.spectrum", applies: hasManyModes, load: () => import("./views/spectrum.js") },
  steps: { rank: 8, title: "views.steps", load: () => import("./views/steps.js") },
  formulas: { rank: 11, title: "views.formulas", load: () => import("./views/formulas.js") },
  stopping: { rank: 5, title: "views.stopping", applies: hasStopRule, load: () => import("./views/stopping.js") },
  compare: {
    rank: 2,
    title: "views.compare",
    applies: ({ pins }) => pins.length,
    load: () => import("./views/compare.js"),
  },
  check: { rank: 7, title: "check.tab", applies: mayBeChecked, load: () => import("./check/panel.js") },
};

/** Drawn on the main plot, under the path. The module's `marks(view)` returns marks. */
export const OVERLAYS = {
  basins: {
    applies: ({ space, landscape }) => space.basins && landscape.formula,
    load: () => import("./plot/basins.js"),
  },
  local: { applies: ({ landscape }) => landscape.formula, load: () => import("./plot/local.js") },
  batches: { applies: ({ experiment }) => experiment.batch, load: () => import("./plot/batches.js") },
  pins: { applies: ({ pins }) => pins.length, load: () => import("./plot/pins.js") },
  check: {
    applies: (view) => view.space.side === "check" && mayBeChecked(view),
    load: () => import("./check/checked.js"),
  },
};

/** Header buttons; `icon` is a symbol of the template. The module's `open()` is called at each click. */
export const ACTIONS = {
  lessons: { title: "lessons.title", icon: "lessons", load: () => import("./lessons/list.js") },
  share: { title: "share.title", icon: "share", load: () => import("./classroom/share.js") },
  present: { title: "present.title", icon: "present", load: () => import("./classroom/present.js") },
};

const inMode = (mode) => () => document.documentElement.dataset.mode === mode;

/** Started the first time that they apply. The module's `mount()` may return `render(view)`, called ever after. */
export const EXTENSIONS = {
  lesson: {
    applies: ({ state }) => state.slots.lesson || /[?&]lesson=/.test(location.search),
    load: () => import("./lessons/panel.js"),
  },
  drop: { applies: () => true, load: () => import("./mydata/drop.js") },
  present: { applies: inMode("present"), load: () => import("./classroom/present.js") },
  reveal: {
    applies: ({ state: { concealed, slots } }) =>
      (concealed.path || concealed.verdict) && (!slots.lesson || inMode("embed")()) && !inMode("present")(),
    load: () => import("./classroom/reveal.js"),
  },
  embed: { applies: inMode("embed"), load: () => import("./classroom/embed.js") },
  options: { applies: ({ state }) => state.options, load: () => import("./controls/options.js") },
  surface: { applies: ({ space }) => space.surface, load: () => import("./plot/surface.js") },
  twin: { applies: ({ space }) => space.twin, load: () => import("./plot/twin.js") },
};
