// The table on screen, as the files that a script finds beside it.

import { ask } from "../../api/channel.js";
import { sourceOf } from "../../core/source.js";

export const TABLE_FILE = "data.csv";

const quoted = (cell) => /[",\r\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell;

/** @param {[string, (number | string | null)[]][]} columns */
function csvOf(columns) {
  const rows = columns[0][1].map((_, i) => columns.map(([, cells]) => cells[i]));
  const lines = [columns.map(([name]) => name), ...rows].map((row) => row.map((cell) => quoted(String(cell ?? ""))));
  return new Blob([lines.join("\n"), "\n"]);
}

/**
 * Her script was written for her file, so it gets that file as it was, and under its own name too. Any other table is
 * written as a plain CSV.
 * @param {Api.Experiment["problem"]} problem
 * @returns {Promise<Record<string, Blob>>}
 */
export async function filesOf(problem) {
  if (problem.dataset) {
    const { table } = await ask("datasets/{id}", undefined, { id: problem.dataset });
    const content = csvOf(Object.entries(table));
    return { [TABLE_FILE]: content, [`${problem.dataset}.csv`]: content };
  }
  const source = sourceOf(problem);
  if (!source) return {};
  const { attempt, upload, columns } = source;
  const isTextFile = attempt?.name && !upload.sheets.length;
  return isTextFile
    ? { [TABLE_FILE]: attempt.content, [attempt.name]: attempt.content }
    : { [TABLE_FILE]: csvOf([...columns]) };
}
