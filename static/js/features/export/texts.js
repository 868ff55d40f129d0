// A run as CSV and as a LaTeX table. A user's text stays text in each. Pure.

/** @typedef {{plain: string, latex: string, name?: string, values: (number | null)[]}} Column */

const LATEX_WORDS = {
  "\\": "textbackslash",
  "~": "textasciitilde",
  "^": "textasciicircum",
  "<": "textless",
  ">": "textgreater",
  "|": "textbar",
};
const GREEK = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi o pi rho varsigma sigma tau " +
  "upsilon phi chi psi omega";
const oneLine = (text) => text.replace(/[\p{C}\p{Zl}\p{Zp}]/gu, " ");

/**
 * `firstIndex` numbers a regression's parameters as the plot does; it is null for other problems. @returns {Column[]}
 * @param {Api.Descent} descent
 */
export function columnsOf({ parameters, trajectory }, firstIndex) {
  const { step, epoch, theta, cost, gradient_norm, validation_cost } = trajectory;
  const symbol = (name, i) =>
    firstIndex === null
      ? { plain: name.normalize("NFKC"), latex: name.replace("θ", "\\theta").normalize("NFKC").replace(/\d+/, "_{$&}") }
      : { plain: `θ${firstIndex + i}`, latex: `\\theta_{${firstIndex + i}}`, name };
  return [
    { plain: "k", latex: "k", values: step },
    { plain: "epoch", latex: null, values: epoch },
    ...parameters.map((name, i) => ({ ...symbol(name, i), values: theta.map((point) => point[i]) })),
    { plain: "J", latex: "J", values: cost },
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

export function latexText(text) {
  return oneLine(text)
    .replace(/[\\~^<>|#$%&_{}]/g, (sign) => sign in LATEX_WORDS ? `\\${LATEX_WORDS[sign]}{}` : `\\${sign}`)
    .replace(/[⁰¹²³⁴-⁹]+/g, (digits) => `$^{${digits.normalize("NFKC")}}$`)
    .replace(/[₀-₉]+/g, (digits) => `$_{${digits.normalize("NFKC")}}$`)
    .replace(/[α-ω]/g, (letter) => `$\\${GREEK.split(" ")[letter.charCodeAt(0) - 0x3b1]}$`.replace("\\o$", "o$"));
}

/** It needs no package. `texNumber` writes a value. */
export function latexOf(allColumns, texNumber) {
  const columns = allColumns.filter(({ latex }) => latex);
  const row = (cells) => `  ${cells.join(" & ")} \\\\`;
  return [
    `\\begin{tabular}{${"r".repeat(columns.length)}}`,
    "  \\hline",
    row(columns.map(({ latex, name }) => `$${latex}$` + (name === undefined ? "" : ` (${latexText(name)})`))),
    "  \\hline",
    ...rowsOf(columns, (value) => `$${texNumber(value)}$`).map(row),
    "  \\hline",
    "\\end{tabular}",
  ].join("\n");
}
