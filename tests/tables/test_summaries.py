"""Rows that summarise the others are never fitted as data, and rows of data are never dropped."""

import random
import statistics

import pytest

from descent_explorer.errors import InputError
from descent_explorer.tables import ReadOptions, read_table

STATISTICS = [sum, min, max, statistics.mean, statistics.median, statistics.variance, statistics.pstdev]


def as_file(rows):
    return "".join(";".join(map(str, row)) + "\n" for row in rows).encode()


def random_table(rng, sizes):
    """Columns of numbers, and the rows of a file that holds them with or without names."""
    height, digits = rng.randint(4, 40), rng.choice([None, 1, 2])
    columns = [[round(rng.uniform(0, size), digits) for _ in range(height)] for size in rng.choices(sizes, k=3)]
    labels = [f"row{place}" for place in range(height)] if rng.random() < 0.5 else columns[0]
    return columns[1:], [["a", "b", "c"], *zip(labels, *columns[1:], strict=True)]


@pytest.mark.parametrize("seed", range(4))
def test_a_summary_under_any_label_is_skipped_or_asked_about(seed):
    rng = random.Random(seed)
    for _ in range(40):
        columns, rows = random_table(rng, [100, 1000, 10**5])
        last_line = len(rows)
        rows += [[]] * rng.randint(0, 1)
        for label, statistic in zip("αβγ", rng.sample(STATISTICS, rng.randint(1, 3)), strict=False):
            rows.append([label, *(round(statistic(column), 2) for column in columns)])
        try:
            table = read_table(as_file(rows))
        except InputError as error:
            table = read_table(as_file(rows), ReadOptions(last_line=error.values["choices"][0]))
        assert table.rows == last_line - 1, rows


def test_plain_data_loses_no_row_and_is_seldom_asked_about():
    rng, questions = random.Random(0), 0
    for _ in range(300):
        _, rows = random_table(rng, [1, 5, 20, 1000])
        try:
            assert read_table(as_file(rows)).rows == len(rows) - 1, rows
        except InputError:
            questions += 1
    assert questions <= 3


def test_subtotals_in_any_language_are_skipped():
    groups = [[("a", 3, 10), ("b", 4, 25)], [("c", 8, 5), ("d", 1, 7), ("e", 2, 2)], [("f", 6, 1), ("g", 9, 4)]]
    rows = [("name", "x", "y")]
    for group in groups:
        rows += [*group, ("Zwischensumme", sum(row[1] for row in group), sum(row[2] for row in group))]
    for last in ([], [("Gesamt", 33, 54)]):
        assert read_table(as_file(rows + last)).columns["x"].tolist() == [3, 4, 8, 1, 2, 6, 9]


@pytest.mark.parametrize("last", [[("r", 0.99, "")], [("Stats", "", ""), ("n", 4, 4), ("μ", 55, 800), ("γ", 0.5, 0.6)]])
def test_other_figures_under_the_table_are_asked_about(last):
    rows = [("town", "x", "y"), ("A", 30, 500), ("B", 45, 700), ("C", 60, 840), ("D", 85, 1160), ()]
    with pytest.raises(InputError) as caught:
        read_table(as_file(rows + last))
    assert caught.value.values["choices"] == [5, 6 + len(last)]
    assert read_table(as_file([*rows, ("E", 100, 1500)])).rows == 5


def test_a_sorted_table_may_end_on_a_repeated_row():
    rows = [("x", "y"), *((x / 7, x * x) for x in range(2000)), (1999 / 7, 1999**2)]
    assert read_table(as_file(rows)).rows == 2001
