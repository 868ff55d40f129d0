// The network at the step shown, which while playing is between two of the server's frames.

import { html } from "../../core/html.js";

/** A colour and a shape for each class; a quantity takes the first two, for its low and its high values. */
const COLORS = ["run-1", "path", "run-2", "run-3", "run-4", "run-6", "run-5", "basin-1", "basin-2", "basin-4"];
const SHAPES = [[undefined, "●"], ["triangle", "▲"], ["diamond", "◆"], ["cross", "✖"], ["star", "★"]];

export const lookOf = (place) => ({ color: COLORS[place], shape: SHAPES[place % SHAPES.length][0] });

/** The same, in a line of text. */
export const signOf = (place) =>
  html`<span style="color:var(--${COLORS[place]})">${SHAPES[place % SHAPES.length][1]}</span>`;

/** The frames on either side of the step shown, and how far it is from the first. @param {View} view */
export function framesAt({ network: { frames }, run, step, index }) {
  const after = Math.min(index + 1, run.step.length - 1);
  const share = after > index ? Math.min(1, (step - run.step[index]) / (run.step[after] - run.step[index])) : 0;
  return { before: frames[index], after: frames[after], share };
}

/** One grid, row by row. @param {Grids} before @param {Grids} after */
export function blendedGrid(before, after, share, place) {
  const size = before.rows * before.columns;
  const [values, first] = [new Float32Array(size), place * size];
  const [a, b] = [(1 - share) * before.scale, share * after.scale];
  for (let i = 0; i < size; i++) values[i] = a * before.bytes[first + i] + b * after.bytes[first + i];
  return values;
}

export const blended = (before, after, share) =>
  before.map((value, i) => value === null ? null : value + share * (after[i] - value));
