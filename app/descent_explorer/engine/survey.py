"""A function's stationary points in a window, and the minimum that each start reaches."""

from dataclasses import dataclass

import numpy as np

from descent_explorer.engine.arrays import Array, Ints, length
from descent_explorer.engine.loop import advance
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.runs import Plan
from descent_explorer.engine.stationary import FLAT, MINIMUM, NONE, Stationary

UNSETTLED, ESCAPED = -1, -2
MOST_POINTS = 200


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
    count = 161 if len(low) == 1 else 23
    starts = grid_points(list(np.linspace(low, high, count).T)).reshape(-1, len(low))
    scale = float(length(high - low))
    found = objective.nearest_stationary(starts, np.full(len(starts), scale))
    inside = ((found.theta >= low) & (found.theta <= high)).all(axis=-1) & (found.kind != FLAT)
    return _distinct(objective, Stationary(found.theta, np.where(inside, found.kind, NONE)), scale)[0]


def basins(plan: Plan, scale: float) -> tuple[Landmarks, Ints]:
    """Run every start as one batch. A start belongs to a minimum only if it ends close beside it."""
    objective, last = plan.method.objective, plan.start
    for block in advance(plan, plan.steps):
        last = block[-1]
    escaped = ~(length(last - plan.start) < 1e3 * scale) | ~np.isfinite(objective.cost(last))
    # Runs end in clusters, so one search for each small cell is enough.
    cells = np.round(np.where(escaped[:, None], 0, last - plan.start[0]) / (2e-3 * scale)) @ [1, 2**22][: last.shape[1]]
    _, firsts, cell_of = np.unique(np.where(escaped, np.inf, cells), return_index=True, return_inverse=True)
    found = objective.nearest_stationary(last[firsts], np.full(len(firsts), scale))
    beside = (found.kind == MINIMUM) & (length(found.theta - last[firsts]) <= 0.02 * scale)
    minima, labels = _distinct(objective, Stationary(found.theta, np.where(beside, MINIMUM, NONE)), scale)
    return minima, np.where(escaped, ESCAPED, labels[cell_of])


def _distinct(objective: Objective, found: Stationary, scale: float) -> tuple[Landmarks, Ints]:
    costs = np.where(found.kind == NONE, np.inf, objective.cost(found.theta))
    labels = np.full(len(costs), UNSETTLED)
    remaining, chosen = costs.copy(), list[int]()
    while len(chosen) < MOST_POINTS and np.isfinite(remaining.min()):
        lowest = int(remaining.argmin())
        same = np.isfinite(remaining) & (length(found.theta - found.theta[lowest]) <= 1e-4 * scale)
        labels[same], remaining[same] = len(chosen), np.inf
        chosen.append(lowest)
    return Landmarks(found.theta[chosen], costs[chosen], found.kind[chosen]), labels
