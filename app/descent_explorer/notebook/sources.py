"""From what `explore` was given to the problem of a request."""

import os
import re
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np

from descent_explorer.errors import InputError, TooLargeError, under
from descent_explorer.limits import LIMITS
from descent_explorer.notebook.columns import Cells, column_of, is_frame, named_columns
from descent_explorer.problems.datasets import built_ins
from descent_explorer.problems.table import Table
from descent_explorer.tables import Note, ReadOptions, read_table
from descent_explorer.tables.names import numbers_the_rows
from descent_explorer.text.numbers import readings

_FILE_NAME = re.compile(r".*\.(csv|tsv|txt|dat|data|xlsx?|ods)", re.IGNORECASE)
_WORD = re.compile(r"[^\W\d]{3,}")
"""Such a text is a misspelt data set sooner than a formula."""


def is_formula(data: Any) -> bool:
    return isinstance(data, str) and not (_WORD.fullmatch(data) or data in built_ins() or _is_file(data))


def table_source(
    data: Any, y: Any, target: Any, features: Any, reading: Mapping[str, Any] | None, *, has_intercept: bool
) -> tuple[dict[str, Any], list[Note]]:
    """The problem, and notes on what was decided for her."""
    if isinstance(y, str) and target is None:
        y, target = None, y
    elif np.ndim(target) and y is None:
        y, target = target, None
    target = None if target is None else str(target)
    features = None if features is None else list(map(str, [features] if isinstance(features, str | int) else features))
    if y is not None and (target is not None or isinstance(data, str | os.PathLike)):
        raise InputError("notebook.two_targets", ("y",))
    if isinstance(data, str) and (data in built_ins() or not _is_file(data)):
        return {"dataset": data, "target": target, "features": features}, []
    if isinstance(data, str | os.PathLike):
        columns, notes = _read(_bytes_of(Path(data).expanduser()), reading or {})
    elif hasattr(data, "read") and not is_frame(data):
        columns, notes = _read(data.read(), reading or {})
    else:
        columns, notes = named_columns(data, "data"), []
    if y is not None:
        target = _add_target(columns, y, is_frame(data))
    if len(columns) < 2:
        raise InputError("notebook.needs_target", ("y",))
    return _chosen(columns, target, features, has_intercept, notes), notes


def _is_file(text: str) -> bool:
    return bool(_FILE_NAME.fullmatch(text)) or os.path.isfile(text)  # noqa: PTH113, as Path raises on a long formula


def _bytes_of(path: Path) -> bytes:
    if not os.path.isfile(path):  # noqa: PTH113
        raise InputError("notebook.no_file", ("data",), name=str(path), folder=str(Path.cwd()))
    if path.stat().st_size > LIMITS.file_bytes:
        raise TooLargeError("request.body_too_large", ("data",), limit=LIMITS.file_bytes // 2**20)
    return path.read_bytes()


def _read(content: bytes | str, reading: Mapping[str, Any]) -> tuple[dict[str, Any], list[Note]]:
    content = content.encode() if isinstance(content, str) else content
    try:
        read = read_table(content, ReadOptions.model_validate(reading))
    except InputError as error:
        error.loc = ("reading", *error.loc) if error.loc else ("data",)
        raise
    usable = read.columns | read.categories
    return {name: usable[name] for name in read.preview.header if name in usable}, read.notes


def _add_target(columns: dict[str, Any], y: Any, has_names: bool) -> str:
    targets = named_columns(y, "y", "y")
    if len(targets) != 1:
        raise InputError("notebook.one_target", ("y",), given=len(targets))
    ((name, cells),) = targets.items()
    rows = len(next(iter(columns.values()), ()))
    if len(cells) != rows:
        key = "notebook.transposed" if len(cells) == len(columns) and not has_names else "notebook.unequal_rows"
        raise InputError(key, ("y",), rows=rows, given=len(cells))
    # The target itself, left among the features, gives way. Another column of that name stays.
    while name in columns and not _are_equal(column_of(columns[name], name), column_of(cells, name)):
        name += "′"
    columns[name] = cells
    return name


def _are_equal(first: Cells, second: Cells) -> bool:
    if isinstance(first, list) or isinstance(second, list):
        return list(first) == list(second)
    return np.array_equal(first, second, equal_nan=True)


def _chosen(
    given: dict[str, Any], target: str | None, features: list[str] | None, has_intercept: bool, notes: list[Note]
) -> dict[str, Any]:
    """By default the last column from all the others that can serve."""
    for field, names in (("target", [target] if target else []), ("features", features or [])):
        for name in names:
            if name not in given:
                raise InputError("request.unknown_column", (field,), name=name, known=list(given))
    target = target or next((name for name in reversed(given) if name not in (features or ())), list(given)[-1])
    columns: dict[str, Cells] = {}
    for name in [name for name in given if name != target] if features is None else features:
        try:
            column = _usable(given[name], name, "features")
            if features is None:
                _check_telling(column, name, has_intercept)
            columns[name] = column
        except InputError as error:
            if features is not None or error.key == "notebook.infinite":
                raise
            notes.append(Note(error.key, {**error.values, "left_out": name}))
    if not columns and features is None:
        raise InputError(notes[-1].key, ("features",), **notes[-1].values)
    features = list(columns) if features is None else features
    columns[target] = targets = _usable(given[target], target, "target")
    with under("data"):
        problem = {"table": Table(columns), "target": target, "features": features}
    return problem | ({"model": "logistic"} if _has_two_values(targets) else {})


def _usable(given: Any, name: str, field: str) -> Cells:
    with under(field):
        column = column_of(given, name, keeps_categories=field == "features")
    if isinstance(column, list):
        words = [word for word in dict.fromkeys(column) if word][: LIMITS.categories]
        others = [word for word in words if not readings(word)]
        if 2 * len(others) < len(words):
            raise InputError("notebook.numbers_as_text", (field,), name=name, text=(others or words)[0])
    elif np.isinf(column).any():
        raise InputError("notebook.infinite", (field,), name=name, row=str(np.isinf(column).argmax()))
    return column


def _check_telling(column: Cells, name: str, has_intercept: bool) -> None:
    """Refuses a column that only names the rows, or repeats the intercept, or whose gaps would cost most of them."""
    if isinstance(column, list):
        missing, count = column.count(None), len(set(column) - {None})
        names_rows = count > min(LIMITS.categories, len(column) - 1)
    else:
        missing, names_rows = int(np.isnan(column).sum()), len(column) > 2 and numbers_the_rows(name, column)
    if 2 * missing > len(column):
        raise InputError("notebook.mostly_empty", name=name)
    if names_rows:
        raise InputError("notebook.names_rows", name=name)
    if has_intercept and len(column) > 1 and not isinstance(column, list) and (column == 1).all():
        raise InputError("notebook.ones", name=name)


def _has_two_values(column: Cells) -> bool:
    if isinstance(column, list) or len(column) <= 2:
        return False
    values = column[~np.isnan(column)]
    others = values[values != values[:1]]
    return len(others) > 0 and bool((others == others[0]).all())
