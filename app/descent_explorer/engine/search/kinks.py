"""Minima at which the slope jumps, as that of |x| does. Newton's method cannot find them."""

from typing import TYPE_CHECKING

import numpy as np

from descent_explorer.engine.arrays import LAST_DIGITS, ROUNDING, Array, Mask, length, ring
from descent_explorer.engine.search.kinds import UNDERFLOWED

if TYPE_CHECKING:
    from descent_explorer.engine.objectives.base import Objective

_KINK = 0.03
"""Of the slope ten thousand times farther out. That of |x| stays whole, and that of |x|^1.5 keeps a hundredth."""
_BESIDE_A_KINK = (1e-2, 1e-6, -1e-6)
"""Shares of the way to the start at which those slopes are read: near, nearer, and as near on the other side."""
LARGEST_UNIT = 1e3
"""A search is no coarser for a run that has gone farther: from where a run blows up, any bowl looks like a point."""
_SIGN_STEPS = 120
"""Enough to grow across the scale, and then to shrink to the tolerance."""
_FIRST_SIGN_STEP, _SIGNS_SETTLED = 1e-3, 1e-8
"""Of the scale: the first stays close to the point, and the last is a tenth of the ring that then tests it."""
_SHORTER, _LONGER = 0.4, 1.2
"""As in Rprop (Riedmiller and Braun, 1993). Their product is under 1, so a swing dies out."""
_RING_RADIUS, _RING_POINTS = 1e-7, 16
"""Of the scale: inside the distance at which a run has arrived. Two points look into each eighth of the plane."""
_FARTHER, _POLE = 8, 6
"""The slope of ln|x|, the mildest pole, is 8 times smaller on a ring 8 times wider."""
_HALF_TURN = np.pi + 1e-9
"""With room for rounding, since a crease pulls from two opposite sides only."""


def is_kinked(objective: "Objective", start: Array, minimum: Array) -> Mask:
    """The slope does not fade towards this minimum: right beside it, it is hardly less steep."""
    offset, gradient = start - minimum, objective.gradient
    near, nearer, across = (length(gradient(minimum + share * offset)) for share in _BESIDE_A_KINK)
    return np.minimum(nearer, across) > _KINK * near


def by_signs(objective: "Objective", theta: Array, scale: Array) -> tuple[Array, Mask]:
    """Each coordinate steps against its slope: further while that keeps its sign, less far when it turns."""
    sizes, last = np.ones_like(theta) * _FIRST_SIGN_STEP * scale[:, None], np.zeros_like(theta)
    for _ in range(_SIGN_STEPS):
        signs = np.sign(objective.gradient(theta))
        turns = signs * last
        sizes *= np.where(turns < 0, _SHORTER, np.where(turns > 0, _LONGER, 1))
        theta, last = theta - sizes * signs, signs
    tolerance = _SIGNS_SETTLED * np.minimum(scale, LARGEST_UNIT)[:, None] + LAST_DIGITS * np.abs(theta)
    return theta, ((sizes <= tolerance) | (last == 0)).all(axis=-1)


def is_surrounded(objective: "Objective", theta: Array, scale: Array) -> Mask:
    """The slopes close round the point all lead back to it, and pull from every side. That holds at a kink too."""
    around = ring(objective.dimension, _RING_POINTS)[:, None]
    radius = _RING_RADIUS * scale + ROUNDING * length(theta)
    slopes = objective.gradient(theta + radius[:, None] * around)
    outward = (slopes * around).sum(axis=-1)
    pulls = np.sort(np.arctan2(slopes[..., -1] * (objective.dimension - 1), slopes[..., 0]), axis=0)
    widest_gap = np.diff(pulls, axis=0, append=pulls[:1] + 2 * np.pi).max(axis=0)
    # Beside a pole the slopes lead inward too, but are steeper the nearer they are.
    farther = length(objective.gradient(theta + _FARTHER * radius[:, None] * around)).max(axis=0)
    is_pole = length(slopes).max(axis=0) > _POLE * farther
    surrounded: Mask = (outward > UNDERFLOWED).all(axis=0) & (widest_gap <= _HALF_TURN) & ~is_pole
    return surrounded
