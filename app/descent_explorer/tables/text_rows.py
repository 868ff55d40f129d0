"""The cells of a file as text, whatever its format, gathered within the size limits."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import islice, zip_longest

import numpy as np
from numpy.typing import NDArray

from descent_explorer.errors import InputError, TooLargeError
from descent_explorer.limits import LIMITS

EXACT = "\x01"  # starts a number that a workbook stored as a number: its point is surely a decimal point
EDGE_ROWS = 100  # how far from either end titles and footnotes are looked for
_CHUNK_ROWS = 500

Record = tuple[int, list[str]]  # a line number and that line's cells


@dataclass(frozen=True)
class TextRows:
    """Rows that are not blank. A column is one string, a cell a line: a tenth of the memory of separate strings."""

    lines: NDArray[np.int64]
    fields: NDArray[np.int64]  # how many cells each row had, empty ones included
    reach: NDArray[np.int64]  # how many it had up to its last filled one
    columns: list[str]

    def __len__(self) -> int:
        return len(self.lines)

    def head(self, count: int) -> list[tuple[str, ...]]:
        return list(zip(*(column.split("\n", count)[:count] for column in self.columns), strict=True))

    def tail(self, count: int) -> list[tuple[str, ...]]:
        return list(zip(*(column.rsplit("\n", count)[-count:] for column in self.columns), strict=True))

    def only(self, keep: NDArray[np.bool_]) -> "TextRows":
        """The rows that `keep` marks."""
        kept = np.flatnonzero(keep)
        if not len(kept):
            raise InputError("tables.no_rows")
        first, after = int(kept[0]), len(self) - 1 - int(kept[-1])
        if first + len(kept) + after == len(self):
            columns = [column.split("\n", first)[-1].rsplit("\n", after)[0] for column in self.columns]
        else:
            columns = ["\n".join(np.array(column.split("\n"), dtype=object)[kept]) for column in self.columns]
        return TextRows(self.lines[kept], self.fields[kept], self.reach[kept], columns)


def gather(records: Iterable[Record]) -> TextRows:
    """Stops at the first chunk that takes the table past a limit."""
    records = iter(records)
    sizes: list[tuple[int, int, int]] = []
    pieces: list[list[str]] = []
    while chunk := list(islice(records, _CHUNK_ROWS)):
        rows, before = [], len(sizes)
        for line, cells in chunk:
            fields = len(cells)
            while cells and not cells[-1].strip():
                cells.pop()
            if cells:
                sizes.append((line, fields, len(cells)))
                rows.append(cells)
        width = max(len(pieces), *map(len, rows)) if rows else len(pieces)
        # Titles, footnotes and an index column do not count: the exact check comes once they are known.
        check_size(len(sizes) - 2 * EDGE_ROWS, width - 1)
        if rows:
            pieces += [["\n" * (before - 1)] if before else [] for _ in range(width - len(pieces))]
            for piece, column in zip_longest(pieces, zip_longest(*rows, fillvalue=""), fillvalue=None):
                assert piece is not None
                piece.append(_join(column) if column else "\n" * (len(rows) - 1))
    if not sizes:
        raise InputError("tables.empty")
    lines, fields_by_row, reach = np.array(sizes, dtype=np.int64).T
    return TextRows(lines, fields_by_row, reach, ["\n".join(piece) for piece in pieces])


def check_size(rows: int, columns: int) -> None:
    if rows > LIMITS.rows:
        raise TooLargeError("tables.too_many_rows", limit=LIMITS.rows)
    if columns > LIMITS.columns:
        raise TooLargeError("tables.too_many_columns", limit=LIMITS.columns)
    if rows * columns > LIMITS.cells:
        raise TooLargeError("tables.too_many_cells", limit=LIMITS.cells)


def shown(cell: str, length: int = 60) -> str:
    """A cell as a message or the preview quotes it."""
    cell = cell.removeprefix(EXACT)
    return cell if len(cell) <= length else cell[: length - 1] + "…"


def _join(cells: Sequence[str]) -> str:
    text = "\n".join(map(str.strip, cells))
    return text if text.count("\n") < len(cells) else "\n".join(" ".join(cell.split()) for cell in cells)
