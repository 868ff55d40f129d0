// A box for a number, and the place where a control's bad input is explained.

import { h, setAttribute, setText } from "../core/dom.js";
import { kept } from "../core/html.js";
import { BOX_CHARACTERS, editable, parse, t } from "../core/i18n.js";
import { valueAt } from "../core/patch.js";
import { getSpace } from "../core/store.js";
import { typedInto, whyUnused } from "./typing.js";

/** A longer number is set in smaller type, down to this share, so that it is never cut. */
const SMALLEST_TYPE = 0.65;
const reasons = new WeakMap();
let notes = 0;

/** Shows `message` in a `.field`, or with null takes it away. What was "typed" comes before what the "server" said. */
export function explain(field, source, message) {
  if (!reasons.has(field)) {
    if (!message) return;
    const note = h("p", { class: "field-error", role: "alert", id: `field-error-${++notes}` });
    reasons.set(field, { note: field.appendChild(note) });
  }
  const { note, typed, server } = Object.assign(reasons.get(field), { [source]: message });
  const text = typed ?? server ?? "";
  const input = field.querySelector("input:not([type=range]), select");
  setText(note, text);
  if (!input) return;
  setAttribute(input, "aria-invalid", text ? true : null);
  setAttribute(input, "aria-describedby", text ? note.id : null);
}

/**
 * `path` is the request's field, such as "optimizer.learning_rate": the server's objections to it appear here.
 * `onCommit` gets a number, or null when an `optional` box is emptied. With `thousands`, 1,100 is over a thousand;
 * without, it could be 1.1, and the box asks. `part` is as for `typedInto`. Other properties go to the input.
 * @param {{path?: string, onCommit: (value: number | null) => void} & Record<string, any>} options
 * @returns {{element: HTMLElement, input: HTMLInputElement, show: (value, placeholder?, limit?) => void}}
 */
export function numberBox({ path, integer, thousands = integer, optional, part, onCommit, ...properties }) {
  const input = h("input", {
    type: "text",
    autocomplete: "off",
    spellcheck: "false",
    enterkeyhint: "done",
    ...properties,
  });
  const element = h("div", { class: "field", "data-path": path }, input);
  const read = (text) => optional && !text.trim() ? null : parse(text);

  function objection(text) {
    const value = read(text);
    if (Number.isNaN(value)) return t("controls.not_a_number");
    if (integer && !Number.isInteger(value ?? 0)) return t("controls.not_whole");
    const asDecimal = Number(text.replace(",", "."));
    const isAmbiguous = !thousands && /^\s*[-+]?\d+,\d{3}\s*$/.test(text) && asDecimal !== value;
    return isAmbiguous ? t("controls.ambiguous", { small: editable(asDecimal), large: editable(value) }) : null;
  }

  const isValid = (text) => !objection(text);
  const isComplete = (text) => Boolean(read(text)) && isValid(text); // 0 is mostly the start of 0.5
  const showText = typedInto(input, (text) => onCommit(read(text)), isComplete, { isValid, part });

  function show(value, placeholder, limit) {
    value ??= null;
    // Where the explorer picks the value, a new pick is no reason to drop her text.
    const basis = String(path ? valueAt(getSpace().experiment, path) : value);
    const isEcho = (typed) => read(typed) === value;
    const unused = showText(value === null ? "" : editable(value, limit), { basis, isEcho });
    explain(element, "typed", unused && (objection(unused.text) ?? whyUnused(unused)));
    setAttribute(input, "placeholder", placeholder);
    const fit = Math.max(SMALLEST_TYPE, BOX_CHARACTERS / input.value.length);
    setAttribute(input, "style", fit < 1 ? `--fit:${fit.toFixed(2)}` : null);
  }
  return { element, input, show };
}

/** A `numberBox` in a template. It is made once, so `onCommit` must read the state when it is called. @param {any} options */
export const numberField = ({ value, placeholder = null, ...options }) =>
  kept(options.id, () => numberBox(options), (control) => {
    control.show(value, placeholder);
    return control.element;
  });
