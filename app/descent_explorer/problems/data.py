"""The rows that a problem fits: chosen from a table, split and scaled. Cached, so moving η costs nothing per row."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from threading import Lock
from typing import Annotated, Any, Self, TypeVar

import numpy as np
from cachetools import LRUCache, cached
from pydantic import Field, model_validator

from descent_explorer.engine.arrays import Array, Ints, Mask
from descent_explorer.engine.objectives.design import Design
from descent_explorer.engine.objectives.factorisation import Factorisation
from descent_explorer.engine.objectives.scaling import Scaling, ScalingName
from descent_explorer.errors import InputError
from descent_explorer.limits import LIMITS
from descent_explorer.models import Name, Positive
from descent_explorer.problems.base import Spec, Validation
from descent_explorer.problems.datasets import BuiltIn, built_in
from descent_explorer.problems.table import Table, TableField, recall
from descent_explorer.text.messages import superscript

Derived = TypeVar("Derived")

SHOWN_ROWS = 400
_ENTRY_CELLS = 40_000
"""What any cached selection counts for at least, which bounds their number."""


class TableSpec(Spec):
    """The fields that choose and scale a table."""

    dataset: Name | None = None
    """A built-in table: see `/api/v1/datasets`."""
    table: TableField | None = None
    """Your own columns; null is a missing cell."""
    table_digest: Annotated[str, Field(max_length=64)] | None = None
    """In place of a large table, the digest that an earlier answer gave. 409 means: send the table again."""
    target: Name | None = None
    """By default the last column."""
    features: Annotated[list[Name], Field(min_length=1, max_length=LIMITS.features)] | None = None
    """By default all the other columns."""
    scaling: ScalingName = "standard"
    divisor: Positive | None = None
    """For the scaling `divide`."""
    target_scaling: ScalingName = "none"

    @model_validator(mode="after")
    def _check_choices(self) -> Self:
        if sum(source is not None for source in (self.dataset, self.table, self.table_digest)) != 1:
            raise InputError("request.one_source", ("dataset",))
        if self.divisor is None and "divide" in (self.scaling, self.target_scaling):
            raise InputError("request.divisor_needed", ("divisor",))
        return self

    @property
    def has_large_table(self) -> bool:
        return self.table.is_large if self.table else self.table_digest is not None

    @property
    def built_in(self) -> BuiltIn | None:
        return built_in(self.dataset) if self.dataset else None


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
    derived: LRUCache[tuple[object, ...], Any] = field(compare=False)

    @cached_property
    def shown(self) -> Ints:
        """An even sample of the kept rows, few enough to draw."""
        return np.linspace(0, len(self.kept) - 1, min(len(self.kept), SHOWN_ROWS)).round().astype(np.int64)


class Data:
    def __init__(
        self, spec: TableSpec, validation: Validation | None, has_classes: bool, degree: int = 1, intercept: bool = True
    ) -> None:
        self.spec, self.validation, self.dataset = spec, validation, spec.built_in
        self.has_classes, self.degree, self.intercept = has_classes, degree, intercept
        self.table = self.dataset.table if self.dataset else spec.table or recall(spec.table_digest or "")
        self.digest = self.table.remember()
        if has_classes and spec.target_scaling != "none":
            raise InputError("request.logistic_target_scaling", ("target_scaling",))
        target, features = _chosen_columns(spec, degree, self.table)
        self.rows = _select(self.table, features, target, degree, has_classes, validation)

    def derived(self, scaling: ScalingName, make: Callable[[Design], Derived], *settings: object) -> Derived:
        """What `make` builds from the rows under this scaling. It is kept for the next request with these settings."""
        spec, table = self.spec, self.rows.training
        key = (scaling, spec.target_scaling, spec.divisor, self.intercept, *settings)
        with _lock:
            made: Derived | None = self.rows.derived.get(key)
        if made is None:
            features = Scaling.fit(scaling, table.columns, spec.divisor, self.intercept)
            target = Scaling.fit(spec.target_scaling, table.target_column, spec.divisor, self.intercept)
            made = make(Design(table, features, target, self.intercept))
            with _lock:
                self.rows.derived[key] = made
        return made

    @cached_property
    def design(self) -> Design:
        return self.derived(self.spec.scaling, lambda design: design)

    @property
    def feature_ranges(self) -> Array:
        """The lowest value of each feature in the training rows, then the highest."""
        columns = self.rows.training.columns
        return np.array([columns.low, columns.high])[:, :: self.degree]

    @property
    def terms(self) -> list[str]:
        exponents = ["", *map(superscript, range(2, self.degree + 1))]
        return [name + exponent for name in self.rows.features for exponent in exponents]


def _chosen_columns(spec: TableSpec, degree: int, table: Table) -> tuple[str, tuple[str, ...]]:
    known = list(table.columns)
    target = spec.target or known[-1]
    features = spec.features or [name for name in known if name != target]
    for place, names in (("target", [target]), ("features", features)):
        for name in names:
            if name not in table.columns:
                raise InputError("request.unknown_column", (place,), name=name, known=known)
    for name in features:
        if name == target or features.count(name) > 1:
            raise InputError("request.column_twice", ("features",), name=name)
    if not 1 <= len(features) <= LIMITS.features:
        raise InputError("request.feature_count", ("features",), given=len(features), limit=LIMITS.features)
    terms = len(features) * degree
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
    derived = LRUCache[tuple[object, ...], Any](4 if table.is_large else 12)
    return Selection(
        features, target, kept, missing, held_out, training, take(kept[held_out]) if validation else None, derived
    )


def _split(rows: int, validation: Validation | None) -> Mask:
    held_out = np.zeros(rows, dtype=bool)
    if validation:
        if rows < 2:
            raise InputError("request.too_few_to_split", ("table",))
        count = min(max(round(validation.fraction * rows), 1), rows - 1)
        held_out[np.random.default_rng(validation.seed).permutation(rows)[:count]] = True
    return held_out
