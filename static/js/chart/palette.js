// The stylesheet's colour tokens as plain values, which Plotly and exported files need.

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

/** Calls `listener` when the theme or `--scale` may have changed: at any change to an attribute of <html>. */
export const onRestyle = (listener) => listeners.add(listener);

const restyle = () => listeners.forEach((listener) => listener());
new MutationObserver(restyle).observe(document.documentElement, { attributes: true });
matchMedia("(prefers-color-scheme: dark)").addEventListener("change", restyle);
