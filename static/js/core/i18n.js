// The page's wording and number format. The language changes in place, so that nothing is lost.

import { config } from "./config.js";
import { formatNumber, parseNumber } from "./numbers.js";

let lang, entries, marks;

export const language = () => lang;
export const number = (value, options) => formatNumber(value, marks, options);
export const editable = (value, limit) =>
  number(value, { typed: true, digits: Number.isSafeInteger(value) ? 16 : 5, small: 1e-3, limit });
export const parse = (text) => parseNumber(text, marks);
export const vector = (values, options) => `(${values.map((value) => number(value, options)).join(t("app.list"))})`;

/** An entry with its {placeholders} filled. An entry {one, other} is chosen by `values.count`. */
export function t(key, values = {}) {
  const entry = entries[key];
  if (entry === undefined) throw new Error(`No catalogue entry "${key}"`);
  const text = typeof entry === "string" ? entry : entry[values.count === 1 ? "one" : "other"];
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

export async function setLanguage(code) {
  entries = await (await fetch(config.catalogues[code])).json();
  lang = document.documentElement.lang = code;
  marks = { decimal: t("app.decimal"), group: t("app.group") };
  document.querySelectorAll("[data-t], [data-t-label]").forEach(translate);
}

await setLanguage(config.lang);
