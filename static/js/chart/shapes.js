// Marks become shapes in pixels, which both renderers draw alike: paths {parts} and discs {centers, radius}.

import { clipLine, clipRing, clipSegment, inside } from "./clip.js";

const EXIT_ARROWS = 2; // one on each side of a zigzag
const STREAKS = 40; // more would blot out the picture even when faint
/** Pixels between the strokes of a zigzag, at the least, for each to be seen. */
const STROKE_GAP = 7;
/** Under this many crowded strokes, a zigzag only thickens towards its end, and is drawn whole. */
const CROWD = 24;

const polygon = (corners, radii) =>
  Array.from({ length: corners }, (_, i) => {
    const [angle, radius] = [2 * Math.PI * i / corners, radii[i % radii.length]];
    return [radius * Math.sin(angle), -radius * Math.cos(angle)];
  });
const crossArm = [[0, -0.35], [0.7, -1.05], [1.05, -0.7]];
const SYMBOLS = {
  star: polygon(10, [1.35, 0.58]),
  diamond: polygon(4, [1.25]),
  triangle: polygon(3, [1.3]),
  cross: [[1, 0], [0, 1], [-1, 0], [0, -1]].flatMap(([c, s]) =>
    crossArm.map(([x, y]) => [c * x - s * y, s * x + c * y])
  ),
};

function stroke(parts, { color = "ink", width = 1.5, dash, opacity = 1 }, { scale, paint }) {
  return { parts, stroke: paint(color, opacity), width: width * scale, dash: dash?.map((length) => length * scale) };
}

function arrowhead([x0, y0], [x, y], { color = "ink", width = 1.5, opacity = 1 }, { scale, paint }) {
  const distance = Math.hypot(x - x0, y - y0);
  const length = Math.min(distance, (5 + 3.5 * width) * scale);
  const [dx, dy] = [(x - x0) / distance * length, (y - y0) / distance * length];
  const corners = [[x, y], [x - dx - dy * 0.42, y - dy + dx * 0.42], [x - dx + dy * 0.42, y - dy - dx * 0.42]];
  return { parts: distance > 1 ? [corners] : [], fill: paint(color, opacity) };
}

/** A zigzag without the swings, there and back, that would fall on the one before. */
function uncrowded(points, gap) {
  const apart = (a, b) => a && b ? Math.hypot(a[0] - b[0], a[1] - b[1]) : NaN;
  const kept = points.slice(0, 2);
  for (let i = 2; i < points.length; i++) {
    const [there, back] = [points[i], points[i + 1]];
    const repeats = apart(back, kept.at(-1)) < gap && apart(there, kept.at(-2)) < 3 * gap;
    if (repeats && apart(there, back) > 2 * gap && i + 2 < points.length) i++;
    else kept.push(there);
  }
  return kept;
}

/** A crowded zigzag would fill in. It is drawn faintly, under as many of its strokes as can be told apart. */
function strokesOf(points, mark, frame) {
  const draw = (line, style) => stroke(clipLine(line, frame.outer), { ...mark, ...style }, frame);
  const few = mark.zigzags && points.length > CROWD ? uncrowded(points, STROKE_GAP * frame.scale) : points;
  return points.length - few.length < CROWD
    ? [draw(points)]
    : [draw(points, { width: 1, opacity: 0.18, dash: null }), draw(few, { width: 1.5 })];
}

const SHAPES_OF = {
  line(mark, frame) {
    const points = mark.points.map(frame.toPixel);
    const heads = [];
    let lastExit = points.length;
    for (let i = 1; mark.exit && i < points.length && heads.length < EXIT_ARROWS; i++) {
      if (!points[i - 1] || !points[i] || inside(points[i], frame.box)) continue;
      const tip = clipSegment(points[i - 1], points[i], frame.box)?.[1];
      if (!tip) continue;
      // The head points along the whole step, however little of it is in the frame.
      heads.push(arrowhead(tip.map((value, axis) => value - points[i][axis] + points[i - 1][axis]), tip, mark, frame));
      if (heads.length === EXIT_ARROWS && !(points.at(-1) && inside(points.at(-1), frame.box))) lastExit = i;
    }
    // Once it has left for good, it only streaks across, faintly, so as not to blot out the picture.
    const streaks = clipLine(points.slice(lastExit, lastExit + STREAKS), frame.outer);
    return [
      stroke(streaks, { ...mark, width: 1, opacity: 0.3 }, frame),
      ...strokesOf(points.slice(0, lastExit + 1), mark, frame),
      ...heads,
    ];
  },

  rule(mark, frame) {
    const { left, right, top, bottom } = frame.box;
    const [x, y] = [frame.x(mark.x), frame.y(mark.y)];
    const ends = mark.x === undefined ? [[left, y], [right, y]] : [[x, bottom], [x, top]];
    return [stroke(clipLine(ends, frame.outer), mark, frame)];
  },

  arrow(mark, frame) {
    const [from, to] = [mark.from, mark.to].map(frame.toPixel);
    const segment = from && to && clipSegment(from, to, frame.box);
    return segment ? [stroke([segment], mark, frame), arrowhead(...segment, mark, frame)] : [];
  },

  band({ rings, color, opacity = 0.1, edge }, { toPixel, outer, paint, scale }) {
    const parts = rings.map((ring) => clipRing(ring.map(toPixel).filter(Boolean), outer));
    const outline = edge ? { stroke: paint(color, edge), width: scale } : {};
    return [{ parts: parts.filter((ring) => ring.length > 2), fill: paint(color, opacity), ...outline, under: true }];
  },

  dots({ points, color = "ink", size = 3, hollow, opacity = 1, shape, hover }, { toPixel, outer, paint, scale }) {
    const [centers, indices] = [[], []];
    points.forEach((point, i) => {
      const center = toPixel(point);
      // Dots on the same pixel add nothing, and a converged run has hundreds.
      const last = centers.at(-1);
      if (!center || !inside(center, outer) || (last && Math.hypot(center[0] - last[0], center[1] - last[1]) < 0.5)) {
        return;
      }
      centers.push(center);
      indices.push(i);
    });
    const radius = size * scale;
    const style = hollow
      ? { fill: paint("surface"), stroke: paint(color, opacity), width: Math.min(2.5, size / 2) * scale }
      : { fill: paint(color, opacity), ...(size >= 5 && { stroke: paint("surface"), width: scale }) };
    if (!shape) return [{ centers, radius, ...style, hover: hover && ((i) => hover(indices[i])) }];
    const parts = centers.map(([x, y]) => SYMBOLS[shape].map(([dx, dy]) => [x + dx * radius, y + dy * radius]));
    return [{ parts, ...style }];
  },
};

const known = new WeakMap();

/** A mark that a view keeps from one frame to the next is converted once. */
export function shapesOf(mark, frame) {
  if (!(mark.type in SHAPES_OF)) return [];
  if (known.get(mark)?.frame !== frame) {
    const shapes = SHAPES_OF[mark.type](mark, frame).filter((shape) => (shape.parts ?? shape.centers).length > 0);
    known.set(mark, { frame, shapes });
  }
  return known.get(mark).shapes;
}
