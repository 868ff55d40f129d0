"""The model among the rows: its curve for one feature, or its boundaries between classes for two."""

from collections.abc import Sequence
from itertools import cycle

import numpy as np

from descent_explorer.engine.survey import grid_points
from descent_explorer.export.chart import LEVEL, MUTED, RUN_COLORS, Axis, Chart, ChartMark, joined
from descent_explorer.export.trace import Trace
from descent_explorer.pictures.contours import zero_lines
from descent_explorer.problems.data import Data
from descent_explorer.problems.plane import Box
from descent_explorer.text.messages import say

_POINTS = 80
"""Along each axis: one every four pixels or so."""
_FAR = 1000
"""In windows, for the curve of a run that has diverged."""


def fit_chart(traces: Sequence[Trace], lang: str) -> Chart | None:
    data = traces[0].trial.problem.data
    if data is None or len({_rows_of(trace.trial.problem.data) for trace in traces}) > 1:
        return None
    rows, names = data.rows, (*data.rows.features, data.rows.target)
    if len(rows.features) > 2 or set(rows.features) & set(rows.categories):
        return None
    *features, target = (data.table.columns[name][rows.kept[rows.shown]] for name in names)
    if rows.classes is not None:
        target = np.searchsorted(rows.classes, target).astype(np.float64)
    labels = [data.dataset.column(name, lang)["label"] if data.dataset else name for name in names]
    x = Axis.around(labels[0], features[0], 0.08)
    if len(features) == 1:
        y = Axis.around(labels[1], target, 0.15)
        marks = [ChartMark("dots", features[0], target, MUTED), *(_curve(trace, x, y) for trace in traces)]
        return Chart(say("figure.fit", lang), x, y, marks)
    if rows.classes is None:
        return None
    y, colors = Axis.around(labels[1], features[1], 0.08), cycle((MUTED, LEVEL, *RUN_COLORS[2:]))
    members = (target == place for place in range(len(rows.classes)))
    marks = [
        ChartMark("dots" if place % 2 else "rings", features[0][own], features[1][own], next(colors))
        for place, own in enumerate(members)
    ]
    marks += [_boundary(trace, x, y, len(rows.classes)) for trace in traces]
    return Chart(say("figure.boundary", lang), x, y, marks)


def _rows_of(data: Data | None) -> object:
    return data and (data.table.digest, data.rows.features, data.rows.target)


def _curve(trace: Trace, x: Axis, y: Axis) -> ChartMark:
    along, far = np.linspace(x.low, x.high, _POINTS), _FAR * (y.high - y.low)
    predicted = trace.trial.problem.predict(along[:, None], trace.theta).clip(y.low - far, y.high + far)
    return ChartMark("line", along, predicted, trace.color, trace.name, steps=trace.steps)


def _boundary(trace: Trace, x: Axis, y: Axis, classes: int) -> ChartMark:
    """A prediction is a probability for two classes, and a class's place for more."""
    across, up = Box((x.low, y.low), (x.high, y.high)).axes(_POINTS)
    rows = grid_points([across, up]).reshape(-1, 2)
    predicted = trace.trial.problem.predict(rows, trace.trial.theta).reshape(_POINTS, _POINTS)
    fields = [predicted] if classes == 2 else [predicted == place for place in range(1, classes)]
    points = joined([line for field in fields for line in zero_lines(across, up, field - 0.5)])
    return ChartMark("line", points[:, 0], points[:, 1], trace.color, trace.name)
