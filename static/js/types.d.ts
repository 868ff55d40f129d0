// The page's own types. They are global, so a JSDoc comment names them without an import. `Api` holds the server's.
// deno-lint-ignore-file no-explicit-any

/// <reference path="./api/schema.d.ts" />

/** A union with the fields of all its kinds, each optional, so that `problem.table` needs no test of `kind` first. */
type AnyKindOf<Union extends { kind: string }> =
  & { kind: Union["kind"] }
  & { [Name in Exclude<FieldOf<Union>, "kind">]?: ValueOf<Union, Name> };
type FieldOf<Union> = Union extends unknown ? keyof Union : never;
type ValueOf<Union, Name> = Union extends unknown ? (Name extends keyof Union ? Union[Name] : never) : never;

// The page's listeners are all on elements, and whatever it looks up can take the focus.
interface UIEvent {
  readonly target: HTMLElement;
}
interface ClipboardEvent {
  readonly target: HTMLElement;
}
interface Element extends HTMLOrSVGElement {
  click(): void;
}

interface Config {
  lang: string;
  languages: Record<string, string>;
  mode: "present" | "embed" | null;
  join_url: string | null;
  assets: string;
  catalogues: Record<string, string>;
  plotly_full: string;
  limits: Api.Limits;
  /** Null when there is a server. publish/site/build.py writes it. */
  site: Record<"parts" | "on_demand" | "prepared" | "modes" | "lesson_modules", any> | null;
}

/** "name" is one of a list of choices. */
type Shape = string | { list?: Shape[]; length?: number; map?: Shape[] };

interface Field {
  shapes: Shape[];
  choices?: string[];
  default?: any;
}

/** Another way to descend the same problem from the same start. */
type Pin = Pick<Api.Experiment, "optimizer" | "batch">;

/** What one problem tab holds. */
interface Space {
  /** The request; null until the tab has one. */
  experiment: Api.Experiment | null;
  /** The side view; null is the first that applies. */
  side: string | null;
  /** The step shown; null is the last. */
  step: number | null;
  pins: Pin[];
  /** null lets the server frame the picture. */
  window: Api.Window | null;
  /** The one or two large views; null is the one that leads. */
  main: string[] | null;
  /** The parts on screen, from core/screen.js; null is all. */
  screen: string[] | null;
  /** Where the 3D view is seen from. */
  camera: number[] | null;
  /** The gradient, the momentum and the step, on the landscape. */
  arrows: boolean;
  /** The cost chart shows J itself, on a linear scale. */
  plain_cost: boolean;
  /** The map of which minimum each start reaches. */
  basins: boolean;
  /** Raw and standardised, side by side. */
  twin: boolean;
}

interface State {
  tab: string;
  spaces: Record<string, Space>;
  options: boolean;
  concealed: { verdict: boolean; path: boolean };
  /** Each feature's own JSON. It may come from a stranger's link, so check it before use. */
  slots: Record<string, any>;
}

/** What a link or a file holds: the state, with the open tab's space alone. */
interface Snapshot extends Partial<Omit<State, "spaces">> {
  space: Partial<Space>;
  table_omitted?: boolean;
}

/** How the state changes. */
interface How {
  /** Names a drag or a playback: the change is one of many, until `endGesture`. */
  gesture?: string;
  /** Too slight a change for Back to undo. */
  replace?: boolean;
  /** The edit leaves the run as it is, so the step shown stays. */
  keepsStep?: boolean;
}

/** A box, as the author of an edit. */
interface Author {
  name: string;
  onRefusal(error: Refusal): void;
}

/** A change to an experiment that the server has not answered yet. */
interface Edit {
  change: (experiment: Api.Experiment) => Api.Experiment;
  before: Space;
  after: Api.Experiment;
  author: Author | null;
  /** The name of its box or its gesture. */
  by?: string;
}

type Refusal = import("./api/client.js").Refusal;

/** A run as the views draw it, whether it came from a whole descent or from a slider's look-up. */
interface Run {
  step: number[];
  /** In the main plot: θ, its position in the plane, or [θ, J] for one parameter. */
  points: number[][];
  theta: number[][] | null;
  cost: number[];
  /** J − J*. */
  excess: number[] | null;
  /** The line of theory, as points [step, excess]. */
  predicted: number[][] | null;
  verdict: Omit<Api.Verdict, "outcome"> & { outcome: Api.Verdict["outcome"] | "concealed" };
  analysis: Api.Analysis;
  rhoCurve: Api.RhoCurve | null;
  /** Where the look-up changes the level curves. */
  ellipses?: Api.Ellipses;
  /** The model at the last step of a look-up, whose `theta` is null when there are over two parameters. */
  end?: { theta: number[]; boundary?: number[][][] };
  /** The whole answer; null in a look-up, which has no details and no findings. */
  descent: Api.Descent | null;
}

/** The answers about one experiment. They arrive together, so they always match. */
interface Picture {
  experiment: Api.Experiment;
  descent: Api.Descent;
  landscape: Api.Landscape;
  data: Api.DataView | null;
}

interface PinnedRun {
  pin: Pin;
  isCurrent: boolean;
  color: string;
  dash?: number[];
  run: Run | null;
  error: Error | null;
}

/** All that is drawn in one frame. The fields of `Picture`, and `run`, are null until the first answers come. */
interface View extends Picture {
  state: State;
  /** What is asked for. `experiment` is what has been answered. */
  space: Space;
  gesture: string | null;
  /** A gesture is changing the experiment: hold the axes, and send nothing that can wait. */
  dragging: boolean;
  /** The answers are those of `space.experiment`. */
  fresh: boolean;
  /** Some are on their way. */
  pending: boolean;
  /** Why they are not. */
  error: Refusal | null;
  /** The channels among them that are slow, cancelled or failed: what is drawn is then out of date. */
  late: import("./api/channel.js").Channel<any>[];
  /** The run to draw: `descent`, or a newer one from a look-up. */
  run: Run | null;
  pins: PinnedRun[];
  /** The full-batch run, beside a mini-batch one. */
  companion: Run | null;
  /** The other of raw and standardised. */
  twin: (Picture & { run: Run }) | null;
  /** The step shown: a whole one, except while playing. */
  step: number;
  /** Its place in `run`. */
  index: number;
  /** The steps of the longest run on screen. */
  timeline: number[];
  /** False while hidden. The runs are already blanked; these switch off a control that would work the answer out. */
  showsVerdict: boolean;
  showsPath: boolean;
  /** Never blanked, so that the η slider keeps its scale. Not for display. */
  sliderAnalysis: Api.Analysis | null;
  /** Drawn for a file, where nothing can be dragged. */
  isExport?: boolean;
}

interface Axis {
  range: number[];
  title?: string;
  log?: boolean;
  integer?: boolean;
  /** They name 0, 1, 2… */
  words?: string[];
}

interface Figure {
  x: Axis;
  y: Axis;
  /** From chart/marks.js, in nested lists; anything false is skipped. */
  marks: any[];
  /** The text equivalent. */
  description: string;
  /** The same scale on both axes. */
  equal?: boolean;
  grid?: boolean;
  /** It waits for a whole descent, while the picture shows a look-up. */
  isStale?: boolean;
}

/** Colours are names of CSS tokens. */
interface LineStyle {
  color?: string;
  width?: number;
  dash?: number[];
}

type Render = (view: View) => void;

/** A line of registry.js. `load` gives a module, and is first called when it is needed. */
interface PlugIn {
  load: () => any;
  applies?: (view: View) => unknown;
  /** A catalogue key. */
  title?: string;
  /** A symbol of the template. */
  icon?: string;
  rank?: number;
  /** It draws nothing but the verdict, so a placeholder stands in while that is hidden. */
  tellsVerdict?: boolean;
  /** It draws nothing but the run, step by step. */
  tellsPath?: boolean;
  /** It needs consecutive steps, even at the end of a long run. */
  listsSteps?: boolean;
  /** It is the large view until another is chosen. */
  leads?: (view: View) => unknown;
  /** It is never a tab of the side card. */
  mainOnly?: boolean;
  /** The view that stands for it in the large place. */
  large?: string;
  /** It is for typing in, so a projector leaves it out. */
  isForm?: boolean;
  /** While it is open, it takes the room of the cost's card too. */
  isTall?: boolean;
}

/** Carries one request to the API. It rejects only when there is no answer at all, or `signal` aborts. */
type Transport = (request: {
  method: "GET" | "POST";
  /** Relative to the page, with any query but `lang`, such as "api/v1/lessons/valley?seed=2". */
  path: string;
  language: string;
  /** JSON as text, or a file. */
  body?: string | Blob;
  signal?: AbortSignal;
}) => Promise<{ status: number; json: any; retryAfter?: number }>;

/** A channel's source is an endpoint or a loader. */
type ChannelSource = keyof Api.Endpoints | ((input: any, signal: AbortSignal) => Promise<any>);
type InputOf<S> = S extends keyof Api.Endpoints ? Api.Endpoints[S]["body"]
  : S extends (input: infer Input, signal: any) => any ? Input
  : never;
type AnswerOf<S> = S extends keyof Api.Endpoints ? Api.Endpoints[S]["answer"]
  : S extends (...inputs: any) => Promise<infer Answer> ? Answer
  : never;
