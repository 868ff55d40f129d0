"""The picture of a cost: level curves, principal axes, stationary points and a surface."""

import numpy as np

from descent_explorer.analysis.effort import SECOND, affordable_points
from descent_explorer.engine.arrays import ROUNDING, Array, length
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.stationary import KINDS
from descent_explorer.engine.survey import Landmarks, grid_points
from descent_explorer.pictures.contours import regions_below
from descent_explorer.pictures.shapes import Ellipses, Landscape, Level, StationaryPoint, Surface
from descent_explorer.problems.base import Problem
from descent_explorer.problems.plane import Box, Plane, landmarks
from descent_explorer.progress import checkpoint
from descent_explorer.text.messages import say

# Closer together near the minimum, so that the floor of a thin valley shows too. One curve passes through the start.
_RADII = [index**2 / 100 for index in range(2, 17)]
_LEVEL_SHARES = (np.arange(1, 14) / 13.5) ** 2.2
_CONTOUR_GRID = 150  # a few pixels apart, so that curves look smooth
_CURVE_POINTS = 401  # odd, so that a kink at the centre is one of them
_CONVEXITY_GRID, _COARSEST_GRID = 80, 8
_FILLS_WINDOW = 0.6
"""Of the size that fills the window. Curves through a start closer to the minimum would leave most of it blank."""
_POLES, _WALLS = 0.02, 0.8
"""Quantiles of a curve's heights. What lies beyond them would flatten the rest, and may leave the frame."""


def landscape_of(
    problem: Problem,
    plane: Plane,
    lang: str,
    box: Box | None = None,
    aspect: float | None = None,
    surface: int = 0,
    surveys: bool = True,
) -> Landscape:
    """`aspect` is the plot's width over its height; `surface`, the points a side of a grid for 3D.

    Unless it `surveys`, it looks for neither the stationary points nor the convex part.
    """
    terrain, quadratic = problem.terrain if surveys else None, problem.objective.quadratic
    box, equal_axes = plane.framed(box or problem.region(plane), aspect)
    has_minimum = np.isfinite(plane.centre).all() and (quadratic is None or quadratic.has_minimum)
    answer: Landscape = {
        "dimension": problem.objective.dimension,
        "labels": _labels(problem, plane, lang),
        "window": {"x": [box.low[0], box.high[0]], "y": [box.low[-1], box.high[-1]]},
        "equal_axes": equal_axes,
        "start": plane.start,
        "minimum": plane.centre if has_minimum else None,
        "levels": [],
        "ellipses": None,
        "axes": [],
        "curve": None,
        "stationary_points": stationary_list(landmarks(terrain, box)) if terrain else [],
        "convex": _convex_part(terrain, box) if terrain else None,
        "surface": None,
        "plane": {"origin": plane.origin, "basis": plane.basis} if plane.is_slice else None,
        "formula": problem.typeset(),
    }
    if len(plane.start) == 1:
        (x,), costs = _sample(plane, box, _CURVE_POINTS)
        answer["curve"] = {"x": x, "cost": costs}
        answer["window"]["y"] = _cost_range(costs, float(plane.cost(plane.start)))
        return answer
    if (axes := plane.principal_axes()) and np.isfinite(plane.centre).all():
        answer["axes"] = [{"direction": d, "eigenvalue": v} for v, d in zip(*axes, strict=True)]
    if quadratic and axes and has_minimum and axes[0][1] > 0:
        (answer["ellipses"],), excess = ellipses_of(plane.centre, plane.start, axes[0][None], axes[1], box)
        answer["levels"] = [{"cost": quadratic.floor + excess[0] * radius**2, "rings": []} for radius in _RADII]
    else:
        (x, y), costs = _sample(plane, box, _CONTOUR_GRID)
        answer["levels"] = levels_of(x, y, costs, heights_at(costs, _LEVEL_SHARES))
    if surface:
        answer["surface"] = _surface(plane, box, surface)
    return answer


def ellipses_of(
    centre: Array, start: Array, values: Array, directions: Array, box: Box
) -> tuple[list[Ellipses], Array]:
    """For each row of curvatures, the exact level curves, and the excess cost on the one of radius 1."""
    places = np.vstack([start, grid_points(box.axes(2)).reshape(-1, 2)])
    heights = length(np.sqrt(values) * ((places - centre) @ directions.T)[:, None])
    filling = heights[1:].max(axis=0) / _RADII[-1]
    height = np.where(heights[0] > _FILLS_WINDOW * filling, heights[0], filling)
    semi_axes = (height[:, None] / np.sqrt(values))[..., None] * directions
    return [{"center": centre, "axes": axes, "radii": _RADII} for axes in semi_axes], height**2 / 2


def heights_at(costs: Array, shares: Array) -> list[float]:
    """The heights under which these shares of the window lie."""
    finite = costs[np.isfinite(costs)]
    return np.unique(np.quantile(finite, shares)).tolist() if len(finite) else []


def levels_of(x: Array, y: Array, values: Array, heights: list[float]) -> list[Level]:
    # A ten-thousandth of the window is finer than any screen.
    unit = 10.0 ** np.clip(4 - np.floor(np.log10([x[-1] - x[0], y[-1] - y[0]])), 0, 300)
    regions = regions_below(x, y, values, heights)
    return [
        {"cost": height, "rings": [np.round(ring * unit) / unit for ring in rings]}
        for height, rings in zip(heights, regions, strict=True)
    ]


def stationary_list(found: Landmarks) -> list[StationaryPoint]:
    rows = zip(found.theta, found.cost.tolist(), found.kind.tolist(), strict=True)
    return [{"position": position, "cost": cost, "kind": KINDS[kind]} for position, cost, kind in rows]


def _labels(problem: Problem, plane: Plane, lang: str) -> list[str]:
    if plane.is_slice and not plane.pair:
        return [say("words.steepest", lang), say("words.flattest", lang)]
    names = problem.axis_names(lang)
    return [names[index] for index in plane.pair] if plane.is_slice and plane.pair else [*names, "J"][:2]


def _sample(plane: Plane, box: Box, wanted: int) -> tuple[list[Array], Array]:
    """The cost on a grid; a coarser one where each point costs a pass over a large table."""
    checkpoint()
    count = max(min(wanted, int(affordable_points(plane.objective, SECOND) ** (1 / len(box.low)))), _COARSEST_GRID)
    axes = box.axes(count)
    return axes, plane.cost(grid_points(axes))


def _surface(plane: Plane, box: Box, size: int) -> Surface:
    (x, y), costs = _sample(plane, box, size)
    return {"x": x, "y": y, "cost": costs}


def _cost_range(costs: Array, at_start: float) -> list[float]:
    """Holds the start and the low ground; walls and poles may leave the frame."""
    finite = np.append(costs[np.isfinite(costs)], at_start)
    lowest, low, high = np.quantile(finite, [0, _POLES, _WALLS])
    low, high = min(lowest if low - lowest < high - low else low, at_start), max(high, at_start)
    room = (high - low) or max(abs(high), 1)
    return [float(max(low - 0.08 * room, -1e308)), float(min(high + 0.2 * room, 1e308))]


def _convex_part(terrain: Objective, box: Box) -> list[Array]:
    axes = box.axes(_CURVE_POINTS if terrain.dimension == 1 else _CONVEXITY_GRID)
    points = grid_points(axes)
    values = terrain.eigenvalues_at(points)
    # Zero or less where the Hessian is positive semi-definite, to rounding.
    shortfall = np.where(
        np.isfinite(terrain.cost(points)), -values[..., -1] - ROUNDING * np.abs(values[..., 0]), np.nan
    )
    if terrain.dimension == 2:
        return levels_of(axes[0], axes[1], shortfall, [0.0])[0]["rings"]
    edges = np.flatnonzero(np.diff(np.concatenate([[False], shortfall <= 0, [False]]))).reshape(-1, 2)
    return [axes[0][[[first, after - 1]]] for first, after in edges]
