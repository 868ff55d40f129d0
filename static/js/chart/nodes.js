// Keeps an SVG picture equal to its description. It runs at every frame, and touches only what differs.

import { setAttribute, setText, SVG } from "../core/dom.js";

const described = new WeakMap();

/**
 * Makes the children of an SVG element match `nodes`, each [tag, attributes, text or nodes], reusing those
 * that are there. A node that was given before is passed over, so never mutate one.
 * Returns whether anything changed.
 */
export function syncNodes(parent, nodes) {
  let [element, changed] = [parent.firstElementChild, false];
  for (const node of nodes) {
    if (described.get(element)?.[0] !== node[0]) {
      const fresh = document.createElementNS(SVG, node[0]);
      element ? element.replaceWith(fresh) : parent.append(fresh);
      [element, changed] = [fresh, true];
    }
    if (described.get(element) !== node && conform(element, node)) changed = true;
    element = element.nextElementSibling;
  }
  while (parent.children.length > nodes.length) parent.lastElementChild.remove();
  return changed || element !== null;
}

/** The same for one element. */
function conform(element, node) {
  const [[, attributes = {}, content = ""], [, old = {}, oldContent = ""]] = [node, described.get(element) ?? []];
  described.set(element, node);
  let changed = false;
  for (const name in { ...old, ...attributes }) {
    if (old[name] === attributes[name]) continue;
    setAttribute(element, name, attributes[name]);
    changed = true;
  }
  if (content === oldContent) return changed;
  const isText = typeof content === "string";
  if (isText || typeof oldContent === "string") setText(element, isText ? content : "");
  return isText || syncNodes(element, content) || changed;
}
