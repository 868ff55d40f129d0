"""A function's stationary points in a window, and the minimum that each start reaches."""

from dataclasses import dataclass

import numpy as np

from descent_explorer.engine.arrays import Array, Ints, length
from descent_explorer.engine.forecast.fates import Fates, Outcome, Reason
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.stationary import FLAT, NONE, Stationary

UNSETTLED, ESCAPED = -1, -2
MOST_POINTS = 200
"""A picture could not show more, and a line of minima has no end of them."""
_STARTS = {1: 161, 2: 23}
"""Along each axis, by dimension: few enough for a picture's first view. Odd, so that the centre is one."""
_SAME_POINT = 1e-4
"""Of the window: far less than a pixel, and more than two searches for a flat minimum differ by."""


@dataclass(frozen=True)
class Landmarks:
    """Distinct stationary points, lowest first."""

    theta: Array
    cost: Array
    kind: Ints


def grid_points(axes: list[Array]) -> Array:
    """Shape (len(y), len(x), 2), or (len(x), 1) for one axis."""
    return np.stack(np.meshgrid(*axes), axis=-1)


def stationary_points(objective: Objective, low: Array, high: Array) -> Landmarks:
    """By Newton's method from a grid of starts; a feature much finer than the grid can be missed."""
    starts = grid_points(list(np.linspace(low, high, _STARTS[len(low)]).T)).reshape(-1, len(low))
    scale = float(length(high - low))
    found = objective.nearest_stationary(starts, np.full(len(starts), scale))
    inside = ((found.theta >= low) & (found.theta <= high)).all(axis=-1) & (found.kind != FLAT)
    return _distinct(objective, Stationary(found.theta, np.where(inside, found.kind, NONE)), scale)[0]


def basins(fates: Fates, objective: Objective, scale: float) -> tuple[Landmarks, Ints]:
    """The minima that these runs converge to, and for each run its minimum's index, UNSETTLED or ESCAPED."""
    minima, labels = _distinct(objective, fates.goal.where(fates.have(Outcome.CONVERGE)), scale)
    return minima, np.where(fates.have(Outcome.DIVERGE) | (fates.reasons == Reason.UNDEFINED), ESCAPED, labels)


def _distinct(objective: Objective, found: Stationary, scale: float) -> tuple[Landmarks, Ints]:
    costs = np.where(found.kind == NONE, np.inf, objective.cost(found.theta))
    labels = np.full(len(costs), UNSETTLED)
    remaining, chosen = costs.copy(), list[int]()
    while len(chosen) < MOST_POINTS and np.isfinite(remaining.min()):
        lowest = int(remaining.argmin())
        same = np.isfinite(remaining) & (length(found.theta - found.theta[lowest]) <= _SAME_POINT * scale)
        labels[same], remaining[same] = len(chosen), np.inf
        chosen.append(lowest)
    # Past that many, as on a line of minima, each of the rest goes with the nearest.
    if len(rest := np.flatnonzero(np.isfinite(remaining))):
        labels[rest] = length(found.theta[rest, None] - found.theta[chosen]).argmin(axis=1)
    return Landmarks(found.theta[chosen], costs[chosen], found.kind[chosen]), labels
