"""The top of a table: titles, the row of names, and where the data starts."""

import re
from collections import Counter
from dataclasses import dataclass
from itertools import pairwise

from descent_explorer.tables.cells import Kind, kind_of
from descent_explorer.tables.grid import EDGE_ROWS, Grid, shown
from descent_explorer.tables.model import ReadOptions
from descent_explorer.tables.questions import ask

Row = tuple[str, ...]
_YEAR = re.compile(r"(?:1[89]|20)\d\d")
_NOT_A_NAME = re.compile(r"[(\[].*[)\]]|\W+.?|.*[²³]|[kmc][gm]|km/h|m/s|m2|(?:EUR|USD)|.*(?<!\S)\d[\d.,]*")


@dataclass(frozen=True)
class Pattern:
    """What the rows of a table look like, to tell them from the lines around them."""

    kinds: dict[int, Kind]  # of the columns that hold values
    used: list[int]  # the columns that hold anything

    def values(self, row: Row) -> list[str]:
        return [row[column] for column, kind in self.kinds.items() if kind_of(row[column]) == kind]

    def strays(self, row: Row) -> int:
        """How many cells hold something else where a value belongs."""
        return sum(kind_of(row[column]) not in (kind, "missing") for column, kind in self.kinds.items())

    def is_wide(self, row: Row) -> bool:
        """Whether the row fills most of the table's width. The name of an index column may be blank."""
        return 2 * sum(map(bool, row)) > len(self.used) or (not row[self.used[0]] and self.is_full(row, 1))

    def is_full(self, row: Row, start: int = 0) -> bool:
        return all(row[column] for column in self.used[start:])

    def is_data(self, row: Row) -> bool:
        return bool(self.values(row)) and not self.strays(row) and sum(map(bool, row)) >= min(len(self.used), 3)


@dataclass(frozen=True)
class Top:
    header: int | None  # rows of the grid
    first_data: int


def find_pattern(grid: Grid) -> Pattern:
    """Judged on the last rows of the grid's head, which are the least likely to be titles."""
    rows = grid.head(2 * EDGE_ROWS)
    kinds = [[kind_of(cell) for cell in row] for row in rows]
    with_values = [place for place, row in enumerate(kinds) if "number" in row or "date" in row]
    places = with_values[len(with_values) // 3 :] or range(len(rows))
    found: dict[int, Kind] = {}
    for column in range(len(grid.columns)):
        counts = Counter(kinds[place][column] for place in places)
        kind: Kind = "date" if counts["date"] > counts["number"] else "number"
        if counts[kind] and counts[kind] >= counts["text"]:
            found[column] = kind
    filled = [sum(bool(rows[place][column]) for place in places) for column in range(len(grid.columns))]
    used = [column for column, count in enumerate(filled) if 2 * count > len(places)]
    return Pattern(found, used or [filled.index(max(filled))])


def find_top(grid: Grid, pattern: Pattern, options: ReadOptions) -> Top:
    rows = grid.head(2 * EDGE_ROWS)
    if options.first_line is not None and options.header is not None:
        return Top(0, 1) if options.header else Top(None, 0)
    solid = next((place for place, row in enumerate(rows[:EDGE_ROWS]) if pattern.is_data(row)), None)
    if solid is None:
        solid = next((place for place, row in enumerate(rows) if pattern.values(row) and place), min(1, len(rows) - 1))
    above = range(min(solid, 1) if options.first_line else solid)
    named = _best_names(grid, rows, [place for place in above if _may_be_names(rows[place], pattern)], pattern)
    if named is None:
        start = 0 if options.first_line else _first_after_titles(rows, solid, pattern)
        is_header = options.header
        if is_header is None:
            is_header = start == solid and _are_labels(rows[start:], pattern, int(grid.lines[start]))
        return Top(start, start + 1) if is_header else Top(None, start)
    if options.header is False:
        return Top(None, named)
    values = pattern.values(rows[named])
    if options.header is None and len(values) > pattern.strays(rows[named]) and not all(map(_YEAR.fullmatch, values)):
        raise ask("tables.ask_header", "header", line=int(grid.lines[named]), value=quote_row(rows[named]))
    first = named + 1
    while first < solid and _is_caption(rows[first], pattern):
        first += 1
    return Top(named, first)


def quote_row(row: Row) -> str:
    return shown(" | ".join(shown(cell) for cell in row if cell))


def _may_be_names(row: Row, pattern: Pattern) -> bool:
    if not pattern.is_wide(row) or all(kind_of(cell) in ("missing", "number") for cell in row):
        return False
    return pattern.strays(row) > 0 or not pattern.values(row)


def _best_names(grid: Grid, rows: list[Row], places: list[int], pattern: Pattern) -> int | None:
    """Of a title, a row of groups, the names and a row of units, the names have the most distinct words."""
    with_strays = [place for place in places if pattern.strays(rows[place])]
    if not with_strays:
        return places[0] if places else None

    def merit(place: int) -> tuple[float, int]:
        cells = set(rows[place]) - {""}
        misfit = max(0, int(grid.reach[place] - grid.reach[-len(grid) // 2]))
        words = len(cells) - sum(bool(_NOT_A_NAME.fullmatch(shown(cell))) for cell in cells) / 2
        return words - (2 * misfit if place != with_strays[-1] else 0), place

    # A blank line sets titles apart from the table.
    gaps = [low for high, low in pairwise(with_strays) if grid.lines[low] - grid.lines[high] > low - high]
    return max((place for place in with_strays if place >= max(gaps, default=0)), key=merit)


def _is_caption(row: Row, pattern: Pattern) -> bool:
    """Units or a rule under the names. Text with a number in it, such as "about 35", is data."""
    has_digits = any(re.search(r"(?<!\S)\W?\d", row[column]) for column in pattern.kinds)
    return pattern.strays(row) > 0 and not pattern.values(row) and not has_digits


def _first_after_titles(rows: list[Row], solid: int, pattern: Pattern) -> int:
    """Rows with missing cells may come before the first complete one."""
    start = solid
    while start and not pattern.strays(rows[start - 1]) and not _is_title(rows[start - 1]):
        start -= 1
    return start


def _is_title(row: Row) -> bool:
    return all(kind_of(cell) == "text" for cell in row if cell)


def _are_labels(rows: list[Row], pattern: Pattern, line: int) -> bool:
    """Whether a first row of numbers names its columns, as 2021, 2022, 2023 or 0, 1, 2 do."""
    first = rows[0]
    columns = [column for column in pattern.kinds if first[column]]
    below = [row[column] for row in rows[1:] for column in columns if row[column]]
    labels = [first[column] for column in columns]
    if not below:
        return False
    if all(map(_YEAR.fullmatch, labels)) and 2 * sum(bool(_YEAR.fullmatch(cell)) for cell in below) < len(below):
        steps = {int(after) - int(before) for before, after in pairwise(labels)}
        if steps in ({1}, {-1}) or (len(labels) > 2 and len(steps) == 1 and steps != {0}):
            return True
    elif len(labels) > 1 and labels == [str(number) for number in range(len(labels))]:
        if not first[0] and all(row[0] for row in rows[1:]):
            return True
        if len(labels) == 2 and any(cell.removeprefix("-").isdigit() for cell in below):
            return False
    else:
        return False
    raise ask("tables.ask_header", "header", line=line, value=quote_row(first))
