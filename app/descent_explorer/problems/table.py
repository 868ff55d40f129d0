"""A table in a request, and the short memory that spares sending a large one again."""

import hashlib
from collections.abc import Mapping, Sequence
from threading import Lock

import numpy as np
from cachetools import LRUCache

from descent_explorer import work
from descent_explorer.engine.arrays import Array
from descent_explorer.errors import InputError, UnknownDigestError
from descent_explorer.limits import LIMITS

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
        work.needs_large_table()
        with _lock:
            _recent[self.digest] = self
        return self.digest


_lock = Lock()
_recent: LRUCache[str, Table] = LRUCache(LIMITS.cells, getsizeof=lambda table: table.cells)


def recall(digest: str) -> Table:
    work.needs_large_table()
    with _lock:
        table = _recent.get(digest)
    if table is None:
        raise UnknownDigestError("request.unknown_digest", ("table_digest",))
    return table
