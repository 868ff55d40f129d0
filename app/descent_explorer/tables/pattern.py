"""What a table's rows have in common, which tells them from the lines around them."""

from collections import Counter
from dataclasses import dataclass

from descent_explorer.tables.cells import CellKind, kind_of
from descent_explorer.tables.text_rows import EDGE_ROWS, Row, TextRows


@dataclass(frozen=True)
class RowPattern:
    kinds: dict[int, CellKind]  # of the columns that hold values
    used: list[int]  # the columns that hold anything

    @property
    def label_column(self) -> int:
        """Where a row says what it is, such as "Total"."""
        return self.used[0]

    def values(self, row: Row) -> list[str]:
        return [row[column] for column, kind in self.kinds.items() if kind_of(row[column]) == kind]

    def strays(self, row: Row) -> int:
        """How many cells hold something else where a value belongs."""
        return sum(kind_of(row[column]) not in (kind, "missing") for column, kind in self.kinds.items())

    def is_wide(self, row: Row) -> bool:
        """Whether the row fills half the table's width, and is more than a title. An index may have no name."""
        filled = sum(map(bool, row))
        return 2 * filled >= max(len(self.used), 4) or self.is_full(row, 0 if row[self.label_column] else 1)

    def is_full(self, row: Row, start: int = 0) -> bool:
        return all(row[column] for column in self.used[start:])

    def is_data(self, row: Row) -> bool:
        return bool(self.values(row)) and not self.strays(row) and sum(map(bool, row)) >= min(len(self.used), 3)


def find_pattern(text: TextRows) -> RowPattern:
    """Judged on the later of the first rows, which are the least likely to be titles."""
    rows = text.head(2 * EDGE_ROWS)
    kinds = [[kind_of(cell) for cell in row] for row in rows]
    with_values = [place for place, row in enumerate(kinds) if "number" in row or "date" in row]
    places = with_values[len(with_values) // 3 :] or range(len(rows))
    found: dict[int, CellKind] = {}
    for column in range(len(text.columns)):
        counts = Counter(kinds[place][column] for place in places)
        kind: CellKind = "date" if counts["date"] > counts["number"] else "number"
        if counts[kind] and counts[kind] >= counts["text"]:
            found[column] = kind
    filled = [sum(bool(rows[place][column]) for place in places) for column in range(len(text.columns))]
    used = [column for column, count in enumerate(filled) if 2 * count > len(places)]
    return RowPattern(found, used or [filled.index(max(filled))])
