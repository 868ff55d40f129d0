"""The stationary point that a run is near, and its kind."""

from enum import StrEnum, auto
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from descent_explorer.engine.arrays import EPS, LAST_DIGITS, ROUNDING, Array, Ints, Mask, first_true, length, ring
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

_NEWTON_STEPS = 200
"""On a flat minimum such as x⁸, each takes off only a seventh of the distance."""
_FREE_NEWTON_STEPS = 12
"""After these, a search whose steps have stopped shrinking is given up."""
_SIGN_STEPS = 120
"""Enough to grow across the scale, and then to shrink to the tolerance."""
_LARGEST_UNIT = 1e3
"""A search is no coarser for a run that has gone farther: from where a run blows up, any bowl looks like a point."""
_PROBE = 1e-4
"""How far round a point its slopes are read: near enough to be local, far enough for x⁴ to rise above rounding."""
_DEGENERATE = 1e-6
"""A curvature this much smaller than the steepest does not decide a point's kind."""
_KINK = 0.03
"""Of the slope ten thousand times farther out. That of |x| stays whole, and that of |x|^1.5 keeps a hundredth."""
_DOUBLINGS, _HALVINGS = 28, 20
"""The edge of level ground is sought up to 10⁸ probes away, then placed to a millionth."""
_UNDERFLOWED = 1e-200
"""A slope that begins smaller than this did not begin at all: it was there before, too small for a float."""
_BESIDE_A_KINK = (1e-2, 1e-6, -1e-6)
"""Shares of the way to the start at which those slopes are read: near, nearer, and as near on the other side."""
_NEWTON_SETTLED = 1e-11
"""Of the scale: far inside the distance at which a run has arrived."""
_NEWTON_CLOSE = 1e-2 * _PROBE
"""Of the scale: a search that rounding ends is still near enough for the probes to surround the point."""
_SHRINKING = 0.95
"""Newton's steps shrink faster than this on minima as flat as x²⁰."""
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
_LEAST_PROBE = 1e-9
"""Of the point's own size, so that a probe far from zero still changes several digits."""
_STATIONARY = 0.1
"""Of the slopes round a point: its own must be clearly less."""
_FLOOR_STEPS, _FLOOR_ROUNDING = 4, 64 * EPS
"""Newton's steps that bring a probe down to a valley's floor, and the error that they leave in its slope."""


class Stationary(NamedTuple):
    """For each of several points: a stationary point (NaN if none was found) and its index in KINDS (else NONE)."""

    theta: Array
    kind: Ints

    @classmethod
    def none(cls, like: Array) -> "Stationary":
        return cls(np.full(like.shape, np.nan), np.full(len(like), NONE))

    def only(self, chosen: Ints | Mask) -> "Stationary":
        return Stationary(self.theta[chosen], self.kind[chosen])

    def where(self, kept: Mask) -> "Stationary":
        return Stationary(np.where(kept[:, None], self.theta, np.nan), np.where(kept, self.kind, NONE))

    def or_else(self, other: "Stationary") -> "Stationary":
        known = self.kind != NONE
        return Stationary(np.where(known[:, None], self.theta, other.theta), np.where(known, self.kind, other.kind))


def search_stationary(objective: "Objective", theta: Array, scale: Array) -> Stationary:
    """By Newton's method from each point; where that fails on a line or a plane, by a search that finds kinks."""
    scale = np.where(scale > 0, scale, 1)
    point, found = _by_newton(objective, theta, scale)
    kinds = np.full(len(theta), NONE)
    if found.any():
        kinds[found] = _kinds(objective, point[found], scale[found])
    missing = (kinds == NONE) & np.isfinite(theta).all(axis=-1)
    if objective.dimension <= 2 and missing.any():
        point[missing], has_closed_in = _by_signs(objective, theta[missing], scale[missing])
        kinds[missing] = np.where(
            has_closed_in & _is_surrounded(objective, point[missing], scale[missing]), MINIMUM, NONE
        )
        if (is_kink := missing & (kinds == MINIMUM)).any():
            axes = np.concatenate([np.eye(objective.dimension), -np.eye(objective.dimension)])[:, None]
            directions = axes * np.ones_like(point[is_kink])
            kinds[is_kink] = _beyond_the_level(objective, point[is_kink], _PROBE * scale[is_kink], directions)
    return Stationary(point, kinds).where(kinds != NONE)


def is_kinked(objective: "Objective", start: Array, minimum: Array) -> Mask:
    """The slope does not fade towards this minimum: right beside it, it is hardly less steep."""
    offset, gradient = start - minimum, objective.gradient
    near, nearer, across = (length(gradient(minimum + share * offset)) for share in _BESIDE_A_KINK)
    return np.minimum(nearer, across) > _KINK * near


def _by_newton(objective: "Objective", theta: Array, scale: Array) -> tuple[Array, Mask]:
    point, found = theta.copy(), np.zeros(len(theta), dtype=bool)
    active, last_size = np.arange(len(theta)), np.full(len(theta), np.inf)
    for iteration in range(_NEWTON_STEPS):
        checkpoint()
        here = point[active]
        step, explained = objective.newton_step(here, objective.gradient(here))
        point[active] = here - step
        size, unit = length(step), np.minimum(scale[active], _LARGEST_UNIT)
        settled = (np.abs(step) <= _NEWTON_SETTLED * unit[:, None] + LAST_DIGITS * np.abs(here)).all(axis=-1)
        shrinks = (size < _SHRINKING * last_size) | (iteration < _FREE_NEWTON_STEPS)
        # On a very flat minimum, rounding ends the search early: the curvature vanishes, or the steps stop shrinking.
        found[active] = (settled & explained) | ((settled | ~shrinks) & (last_size <= _NEWTON_CLOSE * unit))
        goes_on = ~settled & np.isfinite(size) & shrinks
        active, last_size = active[goes_on], size[goes_on]
        if not len(active):
            break
    return point, found & np.isfinite(objective.cost(point))


def _by_signs(objective: "Objective", theta: Array, scale: Array) -> tuple[Array, Mask]:
    """Each coordinate steps against its slope: further while that keeps its sign, less far when it turns."""
    sizes, last = np.ones_like(theta) * _FIRST_SIGN_STEP * scale[:, None], np.zeros_like(theta)
    for _ in range(_SIGN_STEPS):
        signs = np.sign(objective.gradient(theta))
        turns = signs * last
        sizes *= np.where(turns < 0, _SHORTER, np.where(turns > 0, _LONGER, 1))
        theta, last = theta - sizes * signs, signs
    tolerance = _SIGNS_SETTLED * np.minimum(scale, _LARGEST_UNIT)[:, None] + LAST_DIGITS * np.abs(theta)
    return theta, ((sizes <= tolerance) | (last == 0)).all(axis=-1)


def _is_surrounded(objective: "Objective", theta: Array, scale: Array) -> Mask:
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
    surrounded: Mask = (outward > _UNDERFLOWED).all(axis=0) & (widest_gap <= _HALF_TURN) & ~is_pole
    return surrounded


def _kinds(objective: "Objective", theta: Array, scale: Array) -> Ints:
    """From the slopes close round each point. The Hessian alone cannot tell x³ from x⁴."""
    radius = _PROBE * np.minimum(scale, 1) + _LEAST_PROBE * length(theta)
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
        kinds[level] = _beyond_the_level(objective, theta[level], radius[level], directions[:, level])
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


def _beyond_the_level(objective: "Objective", theta: Array, radius: Array, directions: Array) -> Ints:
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
    return np.where((edges > 0).any(axis=0) & ((edges == 0) | (edges > _UNDERFLOWED)).all(axis=0), MINIMUM, FLAT)
