"""What a program printed, as a table: a row for each step that it reported, a column for each figure."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import islice

import numpy as np

from descent_explorer.analysis.check.cleaning import cleaned
from descent_explorer.analysis.check.tokens import MOST_COLUMNS, Label, Role, Statement, statements
from descent_explorer.engine.arrays import Array, Ints
from descent_explorer.errors import InputError
from descent_explorer.limits import LIMITS

_BARE_PRECISION = 0.05
"""That of "0.0"."""
_LOOP_REPEATS = 3
"""A kind of line that comes this often is the loop's. One that comes twice may stand before it and after it."""
_MOST_CELLS = 5_000_000
"""A real log fills its table. This bounds one whose lines all have different labels."""


@dataclass(frozen=True)
class LogColumn:
    label: Label
    values: Array
    """NaN where nothing was printed, and ∞ where the program printed NaN or an infinity."""
    precision: Array
    """Half a unit of the last digit that was printed."""
    is_whole: bool = False
    """It was printed as integers are, with no decimal point."""


@dataclass(frozen=True)
class Log:
    columns: list[LogColumn]
    steps: Ints | None = None
    """As the program counts them."""
    counter: str = ""
    total: int | None = None
    """The 100 of "epoch 5/100"."""
    closing: list[LogColumn] = field(default_factory=list)
    """Figures printed once, after the loop."""
    skipped: list[int] = field(default_factory=list)
    """Lines with numbers that belong to no step."""
    has_more_runs: bool = False
    """The count of steps starts again. The table holds the first run."""

    @property
    def rows(self) -> int:
        return len(self.columns[0].values) if self.columns else 0

    def having(self, *roles: Role) -> list[int]:
        """The places of the columns with one of these roles."""
        return [index for index, column in enumerate(self.columns) if column.label.role in roles]


def read_log(text: str, dimension: int) -> Log:
    text, total = cleaned(text)
    found = list(islice(statements(text, dimension), LIMITS.log_lines + 1))
    if len(found) > LIMITS.log_lines:
        raise InputError("check.too_many_lines", ("log",), limit=LIMITS.log_lines)
    in_loop = _loop_shapes(found)
    body = [each for each in found if each.labels in in_loop]
    records, last_line = _records(body), body[-1].line if body else 0
    cells: dict[Label, dict[int, str]] = defaultdict(dict)
    for row, record in enumerate(records):
        for label, number in record.items():
            cells[label][row] = number
    most = min(MOST_COLUMNS, _MOST_CELLS // (len(records) + 1))
    commonest = set(sorted(cells, key=lambda label: -len(cells[label]))[:most])
    columns = [_column(label, cells[label], len(records)) for label in cells if label in commonest]
    counter, steps = _counter(columns)
    rows = _first_run(steps) if steps is not None else len(records)
    after = [each for each in found if each.line > last_line] if rows == len(records) else []
    closing = {label: number for each in after for label, number in zip(each.labels, each.numbers, strict=True)}
    figures = [
        replace(each, values=each.values[:rows], precision=each.precision[:rows])
        for each in columns
        if each is not counter and each.label.role != "step"
    ]
    figures = with_known_zeros(figures)
    for column in figures if body and rows == len(records) and text.endswith(body[-1].numbers[-1]) else ():
        if column.label == body[-1].labels[-1]:
            _allow_for_a_cut(column, body[-1].numbers[-1])
    return Log(
        figures,
        steps[:rows] if steps is not None and (np.diff(steps[:rows]) > 0).all() else None,
        counter.label.name if counter else "",
        total,
        [_column(label, {0: number}, 1) for label, number in list(closing.items())[:MOST_COLUMNS]],
        sorted({each.line for each in found if each.labels not in in_loop and each.line < last_line}),
        rows < len(records),
    )


def _allow_for_a_cut(column: LogColumn, last: str) -> None:
    """Where the text stops, a zero, or a number with fewer decimals than the one above it, may have lost digits."""
    printed, is_repeated = _column(column.label, {0: last}, 1), (column.values[-2:-1] == column.values[-1]).any()
    is_shorter = "." in last and printed.precision[0] > column.precision[-2:][0]
    if not is_repeated and (is_shorter or printed.values[0] == 0):
        column.precision[-1] = 2 * printed.precision[0]


def _loop_shapes(found: list[Statement]) -> set[tuple[Label, ...]]:
    """The kinds of line that the loop printed: those that come back, or else all of them."""
    counts = Counter(each.labels for each in found)
    telling = {shape: count for shape, count in counts.items() if any(label.role != "other" for label in shape)}
    most = max(telling.values(), default=0)
    counted = {shape for shape in telling if any(label.role == "step" for label in shape)}
    if most <= 1:
        # A line with its step stands alone, unless it only announces what follows.
        whole = {shape for shape in counted if any(label.role not in ("step", "other") for label in shape)}
        return set(counts) if len(whole) < 2 else whole
    least = min(most, _LOOP_REPEATS)
    repeated = {shape for shape, count in counts.items() if count >= least or (count > 1 and shape in counted)}
    # The head of a table of data comes back too, but has no step.
    if lines := [each.line for each in found if each.labels in repeated & counted]:
        spans = {each.labels: each.line for each in found}
        repeated = {shape for shape in repeated if spans[shape] >= lines[0]}
    return repeated


def _records(body: list[Statement]) -> list[dict[Label, str]]:
    """A new step begins where a label comes back."""
    records: list[dict[Label, str]] = []
    for statement in body:
        if not records or not records[-1].keys().isdisjoint(statement.labels):
            records.append({})
        records[-1].update(zip(statement.labels, statement.numbers, strict=True))
    return records


def _column(label: Label, printed: dict[int, str], rows: int) -> LogColumn:
    values, precision = np.full((2, rows), np.nan)
    numbers = [number.lower() for number in printed.values()]
    read = np.array([np.inf if "n" in number else float(number) for number in numbers])
    parts = (number.partition("e") for number in numbers)
    last_digits = np.array([float(power or 0) - len(digits.partition(".")[2]) for digits, _, power in parts])
    values[list(printed)] = np.where(np.isfinite(read), read, np.inf)
    precision[list(printed)] = 0.5 * 10 ** np.clip(last_digits, -300, 300)
    return LogColumn(label, values, precision, all(number.lstrip("-").isdigit() for number in numbers))


def log_of_history(history: Sequence[Sequence[float]], dimension: int) -> Log:
    """From the values that a loop kept: a row for each step."""
    role: Role = "parameter" if len(history[0]) == dimension > 1 else "unnamed"
    columns = [
        _column(Label("", role, index), dict(enumerate(map(repr, values))), len(history))
        for index, values in enumerate(zip(*history, strict=True))
    ]
    counter, steps = _counter(columns)
    return Log(with_known_zeros([each for each in columns if each is not counter]), steps)


def with_known_zeros(columns: list[LogColumn]) -> list[LogColumn]:
    """A bare zero ("0", "0.0") is not ±0.5: Python drops its trailing zeros. It is as precise as the other figures."""

    def finest(column: LogColumn) -> float:
        return float(column.precision[np.isfinite(column.values) & (column.values != 0)].min(initial=np.inf))

    of_all = min((finest(each) for each in columns if each.label.role not in ("cost", "other")), default=np.inf)
    known = []
    for column in columns:
        precision = next((each for each in (finest(column), of_all) if each < np.inf), 0)
        is_zero = (column.values == 0) & ~np.signbit(column.values)  # "-0.0" is a small number that was rounded
        is_bare = is_zero & (column.precision >= _BARE_PRECISION) & (column.precision > precision)
        known.append(replace(column, precision=np.where(is_bare, precision, column.precision)))
    return known


def _counter(columns: list[LogColumn]) -> tuple[LogColumn | None, Ints | None]:
    """The column that counts the steps: one that says so, or else whole numbers that rise evenly."""
    for column in sorted(columns, key=lambda each: each.label.role != "step"):
        values, role = column.values, column.label.role
        if not ((values >= 0) & (values <= LIMITS.closed_form_steps) & (values == np.round(values))).all():
            continue
        gaps = np.diff(values)
        is_written_whole = column.is_whole and column is columns[0] and len(columns) > 1
        # A lone number after a word that we do not know, as in "cars: 63", may count anything.
        is_written_whole &= len(values) > 1 or not column.label.name
        is_even = len(values) > 2 and len(columns) > 1 and (gaps == gaps[0]).all()
        if role == "step" or (role == "unnamed" and (gaps > 0).all() and (is_written_whole or is_even)):
            return column, values.astype(np.int64)
    return None, None


def _first_run(steps: Ints) -> int:
    """How many rows come before the count starts again."""
    back = np.flatnonzero(np.diff(steps) < 0)
    return int(back[0]) + 1 if len(back) else len(steps)
