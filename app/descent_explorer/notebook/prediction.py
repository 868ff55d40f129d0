"""A model's predictions for new rows."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from descent_explorer.engine.arrays import Array
from descent_explorer.errors import InputError
from descent_explorer.notebook.columns import column_of, is_frame, named_columns, numbered_category
from descent_explorer.problems.base import Problem
from descent_explorer.problems.data import Selection


def predictions(problem: Problem, theta: Array, rows: Any) -> NDArray[Any]:
    if problem.data is None:
        raise InputError("request.needs_rows", ("rows",), name="predict")
    fitted = problem.data.rows
    predicted = problem.predict(_coded(rows, fitted), theta)
    if fitted.classes is None or len(fitted.classes) <= 2:
        return predicted
    return np.array(list(fitted.categories.get(fitted.target, fitted.classes)))[predicted.astype(np.int64)]


def _coded(rows: Any, fitted: Selection) -> Array:
    """A row of features for each, in the order and the coding of the fitted table."""
    names, categories = fitted.features, fitted.categories
    if isinstance(rows, Mapping):
        rows = {name: cells if np.ndim(cells) else [cells] for name, cells in rows.items()}
    elif not is_frame(rows) and np.ndim(rows) < 2:
        rows = np.array(rows, dtype=object).reshape((-1, 1) if len(names) == 1 else (1, -1))
    given = named_columns(rows, "rows")
    if not is_frame(rows) and len(given) == len(names):
        given = dict(zip(names, given.values(), strict=True))
    if not set(names) <= set(given):
        raise InputError("request.predict_names", ("rows",), known=list(names))
    columns = []
    for name in names:
        column = column_of(given[name], name, keeps_categories=False)
        if known := categories.get(name):
            words = column if isinstance(column, list) else list(map(numbered_category, column.tolist()))
            if not set(words) <= set(known):
                raise InputError("request.unknown_category", ("rows",), name=name, known=list(known))
            column = np.array([known[str(word)] for word in words], dtype=np.float64)
        elif isinstance(column, list):
            raise InputError("request.predict_number", ("rows",), name=name)
        columns.append(column)
    if len(set(map(len, columns))) > 1:
        raise InputError("notebook.ragged", ("rows",))
    return np.column_stack(columns)
