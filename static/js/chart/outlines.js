// Outlines on a grid of values, by marching squares, for a map that changes at every frame. Pure.

/** A cell's corners, anticlockwise. */
const CORNERS = [[0, 0], [1, 0], [1, 1], [0, 1]];
const EDGE_SHARE = 1e-3; // of the window, so under a pixel

/**
 * Closed rings round the region where `values` (row by row, from the lowest y) are above `level`.
 * @param {ArrayLike<number>} values @param {number[]} xs @param {number[]} ys @returns {number[][][]}
 */
export function ringsAbove(values, xs, ys, level) {
  // A border of points that are all outside closes every ring.
  const width = xs.length + 2;
  const heights = new Float32Array(width * (ys.length + 2)).fill(-Infinity);
  for (let i = 0; i < values.length; i++) {
    heights[(Math.floor(i / xs.length) + 1) * width + i % xs.length + 1] = values[i] - level;
  }
  const offsets = CORNERS.map(([across, up]) => up * width + across);
  // A side is named by its lower end, doubled, plus 1 if it is upright.
  const sides = [0, 3, 2 * width, 1];
  const next = new Map();
  for (let cell = 0; cell < heights.length - width - 1; cell++) {
    const isIn = (corner) => heights[cell + offsets[corner % 4]] > 0;
    const first = heights[cell] > 0;
    if (first === isIn(1) && first === isIn(2) && first === isIn(3)) continue;
    for (let leaving = 0; leaving < 4; leaving++) {
      if (!isIn(leaving) || isIn(leaving + 1)) continue;
      let entering = leaving + 1;
      while (!isIn(entering + 1)) entering++;
      next.set(2 * cell + sides[leaving], 2 * cell + sides[entering % 4]);
    }
  }

  const placeOf = (point) => [xs[point % width - 1], ys[Math.floor(point / width) - 1]];
  function crossing(side) {
    const ends = [side >> 1, (side >> 1) + (side & 1 ? width : 1)];
    const [inside, outside] = heights[ends[0]] > 0 ? ends : ends.toReversed();
    const [from, share] = [placeOf(inside), heights[inside] / (heights[inside] - heights[outside])];
    return share ? placeOf(outside).map((to, axis) => from[axis] + share * (to - from[axis])) : from;
  }

  const rings = [];
  for (let side of next.keys()) {
    const ring = rings[rings.push([]) - 1];
    while (next.has(side)) {
      ring.push(crossing(side));
      const after = next.get(side);
      next.delete(side);
      side = after;
    }
  }
  return rings;
}

/** Rings as one line with gaps. Where a ring runs along the window's edge, the region goes on: that is no boundary. */
export function innerLine(rings, { x, y }) {
  const edges = [x, y].flatMap((ends, axis) => {
    const reach = EDGE_SHARE * (ends.at(-1) - ends[0]);
    return [ends[0], ends.at(-1)].map((end) => (point) => Math.abs(point[axis] - end) < reach);
  });
  const runsAlong = (from, to) => edges.some((holds) => holds(from) && holds(to));
  return rings.flatMap((ring) =>
    [...ring, ring[0]].flatMap((point, i) => i === 0 || runsAlong(ring[i - 1], point) ? [null, point] : [point])
  );
}
