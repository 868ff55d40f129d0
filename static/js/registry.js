// Everything that plugs into the page, one line each. `load` gives a module, and is first called when it is needed.
// `title` is a catalogue key; `applies` gets the View of view.js.

import * as valley from "./features/explore/controls/valley.js";
import * as rate from "./features/explore/views/rate.js";
import { methodOf } from "./api/optimizers.js";

const MOST_EDITED_ROWS = 400;
const scaling = () => import("./ui/scaling-row.js");

/** Problem tabs. The module's `mount(row, stage)` fills its row of the controls, and returns `render(view)`. */
export const TABS = {
  valley: { title: "app.valley", load: () => valley },
  rent: { title: "app.rent", load: scaling },
  cars: { title: "app.cars", load: scaling },
  formula: { title: "app.formula", load: () => import("./features/explore/controls/formula.js") },
  mydata: { title: "mydata.tab", load: () => import("./features/mydata/tab.js") },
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
  fit: {
    rank: 1,
    title: "views.fit",
    applies: ({ data }) => data,
    load: () => import("./features/explore/views/fit.js"),
  },
  points: { rank: 3, title: "mydata.points", applies: hasFewPoints, load: () => import("./features/mydata/points.js") },
  table: {
    rank: 9,
    title: "views.table",
    applies: ({ data }) => data,
    load: () => import("./features/explore/views/table.js"),
  },
  rate: { rank: 6, title: "views.rate", applies: ({ run }) => run.rhoCurve, load: () => rate },
  stability: {
    rank: 4,
    title: "views.stability",
    applies: hasMomentumTheory,
    load: () => import("./features/explore/views/stability.js"),
  },
  modes: { rank: 10, title: "views.modes", applies: hasModes, load: () => import("./features/explore/views/modes.js") },
  spectrum: {
    rank: 12,
    title: "views.spectrum",
    applies: hasManyModes,
    load: () => import("./features/explore/views/spectrum.js"),
  },
  steps: { rank: 8, title: "views.steps", load: () => import("./features/explore/views/steps.js") },
  formulas: { rank: 11, title: "views.formulas", load: () => import("./features/explore/views/formulas.js") },
  stopping: {
    rank: 5,
    title: "views.stopping",
    applies: hasStopRule,
    load: () => import("./features/explore/views/stopping.js"),
  },
  compare: {
    rank: 2,
    title: "views.compare",
    applies: ({ pins }) => pins.length,
    load: () => import("./features/explore/views/compare.js"),
  },
  check: { rank: 7, title: "check.tab", applies: mayBeChecked, load: () => import("./features/check/panel.js") },
};

/** Drawn on the main plot, under the path. The module's `marks(view)` returns marks. */
export const OVERLAYS = {
  basins: {
    applies: ({ space, landscape }) => space.basins && landscape.formula,
    load: () => import("./features/explore/plot/basins.js"),
  },
  local: { applies: ({ landscape }) => landscape.formula, load: () => import("./features/explore/plot/local.js") },
  batches: { applies: ({ experiment }) => experiment.batch, load: () => import("./features/explore/plot/batches.js") },
  pins: { applies: ({ pins }) => pins.length, load: () => import("./features/explore/plot/pins.js") },
  check: {
    applies: (view) => view.space.side === "check" && mayBeChecked(view),
    load: () => import("./features/check/checked.js"),
  },
};

/** Header buttons; `icon` is a symbol of the template. The module's `open()` is called at each click. */
export const ACTIONS = {
  lessons: { title: "lessons.title", icon: "lessons", load: () => import("./features/lessons/list.js") },
  share: { title: "share.title", icon: "share", load: () => import("./features/share/dialog.js") },
  present: { title: "present.title", icon: "present", load: () => import("./features/present/present.js") },
};

const inMode = (mode) => () => document.documentElement.dataset.mode === mode;

/** Started the first time that they apply. The module's `mount()` may return `render(view)`, called ever after. */
export const EXTENSIONS = {
  lesson: {
    applies: ({ state }) => state.slots.lesson || /[?&]lesson=/.test(location.search),
    load: () => import("./features/lessons/panel.js"),
  },
  drop: { applies: () => true, load: () => import("./features/mydata/drop.js") },
  present: { applies: inMode("present"), load: () => import("./features/present/present.js") },
  reveal: {
    applies: ({ state: { concealed, slots } }) =>
      (concealed.path || concealed.verdict) && (!slots.lesson || inMode("embed")()) && !inMode("present")(),
    load: () => import("./features/present/reveal.js"),
  },
  embed: { applies: inMode("embed"), load: () => import("./features/share/embed.js") },
  options: { applies: ({ state }) => state.options, load: () => import("./features/explore/controls/options.js") },
  surface: { applies: ({ space }) => space.surface, load: () => import("./features/explore/plot/surface.js") },
  twin: { applies: ({ space }) => space.twin, load: () => import("./features/explore/plot/twin.js") },
};
