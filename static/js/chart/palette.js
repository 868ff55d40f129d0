// The stylesheet's colour tokens as plain values, which Plotly and exported files need.

import { redraw } from "../core/frame.js";

const listeners = new Set();
const probe = document.body.appendChild(document.createElement("i"));
probe.hidden = true;

/** `paint(token, opacity)` in "light" or "dark", or by default in the page's own theme. */
export function palette(theme = "") {
  const channels = new Map();
  return (token, opacity = 1) => {
    if (!channels.has(token)) {
      Object.assign(probe.style, { colorScheme: theme, color: `var(--${token})` });
      channels.set(token, getComputedStyle(probe).color.match(/[\d.]+/g).slice(0, 3).join(","));
    }
    return opacity === 1 ? `rgb(${channels.get(token)})` : `rgba(${channels.get(token)},${opacity})`;
  };
}

/** An element's size, with the `--scale` and the colours that hold there. */
export function surfaceOf(element) {
  const scale = Number(getComputedStyle(element).getPropertyValue("--scale")) || 1;
  return { width: element.clientWidth, height: element.clientHeight, scale, paint: palette() };
}

/** Gives `listener` that surface, and redraws, when the element's size or any attribute of <html> changes. */
export function onRestyle(element, listener) {
  const measure = () => {
    listener(surfaceOf(element));
    redraw();
  };
  listeners.add(measure);
  new ResizeObserver(measure).observe(element);
}

const restyle = () => listeners.forEach((listener) => listener());
new MutationObserver(restyle).observe(document.documentElement, { attributes: true });
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyle);
