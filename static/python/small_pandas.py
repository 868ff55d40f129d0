"""As much of pandas as reads a table and hands its columns to NumPy. pandas itself publishes no wheel for browsers.

What is here gives pandas' numbers. Anything else raises NotHereError, so that the page can say what to do.
"""

import csv
import operator
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np
from stand_ins import NotHereError

_MISSING = {"", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None", "#N/A"}
_STATISTICS: dict[str, Callable[..., Any]] = {
    "sum": np.nansum,
    "mean": np.nanmean,
    "median": np.nanmedian,
    "min": np.nanmin,
    "max": np.nanmax,
    "std": lambda values, ddof=1: np.nanstd(values, ddof=ddof),  # NumPy divides by n, and pandas by n − 1
    "var": lambda values, ddof=1: np.nanvar(values, ddof=ddof),
}


def _lacking(name: str) -> Any:
    raise AttributeError(name) if name.startswith("_") else NotHereError(name)


def _refuse(options: dict[str, Any]) -> None:
    """NumPy passes its unused options as None."""
    for name, value in options.items():
        if value is not None:
            raise NotHereError(f"{name}=")


class Series(np.lib.mixins.NDArrayOperatorsMixin):
    """A column. Its labels are kept for `series[label]`; columns that meet must have the same."""

    def __init__(self, data: Any, index: Any = None) -> None:
        self.values = np.array(data)
        self.index = list(range(len(self.values)) if index is None else index)
        self._places: dict[Any, int] | None = None

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return np.array(self.values, dtype, copy=copy)

    def __array_ufunc__(self, ufunc: np.ufunc, method: str, *inputs: Any, **options: Any) -> Any:
        if any(isinstance(each, DataFrame) for each in inputs):
            return NotImplemented
        if any(isinstance(each, Series) and each.index != self.index for each in inputs):
            raise NotHereError("align")
        target = options.pop("out", (None,))[0]
        result = getattr(ufunc, method)(*(_plain(each) for each in inputs), **options)
        if isinstance(target, np.ndarray):
            target[...] = result
            return target
        is_column = ufunc is not np.matmul and np.shape(result) == self.values.shape
        return Series(result, self.index) if is_column else result

    def __getattr__(self, name: str) -> Any:
        if name in _STATISTICS:

            def statistic(axis: int | None = None, dtype: Any = None, out: Any = None, **options: Any) -> Any:
                return _STATISTICS[name](self.values, **options)

            return statistic
        return getattr(self.values, name) if name in ("shape", "size", "ndim", "dtype", "tolist") else _lacking(name)

    def __getitem__(self, key: Any) -> Any:
        if np.ndim(key) and np.asarray(key).dtype != bool:
            return self.iloc[[self._place(label) for label in key]]
        return self.iloc[key] if isinstance(key, slice) or np.ndim(key) else self.values[self._place(key)]

    def _place(self, label: Any) -> int:
        self._places = self._places or {label: place for place, label in enumerate(self.index)}
        return self._places[label]

    def __len__(self) -> int:
        return len(self.values)

    def __iter__(self) -> Iterator[Any]:
        yield from self.values.tolist()

    def __repr__(self) -> str:
        return "\n".join(f"{label}    {value}" for label, value in zip(self.index, self.values, strict=True))

    @property
    def iloc(self) -> "_Indexer":
        def take(key: Any) -> Any:
            taken = self.values[_plain(key)]
            return Series(taken, np.array(self.index, object)[_plain(key)]) if np.ndim(taken) else taken

        return _Indexer(take)

    def to_numpy(self, dtype: Any = None) -> Any:
        return np.array(self.values, dtype)

    def to_list(self) -> Any:
        return self.values.tolist()

    def astype(self, dtype: Any) -> "Series":
        return Series(self.values.astype(np.int64 if dtype is int else dtype), self.index)

    def copy(self) -> "Series":
        return Series(self.values, self.index)

    def abs(self) -> Any:
        return abs(self)

    def dot(self, other: Any) -> Any:
        return self @ other


class DataFrame:
    def __init__(self, data: dict[Any, Any], **options: Any) -> None:
        _refuse(options if isinstance(data, dict) else {"DataFrame(data": data})
        vars(self)["_columns"] = {
            name: column.copy() if isinstance(column, Series) else Series(column) for name, column in data.items()
        }

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Any:
        return self.to_numpy(dtype)

    def __getattr__(self, name: str) -> Any:
        if name in _STATISTICS:

            def statistic(axis: int = 0, **options: Any) -> Series:
                _refuse({} if axis == 0 else {"axis": True})
                return Series([getattr(each, name)(**options) for each in self._columns.values()], self._columns)

            return statistic
        return self._columns[name] if name in vars(self).get("_columns", ()) else _lacking(name)

    def __setattr__(self, name: str, value: Any) -> None:
        if name == "columns":
            vars(self)["_columns"] = dict(zip(value, self._columns.values(), strict=True))
        else:
            self[name] = value

    def __getitem__(self, key: Any) -> Any:
        if isinstance(key, slice) or (np.ndim(key) and np.asarray(key).dtype == bool):
            return self.iloc[key]
        return DataFrame({name: self._columns[name] for name in key}) if np.ndim(key) else self._columns[key]

    def __setitem__(self, name: Any, values: Any) -> None:
        if np.ndim(name) or (isinstance(values, Series) and values.index != self.index):
            raise NotHereError("DataFrame[…] =")
        self._columns[name] = Series(np.broadcast_to(_plain(values), len(self)), self.index)

    def __len__(self) -> int:
        return len(self.index)

    def __iter__(self) -> Iterator[Any]:
        yield from self._columns

    def __repr__(self) -> str:
        rows = zip(self.index, *self._columns.values(), strict=True)
        return "\n".join("  ".join(map(str, row)) for row in [(" ", *self._columns), *rows])

    @property
    def index(self) -> list[Any]:
        return next((column.index for column in self._columns.values()), [])

    @property
    def columns(self) -> Any:
        return np.array(list(self._columns), object)

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), len(self._columns)

    @property
    def values(self) -> Any:
        return self.to_numpy()

    @property
    def iloc(self) -> "_Indexer":
        def take(key: Any) -> Any:
            rows, columns = key if isinstance(key, tuple) else (key, slice(None))
            names = self.columns[columns]
            if not np.ndim(names):
                return self._columns[names].iloc[rows]
            taken = {name: self._columns[name].iloc[rows] for name in names}
            return DataFrame(taken) if isinstance(rows, slice) or np.ndim(rows) else Series([*taken.values()], taken)

        return _Indexer(take)

    def to_numpy(self, dtype: Any = None) -> Any:
        return np.array(np.column_stack([column.values for column in self._columns.values()]), dtype)

    def head(self, n: int = 5) -> Any:
        return self.iloc[:n]

    def copy(self) -> "DataFrame":
        return DataFrame(self._columns)

    def astype(self, dtype: Any) -> "DataFrame":
        return DataFrame({name: column.astype(dtype) for name, column in self._columns.items()})

    def drop(self, labels: Any = None, axis: Any = 0, columns: Any = None, **options: Any) -> Any:
        _refuse(options if columns is not None or axis in (1, "columns") else {"drop(axis": axis})
        dropped = np.atleast_1d(np.array(labels if columns is None else columns, object))
        self[list(dropped)]  # an unknown name is a KeyError
        return self[[name for name in self if name not in dropped]]

    def dropna(self, **options: Any) -> Any:
        _refuse(options)
        return self[np.all([column.values == column.values for column in self._columns.values()], axis=0)]

    def _combined(self, combine: Callable[[Any, Any], Any], other: Any) -> "DataFrame":
        """With a number, with a figure for each column, or with a table that has the same columns."""
        if isinstance(other, Series | DataFrame):
            return DataFrame({name: combine(self[name], other[name]) for name in self})
        others = np.broadcast_to(other, self.shape).T
        return DataFrame({name: combine(self[name], each) for name, each in zip(self, others, strict=True)})

    def dot(self, other: Any) -> Any:
        if isinstance(other, Series | DataFrame) or np.ndim(other) != 1:
            raise NotHereError("DataFrame @")
        return Series(self.values @ other, self.index)

    __matmul__ = dot

    def __add__(self, other: Any) -> "DataFrame":
        return self._combined(operator.add, other)

    def __sub__(self, other: Any) -> "DataFrame":
        return self._combined(operator.sub, other)

    def __mul__(self, other: Any) -> "DataFrame":
        return self._combined(operator.mul, other)

    def __truediv__(self, other: Any) -> "DataFrame":
        return self._combined(operator.truediv, other)


class _Indexer:
    def __init__(self, take: Callable[[Any], Any]) -> None:
        self._take = take

    def __getitem__(self, key: Any) -> Any:
        return self._take(key)


def _plain(value: Any) -> Any:
    return value.values if isinstance(value, Series) else value


def read_csv(
    path: Any,
    sep: str = ",",
    *,
    delimiter: str | None = None,
    header: Any = "infer",
    names: Any = None,
    decimal: str = ".",
    encoding: str = "utf-8",
    **options: Any,
) -> DataFrame:
    separator = delimiter or sep
    _refuse(options | ({} if header in ("infer", 0, None) else {"header": header}))
    _refuse({} if separator == r"\s+" or len(separator or "") == 1 else {"sep": True})
    lines = Path(path).read_text(encoding).removeprefix("\ufeff").splitlines()
    cells = map(str.split, lines) if separator == r"\s+" else csv.reader(lines, delimiter=separator)
    rows = [row for row in cells if row]
    if header == 0 or (header == "infer" and names is None):
        titles = [title or f"Unnamed: {place}" for place, title in enumerate(rows.pop(0))]
        names = titles if names is None else names
    names = range(len(rows[0])) if names is None else names
    if len(set(names)) < len(names) or any(len(row) > len(names) for row in rows):
        raise NotHereError("read_csv")
    columns = ([row[place] if place < len(row) else "" for row in rows] for place in range(len(names)))
    return DataFrame({name: _typed(column, decimal) for name, column in zip(names, columns, strict=True)})


def _typed(cells: list[str], decimal: str) -> Any:
    for kind in (np.int64, np.float64):
        try:
            return np.array([kind("nan" if cell in _MISSING else cell.replace(decimal, ".")) for cell in cells])
        except (ValueError, OverflowError):
            continue
    return np.array([np.nan if cell in _MISSING else cell for cell in cells], object)


EXPORTS = {"read_csv": read_csv, "DataFrame": DataFrame, "Series": Series, "__getattr__": _lacking}
