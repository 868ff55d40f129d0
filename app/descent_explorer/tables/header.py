"""The top of a table: titles, the row of names, and where the data starts."""

import re
from dataclasses import dataclass
from itertools import pairwise

from descent_explorer.tables.cells import kind_of
from descent_explorer.tables.model import ReadOptions, ask
from descent_explorer.tables.number_labels import YEAR, are_labels, are_years, ask_header
from descent_explorer.tables.pattern import RowPattern
from descent_explorer.tables.text_rows import EDGE_ROWS, Row, TextRows, quote_row

_UNIT = re.compile(
    r"[(\[].*[)\]]|\W+\w?|.*[²³]|[kmc][gm]|km/h|m/s|m2|EUR|USD|lbs?|(?:second|minute|met(?:er|re)|euro|dollar|volt)s"
)
_CODE = re.compile(r"0\d{3,}")
_LONGEST_DESCRIPTION = 20  # rows; central banks' files have up to a dozen
_ORDINARY_RUN = 3  # so many rows with nothing odd are data; "Base year; 2015" alone may not be
_HAS_NUMBER = re.compile(r"(?<!\S)\W?\d")


@dataclass(frozen=True)
class Top:
    header: int | None  # places among the rows
    first_data: int


def find_top(text: TextRows, pattern: RowPattern, options: ReadOptions) -> Top:
    rows = text.head(2 * EDGE_ROWS)
    if options.first_line is not None and options.header is not None:
        return Top(0, 1) if options.header else Top(None, 0)
    solid = next((place for place, row in enumerate(rows[:EDGE_ROWS]) if pattern.is_data(row)), None)
    if solid is None:
        solid = next((place for place, row in enumerate(rows) if pattern.values(row) and place), min(1, len(rows) - 1))
    above = range(min(solid, 1) if options.first_line else solid)
    named = _best_names(text, rows, [place for place in above if _may_be_names(rows[place], pattern)], pattern)
    start = 0 if options.first_line else _first_after_titles(rows, solid, pattern)
    if named is None:
        is_header = are_labels(rows[start:], pattern, text.lines[start]) if options.header is None else options.header
        return Top(start, start + 1) if is_header else Top(None, start)
    are_groups = len(set(rows[named]) - {""}) < len(pattern.used) and not options.first_line
    if are_groups and options.header is not False and are_years(rows[start:], pattern):
        return Top(start, start + 1)
    values = pattern.values(rows[named])
    if options.header is False:
        return Top(None, named if values else named + 1)
    if options.header is None and len(values) > pattern.strays(rows[named]) and not all(map(YEAR.fullmatch, values)):
        raise ask_header(rows[named], text.lines[named])
    first = named + 1
    while first < solid and _is_caption(rows[first], pattern):
        first += 1
    return Top(named, first if options.data_line else first + _description_length(text, first, pattern))


def _description_length(text: TextRows, first: int, pattern: RowPattern) -> int:
    """How many rows from `first` describe the columns, as "Series code" and "Last update" do in official statistics.

    They hold what the rows below never do: a word among dates, a date among numbers, a number padded with zeros.
    """
    rows = text.head(EDGE_ROWS)[first:]
    label = pattern.label_column
    oddities = [_oddities(row, pattern) for row in rows]
    length = next((place for place in range(len(rows)) if not any(oddities[place : place + _ORDINARY_RUN])), len(rows))
    odd, below = set().union(*oddities[:length]), rows[length:]
    # Summaries and footnotes are odd too, so the last rows are no evidence.
    if (
        not 0 < length <= _LONGEST_DESCRIPTION
        or not below
        or odd & set().union(*oddities[length:][: len(below) // 2 + 1])
    ):
        return 0
    if not all(kind_of(row[label]) == "text" for row in rows[:length]):
        return 0
    if length == 1 and all(kind == "text" and column != label for column, kind in odd):
        return 0  # a typing slip in the first row of data
    if label in pattern.kinds and length > 1:
        return length
    while length < len(rows) - 1 and not pattern.values(rows[length]):
        length += 1
    lines = [int(text.lines[first]), int(text.lines[first + length])]
    raise ask("tables.ask_data_line", "data_line", lines, line=lines[0], value=quote_row(rows[0]))


def _oddities(row: Row, pattern: RowPattern) -> set[tuple[int, str]]:
    found = {(column, "code" if _CODE.fullmatch(row[column]) else kind_of(row[column])) for column in pattern.kinds}
    return {(column, kind) for column, kind in found if kind not in (pattern.kinds[column], "missing")}


def _may_be_names(row: Row, pattern: RowPattern) -> bool:
    if not pattern.is_wide(row) or all(kind_of(cell) in ("missing", "number") for cell in row):
        return False
    return pattern.strays(row) > 0 or not pattern.values(row)


def _best_names(text: TextRows, rows: list[Row], places: list[int], pattern: RowPattern) -> int | None:
    """Of a title, a row of groups, the names and a row of units, the names have the most distinct words."""
    worded = [place for place in places if pattern.strays(rows[place])]
    if not worded:
        return places[0] if places else None
    # A blank line sets titles apart from the table.
    gaps = [low for high, low in pairwise(worded) if text.lines[low] - text.lines[high] > low - high]
    worded = [place for place in worded if place >= max(gaps, default=0)]
    worded = [place for place in worded if all(map(YEAR.fullmatch, pattern.values(rows[place])))] or worded[:1]
    # A title in a space-separated file falls into more cells than the table has columns.
    worded = [place for place in worded if text.reach[place] <= text.reach[-len(text) // 2]] or worded[-1:]
    merits = {place: sum(map(_merit_as_name, set(rows[place]) - {""})) for place in worded}
    best = [place for place in worded if merits[place] == max(merits.values())]
    if len({rows[place] for place in best}) > 1:
        lines = text.lines[best[-2:]].tolist()
        raise ask("tables.ask_first_line", "first_line", lines, line=lines[0], value=quote_row(rows[best[-2]]))
    return best[-1]


def _merit_as_name(cell: str) -> float:
    return 0.5 if _UNIT.fullmatch(cell) or (_HAS_NUMBER.search(cell) and not YEAR.fullmatch(cell)) else 1


def _is_caption(row: Row, pattern: RowPattern) -> bool:
    """Units or a rule under the names. A labelled row with "about 35" or "unknown" in it is data."""
    cells = [row[column] for column in pattern.kinds if row[column]]
    if not cells or pattern.values(row) or any(map(_HAS_NUMBER.search, cells)):
        return False
    is_labelled = len(cells) < sum(map(bool, row))
    has_units = any(map(_UNIT.fullmatch, cells))
    return (has_units or not is_labelled) if pattern.strays(row) else (has_units and not is_labelled)


def _first_after_titles(rows: list[Row], solid: int, pattern: RowPattern) -> int:
    """Rows with missing cells may come before the first complete one."""
    start = solid
    while start and not pattern.strays(rows[start - 1]) and not _is_title(rows[start - 1]):
        start -= 1
    return start


def _is_title(row: Row) -> bool:
    return all(kind_of(cell) == "text" for cell in row if cell)
