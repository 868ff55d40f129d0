"""A table in a request, and the short memory that spares sending a large one again."""

import hashlib
import math
from collections.abc import Mapping, Sequence
from threading import Lock
from typing import Annotated, Any

import numpy as np
from cachetools import LRUCache
from pydantic import AfterValidator, BeforeValidator, Discriminator, Field, GetCoreSchemaHandler, GetPydanticSchema, Tag
from pydantic_core import CoreSchema, core_schema

from descent_explorer.engine.arrays import Array
from descent_explorer.errors import InputError, UnknownDigestError
from descent_explorer.limits import LIMITS
from descent_explorer.models import Name, Number
from descent_explorer.text.numbers import readings

LARGE_CELLS = 4000
"""A smaller table costs less to send again than to remember."""

Cells = Sequence[float | str | None] | Array


class Table:
    """Named columns of equal length, in which NaN is a missing cell.

    A text column is held as codes: each cell's place among the column's `categories`, which are sorted.
    """

    def __init__(self, columns: Mapping[str, Cells]) -> None:
        self.columns: dict[str, Array] = {}
        self.categories: dict[str, list[str]] = {}
        for name, given in columns.items():
            if _is_text(given):
                self.categories[name], self.columns[name] = _coded(name, given)
            else:
                self.columns[name] = np.ascontiguousarray(given, dtype=np.float64)
        first = next(iter(self.columns))
        self.rows = len(self.columns[first])
        self.cells = self.rows * len(columns)
        if self.cells > LIMITS.cells:
            raise InputError("request.too_many_cells", (), needed=self.cells, limit=LIMITS.cells)
        digest = hashlib.sha256(repr([self.rows, *self.columns, *self.categories.items()]).encode())
        for name, cells in self.columns.items():
            if len(cells) != self.rows:
                raise InputError(
                    "request.unequal_columns", (name,), name=name, rows=len(cells), first=first, due=self.rows
                )
            if np.isinf(cells).any():
                raise InputError("request.finite_number", (name, int(np.isinf(cells).argmax())))
            digest.update(cells.data)
        self.digest = digest.hexdigest()[:32]

    @property
    def is_large(self) -> bool:
        return self.cells > LARGE_CELLS

    def cells_of(self, name: str) -> list[float | str | None]:
        """A column as a request gives it."""
        words, cells = self.categories.get(name), self.columns[name].tolist()
        return [None if math.isnan(cell) else words[int(cell)] if words else cell for cell in cells]

    def remember(self) -> str | None:
        """The digest by which a large table can be named from now on."""
        if not self.is_large:
            return None
        with _lock:
            _recent[self.digest] = self
        return self.digest


def _is_text(cells: object) -> bool:
    """Judged by the first cell that is not missing."""
    return isinstance(cells, list | tuple) and isinstance(next(filter(_is_present, cells), None), str)


def _is_present(cell: object) -> bool:
    return cell is not None and not (isinstance(cell, float) and math.isnan(cell))


def _coded(name: str, cells: Cells) -> tuple[list[str], Array]:
    words = sorted({cell for cell in set(cells) if isinstance(cell, str) and cell})
    # Numbers that were sent in quotes would otherwise be fitted, silently, as so many categories.
    sample = words[: LIMITS.categories]
    if 2 * len(numbers := [word for word in sample if readings(word)]) > len(sample):
        raise InputError("request.numbers_as_text", (name, list(cells).index(numbers[0])), name=name, text=numbers[0])
    codes: dict[object, int] = {word: code for code, word in enumerate(words)}
    return words, np.array(list(map(codes.get, cells)), dtype=np.float64)


_lock = Lock()
_recent: LRUCache[str, Table] = LRUCache(LIMITS.cells, getsizeof=lambda table: table.cells)


def recall(digest: str) -> Table:
    with _lock:
        table = _recent.get(digest)
    if table is None:
        raise UnknownDigestError("request.unknown_digest", ("table_digest",))
    return table


def _listed(column: Any) -> Any:
    """Lets a notebook pass arrays and series, in which NaN marks missing text too."""
    cells = column.tolist() if hasattr(column, "tolist") else column
    return [cell if _is_present(cell) else None for cell in cells] if _is_text(cells) else cells


def _packed(cells: list[float | None]) -> Array:
    """Column by column, since a list of floats takes four times the memory."""
    return np.array(cells, dtype=np.float64)


_OF_COLUMN = Field(max_length=LIMITS.rows, fail_fast=True)
_Numbers = Annotated[
    list[Annotated[Number, Field(allow_inf_nan=True)] | None], _OF_COLUMN, AfterValidator(_packed), Tag("list[number]")
]
_Texts = Annotated[list[Annotated[str, Field(max_length=LIMITS.name_length)] | None], _OF_COLUMN, Tag("list[text]")]
_Column = Annotated[
    _Numbers | _Texts,
    Discriminator(lambda cells: "list[text]" if _is_text(cells) else "list[number]"),
    BeforeValidator(_listed),
]
_Columns = Annotated[dict[Name, _Column], Field(min_length=2, max_length=LIMITS.columns)]


def _table_schema(_: Any, schema_of: GetCoreSchemaHandler) -> CoreSchema:
    """A table that has been read passes as it is, so that patching a request costs nothing per cell."""
    return core_schema.no_info_wrap_validator_function(
        lambda given, validate: given if isinstance(given, Table) else Table(validate(given)), schema_of(_Columns)
    )


TableField = Annotated[Table, GetPydanticSchema(_table_schema)]
