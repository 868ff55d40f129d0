"""The search for the stationary point that a run is near."""

from typing import TYPE_CHECKING

import numpy as np

from descent_explorer.engine.arrays import LAST_DIGITS, Array, Mask, length
from descent_explorer.engine.search.kinds import PROBE, beyond_the_level, kinds_of
from descent_explorer.engine.search.kinks import LARGEST_UNIT, by_signs, is_surrounded
from descent_explorer.engine.stationary import MINIMUM, NONE, Stationary
from descent_explorer.progress import checkpoint

if TYPE_CHECKING:
    from descent_explorer.engine.objectives.base import Objective

_NEWTON_STEPS = 200
"""On a flat minimum such as x⁸, each takes off only a seventh of the distance."""
_FREE_NEWTON_STEPS = 12
"""After these, a search whose steps have stopped shrinking is given up."""
_SHRINKING = 0.95
"""Newton's steps shrink faster than this on minima as flat as x²⁰."""
_NEWTON_SETTLED = 1e-11
"""Of the scale: far inside the distance at which a run has arrived."""
_NEWTON_CLOSE = 1e-2 * PROBE
"""Of the scale: a search that rounding ends is still near enough for the probes to surround the point."""


def search_stationary(objective: "Objective", theta: Array, scale: Array) -> Stationary:
    """By Newton's method from each point; where that fails on a line or a plane, by a search that finds kinks."""
    scale = np.where(scale > 0, scale, 1)
    point, found = _by_newton(objective, theta, scale)
    kinds = np.full(len(theta), NONE)
    if found.any():
        kinds[found] = kinds_of(objective, point[found], scale[found])
    missing = (kinds == NONE) & np.isfinite(theta).all(axis=-1)
    if objective.dimension <= 2 and missing.any():
        point[missing], has_closed_in = by_signs(objective, theta[missing], scale[missing])
        kinds[missing] = np.where(
            has_closed_in & is_surrounded(objective, point[missing], scale[missing]), MINIMUM, NONE
        )
        if (is_kink := missing & (kinds == MINIMUM)).any():
            axes = np.concatenate([np.eye(objective.dimension), -np.eye(objective.dimension)])[:, None]
            directions = axes * np.ones_like(point[is_kink])
            kinds[is_kink] = beyond_the_level(objective, point[is_kink], PROBE * scale[is_kink], directions)
    return Stationary(point, kinds).where(kinds != NONE)


def _by_newton(objective: "Objective", theta: Array, scale: Array) -> tuple[Array, Mask]:
    point, found = theta.copy(), np.zeros(len(theta), dtype=bool)
    active, last_size = np.arange(len(theta)), np.full(len(theta), np.inf)
    for iteration in range(_NEWTON_STEPS):
        checkpoint()
        here = point[active]
        step, explained = objective.newton_step(here, objective.gradient(here))
        point[active] = here - step
        size, unit = length(step), np.minimum(scale[active], LARGEST_UNIT)
        settled = (np.abs(step) <= _NEWTON_SETTLED * unit[:, None] + LAST_DIGITS * np.abs(here)).all(axis=-1)
        shrinks = (size < _SHRINKING * last_size) | (iteration < _FREE_NEWTON_STEPS)
        # On a very flat minimum, rounding ends the search early: the curvature vanishes, or the steps stop shrinking.
        found[active] = (settled & explained) | ((settled | ~shrinks) & (last_size <= _NEWTON_CLOSE * unit))
        goes_on = ~settled & np.isfinite(size) & shrinks
        active, last_size = active[goes_on], size[goes_on]
        if not len(active):
            break
    return point, found & np.isfinite(objective.cost(point))
