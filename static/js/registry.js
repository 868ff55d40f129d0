// Every feature's parts, one line each. core/plugins.js says what each place expects of a module.

import * as valley from "./features/explore/controls/valley.js";
import * as plot from "./features/explore/plot/plot.js";
import * as cost from "./features/explore/views/cost.js";
import * as rate from "./features/explore/views/rate.js";
import { isPlainDescent } from "./api/optimizers.js";
import { ACTIONS, EXTENSIONS, OVERLAYS, register, SERVICES, SHARE_SECTIONS, SIDE_VIEWS, TABS } from "./core/plugins.js";
import { isRegression } from "./core/problems.js";
import { inTurn } from "./core/safari.js";
import { isText } from "./core/source.js";

const MOST_EDITED_ROWS = 400; // with more, their grips would cover each other
/** A module under features/, loaded when it is first needed. */
const lazy = (path) => inTurn(() => import(`./features/${path}.js`));
const scaling = inTurn(() => import("./ui/scaling-row.js"));

register(TABS, {
  valley: { title: "app.valley", load: () => valley },
  rent: { title: "app.rent", load: scaling },
  cars: { title: "app.cars", load: scaling },
  formula: { title: "app.formula", load: lazy("explore/controls/formula") },
  network: { title: "network.tab", load: lazy("network/tab") },
  mydata: { title: "mydata.tab", load: lazy("mydata/tab") },
});

/** @type {Record<string, (view: View) => unknown>} */
const has = {
  data: ({ data }) => data,
  classes: ({ data }) => data.model === "logistic",
  network: ({ network }) => network,
  landscape: ({ landscape }) => landscape,
  plane: ({ landscape }) => landscape?.dimension > 1,
  pins: ({ pins }) => pins.length,
  modes: ({ descent }) => descent.details.modes,
  manyModes: ({ descent }) => descent.analysis.eigenvalues?.length > 2,
  momentum: ({ experiment, descent }) => !isPlainDescent(experiment) && descent.analysis.best_pair,
  stopRule: ({ experiment: { stop }, network }) => !network && (stop?.gradient_norm || stop?.relative_decrease),
  fewPoints: ({ space: { experiment, experiment: { problem: { table, features } } } }) =>
    isRegression(experiment) && table && !Object.values(table).some(isText) && features?.length === 1 &&
    table[features[0]]?.length <= MOST_EDITED_ROWS,
};
const hidesNothing = ({ showsVerdict, showsPath }) => showsVerdict && showsPath;
const isCheckable = (view) => hidesNothing(view) && has.landscape(view);

register(SIDE_VIEWS, {
  plot: { title: "stage.plot", rank: 0, applies: has.landscape, load: () => plot },
  scatter: {
    title: "stage.scatter",
    mainOnly: true,
    applies: has.data,
    leads: has.classes,
    load: lazy("explore/views/scatter"),
  },
  boundary: {
    title: "network.boundary",
    rank: 0,
    applies: has.network,
    leads: has.network,
    load: lazy("network/boundary"),
  },
  neurons: { title: "network.neurons", rank: 1, applies: has.network, load: lazy("network/diagram") },
  curvature: {
    title: "network.curvature",
    rank: 1,
    tellsPath: true,
    applies: has.network,
    load: lazy("network/curvature"),
  },
  slice: { title: "network.slice", rank: 3, tellsPath: true, applies: has.network, load: lazy("network/slice") },
  cost: { title: "stage.cost", mainOnly: true, tellsPath: true, load: () => cost },
  surface: { title: "plot.surface", mainOnly: true, applies: has.plane, load: lazy("explore/plot/surface") },
  fit: { title: "views.fit", rank: 1, large: "scatter", applies: has.data, load: lazy("explore/views/fit") },
  points: { title: "mydata.points", rank: 3, isForm: true, applies: has.fewPoints, load: lazy("mydata/points") },
  table: { title: "views.table", rank: 9, applies: has.data, load: lazy("explore/views/table") },
  rate: { title: "views.rate", rank: 6, tellsVerdict: true, applies: ({ run }) => run.rhoCurve, load: () => rate },
  stability: {
    title: "views.stability",
    rank: 4,
    tellsVerdict: true,
    applies: has.momentum,
    load: lazy("explore/views/stability"),
  },
  modes: { title: "views.modes", rank: 10, tellsPath: true, applies: has.modes, load: lazy("explore/views/modes") },
  spectrum: { title: "views.spectrum", rank: 12, applies: has.manyModes, load: lazy("explore/views/spectrum") },
  steps: {
    title: "views.steps",
    rank: 8,
    tellsPath: true,
    listsSteps: true,
    applies: has.landscape,
    load: lazy("explore/views/steps"),
  },
  formulas: {
    title: "views.formulas",
    rank: 11,
    listsSteps: true,
    applies: has.landscape,
    load: lazy("explore/views/formulas"),
  },
  stopping: {
    title: "views.stopping",
    rank: 5,
    tellsPath: true,
    applies: has.stopRule,
    load: lazy("explore/views/stopping"),
  },
  compare: { title: "views.compare", rank: 2, applies: has.pins, load: lazy("explore/views/compare") },
  check: { title: "check.tab", rank: 7, isForm: true, isTall: true, applies: isCheckable, load: lazy("check/panel") },
});

register(OVERLAYS, {
  basins: { applies: ({ space, landscape }) => space.basins && landscape.formula, load: lazy("explore/plot/basins") },
  local: { applies: ({ landscape }) => landscape.formula, load: lazy("explore/plot/local") },
  batches: { applies: ({ experiment }) => experiment.batch, load: lazy("explore/plot/batches") },
  arrows: { applies: ({ space }) => space.arrows, load: lazy("explore/plot/arrows") },
  pins: { applies: has.pins, load: lazy("explore/plot/pins") },
  check: { applies: (view) => view.space.side === "check" && hidesNothing(view), load: lazy("check/checked") },
  code: { applies: ({ state }) => state.slots.lesson, load: lazy("code/path") },
});

register(ACTIONS, {
  lessons: { title: "lessons.title", icon: "lessons", load: lazy("lessons/list") },
  share: { title: "share.title", icon: "share", load: lazy("share/dialog") },
  present: { title: "present.title", icon: "present", load: lazy("present/present") },
});

const inMode = (mode) => () => document.documentElement.dataset.mode === mode;

register(EXTENSIONS, {
  lesson: {
    applies: ({ state }) => state.slots.lesson || /[?&]lesson=/.test(location.search),
    load: lazy("lessons/panel"),
  },
  script: { applies: ({ state }) => state.slots.script, load: lazy("code/script") },
  drop: { applies: () => true, load: lazy("mydata/drop") },
  present: { applies: ({ state }) => inMode("present")() || state.slots.deck, load: lazy("present/present") },
  reveal: {
    applies: (view) => !hidesNothing(view) && !view.state.slots.lesson && !inMode("present")(),
    load: lazy("present/reveal"),
  },
  embed: { applies: inMode("embed"), load: lazy("share/embed") },
  options: { applies: ({ state }) => state.options, load: lazy("explore/controls/options") },
  twin: { applies: ({ space }) => space.twin, load: lazy("explore/plot/twin") },
});

register(SHARE_SECTIONS, {
  link: { load: lazy("share/link") },
  pictures: { load: lazy("export/pictures-section") },
  numbers: { load: lazy("export/numbers-section") },
  code: { load: lazy("code/section") },
});

register(SERVICES, {
  deck: { load: lazy("present/present") },
  log: { load: lazy("check/log") },
  codeQuestion: { load: lazy("code/question") },
});
