// What is being prepared on the stage. The experiment is untouched until `run`, so a failed reading loses nothing.

import { Channel } from "../../api/channel.js";
import { rememberDigest, request } from "../../api/client.js";
import { config } from "../../core/config.js";
import { redraw } from "../../core/frame.js";
import { language } from "../../core/i18n.js";
import { OPENINGS } from "../../core/openings.js";
import { mergePatch } from "../../core/patch.js";
import { scalingOf } from "../../core/scaling.js";
import { columnsOf, datasetSource, defaultChoice, sourceOf, tableOf, uploadedSource } from "../../core/source.js";
import { getSpace, getState, openSpace, update } from "../../core/store.js";

export const TAB = "mydata";
const FIRST_CODE = { scaling: "standard", loss: "mse", rate: null };

export const draft = {
  isOpen: false,
  /** @type {import("../../core/source.js").Source | null} */
  source: null,
  /** @type {import("../../core/source.js").Choice | null} */
  choice: null,
  /** What the user's own program does. */
  code: FIRST_CODE,
  /** The latest file or pasted text, with the reading options that the user chose: {id, name, content, options}. */
  attempt: null,
};

export function change(fields) {
  Object.assign(draft, fields);
  redraw();
}

export const reader = new Channel(({ content, options }, signal) => request("tables", content, signal, options));
let filesSeen = 0;
// The problem that the draft began from. While it stands, leaving the stage and coming back finds the draft as it was.
let basis = null;

export const isExample = ({ problem }) => problem.table === OPENINGS[TAB].experiment.problem.table;
const isSameFile = (a, b) => a === b || (a?.attempt !== undefined && a.attempt.id === b?.attempt?.id);
export const isTooLarge = (attempt) => attempt?.content.size > config.limits.file_bytes;

/** Shows the stage, on the table that is in use. */
export function open() {
  if (getState().tab !== TAB) update({ tab: TAB });
  if (draft.isOpen) return;
  const { experiment } = getSpace();
  const { problem, optimizer } = experiment;
  if (problem === basis) return change({ isOpen: true });
  basis = problem;
  const source = sourceOf(problem);
  const code = { scaling: scalingOf(experiment), loss: problem.loss ?? "mse" };
  // A step that the user gave here describes her code, and outlives the table; one that suited a table does not.
  const isTyped = optimizer?.learning_rate === draft.code.rate;
  change({
    isOpen: true,
    source,
    choice: source && { ...columnsOf(problem), model: problem.model ?? "linear" },
    code: isExample(experiment) ? FIRST_CODE : { ...code, rate: isTyped ? draft.code.rate : null },
    attempt: source?.attempt ?? null,
  });
}

export function close() {
  reader.stop();
  change({ isOpen: false });
}

/** `content` is a Blob; pasted text has no `name`. */
export function read(content, name) {
  open();
  change({ attempt: { id: ++filesSeen, name, content, options: {} } });
}

/** Reads the latest file again with one option settled, or with null left to the reader. */
export function overrule(option, value) {
  change({ attempt: { ...draft.attempt, options: mergePatch(draft.attempt.options, { [option]: value }) } });
}

/** Call at each redraw of the stage: sends the latest attempt, and takes its table once it has been read. */
export function follow() {
  const { attempt, source, choice } = draft;
  // The notes are in the language of the reading.
  const isRead = source?.attempt === attempt && source.language === language();
  if (!attempt || isRead || isTooLarge(attempt)) return reader.stop();
  const upload = reader.want(attempt);
  if (!reader.fresh) return;
  const fresh = { ...uploadedSource(upload, attempt), language: language() };
  const numeric = ({ columns }) => JSON.stringify([...columns.keys()]);
  const isSame = isSameFile(source, fresh) && numeric(source) === numeric(fresh);
  Object.assign(draft, { source: fresh, choice: isSame ? choice : defaultChoice(fresh, config.limits.features) });
}

function experimentOf(source, { target, features, model }) {
  const table = tableOf(source, { target, features });
  if (source.upload?.table_digest) rememberDigest(table, source.upload.table_digest);
  return { problem: { kind: "regression", table, target, features, model } };
}

/** Leaves the stage for the descent. Options such as the degree are kept for as long as the table is the same. */
export function run() {
  const { source, choice, code: { scaling, loss, rate } } = draft;
  const space = getSpace();
  const isSameTable = isSameFile(source, sourceOf(space.experiment.problem));
  const columnBound = { start: null, plane: null, predict: null, problem: { table: null, target_scaling: null } };
  const kept = isSameTable ? mergePatch(space.experiment, columnBound) : {};
  const experiment = mergePatch(
    { ...kept, problem: { ...kept.problem, ...experimentOf(source, choice).problem } },
    { problem: { scaling, loss }, optimizer: { learning_rate: rate } },
  );
  openSpace(TAB, { experiment, side: isSameTable ? space.side : null });
  basis = null;
  close();
}

/** Opens a built-in table with the settings that show what it is for. */
export function runDataset(dataset) {
  const source = datasetSource(dataset);
  const experiment = experimentOf(source, defaultChoice(source, config.limits.features));
  openSpace(TAB, { experiment: mergePatch(experiment, dataset.suggested) });
  close();
}
