"""Frames, arrays and dicts as named columns of numbers or of text. Neither pandas nor polars is imported."""

import math
from collections.abc import Mapping
from datetime import UTC, date, datetime, timedelta
from decimal import Decimal
from numbers import Real
from typing import Any

import numpy as np

from descent_explorer.engine.arrays import Array
from descent_explorer.errors import InputError
from descent_explorer.text.messages import subscript

Cells = Array | list[str | None]

_DAY = timedelta(days=1)
_EPOCH = datetime(1970, 1, 1, tzinfo=UTC)
_MISSING_TYPES = ("NoneType", "NAType", "NaTType")


def is_frame(source: Any) -> bool:
    return isinstance(source, Mapping) or hasattr(source, "collect_schema") or hasattr(source, "columns")


def named_columns(source: Any, field: str, stem: str = "x") -> dict[str, Any]:
    """The columns as they are, by name. Those of an array are called x, or x₁, x₂ and so on."""
    if is_frame(source):
        frame = source.collect() if hasattr(source, "collect") else source
        keys = list(frame if isinstance(frame, Mapping) else getattr(frame, "column_names", None) or frame.columns)
        names = list(map(str, keys))
        if len(set(names)) < len(names):
            raise InputError("notebook.same_name", (field,), name=max(names, key=names.count))
        return {name: frame[key] for name, key in zip(names, keys, strict=True)}
    cells = _as_array(source.toarray() if hasattr(source, "toarray") else source, field)
    if cells.dtype.names:
        return {name: cells[name] for name in cells.dtype.names}
    if cells.ndim == 1:
        name = getattr(source, "name", None)
        return {name if isinstance(name, str) and name else stem: source if hasattr(source, "dtype") else cells}
    if cells.ndim != 2:
        raise InputError("notebook.not_a_table", (field,), given=type(source).__name__, shape=str(cells.shape))
    count = cells.shape[1]
    return {stem + (subscript(index + 1) if count > 1 else ""): cells[:, index] for index in range(count)}


def column_of(given: Any, name: str, keeps_categories: bool = True) -> Cells:
    """A new column. Flags are 0 and 1, and dates are days since 1970."""
    cells = _as_array(given, name)
    cells = cells[:, 0] if cells.shape[1:] == (1,) else cells
    if cells.ndim != 1:
        raise InputError("notebook.not_a_column", (name,), name=name)
    if cells.dtype.kind in "mM":
        lapse = cells - np.datetime64(0, "s") if cells.dtype.kind == "M" else cells
        return np.array(lapse / np.timedelta64(1, "D"), dtype=np.float64)
    if cells.dtype.kind not in "biuf":
        return _from_objects(cells.tolist(), name)
    if keeps_categories and cells.dtype.kind != "b" and str(getattr(given, "dtype", "")) == "category":
        return [None if math.isnan(cell) else numbered_category(cell) for cell in cells.tolist()]
    return cells.astype(np.float64)


def numbered_category(value: float) -> str:
    """A number that a frame declares to be a category, as text that reads as no number."""
    return f"#{value:.15g}"


def _as_array(given: Any, field: str) -> np.ndarray[Any, Any]:
    if hasattr(given, "requires_grad"):
        given = given.detach().cpu()
    if np.ma.isMaskedArray(given):
        return np.array(given.tolist(), dtype=object)
    try:
        cells = np.asarray(given)
    except ValueError:
        raise InputError("notebook.ragged", (field,)) from None
    # NumPy would turn the numbers and the NaN beside a text into text.
    return np.array(given, dtype=object) if cells.dtype.kind == "U" and isinstance(given, list | tuple) else cells


def _from_objects(cells: list[Any], name: str) -> Cells:
    try:
        present = [cell for cell in set(cells) if not _is_missing(cell)]
    except TypeError:  # lists or dicts
        raise InputError("notebook.not_a_column", (name,), name=name) from None
    if any(isinstance(cell, complex) for cell in present):
        raise InputError("notebook.not_a_column", (name,), name=name)
    try:
        numbers = {cell: _number(cell) for cell in present}
    except ValueError:
        return list(map({cell: str(cell) for cell in present}.get, cells))
    return np.array(list(map(numbers.get, cells)), dtype=np.float64)


def _is_missing(cell: Any) -> bool:
    return type(cell).__name__ in _MISSING_TYPES or cell != cell or (isinstance(cell, str) and not cell.strip())


def _number(cell: Any) -> float:
    match cell:
        case datetime():
            return ((cell if cell.tzinfo else cell.replace(tzinfo=UTC)) - _EPOCH) / _DAY
        case date():
            return (cell - _EPOCH.date()) / _DAY
        case timedelta():
            return cell / _DAY
        case Real() | Decimal() | np.bool_():
            return float(cell)
        case str() if "_" not in cell:  # Python would read the code 1_2 as twelve
            return float(cell)
    raise ValueError(cell)
