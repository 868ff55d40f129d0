// A run as LaTeX tables that need no package and fit the page. A user's text stays text. Pure.

import { oneLine } from "./texts.js";

// In points, for the standard `article` class at 10 pt.
const LINE_WIDTH = 345;
const COLUMN_GAP = 12;
const LONGEST_NAME = 24; // characters: even in capitals, it fits beside k

const table = (letters, names) => Object.fromEntries([...letters].map((letter, i) => [letter, names.split(" ")[i]]));
const commands = (letters, names) => table(letters, names.replace(/\S+/g, "\\$&"));

const MATH = {
  ...commands(
    "αβγδεζηθικλμνξπρςστυφχψω",
    "alpha beta gamma delta varepsilon zeta eta theta iota kappa lambda mu nu xi pi rho varsigma sigma tau upsilon " +
      "varphi chi psi omega",
  ),
  ...commands("ΓΔΘΛΞΠΣΥΦΨΩ∆∑", "Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega Delta Sigma"),
  ...table("ΑΒΕΖΗΙΚΜΝΟΡΤΧο−⁄", "A B E Z H I K M N O P T X o - /"),
  ...commands("·⋅×÷±≤≥≈≠∞∂∇√→«»", "cdot cdot times div pm leq geq approx neq infty partial nabla surd to ll gg"),
  "°": "^\\circ",
};
const TEXT = {
  ...commands("#$%&_{}", "# $ % & _ { }"),
  ...commands("\\~^<>|", "textbackslash{} textasciitilde{} textasciicircum{} textless{} textgreater{} textbar{}"),
  ...commands("ßæÆœŒøØłŁı£€‰", "ss{} ae{} AE{} oe{} OE{} o{} O{} l{} L{} i{} pounds{} texteuro{} textperthousand{}"),
  ...table('‘’“”"–—', "` ' `` '' '' -- ---"),
};
const ACCENTS = commands(
  "\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0327",
  "` ' ^ ~ = u . \" r H v c",
);
const PIECES = /[⁰¹²³⁴-⁹⁺⁻]+|[₀-₉]+|\P{M}\p{M}*|\p{M}/gu;

/** One letter with its accents, or one raised or lowered number; null where LaTeX's own fonts have nothing for it. */
function pieceOf(piece) {
  const [first, ...rest] = piece.normalize("NFKD").replace("−", "-");
  if (/^[⁰¹²³⁴-⁹⁺⁻₀-₉]/.test(piece)) return `$${piece[0] >= "₀" ? "_" : "^"}{${first}${rest.join("")}}$`;
  if (piece in MATH) return `$${MATH[piece]}$`;
  if (piece in TEXT) return TEXT[piece];
  if (/^[a-z]$/i.test(first) && rest.every((accent) => accent in ACCENTS)) {
    return rest.reduce((letter, accent) => `${ACCENTS[accent]}{${letter}}`, first);
  }
  if (/^[ -~]$/.test(piece)) return piece;
  const plainer = piece.normalize("NFKC");
  return plainer === piece ? null : latexText(plainer);
}

/** In ASCII, so that any engine takes it; null if a character has no such form. */
function latexText(text) {
  const pieces = (text.match(PIECES) ?? []).map(pieceOf);
  return pieces.includes(null) ? null : pieces.join("");
}

/** A symbol such as θ₁ or w, for use between dollar signs. */
const symbolOf = (name) =>
  name.normalize("NFKC").replace(/[^ -~]/gu, (letter) => MATH[letter] ?? "?").replace(/\d+/, "_{$&}");

/** Generous: a digit takes 5 pt, and the widest letters and signs about twice that. */
const widthOf = (text) => [...text].reduce((sum, letter) => sum + (/[ -$(-?a-ln-vx-z]/.test(letter) ? 5.6 : 10.3), 0);
const inkOf = (latex) => latex.replace(/\\times|-/g, "W").replace(/\\[a-z]+/gi, "W").replace(/[{}^_\\ ]/g, "");

/** A name that cannot be set, or is cut, is given whole in a comment. @param {import("./texts.js").Column} column */
function typeset({ plain, latex, name, values }, texNumber) {
  const symbol = latex ?? symbolOf(plain);
  const letters = [...oneLine(name ?? "")];
  const shown = letters.length > LONGEST_NAME ? `${letters.slice(0, LONGEST_NAME - 3).join("")}...` : letters.join("");
  const title = latexText(shown);
  const cells = values.map((value) => texNumber(value));
  const widths = [inkOf(symbol) + (title ? ` (${shown})` : ""), ...cells.map(inkOf)].map(widthOf);
  return {
    cells: [`$${symbol}$` + (title ? ` (${title})` : ""), ...cells.map((cell) => `$${cell}$`)],
    width: Math.max(...widths) + COLUMN_GAP,
    comment: title === null || shown !== letters.join("") ? `% ${plain}: ${letters.join("")}` : null,
  };
}

function tabularOf(columns) {
  const [head, ...body] = columns[0].cells.map((_, i) => `  ${columns.map(({ cells }) => cells[i]).join(" & ")} \\\\`);
  return [
    ...columns.map(({ comment }) => comment).filter(Boolean),
    `\\noindent\\begin{tabular}{${"r".repeat(columns.length)}}`,
    ...["  \\hline", head, "  \\hline", ...body, "  \\hline"],
    "\\end{tabular}",
  ].join("\n");
}

/** Columns that do not fit the line go on in another table, which repeats k. `texNumber` writes a value. */
export function latexOf(columns, texNumber) {
  const [steps, ...others] = columns.filter(({ plain }) => plain !== "epoch").map((column) =>
    typeset(column, texNumber)
  );
  const tables = [[steps]];
  for (const column of others) {
    const taken = tables.at(-1).reduce((sum, { width }) => sum + width, 0);
    if (tables.at(-1).length > 1 && taken + column.width > LINE_WIDTH) tables.push([steps]);
    tables.at(-1).push(column);
  }
  return tables.map(tabularOf).join("\n\n\\medskip\n");
}
