"""The stationary point that a run is near, and its kind."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from descent_explorer import work
from descent_explorer.engine.arrays import EPS, Array, Ints, Mask, length
from descent_explorer.engine.objectives.base import Objective, evaluation_work
from descent_explorer.engine.objectives.logistic import Logistic
from descent_explorer.engine.objectives.quadratic import Quadratic

PointKind = Literal["flat", "minimum", "maximum", "saddle"]
# Indexed by: rises somewhere (1) + falls somewhere (2).
KINDS: tuple[PointKind, ...] = ("flat", "minimum", "maximum", "saddle")
FLAT, MINIMUM, MAXIMUM, SADDLE = range(4)
NONE = -1


@dataclass(frozen=True)
class Stationary:
    """For each of several points: a stationary point (NaN if none was found) and its index in KINDS (else NONE)."""

    theta: Array
    kind: Ints


def curvatures(objective: Objective, theta: Array) -> tuple[Array, Array]:
    """The Hessian's eigenvalues, largest first (NaN where it is not finite), and eigenvectors."""
    points, size = theta.size // objective.dimension, objective.dimension
    work.spend(25 + 3 * evaluation_work(objective, points) + points * (0.7 + 0.1 * size * size))
    hessian = objective.hessian(theta)
    finite = np.expand_dims(np.isfinite(hessian).all(axis=(-2, -1)), -1)
    values, vectors = np.linalg.eigh(np.where(finite[..., None], hessian, 0))
    return np.where(finite, values[..., ::-1], np.nan), vectors[..., ::-1]


def newton_step(objective: Objective, theta: Array, gradient: Array) -> tuple[Array, Mask]:
    """H⁺∇J, and whether that accounts for the whole gradient: none of it lies along a flat direction."""
    if isinstance(objective, Quadratic):
        work.spend(15)
        return objective.modes(theta) @ objective.vectors.T, np.full(theta.shape[:-1], objective.slope is None)
    if isinstance(objective, Logistic):
        step = objective.newton_step(theta, gradient)
        return step, np.isfinite(length(step))
    values, vectors = curvatures(objective, theta)
    along = np.einsum("...ij,...i->...j", vectors, gradient)
    steepest = np.abs(values).max(axis=-1, keepdims=True)
    flat = np.abs(values) <= 4 * EPS * steepest
    explained = (~flat | (np.abs(along) <= 32 * EPS * length(gradient)[..., None])).all(axis=-1)
    return np.einsum("...ij,...j->...i", vectors, np.where(flat | (along == 0), 0, along / values)), explained


def nearest_stationary(objective: Objective, theta: Array, scale: Array, iterations: int = 80) -> Stationary:
    """For points of shape (count, dimension). `scale` is a length typical of each, such as the distance travelled."""
    if isinstance(objective, Quadratic):
        if objective.slope is not None:
            return Stationary(np.full_like(theta, np.nan), np.full(len(theta), NONE))
        kind = MINIMUM if objective.has_minimum else MAXIMUM + int((objective.eigenvalues > 0).any())
        return Stationary(objective.nearest_centre(theta), np.full(len(theta), kind))
    if isinstance(objective, Logistic):
        kind = NONE if objective.minimizer is None else MINIMUM
        return Stationary(objective.nearest_centre(theta), np.full(len(theta), kind))
    point, found = _polish(objective, theta, scale, iterations)
    radius = 1e-4 * np.where(scale > 0, np.minimum(scale, 1), 1) + 1e-9 * length(point)
    kinds = np.full(len(theta), NONE)
    if found.any():
        kinds[found] = _probe(objective, point[found], radius[found])
    if objective.dimension == 1 and not found.all():
        # Newton cannot find a kink, but slopes of opposite signs close on either side prove one.
        kink = ~found & (_probe(objective, theta, 1e-7 * scale) == MINIMUM)
        point[kink], kinds[kink] = theta[kink], MINIMUM
    return Stationary(np.where((kinds == NONE)[:, None], np.nan, point), kinds)


def _polish(objective: Objective, theta: Array, scale: Array, iterations: int) -> tuple[Array, Mask]:
    point, found = theta.copy(), np.zeros(len(theta), dtype=bool)
    active = np.arange(len(theta))
    for _ in range(iterations):
        here = point[active]
        step, explained = newton_step(objective, here, objective.gradient(here))
        point[active] = here - step
        size = length(step)
        settled = size <= 1e-11 * np.minimum(scale[active], 1e3) + 1e-13 * length(here)
        found[active] = settled & explained
        active = active[~settled & np.isfinite(size)]
        if not len(active):
            break
    return point, found & np.isfinite(objective.cost(point))


def _probe(objective: Objective, theta: Array, radius: Array) -> Ints:
    """The kind of each point, from the slopes close round it. The Hessian alone cannot tell x³ from x⁴."""
    axes = curvatures(objective, theta)[1].transpose(2, 0, 1)
    if len(axes) == 2:
        axes = np.concatenate([axes, [axes[0] + axes[1], axes[0] - axes[1]]])
    directions = np.concatenate([axes, -axes])
    slopes = np.nan_to_num((objective.gradient(theta + radius[:, None] * directions) * directions).sum(axis=-1))
    noise = 1e-12 * np.abs(slopes).max(axis=0)
    kinds: Ints = MINIMUM * (slopes > noise).any(axis=0) + MAXIMUM * (slopes < -noise).any(axis=0)
    # Newton's steps also shrink beside a pole, where the slope is steeper at the point than round it.
    return np.where(length(objective.gradient(theta)) <= 1.01 * np.abs(slopes).max(axis=0), kinds, NONE)
