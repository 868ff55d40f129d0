"""A table in a request, and the short memory that spares sending a large one again."""

import hashlib
from collections.abc import Mapping, Sequence
from threading import Lock
from typing import Annotated, Any

import numpy as np
from cachetools import LRUCache
from pydantic import BeforeValidator, Field, GetCoreSchemaHandler, GetPydanticSchema
from pydantic_core import CoreSchema, core_schema

from descent_explorer.engine.arrays import Array
from descent_explorer.errors import InputError, UnknownDigestError
from descent_explorer.limits import LIMITS
from descent_explorer.models import Name, Number

LARGE_CELLS = 4000
"""A smaller table costs less to send again than to remember."""


class Table:
    """Named columns of equal length, in which NaN is a missing cell."""

    def __init__(self, columns: Mapping[str, Sequence[float | None] | Array]) -> None:
        self.columns = {name: np.ascontiguousarray(cells, dtype=np.float64) for name, cells in columns.items()}
        first = next(iter(self.columns))
        self.rows = len(self.columns[first])
        self.cells = self.rows * len(columns)
        if self.cells > LIMITS.cells:
            raise InputError("request.too_many_cells", (), needed=self.cells, limit=LIMITS.cells)
        digest = hashlib.sha256(repr([self.rows, *self.columns]).encode())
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

    def remember(self) -> str | None:
        """The digest by which a large table can be named from now on."""
        if not self.is_large:
            return None
        with _lock:
            _recent[self.digest] = self
        return self.digest


_lock = Lock()
_recent: LRUCache[str, Table] = LRUCache(LIMITS.cells, getsizeof=lambda table: table.cells)


def recall(digest: str) -> Table:
    with _lock:
        table = _recent.get(digest)
    if table is None:
        raise UnknownDigestError("request.unknown_digest", ("table_digest",))
    return table


def _listed(column: Any) -> Any:
    """Lets a notebook pass arrays and series."""
    return column.tolist() if hasattr(column, "tolist") else column


_Cell = Annotated[Number, Field(allow_inf_nan=True)] | None
_Column = Annotated[list[_Cell], Field(max_length=LIMITS.rows, fail_fast=True), BeforeValidator(_listed)]
_Columns = Annotated[dict[Name, _Column], Field(min_length=2, max_length=LIMITS.columns)]


def _table_schema(_: Any, schema_of: GetCoreSchemaHandler) -> CoreSchema:
    """A table that has been read passes as it is, so that patching a request costs nothing per cell."""
    return core_schema.no_info_wrap_validator_function(
        lambda given, validate: given if isinstance(given, Table) else Table(validate(given)), schema_of(_Columns)
    )


TableField = Annotated[Table, GetPydanticSchema(_table_schema)]
