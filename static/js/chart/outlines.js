// Outlines on a grid of values, by marching squares, for a map that changes at every frame. Pure.

/** A cell's corners, anticlockwise. */
const CORNERS = [[0, 0], [1, 0], [1, 1], [0, 1]];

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

/** Those rings as one line with gaps, less what only runs along the grid's border. */
export function innerLine(rings, xs, ys) {
  const isOnBorder = ([x, y]) => x === xs[0] || x === xs.at(-1) || y === ys[0] || y === ys.at(-1);
  return rings.flatMap((ring) =>
    [...ring, ring[0]].flatMap((point, i) =>
      i === 0 || (isOnBorder(point) && isOnBorder(ring[i - 1])) ? [null, point] : [point]
    )
  );
}
