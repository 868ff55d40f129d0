"""Rows that summarise the others, found by their numbers and so in any language.

A row that equals the sum, mean, spread or extremes of the rows above may do so by luck: among marks out of 20, the last
often equals the median. So each match is given the chance that a row of data would match as closely.
"""

from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from descent_explorer.progress import checkpoint
from descent_explorer.tables.model import Values
from descent_explorer.tables.statistics import COUNT, MEAN, SUM, common_statistics, rare_statistics

MOST_SUMMARY_ROWS = 15  # a spreadsheet's descriptive statistics have 13
_FEWEST_SUMMARISED = 3  # of two rows, the mean is merely the row between them
_ROUNDING = 1e-9  # relative, of a sum of many floats
_UNEXPLAINED = 20  # a cell that is not the statistic of its neighbours makes luck so many times likelier
_TRIES = 10  # each further row has about so many statistics to match by luck
_SUM_RARITY = 0.1  # data seldom lies as far out as the sum
_OTHER_SIZE = 10  # times smaller or larger than all the data, as a correlation is beside prices
_GROUP_LENGTHS = (64, 1000, 16_000)  # tried in turn, so that many small groups cost no more than a few large ones
_COUNT_CHANCE = 0.5  # a column that numbers the rows from 0 always equals the count


class RowLook(Enum):
    """How a row looks, with the highest chance of luck at which it is still taken for a summary."""

    PLAIN = 0.001  # numbers like any other row's
    LABELLED = 0.01  # with a name of its own, as the other rows have
    APART = 0.5  # after a blank line, or with a word or a gap where the other rows start with a value


@dataclass(frozen=True)
class Summary:
    rows: int
    is_sure: bool


def find_summary(table: Values, last_digits: Values, looks: list[RowLook]) -> Summary | None:
    """The last rows of `table` (columns × rows), if they summarise the others.

    `looks` and `last_digits` (the worth of each cell's last digit) describe the rows that are candidates.
    """
    found: list[tuple[float, Summary]] = []
    for count in range(1, min(len(looks), table.shape[1] - _FEWEST_SUMMARISED) + 1):
        look = looks[-count]
        if look is RowLook.PLAIN and count > 2:  # with nothing to mark it, no one reads a longer summary
            continue
        data = [_Column(column[:-count], look) for column in table]
        chance, are_all_known = 1.0, True
        with_numbers = [row for row in range(-count, 0) if not np.isnan(table[:, row]).all()]  # the others are headings
        for row in with_numbers:
            of_row = _chance_of_row(data, table[:, row], last_digits[:, row], look)
            are_all_known &= of_row < 1
            chance *= of_row * (1 if row == with_numbers[0] else _TRIES)
            if row == with_numbers[0] and of_row >= 1:
                break
        if chance <= look.value:
            is_sure = look is RowLook.APART and are_all_known and chance <= RowLook.LABELLED.value
            found.append((chance, Summary(count, is_sure)))
    return min(found, key=lambda pair: (pair[0], -pair[1].rows))[1] if found else None


def are_unlike_data(table: Values, count: int) -> bool:
    """Whether each of the last rows has a gap where the others have none, or numbers of another size altogether."""
    data, last = np.abs(table[:, :-count]), np.abs(table[:, -count:])
    low, high = np.fmin.reduce(data, axis=1, keepdims=True), np.fmax.reduce(data, axis=1, keepdims=True)
    is_gap = np.isnan(last) & ~np.isnan(data).any(axis=1, keepdims=True)
    is_far = (last < low / _OTHER_SIZE) | (last / _OTHER_SIZE > high)
    return data.shape[1] >= _FEWEST_SUMMARISED and bool((is_gap | is_far).any(axis=0).all())


def find_subtotals(table: Values) -> list[int]:
    """The rows that each add up those since the one before, in every column. A single one may be luck."""
    rows, start = [], 0
    while (row := _next_subtotal(table, start)) is not None:
        checkpoint()
        rows.append(row)
        start = row + 1
    # Groups that stop short of the table's middle are a run of small numbers, such as 1, 2, 3, 1, 1, 2.
    return rows if len(rows) > 1 and len(table) > 1 and 2 * start > table.shape[1] else []


def _next_subtotal(table: Values, start: int) -> int | None:
    for length in _GROUP_LENGTHS:
        rows = np.nan_to_num(table[:, start : start + length])
        with np.errstate(over="ignore", invalid="ignore"):
            sums = np.cumsum(rows, axis=1)[:, 1:-1]
            is_sum = (np.abs(rows[:, 2:] - sums) <= _ROUNDING * np.abs(sums)).all(axis=0) & sums.any(axis=0)
        if is_sum.any():
            return start + 2 + int(is_sum.argmax())
    return None


class _Column:
    def __init__(self, values: Values, look: RowLook) -> None:
        self.values, self._look = values, look

    @cached_property
    def _sorted(self) -> Values:
        return np.sort(self.values[~np.isnan(self.values)])

    @cached_property
    def _statistics(self) -> Values:
        """No one leaves a rare statistic without a label."""
        common = common_statistics(self._sorted)
        return common if self._look is RowLook.PLAIN else np.concatenate([common, rare_statistics(self._sorted)])

    def chances(self, value: float, last_digit: float) -> Values | None:
        """For each statistic, the chance that data would match it as `value` does; infinite where it does not."""
        x = self._sorted
        if len(x) < _FEWEST_SUMMARISED:
            return None
        slack = last_digit / 2 + _ROUNDING * abs(value)
        alike = np.searchsorted(x, value + slack, "right") - np.searchsorted(x, value - slack)
        # One row is left out of those alike: an extreme or a median is always some row's value.
        chance = min(1, max(2 * slack / (max(x[-1], value) - min(x[0], value)), (alike - 1) / len(x)))
        chances = np.full(len(self._statistics), chance)
        chances[[SUM, COUNT]] = chance * (_SUM_RARITY if not x[0] <= value <= x[-1] else 1), _COUNT_CHANCE
        return np.where(np.abs(self._statistics - value) <= slack, chances, np.inf)


def _chance_of_row(data: list[_Column], row: Values, last_digits: Values, look: RowLook) -> float:
    """The chance that a row of data would match one statistic so well in every column; 1 or more if it matches none."""
    columns = np.flatnonzero(~np.isnan(row))
    chances: Values = np.ones(1)
    misses: NDArray[np.int_] = np.zeros(1, dtype=int)
    with np.errstate(all="ignore"):
        for column in columns:
            of_cell = data[column].chances(row[column], last_digits[column])
            if of_cell is None:
                continue
            of_cell[SUM] = min(of_cell[SUM], of_cell[MEAN])  # a row of totals holds the mean of what cannot be added
            chances, misses = chances * np.minimum(of_cell, _UNEXPLAINED), misses + np.isinf(of_cell)
            if misses.min() > (0 if look is RowLook.PLAIN else 1):  # one column may hold a ratio, or a weighted mean
                return 1
    chance = float(chances.min())
    if chance >= 1:
        return 1
    # Columns that move together match together, so a row is no rarer than its copies show.
    copies = int(np.logical_and.reduce([data[column].values == row[column] for column in columns]).sum())
    if look is RowLook.PLAIN and copies:
        return 1
    return max(chance, (copies - 1) / len(data[0].values))
