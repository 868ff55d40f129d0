"""Discs round the minima from which plain descent cannot escape. A basin map follows a run only until it enters one."""

from typing import NamedTuple

import numpy as np

from descent_explorer.engine.arrays import Array, Ints, first_true, length, ring
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.runs import Plan
from descent_explorer.engine.search.kinks import is_kinked
from descent_explorer.engine.stationary import MINIMUM, Stationary

_WIDEST = 0.2
"""Of the map's diagonal. A wider trap takes longer to test than it saves."""
_NARROWEST = 1e-4
"""Of the widest ring: so near a minimum, the cost is as good as its quadratic."""
_SPACING = 1 / 300
"""Of the diagonal, between tested points: half a pixel of a 100 × 100 map. A narrower well can be missed."""
_FEWEST_RINGS = 16
"""However small the trap is. Each of them is then less than twice as wide as the one before."""
_ROUND = 1e-4
"""Of the steepest curvature. With less, the minimum may be one of a line, along which each run has its own."""


class Traps(NamedTuple):
    minima: Stationary
    radii: Array

    def holding(self, points: Array) -> Ints:
        """For each point the index of a trap that it is in, or −1."""
        indices = np.full(len(points), -1)
        for index, (centre, radius) in enumerate(zip(self.minima.theta, self.radii, strict=True)):
            indices[length(points - centre) < radius] = index
        return indices


def traps_round(points: Stationary, plan: Plan, diagonal: float) -> Traps | None:
    """For runs that share one η. None unless each step depends on its own point alone."""
    if not (plan.method.is_plain and plan.is_steady):
        return None
    objective, rate, minima = plan.method.objective, plan.rates[0], points.only(points.kind == MINIMUM)
    steepest, flattest = objective.eigenvalues_at(minima.theta).T[[0, -1]]
    is_smooth = ~is_kinked(objective, minima.theta + _WIDEST * diagonal, minima.theta)
    minima = minima.only(is_smooth & (flattest > _ROUND * steepest) & (rate * steepest < plan.method.resting_limit))
    apart = length(minima.theta[:, None] - points.theta)
    reaches = np.min(apart, axis=1, where=apart > 0, initial=_WIDEST * diagonal)
    spacing = _SPACING * diagonal
    radii = [_radius(objective, rate, *each, spacing) for each in zip(minima.theta, reaches, strict=True)]
    return Traps(minima, np.array(radii)) if radii else None


def _radius(objective: Objective, rate: float, minimum: Array, reach: float, spacing: float) -> float:
    """Within it every step ends nearer to the minimum. That is tested on rings, which crowd together near it."""
    count = _FEWEST_RINGS + int(reach / spacing)
    radii = reach * np.union1d(np.geomspace(_NARROWEST, 1, _FEWEST_RINGS), np.arange(1, count) / count)
    tested = minimum + radii[:, None, None] * ring(objective.dimension, round(2 * np.pi * count))
    is_nearer = length(tested - rate * objective.gradient(tested) - minimum) < length(tested - minimum)
    passed = first_true(~is_nearer).min()
    # The last ring that passed may lie right beside a point that fails.
    return float(radii[passed - 2]) if passed > 1 else 0.0
