// Scales and ticks.

import { number } from "../core/i18n.js";
import { clamp, roundTo, superscript } from "../core/numbers.js";

const FAR = 1e150; // pixels; keeps differences finite
/** Values that span a smaller factor give a log axis only one or two ticks. */
export const WORTH_A_LOG = 30;
const YEARS = [1500, 2500]; // ticks within these are written 2020, not 2,020

/** The roundest step (1, 2 or 5 times a power of ten) that is about `rough`. */
export function roundStep(rough) {
  const power = 10 ** Math.floor(Math.log10(rough));
  const ratio = rough / power;
  return power * (ratio < 1.5 ? 1 : ratio < 3.2 ? 2 : ratio < 7.1 ? 5 : 10);
}

/** The nearest round value, for a hand that can place about `stops` of them along `range`. */
export function snapTo(value, [low, high], stops) {
  const grain = roundStep((high - low) / stops);
  return roundTo(Math.round(value / grain) * grain, 14);
}

/** A range with a share of its length added at each end. @param {number[]} range */
export function padded([low, high], share = 0.06) {
  if (!(low <= high)) return [0, 1];
  const margin = (high - low) * share || Math.abs(high) * 0.1 || 1;
  return [low - margin, high + margin];
}

/** Maps an axis's values to the pixels `from`..`to`, and back. On a log axis, zero is far below. */
export function makeScale({ range, log }, from, to) {
  const flatten = log ? (value) => value > 0 ? Math.log10(value) : -1000 : (value) => value;
  const [low, high] = range.map(flatten);
  const slope = (to - from) / (high - low);
  const scale = (value) => clamp(from + (flatten(value) - low) * slope, -FAR, FAR);
  scale.invert = (pixel) => log ? 10 ** (low + (pixel - from) / slope) : low + (pixel - from) / slope;
  return scale;
}

function multiples(low, high, step) {
  const first = Math.ceil(low / step - 1e-9);
  const count = Math.floor(high / step + 1e-9) - first + 1;
  return Array.from({ length: count < 100 ? count : 0 }, (_, i) => (first + i) * step);
}

/** About `count` ticks, as [value, text]. @param {Axis} axis @returns {[number, string][]} */
export function ticksOf({ range: [low, high], log, integer, words }, count) {
  if (words) return words.flatMap((word, i) => i % Math.ceil(words.length / (2 * count)) ? [] : [[i, word]]);
  if (log && high / low > WORTH_A_LOG) {
    const step = Math.max(1, Math.ceil(Math.log10(high / low) / (count + 1)));
    return multiples(Math.log10(low), Math.log10(high), step)
      .map((power) => [10 ** power, power === 0 ? "1" : power === 1 ? "10" : `10${superscript(power)}`]);
  }
  const step = Math.max(integer ? 1 : 0, roundStep((high - low) / count));
  const mayBeYears = low > YEARS[0] && high < YEARS[1] && step >= 1;
  if (mayBeYears) return multiples(low, high, step).map((value) => [value, number(value, { typed: true })]);
  const largest = Math.max(Math.abs(low), Math.abs(high));
  const digits = clamp(Math.ceil(Math.log10(largest / step)) + 1, 2, 15);
  return multiples(low, high, step).map((value) => [value, number(value, { digits, small: largest < 1e-3 ? 1 : 0 })]);
}
