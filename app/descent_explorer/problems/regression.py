"""From a table and a model's settings to a cost. Each stage is cached, so moving η costs nothing per row."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock

import numpy as np
from cachetools import LRUCache, cached

from descent_explorer import work
from descent_explorer.api.schema.problems import RegressionProblem
from descent_explorer.api.schema.requests import Validation
from descent_explorer.engine.arrays import Array, Ints, Mask
from descent_explorer.engine.objectives.design import Design
from descent_explorer.engine.objectives.factorisation import Factorisation
from descent_explorer.engine.objectives.least_squares import LeastSquares
from descent_explorer.engine.objectives.logistic import Logistic
from descent_explorer.engine.objectives.scaling import Scaling, ScalingName
from descent_explorer.errors import InputError
from descent_explorer.limits import LIMITS
from descent_explorer.problems.datasets import BuiltIn, built_in
from descent_explorer.problems.table import Table, recall
from descent_explorer.text.messages import superscript

SHOWN_ROWS = 400
_ENTRY_CELLS = 40_000
"""What any cached selection counts for at least, which bounds their number."""


@dataclass(frozen=True)
class Selection:
    """The complete rows of the chosen columns, split into training and held-out rows."""

    features: tuple[str, ...]
    target: str
    kept: Ints
    """The table's rows that have every chosen cell."""
    missing: dict[str, int]
    held_out: Mask
    """For each kept row."""
    training: Factorisation
    held_out_rows: tuple[Array, Array] | None
    objectives: LRUCache[tuple[object, ...], LeastSquares | Logistic] = field(compare=False)

    @cached_property
    def shown(self) -> Ints:
        """An even sample of the kept rows, few enough to draw."""
        return np.linspace(0, len(self.kept) - 1, min(len(self.kept), SHOWN_ROWS)).round().astype(np.int64)


class Regression:
    def __init__(self, problem: RegressionProblem, validation: Validation | None) -> None:
        self.problem = problem
        self.dataset: BuiltIn | None = built_in(problem.dataset) if problem.dataset else None
        self.table = self.dataset.table if self.dataset else problem.table or recall(problem.table_digest or "")
        self.digest = self.table.remember()
        self.model = problem.model or (self.dataset.model if self.dataset else "linear")
        if self.model == "logistic" and problem.target_scaling != "none":
            raise InputError("request.logistic_target_scaling", ("target_scaling",))
        target, features = _chosen_columns(problem, self.table)
        self.rows = _select(self.table, features, target, problem.degree, self.model == "logistic", validation)
        self.objective = self.scaled_by(problem.scaling)
        self.design = self.objective.design

    def scaled_by(self, scaling: ScalingName) -> LeastSquares | Logistic:
        """The same model on the same rows under another scaling."""
        problem, table = self.problem, self.rows.training
        key = (scaling, problem.target_scaling, problem.divisor, problem.intercept, problem.loss, problem.ridge)
        with _lock:
            objective = self.rows.objectives.get(key)
        if objective is None:
            design = Design(
                table,
                Scaling.fit(scaling, table.columns, problem.divisor, problem.intercept),
                Scaling.fit(problem.target_scaling, table.target_column, problem.divisor, problem.intercept),
                problem.intercept,
            )
            weight = (design.rows if problem.loss.endswith("sse") else 1) / (
                2 if problem.loss.startswith("half") else 1
            )
            logistic = self.model == "logistic"
            objective = Logistic(design, problem.ridge) if logistic else LeastSquares(design, weight, problem.ridge)
            with _lock:
                self.rows.objectives[key] = objective
        return objective

    def bowl(self, scaling: ScalingName | None = None) -> LeastSquares | None:
        """The quadratic whose curvature sets the pace; None if under this scaling its numbers overflow."""
        try:
            objective = self.scaled_by(scaling) if scaling else self.objective
        except InputError as error:
            if error.key != "request.out_of_range":
                raise
            return None
        return objective.envelope if isinstance(objective, Logistic) else objective

    @property
    def terms(self) -> list[str]:
        exponents = ["", *map(superscript, range(2, self.problem.degree + 1))]
        return [name + exponent for name in self.rows.features for exponent in exponents]

    @cached_property
    def held_out_cost(self) -> Callable[[Array], Array] | None:
        return self.objective.held_out_cost(*self.rows.held_out_rows) if self.rows.held_out_rows else None


def _chosen_columns(problem: RegressionProblem, table: Table) -> tuple[str, tuple[str, ...]]:
    known = list(table.columns)
    target = problem.target or known[-1]
    features = problem.features or [name for name in known if name != target]
    for place, names in (("target", [target]), ("features", features)):
        for name in names:
            if name not in table.columns:
                raise InputError("request.unknown_column", (place,), name=name, known=known)
    for name in features:
        if name == target or features.count(name) > 1:
            raise InputError("request.column_twice", ("features",), name=name)
    if not 1 <= len(features) <= LIMITS.features:
        raise InputError("request.feature_count", ("features",), given=len(features), limit=LIMITS.features)
    terms = len(features) * problem.degree
    if terms >= LIMITS.parameters:
        raise InputError("request.too_many_parameters", ("degree",), needed=terms + 1, limit=LIMITS.parameters)
    if terms * table.rows > LIMITS.cells:
        raise InputError("request.too_many_cells", ("degree",), needed=terms * table.rows, limit=LIMITS.cells)
    return target, tuple(features)


_lock = Lock()


@cached(
    LRUCache(LIMITS.cells, getsizeof=lambda rows: max(len(rows.kept) * len(rows.training.basis), _ENTRY_CELLS)),
    key=lambda table, *choices: (table.digest, *choices),
    lock=_lock,
)
def _select(
    table: Table, features: tuple[str, ...], target: str, degree: int, classes: bool, validation: Validation | None
) -> Selection:
    work.spend(100 + 0.02 * table.rows * (len(features) + 1))
    gaps = {name: np.isnan(table.columns[name]) for name in (*features, target)}
    missing = {name: count for name, gap in gaps.items() if (count := int(gap.sum()))}
    kept = np.flatnonzero(~np.any(list(gaps.values()), axis=0))
    if not len(kept):
        key = "request.no_complete_row" if missing else "request.no_row"
        raise InputError(key, ("table",), names=sorted(missing, key=lambda name: -missing[name])[:5])
    targets = table.columns[target]
    if classes:
        values = np.unique(targets[kept])
        if len(values) != 2:
            raise InputError("request.two_classes", ("target",), name=target, given=len(values))
        targets = (targets == values[1]).astype(np.float64)
    held_out = _split(len(kept), validation)

    def take(rows: Ints) -> tuple[Array, Array]:
        return np.array([table.columns[name][rows] for name in features]).T, targets[rows]

    training = Factorisation.of(*take(kept[~held_out]), degree)
    # A large table's objectives may each hold a scaled copy of it.
    objectives = LRUCache[tuple[object, ...], LeastSquares | Logistic](3 if table.is_large else 8)
    return Selection(
        features, target, kept, missing, held_out, training, take(kept[held_out]) if validation else None, objectives
    )


def _split(rows: int, validation: Validation | None) -> Mask:
    held_out = np.zeros(rows, dtype=bool)
    if validation:
        if rows < 2:
            raise InputError("request.too_few_to_split", ("table",))
        count = min(max(round(validation.fraction * rows), 1), rows - 1)
        held_out[np.random.default_rng(validation.seed).permutation(rows)[:count]] = True
    return held_out
