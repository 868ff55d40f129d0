"""A regression's rows, raw and scaled, ready to draw."""

import numpy as np

from descent_explorer import work
from descent_explorer.analysis.theory import condition_of
from descent_explorer.api.encoding import figure, listed
from descent_explorer.api.schema.answers import Column, Data, DatasetColumn, FitCurve
from descent_explorer.api.schema.requests import Setting
from descent_explorer.engine.arrays import Array
from descent_explorer.errors import InputError
from descent_explorer.problems.base import prepare
from descent_explorer.problems.plane import Box
from descent_explorer.problems.regression import Regression

_CURVE_POINTS = 121


def data_of(setting: Setting, lang: str) -> Data:
    regression = prepare(setting).regression
    if regression is None:
        raise InputError("request.needs_rows", ("problem",), name="data")
    rows, design, columns = regression.rows, regression.design, regression.table.columns
    shown = rows.kept[rows.shown]
    work.spend(0.3 * len(shown) * len(design.penalised) + 0.01 * len(rows.kept) * len(rows.features))
    features, target = (
        [_column(regression, name, lang) for name in rows.features],
        _column(regression, rows.target, lang),
    )
    targets: Array = columns[rows.target][shown]
    if regression.model == "logistic":
        targets = (targets == target["max"]).astype(np.float64)
    terms = zip(regression.terms, design.scaling.shift.tolist(), design.scaling.scale.tolist(), strict=True)
    target_scaling = design.target_scaling
    return {
        "rows": len(rows.kept),
        "rows_dropped": regression.table.rows - len(rows.kept),
        "shown": shown.tolist(),
        "held_out": rows.held_out[rows.shown].tolist(),
        "model": regression.model,
        "features": features,
        "target": target,
        "terms": [{"name": name, "shift": shift, "scale": scale} for name, shift, scale in terms],
        "target_term": {
            "name": rows.target,
            "shift": target_scaling.shift.item(),
            "scale": target_scaling.scale.item(),
        },
        "design": listed(design.expand(np.column_stack([columns[name][shown] for name in rows.features]))),
        "scaled_target": listed(target_scaling.apply(targets)),
        "curve": _curve(regression, features[0]) if len(features) == 1 else None,
        "raw_condition": figure(condition_of(regression.bowl("none"))),
        "condition": figure(condition_of(regression.bowl())),
        "standard_condition": figure(condition_of(regression.bowl("standard"))),
        "table_digest": regression.digest,
    }


def _column(regression: Regression, name: str, lang: str) -> Column:
    own: DatasetColumn = {"name": name, "label": name, "unit": None}
    cells = regression.table.columns[name][regression.rows.kept]
    return {
        **(regression.dataset.column(name, lang) if regression.dataset else own),
        "min": float(cells.min()),
        "max": float(cells.max()),
        "values": listed(cells[regression.rows.shown]),
    }


def _curve(regression: Regression, feature: Column) -> FitCurve:
    (x,) = Box.around(np.array([[feature["min"]], [feature["max"]]]), 0.1).axes(_CURVE_POINTS)
    return {"x": x.tolist(), "design": listed(regression.design.expand(x[:, None]))}
