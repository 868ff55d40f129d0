"""What the cost is like ahead of a run, read from its slopes alone."""

import numpy as np

from descent_explorer.engine.arrays import Array, Mask, first_true, length
from descent_explorer.engine.forecast.look import Look, Minima
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.search.kinks import is_kinked
from descent_explorer.engine.survey import grid_points

_SIDEWAYS = 1e-4
"""Less of a heading is what is left of a coordinate that has settled, and would lead up the valley's side."""
_FAINT = 1e-100
"""A slope this small is on its way to underflowing, and no true level ground is announced by one."""
_ON_THE_WAY = np.linspace(0.02, 1, 12)
"""Shares of the way out from a minimum, along each axis. Not the minimum itself, where there is no slope to read."""
_ROUND_THE_END = np.array([0.9, 1.5, 3])
"""Times the way that a run came: shortly before its end, and well beyond."""
_AHEAD = np.geomspace(1e-3, 1e12, 160)
"""Times the scale. They are a quarter apart, so only a dip that is narrow for its distance is missed."""


def is_funnelled(look: Look, minima: Minima) -> Mask:
    """All over the box between a run and a minimum, downhill leads towards that minimum."""
    goal = minima.goal.theta
    if goal.shape[1] > 2:
        return np.zeros(len(goal), dtype=bool)
    offsets = grid_points([_ON_THE_WAY] * goal.shape[1]).reshape(-1, 1, goal.shape[1]) * (look.stretch.end - goal)
    funnels: Mask = ((look.stretch.objective.gradient(goal + offsets) * offsets).sum(axis=-1) > 0).all(axis=0)
    return funnels


def has_kink(look: Look, minimum: Array) -> Mask:
    return is_kinked(look.stretch.objective, look.plan.start, minimum)


def has_faded(objective: Objective, start: Array, end: Array) -> Mask:
    """The slope was already faint shortly before this end, and does not come back beyond it."""
    points = start + _ROUND_THE_END[:, None, None] * (end - start)
    steepest: Array = length(objective.gradient(points)).max(axis=0)
    return steepest < _FAINT


def slope_never_ends(look: Look, path: Array, sign: int) -> Mask:
    """Straight on from a path's end the slope keeps this sign, at every distance up to 10¹² times the scale."""
    heading = path[-1] - path[len(path) // 2]
    heading = heading / length(heading)[:, None]
    heading = np.where(np.abs(heading) > _SIDEWAYS, heading, 0)
    distances = _AHEAD[:, None, None] * look.stretch.scale[:, None]
    slopes = (look.stretch.objective.gradient(path[-1] + distances * heading) * heading).sum(axis=-1)
    last = first_true(~(sign * slopes > 0)) - 1
    # A slope that ends by underflowing or overflowing has not ended.
    size = np.abs(slopes[last.clip(0), np.arange(len(last))])
    falls: Mask = (last == len(slopes) - 1) | ((last >= 0) & ((size < _FAINT) | (size > 1 / _FAINT)))
    return falls
