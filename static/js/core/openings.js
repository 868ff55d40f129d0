// What each tab holds at first.
// It imports nothing, since the build of a static site reads it too.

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

/** @type {Partial<Api.Experiment>} */
const FIRST_TRAINING = { optimizer: { method: "adam" }, steps: 1000 };
const FEWEST_ROWS_TO_SPLIT = 40; // a quarter of fewer would judge nothing

/**
 * A network on the data that `source` names, with the layers and the method of `before`. A quarter of the rows are held
 * out, unless they are few. A quantity of the user's is standardised, as a network needs.
 * @param {Omit<Partial<Api.Experiment["problem"]>, "kind">} source @param {Partial<Api.Experiment>} before @returns {Api.Experiment}
 */
export function networkOn({ dataset, table, target, features, scaling, output, model }, before = FIRST_TRAINING) {
  const { hidden, activation, seed, init_scale } = before.problem ?? {};
  const { optimizer, steps, epochs, batch } = before;
  const data = { dataset, table, target, features, ...(output && { output, scaling }) };
  const targetScaling = model === "linear" ? "standard" : undefined;
  const hasEnoughRows = table
    ? !output && Object.values(table)[0].length >= FEWEST_ROWS_TO_SPLIT
    : dataset !== "quintic";
  const defined = (fields) => Object.fromEntries(Object.entries(fields).filter(([, value]) => value !== undefined));
  return {
    problem: {
      kind: "network",
      ...defined({ ...data, target_scaling: targetScaling, hidden, activation, seed, init_scale }),
    },
    ...defined({ optimizer, steps, epochs, batch, validation: hasEnoughRows ? { fraction: 0.25 } : undefined }),
  };
}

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
  network: { experiment: networkOn({ dataset: "moons" }) },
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
