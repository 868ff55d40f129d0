// A chart's words: ticks, titles and labels. They are always SVG text nodes, so a column's name is never markup.

import { clamp } from "../core/numbers.js";
import { inside } from "./clip.js";

export const TICK_SIZE = 12;
const LABEL_SIZE = 13;
const SMALLEST_SHARE = 0.8;
const POWER = /(⁻?[⁰¹²³⁴⁵⁶⁷⁸⁹]+)/;
const SIDES = ["right", "left", "above", "below"];

const ruler = new OffscreenCanvas(1, 1).getContext("2d");
export const FONT = getComputedStyle(document.documentElement).fontFamily;
ruler.font = `600 100px ${FONT}`;
export const widthOf = (text, size) => ruler.measureText(text).width * size / 100;

/** Fonts draw superscript characters tiny and uneven, so a power of ten is raised ordinary digits. */
function spans(text, size) {
  if (!/10[⁻⁰¹²³⁴⁵⁶⁷⁸⁹]/.test(text)) return text;
  return text.split(POWER).map((part, i) => {
    if (i % 2 === 0) return ["tspan", { dy: i ? 0.38 * size : null }, part];
    return ["tspan", { dy: -0.38 * size, "font-size": 0.8 * size }, part.normalize("NFKC")];
  });
}

function word(text, x, y, size, attributes) {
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

const overlap = (a, b) => a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** The places that a label may take, best first. Above or below its point, it may slide sideways to stay in frame. */
function placesFor(mark, width, height, { box, toPixel, scale }) {
  if (mark.type === "note") {
    const x = mark.corner.endsWith("left") ? box.left + 8 * scale : box.right - width - 8 * scale;
    const [y, sign] = !mark.corner.startsWith("bottom")
      ? [box.top + 5 * scale, 1]
      : [box.bottom - height - 5 * scale, -1];
    return [0, 1, 2, 3].map((row) => ({ x, y: y + sign * row * (height + 1) }));
  }
  const point = toPixel(mark.at);
  if (!point || (mark.optional && !inside(point, box))) return [];
  const [x, y] = [clamp(point[0], box.left, box.right), clamp(point[1], box.top, box.bottom)];
  const gap = (mark.gap ?? 9) * scale;
  const at = {
    right: { x: x + gap, y: y - height / 2 },
    left: { x: x - gap - width, y: y - height / 2 },
    above: { x: x - width / 2, y: y - gap - height + 2, slides: "x" },
    below: { x: x - width / 2, y: y + gap - 2, slides: "x" },
  };
  const sides = (mark.sides ?? SIDES).map((side) => at[side]);
  const nudged = [-1, 1, -2, 2, -3, 3].map((rows) => ({ x: sides[0].x, y: sides[0].y + rows * (height + 1) }));
  return mark.optional ? sides : [...sides, ...nudged];
}

/** Places on the title's line, from the right. */
function headingPlaces(width, height, { box, titles, scale }) {
  const room = box.right - box.left - widthOf(titles.y ?? "", TICK_SIZE * scale) - 1.5 * height - width;
  const count = Math.max(0, Math.floor(room / 4) + 1);
  return Array.from(
    { length: count },
    (_, i) => ({ x: box.right - width - 4 * i, y: box.top - 1.23 * height, width: width + 8, height }),
  );
}

export function labelText(marks, frame) {
  const { box, scale, paint } = frame;
  const slack = 5 * scale;
  const taken = [];
  return marks.filter(({ type }) => type === "label" || type === "note").flatMap((mark) => {
    const [text, size] = fitted(mark.text, LABEL_SIZE * scale, box.right - box.left - 12 * scale);
    const [width, height] = [widthOf(text, size) * (mark.bold ? 1 : 0.94), 1.2 * size];
    const places = placesFor(mark, width, height, frame).map(({ x, y, slides }) => {
      const kept = {
        x: clamp(x, box.left + 3, box.right - width - 3),
        y: clamp(y, box.top + 1, box.bottom - height - 1),
      };
      return {
        ...kept,
        width,
        height,
        moved: slides === "x" ? Math.abs(kept.y - y) > slack : Math.abs(kept.x - x) > slack,
      };
    });
    if (mark.corner === "heading") places.unshift(...headingPlaces(width, height, frame));
    const free = places.filter((place) => !taken.some((other) => overlap(place, other)));
    const place = free.find(({ moved }) => !moved) ?? free[0] ?? (mark.optional ? null : places[0]);
    if (!place) return [];
    taken.push(place);
    return [word(text, place.x, place.y + 0.93 * size, size, {
      fill: paint(mark.color ?? "ink"),
      "font-weight": mark.bold ? 600 : 400,
      stroke: paint("surface", 0.8),
      "stroke-width": 3 * scale,
      "stroke-linejoin": "round",
      "paint-order": "stroke",
    })];
  });
}
