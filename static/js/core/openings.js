// What each tab holds at first.

/** @type {Space} */
export const EMPTY_SPACE = {
  experiment: null,
  side: null,
  step: null,
  pins: [],
  window: null,
  main: null,
  screen: null,
  camera: null,
  arrows: false,
  plain_cost: false,
  basins: false,
  twin: false,
};

/** A finished run, never an empty form. @type {Record<string, Partial<Space>>} */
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
