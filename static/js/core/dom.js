// Building and updating elements. Text only ever becomes text nodes.

import { config } from "./config.js";
import { translate } from "./i18n.js";

export const SVG = "http://www.w3.org/2000/svg";
export const byId = (id) => document.getElementById(id);

const ATTRIBUTE_OF = { t: "data-t", label: "data-t-label" };

/**
 * An element. `t` and `label` are catalogue keys for its text and its accessible name; `onclick` and the like listen.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Record<string, any>} properties
 */
export function h(tag, properties = {}, ...children) {
  const element = document.createElement(tag);
  for (const [name, value] of Object.entries(properties)) {
    if (name.startsWith("on")) element.addEventListener(name.slice(2), value);
    else setAttribute(element, ATTRIBUTE_OF[name] ?? name, value);
  }
  if (tag === "button" && !properties.type) element.setAttribute("type", "button");
  element.append(...children.flat().filter(Boolean));
  translate(element);
  return element;
}

/** One of the symbols that the page's template defines. */
export function icon(name) {
  const svg = document.createElementNS(SVG, "svg");
  svg.setAttribute("class", "icon");
  svg.setAttribute("aria-hidden", "true");
  svg.appendChild(document.createElementNS(SVG, "use")).setAttribute("href", `#icon-${name}`);
  return svg;
}

// Views redraw at every frame, so these two touch the document only when something differs.

export function setText(element, text) {
  const { firstChild: node, lastChild } = element;
  // Changing a text node costs the browser less than half as much as replacing it.
  if (!text || node !== lastChild || !(node instanceof Text)) element.textContent = text;
  else if (node.data !== text) node.data = text;
}

/** null, undefined and false remove the attribute, except that `aria-` ones spell out true and false. */
export function setAttribute(element, name, value) {
  const isFlag = typeof value === "boolean" && !name.startsWith("aria-");
  const text = isFlag ? (value ? "" : null) : value?.toString() ?? null;
  if (element.getAttribute(name) === text) return;
  if (text === null) element.removeAttribute(name);
  else element.setAttribute(name, text);
}

/** A listener for a file input. It empties the input, or the same file, corrected, could not be chosen again. */
export const takingFile = (onFile) => ({ target: input }) => {
  const [file] = input.files;
  input.value = "";
  if (file) onFile(file);
};

export const show = (element, visible) => setAttribute(element, "hidden", !visible);

const loads = new Map();

function load(url, element, result = () => undefined) {
  if (!loads.has(url)) {
    const loaded = new Promise((resolve, reject) => {
      element.onload = () => resolve(result());
      element.onerror = () => {
        loads.delete(url);
        element.remove();
        reject(new Error(`Could not load ${url}`));
      };
    });
    loads.set(url, loaded);
    document.head.append(element);
  }
  return loads.get(url);
}

/** Loads a stylesheet once; `path` is under static/, such as "css/lessons.css". */
export const loadStyle = (path) => load(path, h("link", { rel: "stylesheet", href: config.assets + path }));

/** Runs a classic script once, and gives the global that it defines. */
export const loadScript = (url, global) => load(url, h("script", { src: url }), () => window[global]);
