// A run as columns, and as CSV. A user's text stays text. Pure.

/** @typedef {{plain: string, latex?: string, name?: string, values: (number | null)[]}} Column */

export const oneLine = (text) => text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, " ");

/**
 * `firstIndex` numbers a regression's parameters as the plot does; it is null for other problems. @returns {Column[]}
 * @param {Api.Descent} descent
 */
export function runColumns({ parameters, trajectory }, firstIndex) {
  const { step, epoch, theta, cost, gradient_norm, validation_cost } = trajectory;
  const symbol = (name, i) =>
    firstIndex === null ? { plain: name.normalize("NFKC") } : { plain: `θ${firstIndex + i}`, name };
  return [
    { plain: "k", values: step },
    { plain: "epoch", values: epoch },
    ...parameters.map((name, i) => ({ ...symbol(name, i), values: theta.map((point) => point[i]) })),
    { plain: "J", values: cost },
    { plain: "J_validation", latex: "J_{\\mathrm{val}}", values: validation_cost },
    { plain: "|∇J|", latex: "\\|\\nabla J\\|", values: gradient_norm },
  ].filter(({ values }) => values);
}

const rowsOf = (columns, write) => columns[0].values.map((_, i) => columns.map(({ values }) => write(values[i])));

/** With a decimal comma, cells are parted by semicolons, as such a spreadsheet expects. */
export function csvOf(columns, decimal) {
  const separator = decimal === "," ? ";" : ",";
  // A name never begins its cell, nor the piece that a spreadsheet set for the other separator would cut from it.
  const harmless = (name) => oneLine(name).replace(/([,;])(?=[\s"]*[=+\-@])/g, "$1'").replaceAll('"', '""');
  const head = columns.map(({ plain, name }) => name === undefined ? plain : `"${plain} (${harmless(name)})"`);
  const rows = rowsOf(columns, (value) => String(value ?? "").replace(".", decimal));
  // Without the byte order mark, Excel does not read UTF-8.
  return "\ufeff" + [head, ...rows].map((cells) => cells.join(separator) + "\r\n").join("");
}
