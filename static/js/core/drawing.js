// The tables that are drawn by hand for a network, known by their columns. Pure.

export const MOST_DRAWN_POINTS = 400; // so that a drawing still fits a link

export const DRAWINGS = {
  classes: {
    columns: ["x₁", "x₂", "y"],
    window: { x: [-3, 3], y: [-2, 2] },
    points: [[-1, 0.5, 0], [1, -0.5, 1]],
  },
  curve: {
    columns: ["x", "y"],
    window: { x: [-3, 3], y: [-2, 2] },
    points: [[-2, -0.5], [0, 1], [2, 0]],
  },
};

/** @param {Api.Experiment["problem"]} problem */
export function drawingOf({ table, features }) {
  const names = Object.keys(table ?? {}).toSorted().join();
  return features ? undefined : Object.values(DRAWINGS).find(({ columns }) => columns.join() === names);
}

export const pointsOf = ({ columns }, table) => table.y.map((_, row) => columns.map((name) => table[name][row]));

/**
 * The data fields of a network on these points. Inputs are left as drawn, so that one more point moves no other.
 * @returns {Partial<Api.Experiment["problem"]>}
 */
export function drawnData({ columns }, points) {
  const table = Object.fromEntries(columns.map((name, i) => [name, points.map((point) => point[i])]));
  const output = columns.length === 2 ? "linear" : new Set(table.y).size > 2 ? "softmax" : "logistic";
  return { table, target: "y", scaling: "none", output };
}
