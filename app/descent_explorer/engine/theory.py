"""The exact fate of a fixed-step linear method on a quadratic cost.

Along an eigenvector, the error follows a linear recurrence that depends only on s = ηλ (and β). Everything here is in
terms of the *gap* 1 − ρ, which stays accurate where ρ itself rounds to 1.
"""

import math

import numpy as np

from descent_explorer.engine.arrays import Array, Mask
from descent_explorer.engine.arrival import ARRIVAL

Scalars = float | Array
_LOG_ERROR = 1e-14
"""Of a count. With ρ = 0.1 it is 6 exactly, and its logarithms' rounding must not make that 7."""
_SQUARABLE = 1e100
"""Well short of where a square overflows, and long past where the other terms matter."""
_PARTS, _ROUNDS = 64, 9
"""So many cuts of a range into so many parts pin down all 53 bits of a float."""


def snap(s: Array, tolerance: float, limit: Scalars = 2.0) -> Array:
    """An s = ηλ within a few roundings of 1, or of the limit, is on it."""
    for threshold in (1.0, limit):
        if np.count_nonzero(is_on_it := np.abs(s - threshold) <= tolerance * threshold):
            s = np.where(is_on_it, threshold, s)
    return s


def steps_needed(gap: Array) -> Array:
    """⌈ln 1e-6 / ln ρ⌉; NaN where ρ ≥ 1."""
    steps = math.log(ARRIVAL) / np.log1p(-np.minimum(gap, 1))
    return np.where(gap > 0, np.maximum(np.ceil(steps * (1 - _LOG_ERROR)), 1), np.nan)


class PlainTheory:
    """The error is multiplied by 1 − s at each step."""

    def limit(self, beta: Scalars) -> Scalars:
        """The s at which the method stops converging."""
        return 2.0

    def convex_limit(self, beta: Scalars) -> Scalars:
        """Under this ηL, it converges from any start on any convex cost whose curvature is at most L."""
        return 2.0

    def gap(self, s: Array, beta: Scalars) -> Array:
        return np.minimum(s, 2 - s)

    def overshoots(self, s: Array, beta: Scalars) -> Mask:
        return s > 1

    def best_rate(self, steep: Array, flat: Array, beta: Scalars) -> Array:
        return 2 / steep / (1 + flat / steep)

    def best_pair(self, steep: float, flat: float) -> tuple[float, float] | None:
        """The best η and β together."""
        return None


class MomentumTheory(PlainTheory):
    """The error's factors are the roots of z² − (1 + β − s)·z + β."""

    def limit(self, beta: Scalars) -> Scalars:
        return 2 * (1 + beta)

    def convex_limit(self, beta: Scalars) -> Scalars:
        return 2 * (1 - beta)

    def _polynomial(self, s: Array, beta: Scalars) -> tuple[Array, Array, Array]:
        """2 − the roots' sum, 1 − their product, and the polynomial's value at −1. Its value at 1 is always s."""
        return 1 - beta + s, 1 - beta + np.zeros_like(s), self.limit(beta) - s

    def _discriminant(self, s: Array, shifted: Array, damping: Array) -> Array:
        return np.where(s < 0.5, shifted**2 - 4 * s, (2 - shifted) ** 2 - 4 * (1 - damping))

    def gap(self, s: Array, beta: Scalars) -> Array:
        shifted, damping, at_minus_one = self._polynomial(s, beta)
        discriminant = self._discriminant(s, shifted, damping)
        spread = np.sqrt(np.abs(discriminant))

        def smaller_root(total: Array, times: Array) -> Array:
            return np.where(total > 0, 2 * times / (total + spread), (total - spread) / 2)

        real = np.minimum(smaller_root(shifted, s), smaller_root(4 - shifted, at_minus_one))
        gap = np.where(discriminant < 0, damping / (1 + np.sqrt(np.abs(1 - damping))), real)
        # Where the squares overflow, the larger root is the sum.
        return np.where(np.abs(s) > _SQUARABLE, -np.abs(shifted), gap)

    def overshoots(self, s: Array, beta: Scalars) -> Mask:
        shifted, damping, _ = self._polynomial(s, beta)
        return (self._discriminant(s, shifted, damping) < 0) | (shifted > 2) | ((s >= 1) & (np.asarray(beta) > 0))

    def best_rate(self, steep: Array, flat: Array, beta: Scalars) -> Array:
        # When a whole range of steps gives ρ = √β, a low one swings least.
        low_in_range = np.maximum(1 / steep, 2 * (1 - np.sqrt(beta)) ** 2 / flat)
        best: Array = np.minimum((1 + beta) * super().best_rate(steep, flat, beta), low_in_range)
        return best

    def best_pair(self, steep: float, flat: float) -> tuple[float, float]:
        ratio = math.sqrt(flat / steep)
        return 4 / steep / (1 + ratio) ** 2, ((1 - ratio) / (1 + ratio)) ** 2


class NesterovTheory(MomentumTheory):
    """The error's factors are the roots of z² − (1 + β)(1 − s)·z + β(1 − s)."""

    def limit(self, beta: Scalars) -> Scalars:
        return 2 * (1 + beta) / (1 + 2 * beta)

    def convex_limit(self, beta: Scalars) -> Scalars:
        return 1.0

    def _polynomial(self, s: Array, beta: Scalars) -> tuple[Array, Array, Array]:
        return 1 - beta + (1 + beta) * s, 1 - beta + beta * s, (1 + 2 * beta) * (self.limit(beta) - s)

    def best_rate(self, steep: Array, flat: Array, beta: Scalars) -> Array:
        # From s = 1 to the limit the steep direction's gap falls and the flat one's rises: find where they cross.
        ratio = flat / steep
        low, width = np.ones(np.broadcast(ratio, beta).shape), self.limit(beta) - 1
        for _ in range(_ROUNDS):
            width = width / _PARTS
            s = low + width * np.arange(1, _PARTS).reshape(-1, *[1] * low.ndim)
            low = low + width * (self.gap(s, beta) > self.gap(s * ratio, beta)).sum(axis=0)
        return low / steep

    def best_pair(self, steep: float, flat: float) -> tuple[float, float]:
        root = math.sqrt(3 * steep / flat + 1)
        return 4 / steep / (3 + flat / steep), 1 - 4 / (root + 2)
