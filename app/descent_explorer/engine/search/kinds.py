"""The kind of a stationary point, read from the slopes round it."""

from typing import TYPE_CHECKING

import numpy as np

from descent_explorer.engine.arrays import EPS, ROUNDING, Array, Ints, Mask, first_true, length
from descent_explorer.engine.stationary import FLAT, MAXIMUM, MINIMUM, NONE

if TYPE_CHECKING:
    from descent_explorer.engine.objectives.base import Objective

PROBE = 1e-4
"""How far round a point its slopes are read: near enough to be local, far enough for x⁴ to rise above rounding."""
_LEAST_PROBE = 1e-9
"""Of the point's own size, so that a probe far from zero still changes several digits."""
_DEGENERATE = 1e-6
"""A curvature this much smaller than the steepest does not decide a point's kind."""
_STATIONARY = 0.1
"""Of the slopes round a point: its own must be clearly less."""
_FLOOR_STEPS, _FLOOR_ROUNDING = 4, 64 * EPS
"""Newton's steps that bring a probe down to a valley's floor, and the error that they leave in its slope."""
_DOUBLINGS, _HALVINGS = 28, 20
"""The edge of level ground is sought up to 10⁸ probes away, then placed to a millionth."""
UNDERFLOWED = 1e-200
"""A slope that begins smaller than this did not begin at all: it was there before, too small for a float."""


def kinds_of(objective: "Objective", theta: Array, scale: Array) -> Ints:
    """From the slopes close round each point. The Hessian alone cannot tell x³ from x⁴."""
    radius = PROBE * np.minimum(scale, 1) + _LEAST_PROBE * length(theta)
    values, vectors = objective.curvatures(theta)
    axes = vectors.transpose(2, 0, 1)
    if len(axes) == 2:
        axes = np.concatenate([axes, [axes[0] + axes[1], axes[0] - axes[1]]])
    directions = np.concatenate([axes, -axes])
    slopes = np.nan_to_num((objective.gradient(theta + radius[:, None] * directions) * directions).sum(axis=-1))
    steepest = np.abs(slopes).max(axis=0)
    rises, falls = (slopes > ROUNDING * steepest).any(axis=0), (slopes < -ROUNDING * steepest).any(axis=0)
    if objective.dimension > 1 and (unsure := rises & (values[:, -1] <= _DEGENERATE * values[:, 0])).any():
        falls[unsure] |= _floor_falls(objective, theta[unsure], radius[unsure], values[unsure], vectors[unsure])
    kinds: Ints = MINIMUM * rises + MAXIMUM * falls
    if (level := (slopes == 0).any(axis=0) & ~falls).any():
        kinds[level] = beyond_the_level(objective, theta[level], radius[level], directions[:, level])
    # Newton's steps also shrink beside a pole and on a straight slope, which are as steep at the point as round it.
    return np.where(length(objective.gradient(theta)) <= _STATIONARY * steepest, kinds, NONE)


def _floor_falls(objective: "Objective", theta: Array, radius: Array, values: Array, vectors: Array) -> Mask:
    """Along the floor of the flattest direction, which may curve: (y − x²)(y − 2x²) rises along every straight line."""
    along = np.array([1, -1])[:, None, None] * vectors[..., -1]
    points = theta + radius[:, None] * along
    across = np.where(values > _DEGENERATE * values[:, :1], 1 / values, 0)
    for _ in range(_FLOOR_STEPS):
        points = points - np.matvec(vectors, across * np.vecmat(objective.gradient(points), vectors))
    rounding = _FLOOR_ROUNDING * values[:, 0] * length(points)
    falls: Mask = ((objective.gradient(points) * along).sum(axis=-1) < -rounding).any(axis=0)
    return falls


def beyond_the_level(objective: "Objective", theta: Array, radius: Array, directions: Array) -> Ints:
    """Level ground is a minimum if it ends in a rise, and nowhere in a fall or in a slope that had only underflowed."""

    def slopes_at(distances: Array) -> Array:
        slopes: Array = (objective.gradient(theta + distances[..., None] * directions) * directions).sum(axis=-1)
        return np.nan_to_num(slopes)

    if not (edges := slopes_at(radius)).all():
        ladder = radius * 2.0 ** np.arange(_DOUBLINGS)[:, None, None] * np.ones(directions.shape[:2])
        rung = first_true(slopes_at(ladder) != 0)
        far = radius * 2.0 ** np.minimum(rung, len(ladder) - 1)
        near = np.where(rung > 0, far / 2, far)
        for _ in range(_HALVINGS):
            is_level = slopes_at(middle := (near + far) / 2) == 0
            near, far = np.where(is_level, middle, near), np.where(is_level, far, middle)
        edges = slopes_at(far)
    return np.where((edges > 0).any(axis=0) & ((edges == 0) | (edges > UNDERFLOWED)).all(axis=0), MINIMUM, FLAT)
