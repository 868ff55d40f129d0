// A box for a number, and the place where a control's bad input is explained.

import { h, setAttribute, setText } from "../core/dom.js";
import { kept } from "../core/html.js";
import { editable, parse, t } from "../core/i18n.js";

const TYPING_MS = 600;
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
 * Calls `commit` at Enter or on leaving the box, and after a pause in typing if `isComplete` says so.
 * Returns `show(text)`, which sets the box when the text changes, but never under the fingers of whoever typed it.
 */
export function typedInto(input, commit, isComplete) {
  let timer, shown, committed;
  let dirty = false;
  const send = () => {
    clearTimeout(timer);
    if (!dirty) return;
    dirty = false;
    committed = input.value;
    commit(input.value);
  };
  input.addEventListener("input", () => {
    dirty = true;
    clearTimeout(timer);
    timer = setTimeout(() => isComplete(input.value) && send(), TYPING_MS);
  });
  input.addEventListener("change", send);
  input.addEventListener("keydown", ({ key }) => key === "Enter" && send());
  return (text, isEcho = (typed) => typed === text) => {
    if (text === shown) return false;
    shown = text;
    if (dirty || (input.value === committed && isEcho(committed))) return false;
    input.value = text;
    return true;
  };
}

/**
 * `path` is the request's field, such as "optimizer.learning_rate": the server's objections to it appear here.
 * `onCommit` gets a number, or null when an `optional` box is emptied. Other properties go to the input.
 * @param {{path?: string, onCommit: (value: number | null) => void} & Record<string, any>} options
 * @returns {{element: HTMLElement, input: HTMLInputElement, show: (value, placeholder?, limit?) => void}}
 */
export function numberBox({ path, integer, optional, onCommit, ...properties }) {
  const input = h("input", {
    type: "text",
    autocomplete: "off",
    spellcheck: "false",
    enterkeyhint: "done",
    ...properties,
  });
  const element = h("div", { class: "field", "data-path": path }, input);
  const objection = (value) =>
    Number.isNaN(value) ? "controls.not_a_number" : integer && !Number.isInteger(value) ? "controls.not_whole" : null;
  let fault = null;

  const showText = typedInto(input, (text) => {
    const value = optional && !text.trim() ? null : parse(text);
    fault = value === null ? null : objection(value);
    explain(element, "typed", fault && t(fault));
    if (!fault) onCommit(value);
  }, (text) => parse(text) !== 0 && !objection(parse(text)));

  function show(value, placeholder, limit) {
    const isSet = value !== null && value !== undefined;
    const isEcho = (typed) => document.activeElement === input && (isSet ? parse(typed) === value : !typed.trim());
    if (showText(isSet ? editable(value, limit) : "", isEcho)) fault = null;
    explain(element, "typed", fault && t(fault));
    setAttribute(input, "placeholder", placeholder);
  }
  return { element, input, show };
}

/** A `numberBox` in a template. It is made once, so `onCommit` must read the state when it is called. @param {any} options */
export const numberField = ({ value, placeholder = null, ...options }) =>
  kept(options.id, () => numberBox(options), (control) => {
    control.show(value, placeholder);
    return control.element;
  });
