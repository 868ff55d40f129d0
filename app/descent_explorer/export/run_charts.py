"""The charts of one run, or of several together: the path over the cost, the cost by step, and the fit."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import cycle

import numpy as np

from descent_explorer.analysis.effort import SECOND, affordable_points
from descent_explorer.analysis.trial import Trial
from descent_explorer.engine.arrays import Array, Ints
from descent_explorer.engine.runs import Points
from descent_explorer.engine.survey import grid_points
from descent_explorer.engine.thinning import thin
from descent_explorer.export.chart import (
    INK,
    LEVEL,
    MUTED,
    PLOT_ASPECT,
    RUN_COLORS,
    Axis,
    Chart,
    Mark,
    Shape,
    path_within_reach,
    within_reach,
)
from descent_explorer.pictures.contours import zero_lines
from descent_explorer.pictures.landscape import landscape_of
from descent_explorer.pictures.shapes import Landscape
from descent_explorer.problems.data import Data
from descent_explorer.problems.plane import Box, Plane
from descent_explorer.text.messages import say

_DRAWN_STEPS = 300
_FEWEST_SAMPLES = 100
"""A cost that cannot be evaluated this many times in a second or two gets no level curves."""
_SMALL_PATH = 0.1
"""Of the window. Where no theory frames the picture, a smaller path is zoomed in on."""
_LABEL_ROOM = 0.25
"""Of the window."""
_LOWEST_EXCESS = 1e-14
"""Of the highest. What is below is rounding, or a zero that a log axis cannot show."""
_WORTH_A_LOG = 100
_FIT_POINTS = 60


@dataclass(frozen=True)
class Trace:
    """A run, at the steps that are drawn."""

    trial: Trial
    steps: Ints
    points: Points
    name: str = ""
    color: str = RUN_COLORS[0]

    @classmethod
    def of(cls, trial: Trial) -> "Trace":
        steps = thin(trial.end, min(_DRAWN_STEPS, max(affordable_points(trial.problem.objective, SECOND), 20)))
        return cls(trial, steps, trial.runs.at(steps[:, None]))

    @cached_property
    def theta(self) -> Array:
        return self.points.theta[:, 0]

    def mark(self, x: Array, y: Array) -> Mark:
        return Mark("path", x, y, self.color, self.name, steps=self.steps)


def charts_of(traces: Sequence[Trace], lang: str) -> list[Chart]:
    traces = [replace(trace, color=color) for trace, color in zip(traces, cycle(RUN_COLORS))]
    charts = [_landscape(traces, lang), _costs(traces, lang), _fit(traces, lang)]
    return [chart for chart in charts if chart]


def _share_a_cost(traces: Sequence[Trace]) -> bool:
    """Tried on the costs that the runs met, which also shows a Python function that has changed since its run."""
    objective = traces[0].trial.problem.objective
    for trace in traces:
        if trace.theta.shape[1] != objective.dimension:
            return False
        met = trace.points.cost[[0, -1], 0]
        if not np.allclose(objective.cost(trace.theta[[0, -1]]), met, 1e-6, 1e-9 * abs(met[0])):
            return False
    return True


def _landscape(traces: Sequence[Trace], lang: str) -> Chart | None:
    problem = traces[0].trial.problem
    if affordable_points(problem.objective, 2 * SECOND) < _FEWEST_SAMPLES or not _share_a_cost(traces):
        return None
    plane = _plane(traces[0])
    paths = [plane.position(trace.theta) for trace in traces]
    picture = landscape_of(problem, plane, lang, _window(traces, plane, paths), PLOT_ASPECT)
    labels, (left, right), (bottom, top) = picture["labels"], picture["window"]["x"], picture["window"]["y"]
    x, y = Axis(labels[0], left, right), Axis(labels[1], bottom, top)
    minima = [plane.position(trace.trial.minimizer) for trace in traces if trace.trial.minimizer is not None]
    if curve := picture["curve"]:
        marks = [Mark("line", *within_reach(np.column_stack([curve["x"], curve["cost"]]), x, y), LEVEL)]
        paths = [np.column_stack([path, trace.points.cost]) for path, trace in zip(paths, traces, strict=True)]
        minima = [np.append(point, plane.cost(point)) for point in minima]
    else:
        marks = [Mark("band", *within_reach(outline, x, y), LEVEL) for outline in _outlines(picture)]
    marks += [trace.mark(*path_within_reach(path, x, y)) for trace, path in zip(traces, paths, strict=True)]
    marks.append(_landmark("rings", [path[0] for path in paths], say("figure.start", lang), paths, x, y))
    if minima:
        marks.append(_landmark("star", minima, say("figure.minimum", lang), paths, x, y))
    title = say("figure.slice" if plane.is_slice else "figure.path", lang, count=problem.objective.dimension)
    return Chart(title, x, y, marks, picture["equal_axes"])


def _landmark(shape: Shape, points: list[Array], label: str, paths: list[Array], x: Axis, y: Axis) -> Mark:
    """Its label goes on the side that the paths leave freer."""
    offsets = (np.vstack(paths) - points[0]) / [x.high - x.low, y.high - y.low]
    heights = offsets[np.abs(offsets).max(axis=1) < _LABEL_ROOM, 1]
    return Mark(shape, *within_reach(np.array(points), x, y), INK, label=label, is_label_under=heights.sum() > 0)


def _plane(trace: Trace) -> Plane:
    """With no known centre, the slice goes through the run's lowest point, along the parameters that moved most."""
    problem, pair = trace.trial.problem, trace.trial.experiment.plane
    plane = problem.plane(pair)
    if not plane.is_slice or np.isfinite(plane.centre).all():
        return plane
    lowest = trace.theta[trace.points.cost[:, 0].argmin()]
    first, second = sorted(np.argsort(-np.abs(lowest - problem.start), kind="stable")[:2].tolist())
    return Plane(problem.objective, lowest, pair or (first, second))


def _window(traces: Sequence[Trace], plane: Plane, paths: list[Array]) -> Box:
    """The problem's own, widened to hold every run that does not diverge."""
    problem = traces[0].trial.problem
    box = problem.region(plane)
    bounded = [trace.trial.fate.outcome != "diverge" for trace in traces]
    held = np.vstack([path if whole else path[:1] for path, whole in zip(paths, bounded, strict=True)])
    spread = np.ptp(held, axis=0)
    if problem.objective.envelope is None and all(bounded) and 0 < (spread / box.sides).max() < _SMALL_PATH:
        return Box.of(held.min(axis=0) - spread.max(), held.max(axis=0) + spread.max())
    return box if box.holds(held) else Box.around(np.vstack([held, box.low, box.high]), 0.05)


def _outlines(picture: Landscape) -> list[Array]:
    if ellipses := picture["ellipses"]:
        angles = np.linspace(0, 2 * np.pi, 121)
        unit = np.column_stack([np.cos(angles), np.sin(angles)]) @ ellipses["axes"]
        return [ellipses["center"] + radius * unit for radius in ellipses["radii"]]
    gap = np.full((1, 2), np.nan)
    levels = [level["rings"] for level in picture["levels"] if level["rings"]]
    return [np.vstack([part for ring in rings for part in (ring, gap)]) for rings in levels]


def _costs(traces: Sequence[Trace], lang: str) -> Chart:
    """Above the minimum, if the runs share one: a steady convergence is then a straight line."""
    costs = [trace.points.cost[:, 0] for trace in traces]
    excesses = [trace.points.excess[:, 0] for trace in traces]
    held_out = traces[0].trial.plan.held_out_cost if len(traces) == 1 else None
    floors = np.array([cost[0] - excess[0] for cost, excess in zip(costs, excesses, strict=True)])
    first = max(excess[0] for excess in excesses)
    has_floor = all(trace.trial.minimizer is not None for trace in traces) and np.ptp(floors) < 1e-9 * first
    lowest = _LOWEST_EXCESS * first
    if is_excess := has_floor and not held_out and all(excess.min() > -1e3 * lowest for excess in excesses):
        costs = [np.maximum(excess, lowest) for excess in excesses]
    marks = [
        trace.mark(trace.steps.astype(float), cost.clip(-1e307, 1e307))
        for trace, cost in zip(traces, costs, strict=True)
    ]
    if held_out:
        (trace,), (training,) = traces, marks
        validation = Mark("dashes", training.x, held_out(trace.theta), RUN_COLORS[1], steps=trace.steps)
        marks = [
            replace(training, name=say("figure.training", lang)),
            replace(validation, name=say("figure.validation", lang)),
        ]
    values = np.concatenate([mark.y for mark in marks])
    values, label = values[np.isfinite(values)], "J − J*" if is_excess else "J"
    if values.min() > 0 and values.max() / _WORTH_A_LOG > values.min():
        powers = _axis_round(label, np.log10(values))
        y = Axis(label, 10 ** max(powers.low, -323), 10 ** min(powers.high, 308), is_log=True)
    else:
        y = _axis_round(label, values)
    x = _axis_round(say("figure.step", lang), np.array([0, max(1, *(trace.trial.end for trace in traces))]))
    return Chart(say("figure.excess" if is_excess else "figure.cost", lang), x._replace(is_whole=True), y, marks)


def _axis_round(label: str, values: Array, margin: float = 0.04) -> Axis:
    low, high = float(values.min()), float(values.max())
    room = margin * (high - low) if high - low > 1e-9 * abs(high) else 0.5 * abs(high) or 1
    return Axis(label, low - room, high + room)


def _fit(traces: Sequence[Trace], lang: str) -> Chart | None:
    """The model among the rows: its curve for one feature, or its boundary between two classes for two."""
    data = traces[0].trial.problem.data
    if data is None or len({_rows_of(trace.trial.problem.data) for trace in traces}) > 1:
        return None
    rows = data.rows
    if set(rows.features) & set(rows.categories) or (rows.classes is not None and len(rows.classes) != 2):
        return None
    *features, target = (data.table.columns[name][rows.kept[rows.shown]] for name in (*rows.features, rows.target))
    if rows.classes is not None:
        target = (target == rows.classes[1]) * 1.0
    labels = [
        data.dataset.column(name, lang)["label"] if data.dataset else name for name in (*rows.features, rows.target)
    ]
    x = _axis_round(labels[0], features[0], 0.08)
    if len(features) == 1:
        y = _axis_round(labels[1], target, 0.15)
        marks = [Mark("dots", features[0], target, MUTED), *(_curve(trace, x, y) for trace in traces)]
        return Chart(say("figure.fit", lang), x, y, marks)
    if len(features) > 2 or not data.has_classes:
        return None
    y = _axis_round(labels[1], features[1], 0.08)
    marks = [_boundary(trace, x, y) for trace in traces]
    marks.append(Mark("rings", features[0][target == 0], features[1][target == 0], MUTED))
    marks.append(Mark("dots", features[0][target == 1], features[1][target == 1], LEVEL))
    return Chart(say("figure.boundary", lang), x, y, marks)


def _rows_of(data: Data | None) -> object:
    return data and (data.table.digest, data.rows.features, data.rows.target)


def _curve(trace: Trace, x: Axis, y: Axis) -> Mark:
    along = np.linspace(x.low, x.high, _FIT_POINTS)
    predicted = trace.trial.problem.predict(along[:, None], trace.theta)
    far = 1000 * (y.high - y.low)
    return Mark("line", along, predicted.clip(y.low - far, y.high + far), trace.color, trace.name, steps=trace.steps)


def _boundary(trace: Trace, x: Axis, y: Axis) -> Mark:
    across, up = Box((x.low, y.low), (x.high, y.high)).axes(_FIT_POINTS)
    chances = trace.trial.problem.predict(grid_points([across, up]).reshape(-1, 2), trace.trial.theta)
    lines = zero_lines(across, up, chances.reshape(len(up), len(across)) - 0.5)
    points = np.vstack([np.zeros((0, 2)), *(part for line in lines for part in (line, np.full((1, 2), np.nan)))])
    return Mark("line", points[:, 0], points[:, 1], trace.color, trace.name)
