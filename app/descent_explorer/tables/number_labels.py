"""A first row of numbers that names its columns, as years do."""

import re
from itertools import pairwise

from descent_explorer.errors import InputError
from descent_explorer.tables.model import ask
from descent_explorer.tables.pattern import RowPattern
from descent_explorer.tables.text_rows import Row, quote_row

YEAR = re.compile(r"(?:1[89]|20)\d\d")
_WHOLE = re.compile(r"-?[0-9]{1,18}")


def ask_header(row: Row, line: int) -> InputError:
    return ask("tables.ask_header", "header", (True, False), line=int(line), value=quote_row(row))


def are_labels(rows: list[Row], pattern: RowPattern, line: int) -> bool:
    """Whether a first row of numbers names its columns, as 2021, 2022, 2023 do, and 0, 1, 2 or 400, 450, 500 may."""
    labels, below = _labels_and_below(rows, pattern)
    if not below or not pattern.is_full(rows[0], 1):
        return False
    counts = len(labels) > 1 and labels == [str(number) for number in range(len(labels))]
    if are_years(rows, pattern) or (counts and not rows[0][0] and all(row[0] for row in rows[1:])):
        return True
    is_first_point = len(labels) == 2 and any(map(_WHOLE.fullmatch, below))  # (0, 1) is common
    is_scale = len(labels) > 2 and _step_of(labels) != 0 and 2 * len(list(filter(_WHOLE.fullmatch, below))) < len(below)
    if _years_over_other_values(labels, below) or is_scale or (counts and not is_first_point):
        raise ask_header(rows[0], line)
    return False


def are_years(rows: list[Row], pattern: RowPattern) -> bool:
    """Whether the first row is a regular run of years, over values that are not years."""
    labels, below = _labels_and_below(rows, pattern)
    if not _years_over_other_values(labels, below):
        return False
    step = _step_of(labels)
    return abs(step) == 1 or (len(labels) > 2 and step != 0)


def _step_of(labels: list[str]) -> int:
    """Of a regular run of whole numbers, and else 0."""
    numbers = list(map(int, labels)) if all(map(_WHOLE.fullmatch, labels)) else []
    steps = {after - before for before, after in pairwise(numbers)}
    return steps.pop() if len(steps) == 1 else 0


def _labels_and_below(rows: list[Row], pattern: RowPattern) -> tuple[list[str], list[str]]:
    columns = [column for column in pattern.kinds if rows[0][column]]
    below = [row[column] for row in rows[1:] for column in columns if row[column]]
    return [rows[0][column] for column in columns], below


def _years_over_other_values(labels: list[str], below: list[str]) -> bool:
    return all(map(YEAR.fullmatch, labels)) and 2 * sum(bool(YEAR.fullmatch(cell)) for cell in below) < len(below)
