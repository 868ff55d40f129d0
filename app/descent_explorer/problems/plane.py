"""The plane in which a problem is drawn, and the window on it."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from descent_explorer.engine.arrays import HUGE, Array, in_blocks, length
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.spectrum import singular_pairs, upper_triangle
from descent_explorer.engine.survey import Landmarks, stationary_points

_FEW_POINTS = 12
"""A function with more stationary points than this is likely periodic, and no window holds them all."""
_NARROWEST, LEAST_SIDE = 1e-9, 1e-150
"""Of its place, and outright: a narrower window has too few floats for its pixels, or an area that underflows."""
_ROUND_ENOUGH, _SQUARE_ENOUGH = 100, 4
"""A κ, and a ratio of sides. Past both, equal axes would squeeze the picture into a strip."""
_LEAST_REACH, _BEYOND_START = 3.0, 1.5
"""Textbook functions do what is interesting within ±3; a start farther out gets half as much room again."""
_SEARCHED, _OUT_OF_SIGHT = 8, 1e3
"""Times that reach: how far to look for stationary points, and from where one would shrink the rest to a dot."""
_SEPARATED = 5
"""In units of 1/√λ: far enough for the log-loss of separable classes to have fallen a long way."""
_LEAST_SHARE = 0.3
"""Of the starting distance, shown along each axis even when the start lies on the other."""
_LEAST_OVERSHOOT = 0.35
"""Of the starting error, shown beyond the minimum, so that it never sits on the frame."""


@dataclass(frozen=True)
class Box:
    low: tuple[float, ...]
    high: tuple[float, ...]

    @classmethod
    def of(cls, low: Array, high: Array) -> "Box":
        return cls(tuple(low.tolist()), tuple(high.tolist()))

    @classmethod
    def around(cls, points: Array, margin: float) -> "Box":
        points = np.nan_to_num(points).clip(-HUGE, HUGE)
        low, high = points.min(axis=0), points.max(axis=0)
        room = np.maximum(margin * (high - low), _NARROWEST * np.abs(high) + LEAST_SIDE)
        return cls.of(low - room, high + room)

    @property
    def sides(self) -> Array:
        return np.subtract(self.high, self.low)

    def holds(self, point: Array) -> bool:
        return bool(((point >= self.low) & (point <= self.high)).all())

    def axes(self, count: int) -> list[Array]:
        return list(np.linspace(self.low, self.high, count).T)

    def widened(self, aspect: float) -> "Box":
        width, height = self.sides
        extra = (np.array([max(width, height * aspect), max(height, width / aspect)]) - self.sides) / 2
        return Box.of(self.low - extra, self.high + extra)


class Plane:
    """θ = origin + position·basis. With over two parameters it passes through the minimiser."""

    def __init__(
        self, objective: Objective, start: Array, pair: tuple[int, int] | None, keeps_angles: bool = False
    ) -> None:
        self.objective, self._keeps_angles = objective, keeps_angles
        centre, dimension = objective.nearest_centre(start), objective.dimension
        self.shape = objective.shape_at(centre)
        self.is_slice = dimension > 2
        self.pair = pair or (None if self.shape else (0, 1))
        self.origin, self.basis = np.zeros_like(start), np.eye(dimension, min(dimension, 2)).T
        if self.is_slice:
            self.origin = np.where(np.isfinite(centre), centre, start)
            if self.pair:
                self.basis = np.equal.outer(self.pair, np.arange(dimension)).astype(np.float64)
                self.origin[list(self.pair)] = 0
            elif self.shape:
                flattest = max(int(np.flatnonzero(self.shape.curved).max(initial=0)), 1)
                self.basis = self.shape.vectors[:, [0, flattest]].T
        self.centre = self.position(centre)
        self.start = self.position(start)

    def position(self, theta: Array) -> Array:
        return (theta - self.origin) @ self.basis.T if self.is_slice else theta

    def direction(self, vector: Array) -> Array:
        return vector @ self.basis.T

    def cost(self, positions: Array) -> Array:
        return in_blocks(lambda some: self.objective.cost(self.origin + some @ self.basis), positions, len(self.origin))

    def principal_axes(self) -> tuple[Array, Array] | None:
        """The curvatures within the plane, largest first, and their directions as rows."""
        shape = self.shape
        if shape is None:
            return None
        if not self.is_slice:
            return shape.eigenvalues, shape.vectors.T
        within = self.basis @ shape.vectors
        if not self.pair:
            return shape.eigenvalues[np.abs(within).argmax(axis=1)], np.eye(2)
        if not shape.has_minimum:
            values, vectors = np.linalg.eigh(within * shape.eigenvalues @ within.T)
            return values[::-1], vectors.T[::-1]
        values, vectors = singular_pairs(upper_triangle(np.sqrt(shape.eigenvalues)[:, None] * within.T))
        return values**2, vectors.T

    def framed(self, box: Box, aspect: float | None) -> tuple[Box, bool]:
        """The box to draw in a plot of this shape, and whether its axes should have equal scales."""
        if len(self.start) == 1:
            return box, False
        axes = self.principal_axes()
        round_enough = axes is not None and 0 < axes[0][0] <= _ROUND_ENOUGH * axes[0][1]
        # A window that already has the plot's shape was widened by an earlier answer.
        shaped = aspect is not None and np.isclose(box.sides[0], aspect * box.sides[1], atol=0)
        equal = bool(
            round_enough or shaped or self._keeps_angles or box.sides.max() <= _SQUARE_ENOUGH * box.sides.min()
        )
        return (box.widened(aspect) if equal and aspect else box), equal

    def natural_box(self, terrain: Objective | None) -> Box:
        """Holds the start and the stationary points that matter to it."""
        axes = self.principal_axes()
        if axes is not None and np.isfinite(self.centre).all():
            return self._box_round_centre(*axes)
        reach = max(_LEAST_REACH, _BEYOND_START * float(np.abs(self.start).max()))
        if axes is not None and not self.objective.quadratic and axes[0].min() > 0:
            corners = _SEPARATED * axes[1] / np.sqrt(axes[0])[:, None]
            return Box.around(np.vstack([self.start + corners, self.start - corners]), 0)
        corners = np.array([[-reach], [reach]]) * np.ones(len(self.start))
        if terrain:
            # In powers of two, so that the search is still cached when the start moves a little.
            wide = Box.around(np.sign(corners) * 2.0 ** np.ceil(np.log2(_SEARCHED * reach)), 0)
            found = landmarks(terrain, wide).theta
            if not 0 < len(found) <= _FEW_POINTS:
                found = terrain.nearest_stationary(self.start[None], np.array([reach])).theta
            if reach < np.abs(found).max() < _OUT_OF_SIGHT * reach:
                return Box.around(np.vstack([self.start + corners / 3, found]), margin=0.25)
        return Box.around(corners, 0)

    def _box_round_centre(self, values: Array, directions: Array) -> Box:
        """Holds every converging run from this start, whatever its η, so that the axes can hold still."""
        errors = directions @ (self.start - self.centre)
        steepest = np.abs(values).max() or 1.0
        radius = float(length(errors * np.sqrt(np.abs(values) / steepest))) or max(
            1.0, 0.1 * float(length(self.centre))
        )
        errors = np.copysign(np.maximum(np.abs(errors), _LEAST_SHARE * radius), errors)
        overshoot = np.maximum(2 * values / steepest - 1, _LEAST_OVERSHOOT)
        if values.min() < 0:
            errors, overshoot = np.full_like(errors, _BEYOND_START * np.abs(errors).max()), np.ones_like(errors)
        corners = np.stack(np.meshgrid(*np.column_stack([errors, -overshoot * errors])), axis=-1)
        return Box.around(
            self.centre + corners.reshape(-1, len(values)) @ directions, margin=0.12 if len(values) > 1 else 0.3
        )


@lru_cache(maxsize=64)
def landmarks(terrain: Objective, box: Box) -> Landmarks:
    return stationary_points(terrain, np.array(box.low), np.array(box.high))
