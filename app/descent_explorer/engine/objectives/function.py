"""A cost that is known only by calling it, at one point at a time."""

import math
from collections.abc import Callable
from functools import cached_property, lru_cache
from time import perf_counter
from typing import Any, TypeVar

import numpy as np

from descent_explorer.engine.arrays import EPS, Array
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.progress import checkpoint

Result = TypeVar("Result")

_OPERATION_SECONDS = 3e-9
"""What one unit of `Objective.size` stands for."""
_WORTH_REMEMBERING = 50e-6
"""Seconds. A slower call is not repeated at the same point; for a quicker one, looking it up would cost as much."""
_REMEMBERED_NUMBERS = 2**20
_POINTS_BETWEEN_CHECKPOINTS = 256
_ROUNDINGS = 4
"""Two costs that differ by no more than this many roundings are equal."""
_WIDEST = 0.01
"""Of a parameter's own size: a wider difference would no longer measure a slope."""


class Function(Objective):
    """`cost` and `gradient` take a flat array that they may change. Where they raise, the cost is not defined.

    Without `gradient`, slopes are measured by central differences. `precision` is that of the function's own floats.
    """

    calls = 4

    def __init__(
        self,
        cost: Callable[[Array], float],
        gradient: Callable[[Array], Array] | None,
        start: Array,
        precision: float = EPS,
    ) -> None:
        self.dimension, self.start, self.precision = len(start), start, precision
        self.has_gradient = gradient is not None
        self.fresh_cost = cost
        self.cost_seconds = _seconds(cost, start)
        seconds = _seconds(gradient, start) if gradient else 2 * self.dimension * self.cost_seconds
        # To a power of four, so that the same call does the same work from one time to the next.
        self.size = 4 ** round(math.log(max(seconds, self.cost_seconds) / _OPERATION_SECONDS + 1, 4))
        self._cost_at = self._remembered(cost, self.cost_seconds)
        self._gradient_at = self._remembered(gradient or self._measured_gradient, seconds)

    @cached_property
    def without_gradient(self) -> "Function":
        return type(self)(self.fresh_cost, None, self.start, self.precision)

    def cost(self, theta: Array) -> Array:
        return np.array(_at_each(self._cost_at, theta, math.nan)).reshape(theta.shape[:-1])

    def gradient(self, theta: Array) -> Array:
        if theta.ndim > 1:
            return np.array(_at_each(self._gradient_at, theta, np.full(self.dimension, np.nan))).reshape(theta.shape)
        try:
            return self._gradient_at(theta.copy())
        except Exception:
            return np.full(self.dimension, np.nan)

    def error_at(self, theta: Array) -> Exception | None:
        """What the functions raise at this point."""
        try:
            self._cost_at(theta.copy())
            self._gradient_at(theta.copy())
        except Exception as error:
            return error
        return None

    def widths(self, theta: Array) -> Array:
        """How far to look on each side of θ to measure each slope."""
        return self._share * (np.abs(theta) + self._typical)

    @cached_property
    def _typical(self) -> Array:
        """A length for each parameter, for when it passes through zero."""
        return np.where(self.start == 0, 1, np.minimum(np.abs(self.start), 1))

    @cached_property
    def _share(self) -> float:
        """The width that balances rounding against curvature; wider if the cost is mostly a large constant."""
        share, here = self.precision ** (1 / 3), self.fresh_cost(self.start.copy())
        # Unequal signs and sizes, so that the changes do not cancel.
        direction = np.cos(np.arange(self.dimension)) * (np.abs(self.start) + self._typical)
        while 10 * share <= _WIDEST:
            change = self.cost(self.start + share * np.array([direction, -direction])) - here
            if not np.abs(change).max() < math.sqrt(self.precision) * abs(here):
                break
            share *= 10
        return float(share)

    def _measured_gradient(self, theta: Array) -> Array:
        """A difference that is all rounding counts as zero, so that a run can come to rest."""
        slopes, cost, noise = [], self.fresh_cost, _ROUNDINGS * self.precision
        for index, (value, width) in enumerate(zip(theta.tolist(), self.widths(theta).tolist(), strict=True)):
            up, down = theta.copy(), theta.copy()
            up[index], down[index] = value + width, value - width
            above, below = cost(up), cost(down)
            slopes.append(0.0 if abs(above - below) < noise * abs(above) else (above - below) / (2 * width))
        return np.array(slopes)

    def _remembered(self, call: Callable[[Array], Result], seconds: float) -> Callable[[Array], Result]:
        if seconds < _WORTH_REMEMBERING:
            return call
        by_bytes = lru_cache(_REMEMBERED_NUMBERS // (self.dimension + 16))(lambda key: call(np.frombuffer(key).copy()))
        return lambda theta: by_bytes(theta.tobytes())


def _seconds(call: Callable[[Array], Any], start: Array) -> float:
    """The quickest of a few calls, as the first may warm something up."""
    times: list[float] = []
    while len(times) < 2 or (len(times) < 5 and min(times) < _WORTH_REMEMBERING):
        began = perf_counter()
        call(start.copy())
        times.append(perf_counter() - began)
    return min(times)


def _at_each(call: Callable[[Array], Result], theta: Array, undefined: Result) -> list[Result]:
    """A point that is not finite is never passed on."""
    points = np.array(theta.reshape(-1, theta.shape[-1]))
    finite = np.array(np.isfinite(points).all(axis=1))
    results: list[Result] = []
    for point, is_finite in zip(points, finite.tolist(), strict=True):
        if not len(results) % _POINTS_BETWEEN_CHECKPOINTS:
            checkpoint()
        try:
            results.append(call(point) if is_finite else undefined)
        except Exception:
            results.append(undefined)
    return results
