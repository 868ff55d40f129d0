// Requests as plain, never mutated JSON.

export const isObject = (value) => typeof value === "object" && value !== null && !Array.isArray(value);

/** RFC 7396. What the patch leaves alone keeps its identity, so that a large table is never copied. */
export function mergePatch(target, patch) {
  if (!isObject(patch)) return patch;
  const merged = new Map(isObject(target) ? Object.entries(target) : []);
  for (const [name, value] of Object.entries(patch)) {
    if (value === null) merged.delete(name);
    else merged.set(name, mergePatch(merged.get(name), value));
  }
  return Object.fromEntries(merged);
}

/** The value at a dotted path such as "optimizer.learning_rate". */
export const valueAt = (object, path) => path.split(".").reduce((inner, name) => inner?.[name], object);

/** The patch that sets a dotted path. */
export const patchAt = (path, value) => path.split(".").reduceRight((inner, name) => ({ [name]: inner }), value);

const tableIds = new WeakMap();
let tablesSeen = 0;

/** Equal for equal requests, whatever the order of their fields. A table counts by identity, at no cost per row. */
export function keyOf(request) {
  return JSON.stringify(request, (name, value) => {
    if (!isObject(value)) return value;
    if (name !== "table") return Object.fromEntries(Object.entries(value).sort(([a], [b]) => a < b ? -1 : 1));
    if (!tableIds.has(value)) tableIds.set(value, ++tablesSeen);
    return tableIds.get(value);
  });
}

export const cellCount = (table) => Object.values(table ?? {}).reduce((sum, column) => sum + column.length, 0);

/** What decides the coordinates of the picture: the valley keeps its own when it is narrowed or turned. */
export function coordinatesOf({ problem, validation, plane }) {
  return keyOf([{ ...problem, condition: undefined, angle: undefined }, validation, plane]);
}
