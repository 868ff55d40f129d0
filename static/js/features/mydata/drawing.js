// Points drawn by hand. A fit needs two, so a blank canvas holds the first until there is a second.

import { redraw } from "../../core/frame.js";
import { OPENINGS } from "../../core/openings.js";
import { mergePatch, withTable } from "../../core/patch.js";
import { inNewCoordinates } from "../../core/scaling.js";
import { sourceOf } from "../../core/source.js";
import { getSpace, getState, getVersion, openSpace, updateSpace } from "../../core/store.js";
import { close, isExample, TAB } from "./draft.js";

export const FEWEST_POINTS = 2;
export const BLANK_RANGES = [[0, 10], [0, 10]];

/** @type {{version: number, points: number[][]} | null} */
let blank = null;
/** @type {Space | null} The last drawing, which a file loaded since has not lost. */
let drawing = null;

/** The points on the blank canvas, or null if it is not open. It closes when the experiment is replaced. */
export const blankPoints = () => blank?.version === getVersion(TAB) ? blank.points : null;

export function setBlank(points) {
  blank = points && { version: getVersion(TAB), points };
  redraw();
}

/** The explorer picks η for a drawing, so that one far point does not make it diverge. */
export function experimentOn(points) {
  const { experiment } = OPENINGS[TAB];
  const table = { x: points.map(([x]) => x), y: points.map(([, y]) => y) };
  return mergePatch(withTable(experiment, table), inNewCoordinates({}));
}

/** @param {Space} space */
export function followDrawing(space) {
  const { problem } = space.experiment;
  const source = sourceOf(problem);
  const isDrawn = source?.names.join() === "x,y" && !source.fileId && !isExample(space.experiment);
  if (isDrawn && !getState().slots.lesson) drawing = space;
}

/** Goes back to the user's drawing if there is one, and else to a blank canvas. */
export function drawPoints() {
  if (drawing?.experiment === getSpace().experiment) updateSpace({ side: "points" }, { replace: true });
  else openSpace(TAB, { ...(drawing ?? OPENINGS[TAB]), side: "points" });
  setBlank(drawing ? null : []);
  close();
}
