"""What a log's columns may mean. Labels narrow the choice, and the mathematics makes it."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property, partial
from itertools import permutations, product
from typing import Literal

import numpy as np

from descent_explorer.analysis.check.log import Log, LogColumn
from descent_explorer.analysis.check.setups import Setup, Units
from descent_explorer.analysis.check.tokens import THETA_ROLES
from descent_explorer.engine.arrays import Array, Ints

Kind = Literal["theta", "slopes", "cost"]

COST_ROUNDING = 1e-5
"""The share by which a cost summed in 32 bits may be off."""
TINY = 1e-300
"""Added to a precision, which may be 0, before dividing by it."""
FEWEST_ROWS = 3
"""To show a trend. Two rows are a single move, which any program could make."""
_MOST_ORDERS = 12
"""Orders of the columns to try, as each multiplies the guesses: all six of three columns, in two places on the line."""
_USUAL_LENGTHS = (1, 10, 100, 1000, 10_000, 100_000)
"""The steps that may lie behind a lone result that does not say."""
_USUAL_GAPS = (100, 10, 1000, 20, 50, 5, 200, 500)
"""The n of "print every n steps", the commonest first."""
_GUESSED_COUNT_BITS = 3
"""What it takes to pick one of those eight or so."""
_CONVERTED_BITS, _MISCONVERTED_BITS = 2, 5
"""About one program in four prints θ in the data's units, and a slip on the way adds its own 3 bits."""
_VISIBLE = 100
"""A row tells something new when it differs from the last such row by this many times its precision."""
_TELLING_ROWS = 12
"""Several times as many figures as a fit has unknowns. Further rows are compared, and earn no more evidence."""
_LAST_ROWS = 4
"""On which θ and the cost beside it are compared. There a step's lag between the two matters least."""
_SAME_COST = 0.02
"""The share by which the rounding of θ may change a cost."""


def _joined(intercept: Array, slopes: Array) -> Array:
    return np.concatenate([intercept[..., None], slopes[..., 1:]], axis=-1)


def _shifted(units: Units, theta: Array, by: Array) -> Array:
    return _joined(theta[..., 0] + np.vecdot(by, units.shift), theta / units.scale)


CONVERSIONS: dict[str, Callable[[Units, Array], Array]] = {
    "": lambda units, theta: theta,
    "converted": Units.to_data,
    # The others are slips on the way back to the data's units.
    "intercept_not_converted": lambda units, theta: _joined(theta[..., 0], units.to_data(theta)),
    "slope_not_converted": lambda units, theta: _joined(units.to_data(theta)[..., 0], theta),
    "multiplied_by_scale": lambda units, theta: theta * units.scale,
    "shift_added": lambda units, theta: _shifted(units, theta, theta / units.scale),
    "shift_not_scaled": lambda units, theta: _shifted(units, theta, -theta),
    "target_not_converted": lambda units, theta: _shifted(units, theta, -theta / units.scale),
}
SOUND_CONVERSIONS = ("", "converted")


def conversions_on(setup: Setup) -> Sequence[str]:
    return list(CONVERSIONS) if setup.has_intercept else SOUND_CONVERSIONS if setup.units else [""]


def cost_forms(setup: Setup) -> dict[str, Callable[[Array], Array]]:
    """What programs print as their cost, from the request's."""
    forms: dict[str, Callable[[Array], Array]] = {loss: partial(np.multiply, by) for loss, by in setup.losses.items()}
    return forms | ({"rmse": lambda cost: np.sqrt(cost * setup.losses["mse"])} if "mse" in forms else {})


@dataclass(frozen=True)
class View:
    """One way in which the printed numbers may stand for a run."""

    columns: tuple[int, ...]
    """Of the log, in the order of θ."""
    bits: float
    """How unexpected it is."""
    is_reordered: bool = False
    conversion: str = ""
    cost_form: str = ""

    @property
    def is_sound(self) -> bool:
        return self.conversion in SOUND_CONVERSIONS


@dataclass(frozen=True, eq=False)
class Series:
    """Some rows of a log, taken as θ, as θ without its intercept, or as the cost."""

    setup: Setup
    log: Log
    kind: Kind
    rows: Ints
    views: tuple[View, ...]
    offsets: Ints
    """Ticks since the first row."""
    first_ticks: tuple[tuple[int, float], ...]
    """How many ticks may have passed at the first row, each with its bits. The usual count comes first."""
    gap: int = 1
    """The ticks between two lines that have no number."""

    @cached_property
    def _tables(self) -> tuple[Array, Array, Ints]:
        values = np.array([column.values[self.rows] for column in self.log.columns]).T
        precision = np.array([column.precision[self.rows] for column in self.log.columns]).T
        return values, precision, np.array([view.columns for view in self.views])

    @property
    def usual_first_tick(self) -> int:
        return self.first_ticks[0][0]

    @property
    def unconverted_views(self) -> Ints:
        return np.flatnonzero([not view.conversion for view in self.views])

    def table(self, view: int = 0) -> tuple[Array, Array]:
        """Every row's values and their precision, in one view."""
        values, precision, columns = self._tables
        return values[:, columns[view]], precision[:, columns[view]]

    def printed(self, rows: Ints, views: Ints) -> tuple[Array, Array]:
        """The values and their precision, of shape (rows, views, figures)."""
        values, precision, columns = self._tables
        chosen = columns.take(views, axis=0)
        return values[rows].take(chosen, axis=1), precision[rows].take(chosen, axis=1)

    def shown(self, thetas: Array, scalings: Ints, views: Ints) -> Array:
        """What a program would print of these θ."""
        if self.kind == "cost":
            costs = self.setup.under(scalings).cost(thetas)[..., None]
            forms, names = cost_forms(self.setup), [view.cost_form for view in self.views]
            return _by_view(costs, names, views, lambda name: forms[name](costs))
        if units := self.setup.units:
            own, names = units.take(scalings), [view.conversion for view in self.views]
            thetas = _by_view(thetas, names, views, lambda name: CONVERSIONS[name](own, thetas))
        return thetas[..., 1:] if self.kind == "slopes" else thetas

    @cached_property
    def likely(self) -> tuple[set[int], set[tuple[int, ...]]] | None:
        """The scalings, and the columns of θ, that give about the costs that she printed. None if that cannot tell."""
        printed = [self.log.columns[index].values[self.rows[-_LAST_ROWS:]] for index in self.log.having("cost")]
        if self.kind != "theta" or len(self.rows) < _LAST_ROWS or not printed:
            return None
        rows, views = np.arange(len(self.rows))[-_LAST_ROWS:], self.unconverted_views
        scaling, view = np.array(list(product(range(len(self.setup.scalings)), views))).T
        costs = self.setup.under(scaling).cost(self.printed(rows, view)[0])
        forms = np.array([form(costs) for form in cost_forms(self.setup).values()])
        # A cost that is printed before the update is a step behind its θ.
        lag = 2 * np.abs(np.diff(np.log(printed[0])) / np.diff(self.offsets[rows])).max() + _SAME_COST
        is_likely = (np.abs(np.log(forms / printed[0][:, None])) < lag).all(axis=1).any(axis=0)
        if not is_likely.any():
            return None
        return set(scaling[is_likely].tolist()), {self.views[index].columns for index in view[is_likely]}

    @cached_property
    def bits(self) -> float:
        """The most evidence that its digits could give."""
        values, precision = self.table()
        return float(np.log2(2 + np.abs(values) / (2 * precision + TINY))[self.telling_rows].sum())

    @cached_property
    def telling_rows(self) -> Ints:
        """The first rows that differ visibly from each other. If those are few, the first rows as well."""
        values, precision = self.table()
        chosen = [0]
        while len(chosen) < _TELLING_ROWS:
            last = chosen[-1]
            later = np.flatnonzero((np.abs(values[last:] - values[last]) > _VISIBLE * precision[last:]).any(axis=1))
            if not len(later):
                return np.unique([*chosen, *np.arange(len(values))[: _TELLING_ROWS - len(chosen)]])
            chosen.append(last + int(later[0]))
        return np.array(chosen)


def _by_view(default: Array, names: list[str], views: Ints, values: Callable[[str], Array]) -> Array:
    """For each guess, the values that its view names, or the default if the name is empty."""
    for name in {names[view] for view in np.bincount(views).nonzero()[0].tolist()} - {""}:
        default = np.where(np.array([each == name for each in names])[views, None], values(name), default)
    return default


def series_in(log: Log, setup: Setup, length: int | None) -> list[Series]:
    """The likeliest first. `length` is the run's, if the request gives one."""
    size, found = setup.dimension, list[Series]()
    named, unnamed = log.having(*THETA_ROLES), log.having("unnamed")
    figures = named if len(named) >= size else sorted(named + unnamed)

    def add(kind: Kind, views: list[View]) -> None:
        used = sorted({column for view in views for column in view.columns})
        values = np.array([log.columns[column].values for column in used])
        if views and len(rows := np.flatnonzero(np.isfinite(values).all(axis=0))):
            found.append(Series(setup, log, kind, rows, tuple(views), *_numbering(log, rows, length)))

    def converted(views: list[View], names: Sequence[str]) -> list[View]:
        bits = dict.fromkeys(names, _MISCONVERTED_BITS) | {"": 0, "converted": _CONVERTED_BITS}
        return [replace(each, conversion=name, bits=each.bits + bits[name]) for name in names for each in views]

    add("theta", converted(orders_of(log.columns, figures, size, setup.has_intercept), conversions_on(setup)))
    # Almost any falling curve is the cost of some descent, so the cost has no say where θ is printed.
    has_path = bool(found) and len(found[0].rows) > 1 and (len(figures) > size or size > 2 or bool(named))
    for column in [] if has_path else (log.having("cost") or unnamed[::-1])[:2]:
        add("cost", [View((column,), min(rank, 2), cost_form=form) for rank, form in enumerate(cost_forms(setup))])
    if setup.has_intercept and size - 1 in (len(figures), len(named)):
        add("slopes", converted([View(tuple(named or figures)[: size - 1], 2)], SOUND_CONVERSIONS))
    return sorted(found, key=lambda series: len(series.rows) == 1)


def orders_of(columns: list[LogColumn], figures: list[int], size: int, has_intercept: bool) -> list[View]:
    """Which of these columns may hold θ, and in which order. What the labels say comes first."""
    views: dict[tuple[int, ...], View] = {}
    for first in range(len(figures) - size + 1)[:_MOST_ORDERS]:
        block = figures[first : first + size]
        labelled = _intercept_first(columns, block) if has_intercept else block
        others = permutations(block) if size <= 3 else [block[-1:] + block[:-1], block[::-1]]
        for order in map(tuple, [labelled, *others]):
            is_reordered = order != tuple(labelled)
            views.setdefault(order, View(order, bool(first) + is_reordered * min(size - 1, 2), is_reordered))
    return sorted(views.values(), key=lambda view: view.bits)[:_MOST_ORDERS]


def _intercept_first(columns: list[LogColumn], block: list[int]) -> list[int]:
    roles = [columns[index].label.role for index in block]
    if roles.count("intercept") == 1:
        place = roles.index("intercept")
    elif roles.count("slope") == len(block) - 1:
        place = next(place for place, role in enumerate(roles) if role != "slope")
    else:
        return block
    return [block[place], *block[:place], *block[place + 1 :]]


def _numbering(log: Log, rows: Ints, length: int | None) -> tuple[Ints, tuple[tuple[int, float], ...]]:
    if log.steps is not None:
        first = int(log.steps[rows[0]])
        # It may count from 0 or from 1, and print before or after it updates.
        ticks = [(first, 0), (first + 1, min(first, 1)), (first - 1, 1)]
        return log.steps[rows] - first, tuple((tick, bits) for tick, bits in ticks if tick >= 0)
    if log.rows > 1:
        return rows - rows[0], ((int(rows[0]) + 1, 0), (int(rows[0]), 0))
    if end := log.total or length:
        return rows, ((end, 0), (end + 1, 3), (end - 1, 3))
    return rows, tuple((each, _GUESSED_COUNT_BITS) for each in _USUAL_LENGTHS)


def with_gaps(series: Series) -> Iterator[Series]:
    """Lines that have no number may have been printed only every so many steps."""
    if series.log.steps is None and len(series.rows) > 1:
        for gap in _USUAL_GAPS:
            first_ticks = tuple((tick, _GUESSED_COUNT_BITS) for tick in (1, gap, 0))
            yield replace(series, offsets=series.offsets * gap, gap=gap, first_ticks=first_ticks)
