// The page's wording and number format. The language changes in place, so that nothing is lost.

import { config } from "./config.js";
import { formatNumber, parseNumber } from "./numbers.js";
import { setQuery } from "./query.js";
import { stored } from "./stored.js";

/** What the narrowest box holds. */
export const BOX_CHARACTERS = 9;
const chosen = stored("localStorage", "language");
let lang, entries, marks;

export const language = () => lang;
export const number = (value, options) => formatNumber(value, marks, options);

/** Three digits, for a label or a readout. */
export const brief = (value, limit) => number(value, { digits: 3, small: 1e-3, limit });
/** A count of steps or rows, written out, so that it differs from its neighbours. */
export const inFull = (count) => number(count, { digits: 13 });

/** For a box: exactly the value if that fits, and else five digits that are on the same side of `limit`. */
export function editable(value, limit) {
  const write = (digits) => number(value, { typed: true, digits, small: 1e-3, limit });
  return Number.isSafeInteger(value) || write(15).length <= BOX_CHARACTERS ? write(15) : write(5);
}

export const parse = (text) => parseNumber(text, marks);
export const vector = (values, options) => `(${values.map((value) => number(value, options)).join(t("app.list"))})`;

/** An entry with its {placeholders} filled. An entry {one, other} is chosen by `values.count`. */
export function t(key, values = {}) {
  const entry = entries[key];
  if (entry === undefined) throw new Error(`No catalogue entry "${key}"`);
  const text = typeof entry === "string" ? entry : entry[values.count === 1 ? "one" : "other"];
  if (!text.includes("{")) return text;
  return text.replace(
    /\{(\w+)\}/g,
    (_, name) => typeof values[name] === "string" ? values[name] : number(values[name]),
  );
}

/** `data-t` names an element's text, and `data-t-label` its accessible name and tooltip. */
export function translate(element) {
  const { t: text, tLabel: label } = element.dataset;
  if (text) element.textContent = t(text);
  if (!label) return;
  element.setAttribute("aria-label", t(label));
  if (element.matches("button")) element.title = t(label);
}

async function setLanguage(code) {
  entries = await (await fetch(config.catalogues[code])).json();
  lang = document.documentElement.lang = code;
  marks = { decimal: t("app.decimal"), group: t("app.group") };
  document.querySelectorAll("[data-t], [data-t-label]").forEach(translate);
}

/** The reader's own choice: it is remembered, and stays in the address whatever Back brings. */
export async function chooseLanguage(code) {
  await setLanguage(code);
  chosen.write(code);
  keepInAddress();
  addEventListener("popstate", keepInAddress);
}

function keepInAddress() {
  setQuery("lang", lang);
}

// A link's language comes first, then the last choice made in this browser, then the browser's own.
const isChosen = !new URLSearchParams(location.search).has("lang") && Object.hasOwn(config.catalogues, chosen.read());
await setLanguage(isChosen ? chosen.read() : config.lang);
