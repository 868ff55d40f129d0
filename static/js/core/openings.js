/**
 * @typedef {object} Space What one problem tab holds.
 * @property {object | null} experiment The API request; null until the tab has one.
 * @property {string | null} side The side view; null is the first that applies.
 * @property {number | null} step The step shown; null is the last.
 * @property {{optimizer?: object, batch?: object}[]} pins Other ways to descend the same problem from the same start.
 * @property {{x: number[], y?: number[]} | null} window null lets the server frame the picture.
 * @property {boolean} surface 3D.
 * @property {boolean} basins The map of which minimum each start reaches.
 * @property {boolean} twin Raw and standardised, side by side.
 */

/** @type {Space} */
export const EMPTY_SPACE = {
  experiment: null,
  side: null,
  step: null,
  pins: [],
  window: null,
  surface: false,
  basins: false,
  twin: false,
};

/** What each tab opens on: a finished run, never an empty form. */
export const OPENINGS = {
  valley: {
    experiment: { problem: { kind: "quadratic", condition: 10 }, optimizer: { learning_rate: 0.9 }, steps: 20 },
  },
  rent: {
    experiment: {
      problem: { kind: "regression", dataset: "rent" },
      optimizer: { learning_rate: 0.1 },
      steps: 30,
      predict: { surface: 80 },
    },
  },
  cars: {
    experiment: {
      problem: { kind: "regression", dataset: "cars", scaling: "minmax" },
      optimizer: { learning_rate: 0.7 },
      steps: 60,
      predict: { km: 100000 },
    },
  },
  formula: {
    experiment: {
      problem: { kind: "formula", expression: "(x^2 + y - 11)^2 + (x + y^2 - 7)^2" },
      start: [-0.5, -0.5],
      optimizer: { learning_rate: 0.01 },
      steps: 30,
    },
    window: { x: [-5, 5], y: [-5, 5] },
  },
  mydata: {
    experiment: {
      problem: {
        kind: "regression",
        table: { x: [-1.5, -1, -0.25, 0.5, 1, 1.75, 2.5, 3], y: [1.2, 2.4, 2.3, 3.9, 3.6, 5.3, 5.2, 6.6] },
        target: "y",
        features: ["x"],
        scaling: "none",
      },
      optimizer: { learning_rate: 0.24 },
      steps: 50,
    },
    side: "points",
  },
};
