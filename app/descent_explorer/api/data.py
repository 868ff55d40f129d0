"""A problem's rows, raw and scaled, ready to draw."""

import numpy as np

from descent_explorer.analysis.experiment import Setting
from descent_explorer.api.allowance import Context
from descent_explorer.api.schema.answers import Column, DataView, FitCurve, FitGrid
from descent_explorer.engine.arrays import Array
from descent_explorer.engine.objectives.quadratic import condition_of
from descent_explorer.engine.survey import grid_points
from descent_explorer.errors import InputError
from descent_explorer.problems.data import Data
from descent_explorer.problems.datasets import DatasetColumn
from descent_explorer.problems.plane import Box

_CURVE_POINTS = 121  # a polynomial looks smooth with one every few pixels
_GRID_POINTS = 40  # a side; the page smooths the map as it stretches it


def data_of(setting: Setting, context: Context) -> DataView:
    problem, lang = setting.build(), context.lang
    data = problem.data
    if data is None:
        raise InputError("request.needs_rows", ("problem",), name="data")
    rows, design, columns = data.rows, data.design, data.table.columns
    shown = rows.kept[rows.shown]
    *features, target = (_column(data, name, lang) for name in (*rows.features, rows.target))
    targets: Array = columns[rows.target][shown]
    if rows.classes is not None:
        targets = np.searchsorted(rows.classes, targets).astype(np.float64)
    terms = zip(data.terms, design.scaling.shift.tolist(), design.scaling.scale.tolist(), strict=True)
    of_target = design.target_scaling
    return {
        "rows": len(rows.kept),
        "rows_dropped": data.table.rows - len(rows.kept),
        "shown": shown,
        "held_out": rows.held_out[rows.shown],
        "model": "logistic" if data.has_classes else "linear",
        "features": features,
        "target": target,
        "terms": [{"name": name, "shift": shift, "scale": scale} for name, shift, scale in terms],
        "target_term": {"name": rows.target, "shift": of_target.shift.item(), "scale": of_target.scale.item()},
        "design": design.expand(np.column_stack([columns[name][shown] for name in rows.features])),
        "scaled_target": of_target.apply(targets),
        "curve": _curve(data, features[0]) if len(features) == 1 else None,
        "grid": _grid(data, features) if data.has_class_plane else None,
        "raw_condition": condition_of(problem.envelope_under("none")),
        "condition": condition_of(problem.objective.envelope),
        "standard_condition": condition_of(problem.envelope_under("standard")),
        "table_digest": data.digest,
    }


def _column(data: Data, name: str, lang: str) -> Column:
    own: DatasetColumn = {"name": name, "label": name, "unit": None}
    cells, codes = data.table.columns[name][data.rows.kept], data.rows.categories.get(name)
    if codes:
        cells = np.searchsorted(list(codes.values()), cells).astype(np.float64)
    return {
        **(data.dataset.column(name, lang) if data.dataset else own),
        "min": float(cells.min()),
        "max": float(cells.max()),
        "values": cells[data.rows.shown],
        "categories": list(codes) if codes else None,
    }


def _curve(data: Data, feature: Column) -> FitCurve:
    if codes := data.rows.categories.get(feature["name"]):
        coded = np.array([[*codes.values()]], dtype=np.float64).T
        return {"x": np.arange(len(codes), dtype=np.float64), "design": data.design.expand(coded)}
    (x,) = Box.around(np.array([[feature["min"]], [feature["max"]]]), 0.1).axes(_CURVE_POINTS)
    return {"x": x, "design": data.design.expand(x[:, None])}


def _grid(data: Data, features: list[Column]) -> FitGrid:
    ranges = np.array([[column["min"], column["max"]] for column in features]).T
    x, y = Box.around(ranges, 0.1).axes(_GRID_POINTS)
    return {"x": x, "y": y, "design": data.design.expand(grid_points([x, y]).reshape(-1, 2))}
