// Cutting shapes to a box, in pixels. A diverging path has coordinates that no renderer survives.

const BEYOND_PRECISION = 1e12; // pixels: further out, rounding would move the crossing visibly

export const inside = ([x, y], box) => x >= box.left && x <= box.right && y >= box.top && y <= box.bottom;

const between = ([x0, y0], [x1, y1], share) => [x0 + share * (x1 - x0), y0 + share * (y1 - y0)];
const size = ([x, y]) => Math.abs(x) + Math.abs(y);

/** The part of a segment that is in the box (Liang–Barsky), or null. */
export function clipSegment(from, to, box) {
  // Measured from the nearer end, which keeps the precision that the far one has lost.
  if (size(from) > size(to)) return clipSegment(to, from, box)?.reverse() ?? null;
  if (size(from) > BEYOND_PRECISION) return null;
  let [enter, leave] = [0, 1];
  for (const [axis, low, high] of [[0, box.left, box.right], [1, box.top, box.bottom]]) {
    const delta = to[axis] - from[axis];
    if (delta === 0 && (from[axis] < low || from[axis] > high)) return null;
    if (delta === 0) continue;
    const [a, b] = [(low - from[axis]) / delta, (high - from[axis]) / delta];
    enter = Math.max(enter, Math.min(a, b));
    leave = Math.min(leave, Math.max(a, b));
  }
  if (enter > leave) return null;
  return [enter === 0 ? from : between(from, to, enter), leave === 1 ? to : between(from, to, leave)];
}

/** The pieces of a line that are in the box. A null point is a gap. */
export function clipLine(points, box) {
  const pieces = [];
  for (let i = 1; i < points.length; i++) {
    const [from, to] = [points[i - 1], points[i]];
    if (!from || !to) continue;
    const segment = inside(from, box) && inside(to, box) ? [from, to] : clipSegment(from, to, box);
    if (!segment) continue;
    if (pieces.at(-1)?.at(-1) === segment[0]) pieces.at(-1).push(segment[1]);
    else pieces.push(segment);
  }
  return pieces;
}

/** The part of a closed outline that is in the box (Sutherland–Hodgman). */
export function clipRing(ring, box) {
  const edges = [[0, box.left, 1], [0, box.right, -1], [1, box.top, 1], [1, box.bottom, -1]];
  return edges.reduce((points, [axis, edge, sign]) => {
    const depth = (point) => sign * (point[axis] - edge);
    if (points.every((point) => depth(point) >= 0)) return points;
    const kept = [];
    points.forEach((point, i) => {
      const before = points.at(i - 1);
      const was = depth(before), is = depth(point);
      if (was >= 0 !== is >= 0) kept.push(between(before, point, was / (was - is)));
      if (is >= 0) kept.push(point);
    });
    return kept;
  }, ring);
}
