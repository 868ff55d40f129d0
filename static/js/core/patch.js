// Requests as plain, never mutated JSON.

import { FIELDS } from "./fields.js";

export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/**
 * RFC 7396. What the patch leaves alone keeps its identity, so that a large table is never copied.
 * @template Target
 * @param {Target} target
 * @returns {Target}
 */
export function mergePatch(target, patch) {
  if (!isObject(patch)) return patch;
  const merged = new Map(isObject(target) ? Object.entries(target) : []);
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) merged.delete(name);
    else merged.set(name, mergePatch(merged.get(name), value));
  }
  return /** @type {Target} */ (Object.fromEntries(merged));
}

/** The value at a dotted path such as "optimizer.learning_rate". */
export const valueAt = (object, path) => path.split(".").reduce((inner, name) => inner?.[name], object);

/** The patch that sets a dotted path. */
export const patchAt = (path, value) => path.split(".").reduceRight((inner, name) => ({ [name]: inner }), value);

/** Replaces the whole table, which a patch would merge into. @param {Api.Experiment} experiment */
export const withTable = (experiment, table) => ({ ...experiment, problem: { ...experiment.problem, table } });

const tableIds = new WeakMap();
let tablesSeen = 0;

export const withSortedKeys = (object) => Object.fromEntries(Object.entries(object).sort(([a], [b]) => a < b ? -1 : 1));

/** Equal for equal requests, whatever the order of their fields. A table counts by identity, at no cost per row. */
export function keyOf(request) {
  return JSON.stringify(request, (name, value) => {
    if (!isObject(value)) return value;
    if (name !== "table") return withSortedKeys(value);
    if (!tableIds.has(value)) tableIds.set(value, ++tablesSeen);
    return tableIds.get(value);
  });
}

export const cellCount = (table) => Object.values(table ?? {}).reduce((sum, column) => sum + column.length, 0);

/**
 * What decides the coordinates of the picture: the valley keeps its own when it is narrowed or turned.
 * @param {Api.Setting} setting
 */
export function coordinatesOf({ problem, validation, plane }) {
  return keyOf([{ ...problem, condition: undefined, angle: undefined }, validation, plane]);
}

/** A field of an experiment, or what the server takes when it is left out. */
export const settingAt = (experiment, path) => valueAt(experiment, path) ?? FIELDS[path].default;
