// Patches that change a regression's coordinates.

const DEFAULT_DIVISOR = 100;

export const scalingOf = ({ problem }) => problem.scaling ?? "standard";

/** θ and η mean something else in new coordinates, so both go back to what the server picks. */
export const inNewCoordinates = (problem) => ({
  problem,
  start: null,
  plane: null,
  optimizer: { learning_rate: null },
});

export function rescaled({ problem }, field, scaling) {
  const divisor = scaling === "divide" ? { divisor: problem.divisor ?? DEFAULT_DIVISOR } : {};
  return inNewCoordinates({ [field]: scaling, ...divisor });
}
