"""The rows that a problem fits: chosen from a table, split and scaled. Cached, so moving η costs nothing per row."""

from collections import Counter
from collections.abc import Callable, Mapping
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
from descent_explorer.engine.objectives.terms import Factor, Terms
from descent_explorer.errors import InputError
from descent_explorer.limits import LIMITS
from descent_explorer.models import Name, Positive
from descent_explorer.problems.base import Spec, Validation
from descent_explorer.problems.datasets import BuiltIn, built_in
from descent_explorer.problems.table import Table, TableField, recall
from descent_explorer.text.messages import superscript

Derived = TypeVar("Derived")

SHOWN_ROWS = 400  # more points would only cover each other, and slow a drag
_ENTRY_CELLS = 40_000
"""What any cached selection counts for at least, which bounds their number."""


class TableSpec(Spec):
    """The fields that choose and scale a table."""

    dataset: Name | None = None
    """A built-in table: see `/api/v1/datasets`."""
    table: TableField | None = None
    """Your own columns; null is a missing cell. Text is classes as the target, and indicators as a feature."""
    table_digest: Annotated[str, Field(max_length=64)] | None = None
    """In place of a large table, the digest that an earlier answer gave. 409 means: send the table again."""
    target: Name | None = None
    """By default the last column."""
    features: Annotated[list[Name], Field(min_length=1, max_length=LIMITS.features)] | None = None
    """By default all the other columns, except text that only names the rows."""
    scaling: ScalingName = "standard"
    """Of each feature, from the training rows. θ is in these scaled units."""
    divisor: Positive | None = None
    """For the scaling `divide`."""
    target_scaling: ScalingName = "none"
    """Of the target."""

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

    def find_table(self) -> Table:
        return self.built_in.table if self.built_in else self.table or recall(self.table_digest or "")

    @property
    def has_text_target(self) -> bool:
        table = self.find_table()
        return (self.target or list(table.columns)[-1]) in table.categories


@dataclass(frozen=True)
class Selection:
    """The complete rows of the chosen columns, split into training and held-out rows."""

    features: tuple[str, ...]
    target: str
    categories: dict[str, dict[str, int]]
    """For each chosen text column, the words that occur in these rows, in order, with their codes."""
    classes: Array | None
    """The target's values in order, if they are classes. Its cells are then places among them."""
    kept: Ints
    """The table's rows that have every chosen cell."""
    missing: dict[str, int]
    held_out: Mask
    """For each kept row."""
    training: Factorisation
    held_out_rows: tuple[Array, Array] | None
    derived: LRUCache[tuple[object, ...], Any] = field(compare=False)

    @cached_property
    def feature_ranges(self) -> Array:
        return np.array([self.training.features.min(axis=0), self.training.features.max(axis=0)])

    @cached_property
    def shown(self) -> Ints:
        """An even sample of the kept rows, few enough to draw."""
        return np.linspace(0, len(self.kept) - 1, min(len(self.kept), SHOWN_ROWS)).round().astype(np.int64)


class Data:
    def __init__(
        self,
        spec: TableSpec,
        validation: Validation | None,
        has_classes: bool,
        degree: int = 1,
        intercept: bool = True,
        interactions: bool = False,
    ) -> None:
        self.spec, self.validation, self.dataset = spec, validation, spec.built_in
        self.has_classes, self.degree, self.intercept = has_classes, degree, intercept
        self.table = spec.find_table()
        self.digest = self.table.remember()
        if has_classes and spec.target_scaling != "none":
            raise InputError("request.logistic_target_scaling", ("target_scaling",))
        target, features = _chosen_columns(spec, self.table)
        self.rows = _select(self.table, features, target, degree, interactions, has_classes, validation)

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
        return self.rows.feature_ranges

    @property
    def has_class_plane(self) -> bool:
        """Whether the classes can be drawn as regions of a plane, which takes two numeric features."""
        return self.has_classes and len(self.rows.features) == 2 and not self.rows.training.terms.has_categories

    @property
    def terms(self) -> list[str]:
        """Such as area², area·age or town=Pau."""
        terms, features, words = self.rows.training.terms, self.rows.features, self.table.categories
        names = [
            features[i] if code is None else f"{features[i]}={words[features[i]][code]}" for i, code in terms.factors
        ]
        return [
            "·".join(names[i] + (superscript(power) if power > 1 else "") for i, power in Counter(product).items())
            for product in terms.products
        ]

    def features_in(self, terms: Mask | Ints | list[int]) -> list[str]:
        """The features that these terms are made from."""
        used = self.rows.training.terms.uses[terms].any(axis=0)
        return [self.rows.features[place] for place in np.flatnonzero(used)]

    def row_of(self, values: Mapping[str, float | str]) -> Array:
        """One row of features, from a number or a category for each."""
        features = self.rows.features
        if set(values) != set(features):
            raise InputError("request.predict_names", known=list(features))
        row = []
        for name in features:
            value, known = values[name], self.rows.categories.get(name)
            if known and value not in known:
                raise InputError("request.unknown_category", (name,), name=name, known=list(known))
            if not known and isinstance(value, str):
                raise InputError("request.predict_number", (name,), name=name)
            row.append(known[value] if known and isinstance(value, str) else value)
        return np.array([row], dtype=np.float64)


def _chosen_columns(spec: TableSpec, table: Table) -> tuple[str, tuple[str, ...]]:
    known = list(table.columns)
    target = spec.target or known[-1]
    others = [name for name in known if name != target]
    most = min(LIMITS.categories, table.rows - 1)
    features = spec.features or [name for name in others if len(table.categories.get(name, ())) <= most] or others
    for place, names in (("target", [target]), ("features", features)):
        for name in names:
            if name not in table.columns:
                raise InputError("request.unknown_column", (place,), name=name, known=known)
            if (count := len(table.categories.get(name, ()))) > LIMITS.categories:
                raise InputError(
                    "request.too_many_categories", (place,), name=name, given=count, limit=LIMITS.categories
                )
    for name in features:
        if name == target or features.count(name) > 1:
            raise InputError("request.column_twice", ("features",), name=name)
    if not 1 <= len(features) <= LIMITS.features:
        raise InputError("request.feature_count", ("features",), given=len(features), limit=LIMITS.features)
    return target, tuple(features)


def _terms_of(categories: list[list[int] | None], degree: int, interactions: bool, rows: int) -> Terms:
    """The first category has no indicator, as the intercept stands for it. An only one does, to show as constant."""
    factors: list[Factor] = []
    for feature, codes in enumerate(categories):
        factors += [Factor(feature, code) for code in codes[1:] or codes] if codes else [Factor(feature)]
    count, place = Terms.count(factors, degree, interactions), ("degree" if degree > 1 else "features",)
    if count >= LIMITS.parameters:
        raise InputError("request.too_many_parameters", place, needed=count + 1, limit=LIMITS.parameters)
    if count * rows > LIMITS.cells:
        raise InputError("request.too_many_cells", place, needed=count * rows, limit=LIMITS.cells)
    return Terms.of(factors, degree, interactions)


_lock = Lock()
_selections: LRUCache[object, Selection] = LRUCache(
    LIMITS.cells, getsizeof=lambda rows: max(len(rows.kept) * len(rows.training.basis), _ENTRY_CELLS)
)


def _make_room(cells: int) -> None:
    """Before a selection is built, and not after, so that two large ones are never held together."""
    with _lock:
        while _selections.currsize + cells > _selections.maxsize:
            _selections.popitem()


@cached(_selections, key=lambda table, *choices: (table.digest, *choices), lock=_lock)
def _select(
    table: Table,
    features: tuple[str, ...],
    target: str,
    degree: int,
    interactions: bool,
    has_classes: bool,
    validation: Validation | None,
) -> Selection:
    gaps = {name: np.isnan(table.columns[name]) for name in (*features, target)}
    missing = {name: count for name, gap in gaps.items() if (count := int(gap.sum()))}
    kept = np.flatnonzero(~np.any(list(gaps.values()), axis=0))
    if not len(kept):
        key = "request.no_complete_row" if missing else "request.no_row"
        raise InputError(key, ("table",), names=sorted(missing, key=lambda name: -missing[name])[:5])
    categories = {
        name: {words[int(code)]: int(code) for code in np.unique(table.columns[name][kept])}
        for name in (*features, target)
        if (words := table.categories.get(name))
    }
    codes = [list(categories[name].values()) if name in categories else None for name in features]
    terms = _terms_of(codes, degree, interactions, table.rows)
    _make_room(len(kept) * len(terms))
    targets, classes = table.columns[target], None
    if has_classes or target in categories:
        classes = np.unique(targets[kept])
        if len(classes) > 2 and not has_classes:
            raise InputError("request.text_target", ("target",), name=target, given=len(classes))
        targets = np.searchsorted(classes, targets).astype(np.float64)
    held_out = _split(len(kept), validation)

    def take(rows: Ints) -> tuple[Array, Array]:
        taken = np.empty((len(features), len(rows)))  # a list of the columns would be a second copy of the table
        for name, column in zip(features, taken, strict=True):
            column[:] = table.columns[name][rows]
        return taken.T, targets[rows]

    training = Factorisation.of(*take(kept[~held_out]), terms)
    # A large table's objectives may each hold a scaled copy of it.
    derived = LRUCache[tuple[object, ...], Any](4 if table.is_large else 12)
    held_out_rows = take(kept[held_out]) if validation else None
    return Selection(features, target, categories, classes, kept, missing, held_out, training, held_out_rows, derived)


def _split(rows: int, validation: Validation | None) -> Mask:
    held_out = np.zeros(rows, dtype=bool)
    if validation:
        if rows < 2:
            raise InputError("request.too_few_to_split", ("table",))
        count = min(max(round(validation.fraction * rows), 1), rows - 1)
        held_out[np.random.default_rng(validation.seed).permutation(rows)[:count]] = True
    return held_out
