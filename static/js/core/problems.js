// The page's only tests of a problem's kind. Elsewhere it asks these, or looks at what an answer holds.

const TAB_OF = { quadratic: "valley", matrix: "valley", formula: "formula", rent: "rent", cars: "cars" };

/** @returns {(setting?: Partial<Api.Setting>) => boolean} */
const ofKind = (kind) => (setting) => setting?.problem?.kind === kind;

export const isValley = ofKind("quadratic");
export const isRegression = ofKind("regression");
export const isNetwork = ofKind("network");
export const hasRows = (setting) => isRegression(setting) || isNetwork(setting);

/** The tab that has the controls for it. @param {Api.Setting} setting */
export const tabOf = ({ problem }) =>
  isNetwork({ problem }) ? "network" : TAB_OF[problem.dataset ?? problem.kind] ?? "mydata";
