"""The charts of one run, or of several together: the path over the cost, the cost by step, and the fit."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import cycle

import numpy as np

from descent_explorer.analysis.effort import SECOND, affordable_points
from descent_explorer.engine.arrays import Array
from descent_explorer.engine.forecast.fates import Outcome
from descent_explorer.export.chart import INK, LEVEL, PLOT_ASPECT, RUN_COLORS, Axis, Chart, ChartMark, Shape, joined
from descent_explorer.export.fit_chart import fit_chart
from descent_explorer.export.trace import Trace
from descent_explorer.pictures.landscape import landscape_of
from descent_explorer.pictures.shapes import Landscape
from descent_explorer.problems.plane import Box, Plane
from descent_explorer.text.messages import say

_FEWEST_SAMPLES = 100
"""A cost that cannot be evaluated this many times in a second or two gets no level curves."""
_SMALL_PATH = 0.1
"""Of the window. Where no theory frames the picture, a smaller path is zoomed in on."""
_FAR = 100
"""In windows. Browsers misdraw a line to a point that is very far outside."""
_LABEL_ROOM = 0.25
"""Of the window: about a label's width, so a path within this distance could cross it."""
_LOWEST_EXCESS = 1e-14
"""Of the highest. What is below is rounding, or a zero that a log axis cannot show."""
_ROUNDED_BELOW = 1e-11
"""Of the highest. A run that goes further under its minimum has passed through a deeper well."""
_SAME_COST = 1e-6
"""A cost that is computed again, in a batch of another size, is far closer than this share."""
_NOTHING = 1e-9
"""Of the first cost: a smaller difference is rounding."""
_WORTH_A_LOG = 100
"""Costs that span less than this factor give a log axis only one or two ticks."""


def charts_of(traces: Sequence[Trace], lang: str) -> list[Chart]:
    traces = [replace(trace, color=color) for trace, color in zip(traces, cycle(RUN_COLORS))]
    charts = [landscape_chart(traces, lang), _costs(traces, lang), fit_chart(traces, lang)]
    return [chart for chart in charts if chart]


def _share_a_cost(traces: Sequence[Trace]) -> bool:
    """Tried on the costs that the runs met, which also shows a Python function that has changed since its run."""
    objective = traces[0].trial.problem.objective
    for trace in traces:
        if trace.theta.shape[1] != objective.dimension:
            return False
        met = trace.points.cost[[0, -1], 0]
        if not np.allclose(objective.cost(trace.theta[[0, -1]]), met, _SAME_COST, _NOTHING * abs(met[0])):
            return False
    return True


def landscape_chart(traces: Sequence[Trace], lang: str, window: Box | None = None) -> Chart | None:
    problem = traces[0].trial.problem
    is_slow = affordable_points(problem.objective, 2 * SECOND) < _FEWEST_SAMPLES
    # Two of a network's weights say nothing of its cost.
    if is_slow or problem.network or not _share_a_cost(traces):
        return None
    plane = _plane(traces[0])
    paths = [plane.position(trace.theta) for trace in traces]
    picture = landscape_of(problem, plane, lang, window or _window(traces, plane, paths), PLOT_ASPECT, surveys=False)
    labels, (left, right), (bottom, top) = picture["labels"], picture["window"]["x"], picture["window"]["y"]
    x, y = Axis(labels[0], left, right), Axis(labels[1], bottom, top)
    minima = [plane.position(trace.trial.minimizer) for trace in traces if trace.trial.minimizer is not None]
    if curve := picture["curve"]:
        marks = [ChartMark("line", *_within_reach(np.column_stack([curve["x"], curve["cost"]]), x, y), LEVEL)]
        paths = [np.column_stack([path, trace.points.cost]) for path, trace in zip(paths, traces, strict=True)]
        minima = [np.append(point, plane.cost(point)) for point in minima]
    else:
        marks = [ChartMark("band", *_within_reach(outline, x, y), LEVEL) for outline in _outlines(picture)]
    marks += [trace.mark(*_path_within_reach(path, x, y)) for trace, path in zip(traces, paths, strict=True)]
    marks.append(_landmark("rings", [path[0] for path in paths], say("figure.start", lang), paths, x, y))
    if minima:
        marks.append(_landmark("star", minima, say("figure.minimum", lang), paths, x, y))
    title = say("figure.slice" if plane.is_slice else "figure.path", lang, count=problem.objective.dimension)
    return Chart(title, x, y, marks, picture["equal_axes"])


def _landmark(shape: Shape, points: list[Array], label: str, paths: list[Array], x: Axis, y: Axis) -> ChartMark:
    """Its label goes on the side that the paths leave freer."""
    offsets = (np.vstack(paths) - points[0]) / [x.high - x.low, y.high - y.low]
    heights = offsets[np.abs(offsets).max(axis=1) < _LABEL_ROOM, 1]
    return ChartMark(shape, *_within_reach(np.array(points), x, y), INK, label=label, is_label_under=heights.sum() > 0)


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
    bounded = [trace.trial.fate.outcome != Outcome.DIVERGE for trace in traces]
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
    return [joined(level["rings"]) for level in picture["levels"] if level["rings"]]


def _costs(traces: Sequence[Trace], lang: str) -> Chart:
    """Above the minimum, if the runs share one: a steady convergence is then a straight line."""
    costs = [trace.points.cost[:, 0] for trace in traces]
    excesses = [trace.points.excess[:, 0] for trace in traces]
    held_out = traces[0].trial.plan.held_out_cost if len(traces) == 1 else None
    floors = np.array([cost[0] - excess[0] for cost, excess in zip(costs, excesses, strict=True)])
    first = max(excess[0] for excess in excesses)
    has_floor = all(trace.trial.minimizer is not None for trace in traces) and np.ptp(floors) < _NOTHING * first
    lowest = _LOWEST_EXCESS * first
    stays_above = all(excess.min() > -_ROUNDED_BELOW * first for excess in excesses)
    if is_excess := has_floor and not held_out and stays_above:
        costs = [np.maximum(excess, lowest) for excess in excesses]
    costs = [cost.clip(-1e307, 1e307) for cost in costs]  # so that the axis's length is finite
    marks = [trace.mark(trace.steps.astype(float), cost) for trace, cost in zip(traces, costs, strict=True)]
    if held_out:
        training, name = replace(marks[0], name=say("figure.training", lang)), say("figure.validation", lang)
        validation = held_out(traces[0].theta)
        marks = [training, ChartMark("dashes", training.x, validation, RUN_COLORS[1], name, steps=training.steps)]
    values = np.concatenate([mark.y for mark in marks])
    values, label = values[np.isfinite(values)], "J − J*" if is_excess else "J"
    if values.min() > 0 and values.max() / _WORTH_A_LOG > values.min():
        powers = Axis.around(label, np.log10(values))
        y = Axis(label, 10.0 ** max(powers.low, -323), 10.0 ** min(powers.high, 308), is_log=True)
    else:
        y = Axis.around(label, values)
    x = Axis.around(say("figure.step", lang), np.array([0, max(1, *(trace.trial.end for trace in traces))]))
    return Chart(say("figure.excess" if is_excess else "figure.cost", lang), x._replace(is_whole=True), y, marks)


def _within_reach(points: Array, x: Axis, y: Axis) -> tuple[Array, Array]:
    """Points far outside the window are pulled in, each along its own direction from the centre."""
    low, high = np.array([x.low, y.low]), np.array([x.high, y.high])
    offsets = points - (low + high) / 2
    away = np.abs(offsets / (high - low)).max(axis=-1, keepdims=True)
    pulled = np.where(away > _FAR, (low + high) / 2 + offsets * (_FAR / away), points)
    return pulled[..., 0], pulled[..., 1]


def _path_within_reach(points: Array, x: Axis, y: Axis) -> tuple[Array, Array]:
    """A step that goes very far is cut short along its own line, and those made out there are left out."""
    low, sides = np.array([x.low, y.low]), np.array([x.high - x.low, y.high - y.low])
    is_far = ~(np.abs((points - low) / sides).max(axis=1, keepdims=True) <= _FAR)
    near = np.where(is_far, np.nan, points)
    before = np.vstack([near[:1], near[:-1]])
    moves = points - before
    cut = np.where(is_far, before + moves / np.abs(moves / sides).max(axis=1, keepdims=True) * _FAR, points)
    return cut[:, 0], cut[:, 1]
