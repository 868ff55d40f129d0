// A chart's words: ticks and titles. They are always SVG text nodes, so a column's name is never markup.

import { RAISED } from "../core/numbers.js";

export const TICK_SIZE = 12;
const SMALLEST_SHARE = 0.65; // of its size: smaller type could not be read
const REMEMBERED_WIDTHS = 2000; // every label of several whole drags

const ruler = new OffscreenCanvas(1, 1).getContext("2d");
let rulerFont;
export const FONT = getComputedStyle(document.documentElement).fontFamily;

const widths = new Map();

export function widthOf(text, size, weight = 600) {
  const key = weight + text;
  if (!widths.has(key)) {
    if (widths.size > REMEMBERED_WIDTHS) widths.clear();
    const font = `${weight} 100px ${FONT}`;
    if (font !== rulerFont) ruler.font = rulerFont = font;
    widths.set(key, ruler.measureText(text).width / 100);
  }
  return widths.get(key) * size;
}

/** Fonts draw superscript characters tiny and uneven, so a power of ten is raised ordinary digits. */
function spans(text, size) {
  if (!/10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]/.test(text)) return text;
  return text.split(RAISED).map((part, i) => {
    if (i % 2 === 0) return ["tspan", { dy: i ? 0.38 * size : null }, part];
    return ["tspan", { dy: -0.38 * size, "font-size": 0.8 * size }, part.normalize("NFKC")];
  });
}

export function word(text, x, y, size, attributes) {
  return ["text", { x: x.toFixed(1), y: y.toFixed(1), "font-size": size, ...attributes }, spans(text, size)];
}

/** The text and its size in `room`: it shrinks a little before it is cut. */
function fitted(text, size, room) {
  const share = room / widthOf(text, size);
  if (share >= SMALLEST_SHARE) return [text, share >= 1 ? size : size * share];
  const kept = Math.max(1, Math.floor(text.length * share / SMALLEST_SHARE) - 1);
  return [`${text.slice(0, kept)}…`, size * SMALLEST_SHARE];
}

export function axisText({ x, y, box, ticks, titles, scale, paint, width, height }) {
  const size = TICK_SIZE * scale;
  const [tick, title] = [{ fill: paint("ink") }, { fill: paint("ink"), "font-weight": 600 }];
  const across = ticks.x.map(([value, text]) => {
    const half = widthOf(text, size) / 2;
    return word(text, Math.min(x(value), width - half), box.bottom + 1.3 * size, size, {
      ...tick,
      "text-anchor": "middle",
    });
  });
  const up = ticks.y.map(([value, text]) =>
    word(text, box.left - 0.5 * size, y(value) + 0.35 * size, size, { ...tick, "text-anchor": "end" })
  );
  const [[xTitle, xSize], [yTitle, ySize]] = [titles.x, titles.y].map((text) =>
    fitted(text ?? "", size, box.right - box.left)
  );
  return [
    ...across,
    ...up,
    word(xTitle, (box.left + box.right) / 2, height - 0.35 * size, xSize, { ...title, "text-anchor": "middle" }),
    word(yTitle, box.left, box.top - 0.55 * size, ySize, title),
  ];
}
