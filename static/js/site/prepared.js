// Finds a request among those that were answered when the site was built. See publish/site/prepared.py.

import { config } from "../core/config.js";
import { isObject, mergePatch, patchAt, valueAt, withSortedKeys } from "../core/patch.js";

/** No prepared request is longer, and parsing a large table would hold the page up. */
const LONGEST_BODY = JSON.stringify(config.site.prepared).length;

/** Not `keyOf`, which knows a table only by its identity. A field that is null is as good as left out. */
const tidied = (_, value) => isObject(value) ? withSortedKeys(value) : value ?? undefined;
const isSame = (a, b) => JSON.stringify(a, tidied) === JSON.stringify(b, tidied);

/** Of a sweep over `values`, the sweep over some of them. */
function narrowed(sweep, values, wanted) {
  const pick = (part) => part?.length === values.length ? wanted.map((value) => part[values.indexOf(value)]) : part;
  return Object.fromEntries(Object.entries(sweep).map(([name, part]) => [name, pick(part)]));
}

/** Which of an entry's answers serves for `wanted`; -1 for none. */
function placeIn({ varies, values }, wanted) {
  if (varies === "values") return values.findIndex((swept) => wanted.every((value) => swept.includes(value)));
  if (varies !== "aspect") return varies ? values.indexOf(wanted) : 0;
  const gaps = values.map((aspect) => Math.abs(Math.log(aspect / wanted)));
  return gaps.indexOf(Math.min(...gaps));
}

/** The answer's JSON, or null if there is none at hand. @param {Parameters<Transport>[0]} request */
export async function preparedAnswer({ path, language, body = "null", signal }) {
  if (typeof body !== "string" || body.length > LONGEST_BODY) return null;
  const [asked, [route, query]] = [JSON.parse(body), path.split("?")];
  for (const [rank, entry] of config.site.prepared.entries()) {
    if (entry.path !== decodeURIComponent(route) || entry.query !== query) continue;
    if (!isSame(entry.body, entry.varies ? mergePatch(asked, patchAt(entry.varies, null)) : asked)) continue;
    const wanted = valueAt(asked, entry.varies);
    const place = placeIn(entry, wanted);
    if (place < 0) continue;
    return await fetch(`${config.assets}answers/${rank}-${place}-${language}.json`, { signal })
      .then((response) => response.ok ? response.json() : null)
      .then((json) => json && entry.varies === "values" ? narrowed(json, entry.values[place], wanted) : json)
      .catch(() => null);
  }
  return null;
}
