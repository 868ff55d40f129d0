// Typeset mathematics. Importing this module loads KaTeX.

import { config } from "../core/config.js";
import { loadScript, loadStyle } from "../core/dom.js";
import { number } from "../core/i18n.js";
import { RAISED } from "../core/numbers.js";

const [katex] = await Promise.all([
  loadScript(`${config.assets}vendor/katex/katex.min.js`, "katex"),
  loadStyle("vendor/katex/katex.min.css"),
]);
const sources = new WeakMap();

/** Fills `element`, unless it holds this formula already, and gives it back. */
export function typeset(element, latex, { display = false } = {}) {
  if (sources.get(element) === latex) return element;
  sources.set(element, latex);
  katex.render(latex, element, { displayMode: display, throwOnError: false, strict: false });
  return element;
}

/** A number in the reader's format, as LaTeX. */
export function texNumber(value, options) {
  return number(value, options)
    .replace(RAISED, (power) => `^{${power.normalize("NFKC")}}`)
    .replace(/[−–]/g, "-").replace("×", "\\times ").replaceAll(",", "{,}").replace(/[\u202f\u00a0]/g, "\\,");
}
