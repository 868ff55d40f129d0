// A network's run comes in pieces. Each answer holds the point from which the next goes on.

/// <reference path="./training.d.ts" />

import { redraw } from "../core/frame.js";
import { drawingOf } from "../core/drawing.js";
import { Channel } from "./channel.js";
import { request } from "./client.js";

const MS_PER_FRAME = 18; // about one of the screen's frames for each of the server's

export const laterPieces = new Channel("training", { quiet: true });
/** The pieces so far of the run that began with `first`. */
let gathered = { first: null, picture: null, input: null, shownAt: 0 };

/** One grid of values for each step. @param {Api.Packed} packed @returns {Grids[]} */
function unpacked({ shape: [steps, count, rows, columns], scales, base64 }) {
  const text = atob(base64);
  const bytes = new Int8Array(text.length);
  for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
  const size = bytes.length / steps;
  return scales.map((scale, i) => ({ count, rows, columns, scale, bytes: bytes.subarray(i * size, (i + 1) * size) }));
}

/** @param {Api.Piece} piece @returns {NetworkView} */
function networkOf({ scene, frames, resume, descent }) {
  const [fields, neurons] = [frames.fields && unpacked(frames.fields), frames.neurons.map(unpacked)];
  const frameAt = (_, i) => ({
    fields: fields?.[i],
    lines: frames.lines?.[i],
    neurons: neurons.map((layer) => layer[i]),
    accuracy: frames.accuracy?.[i],
    validationAccuracy: frames.validation_accuracy?.[i],
  });
  return { scene, frames: descent.trajectory.step.map(frameAt), resume, isStopped: false };
}

/** A piece has no details. @param {Api.Piece} piece */
const descentOf = ({ descent }) => ({ ...descent, details: { gradient: [], update: [], learning_rate: [] } });

const requestOf = (experiment, resume) => ({ experiment, resume, window: drawingOf(experiment.problem)?.window });

/** @param {Api.Experiment} experiment @returns {Promise<Picture>} */
export async function firstPiece(experiment, signal) {
  const piece = await request("training", requestOf(experiment), signal);
  return { experiment, descent: descentOf(piece), network: networkOf(piece), landscape: null, data: null };
}

/** A piece starts at the step where the one before it ended. @param {Picture} picture @param {Api.Piece} piece */
function joined(picture, piece) {
  const { trajectory } = picture.descent;
  const longer = ([name, values]) => [name, values?.slice(0, -1).concat(piece.descent.trajectory[name]) ?? null];
  const arrays = Object.entries(trajectory).map(longer);
  const { frames, resume } = networkOf(piece);
  return {
    ...picture,
    descent: { ...descentOf(piece), trajectory: Object.fromEntries(arrays) },
    network: { ...picture.network, frames: picture.network.frames.slice(0, -1).concat(frames), resume },
  };
}

/** Stops asking for pieces, or goes on. */
export function setStopped(isStopped) {
  gathered.picture = { ...gathered.picture, network: { ...gathered.picture.network, isStopped } };
  redraw();
}

/**
 * A network's picture with all the pieces that have come; any other as it is. It asks for more while `isWanted`.
 * @template {Picture} Shown
 * @param {Shown | null} first @returns {Shown | null}
 */
export function withLaterPieces(first, isWanted, isDragged) {
  if (first !== gathered.first && first?.network) {
    const isNew = first.experiment !== gathered.first?.experiment && !isDragged;
    gathered = { first, picture: first, input: null, shownAt: isNew ? performance.now() : -Infinity };
  }
  if (gathered.input && laterPieces.input === gathered.input) {
    [gathered.picture, gathered.input] = [joined(gathered.picture, laterPieces.answer), null];
  }
  const { resume, isStopped } = first?.network ? gathered.picture.network : {};
  if (!resume || isStopped || !isWanted) {
    laterPieces.stop();
    gathered.input = null;
  } else if (!gathered.input) laterPieces.want(gathered.input = requestOf(first.experiment, resume));
  return first?.network ? gathered.picture : first;
}

/** A new run unfolds from its start, however soon it came. The step that it has got to; Infinity once it is all out. */
export function unfoldedStep(/** @type {Picture | null} */ picture) {
  if (!picture?.network || matchMedia("(prefers-reduced-motion: reduce)").matches) return Infinity;
  const { step } = picture.descent.trajectory;
  const place = (performance.now() - gathered.shownAt) / MS_PER_FRAME;
  if (place >= step.length - 1) return Infinity;
  redraw();
  return step[Math.floor(place)];
}
