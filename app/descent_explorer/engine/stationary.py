"""The stationary point that a run is near, and its kind."""

from dataclasses import dataclass
from enum import StrEnum, auto
from typing import TYPE_CHECKING

import numpy as np

from descent_explorer.engine.arrays import Array, Ints, Mask, length
from descent_explorer.progress import checkpoint

if TYPE_CHECKING:
    from descent_explorer.engine.objectives.base import Objective


class PointKind(StrEnum):
    FLAT = auto()
    MINIMUM = auto()
    MAXIMUM = auto()
    SADDLE = auto()


# Indexed by: rises somewhere (1) + falls somewhere (2).
KINDS = tuple(PointKind)
FLAT, MINIMUM, MAXIMUM, SADDLE = range(4)
NONE = -1
_NEWTON_STEPS = 80  # on a flat minimum such as x⁴, each takes off only a third of the distance


@dataclass(frozen=True)
class Stationary:
    """For each of several points: a stationary point (NaN if none was found) and its index in KINDS (else NONE)."""

    theta: Array
    kind: Ints


def search_stationary(objective: "Objective", theta: Array, scale: Array) -> Stationary:
    """By Newton's method from each point."""
    point, found = _polish(objective, theta, scale)
    radius = 1e-4 * np.where(scale > 0, np.minimum(scale, 1), 1) + 1e-9 * length(point)
    kinds = np.full(len(theta), NONE)
    if found.any():
        kinds[found] = _probe(objective, point[found], radius[found])
    if objective.dimension == 1 and not found.all():
        # Newton cannot find a kink, but slopes of opposite signs close on either side prove one.
        kink = ~found & (_probe(objective, theta, 1e-7 * scale) == MINIMUM)
        point[kink], kinds[kink] = theta[kink], MINIMUM
    return Stationary(np.where((kinds == NONE)[:, None], np.nan, point), kinds)


def _polish(objective: "Objective", theta: Array, scale: Array) -> tuple[Array, Mask]:
    point, found = theta.copy(), np.zeros(len(theta), dtype=bool)
    active = np.arange(len(theta))
    for _ in range(_NEWTON_STEPS):
        checkpoint()
        here = point[active]
        step, explained = objective.newton_step(here, objective.gradient(here))
        point[active] = here - step
        size = length(step)
        settled = size <= 1e-11 * np.minimum(scale[active], 1e3) + 1e-13 * length(here)
        found[active] = settled & explained
        active = active[~settled & np.isfinite(size)]
        if not len(active):
            break
    return point, found & np.isfinite(objective.cost(point))


def _probe(objective: "Objective", theta: Array, radius: Array) -> Ints:
    """The kind of each point, from the slopes close round it. The Hessian alone cannot tell x³ from x⁴."""
    axes = objective.curvatures(theta)[1].transpose(2, 0, 1)
    if len(axes) == 2:
        axes = np.concatenate([axes, [axes[0] + axes[1], axes[0] - axes[1]]])
    directions = np.concatenate([axes, -axes])
    slopes = np.nan_to_num((objective.gradient(theta + radius[:, None] * directions) * directions).sum(axis=-1))
    noise = 1e-12 * np.abs(slopes).max(axis=0)
    kinds: Ints = MINIMUM * (slopes > noise).any(axis=0) + MAXIMUM * (slopes < -noise).any(axis=0)
    # Newton's steps also shrink beside a pole, where the slope is steeper at the point than round it.
    return np.where(length(objective.gradient(theta)) <= 1.01 * np.abs(slopes).max(axis=0), kinds, NONE)
