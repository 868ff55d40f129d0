"""The cost on the plane in which a path moves most (Li et al., 2018)."""

import numpy as np
from typing_extensions import TypedDict

from descent_explorer.analysis.effort import SECOND, affordable_points
from descent_explorer.engine.arrays import Array
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.survey import grid_points
from descent_explorer.models import Figures, NumberRows
from descent_explorer.pictures.landscape import heights_at, levels_of
from descent_explorer.pictures.shapes import Bounds, Level
from descent_explorer.problems.plane import Box

_GRID = (10, 40)
"""The fewest and the most points a side."""
_LEVEL_SHARES = (np.arange(1, 13) / 12.5) ** 2
"""Closer together on low ground, where the path is."""


class PathSlice(TypedDict):
    """The plane passes through the path's last point, and its axes are the path's two principal directions."""

    window: Bounds
    """The part of the plane that is drawn."""
    position: NumberRows
    """Each point of the path, projected on the plane."""
    shares: Figures
    """Of the path's variance, along each axis."""
    levels: list[Level]
    """The cost's level curves in the plane, from the lowest up."""


def principal_directions(points: Array) -> tuple[Array, Array]:
    """The two directions in which they spread most, as rows, and the share of their variance along each."""
    centred = points - points.mean(axis=0)
    # Rows of zeros give two directions even to a single point.
    _, sizes, directions = np.linalg.svd(
        np.vstack([centred / (np.abs(centred).max() or 1), np.zeros((2, points.shape[1]))]), full_matrices=False
    )
    sides = np.where(directions[:2] @ (points[-1] - points[0]) < 0, -1, 1)
    return directions[:2] * sides[:, None], sizes[:2] ** 2 / (sizes**2).sum()


def slice_along(objective: Objective, path: Array) -> PathSlice:
    basis, shares = principal_directions(path)
    position = (path - path[-1]) @ basis.T
    # A path that is nearly straight still shows the valley's sides.
    reach = float(np.ptp(position[:, 0])) / 8 or 1.0
    box = Box.around(np.vstack([position, [[-reach, -reach], [reach, reach]]]), margin=0.15)
    x, y = box.axes(int(np.clip(affordable_points(objective, SECOND / 5) ** 0.5, *_GRID)))
    costs = objective.cost(path[-1] + grid_points([x, y]) @ basis)
    return {
        "window": {"x": [box.low[0], box.high[0]], "y": [box.low[1], box.high[1]]},
        "position": position,
        "shares": shares,
        "levels": levels_of(x, y, costs, heights_at(costs, _LEVEL_SHARES)),
    }
