"""A cost that is known only by calling it, at one point at a time."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import compress
from time import perf_counter
from typing import Any

import numpy as np

from descent_explorer.engine.arrays import EPS, Array
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.objectives.quadratic import Quadratic
from descent_explorer.progress import checkpoint

_OPERATION_SECONDS = 3e-9
"""What one unit of `Objective.size` stands for."""
_STEADY_SECONDS = 1e-3
"""A call that takes longer is timed well enough by two tries."""
_REMEMBERED_NUMBERS = 2**22  # 32 MB
_SECONDS_BETWEEN_CHECKPOINTS = 0.01  # so that an interruption feels immediate
_ROUNDINGS = 4
"""Two costs that differ by less than this many roundings are equal."""
_WIDEST = 0.01
"""Of a parameter's own size: a wider difference would no longer measure a slope."""
_ENTRY_NUMBERS = 16
"""A dictionary's entry takes about as much memory as so many numbers."""
_MOST_TIMINGS = 5
"""Of a quick function: one of so many is hardly ever disturbed."""


class _Calls:
    """One function, called on copies. Where it raises, the result is NaN; or ∞ on an overflow, as with NumPy."""

    def __init__(self, call: Callable[[Array], Any], shape: tuple[int, ...], seconds: float, dimension: int) -> None:
        self.call, self._shape = call, shape
        self._between_checkpoints = 1 + int(_SECONDS_BETWEEN_CHECKPOINTS / seconds)
        self._most_known = _REMEMBERED_NUMBERS // (dimension + _ENTRY_NUMBERS)
        self.known: dict[bytes, Array] | None = None

    def at(self, theta: Array) -> Array:
        try:
            result = np.array(self.call(theta.copy()), float)
        except Exception as error:
            result = np.full(self._shape, _value_of(error))
        if (known := self.known) is not None:
            if len(known) > self._most_known:
                known.clear()
            known[theta.tobytes()] = result
        return result

    def at_each(self, theta: Array) -> Array:
        """A point that is not finite is not passed on."""
        points = np.ascontiguousarray(theta.reshape(-1, theta.shape[-1]), dtype=np.float64)
        keys = points.view(f"V{points.itemsize * points.shape[1]}").ravel().tolist()
        known = {} if self.known is None else self.known
        if len(known) > self._most_known:
            known.clear()
        results, is_new = np.full((len(keys), *self._shape), np.nan), np.asarray(np.isfinite(points).all(axis=1))
        if not known.keys().isdisjoint(keys):
            is_known = np.fromiter(map(known.__contains__, keys), bool, len(keys))
            results[is_known] = list(map(known.get, compress(keys, is_known.tolist())))
            is_new &= ~is_known
        results[is_new] = new = self._results(points[is_new])
        known.update(zip(compress(keys, is_new.tolist()), new, strict=True))
        return results

    def _results(self, points: Array) -> Array:
        results, call = np.empty((len(points), *self._shape)), self.call
        for first in range(0, len(points), self._between_checkpoints):
            checkpoint()
            for index, point in enumerate(points[first : first + self._between_checkpoints], first):
                try:
                    results[index] = call(point)
                except Exception as error:
                    results[index] = _value_of(error)
        return results


def _value_of(error: Exception) -> float:
    return math.inf if isinstance(error, OverflowError) else math.nan


class Function(Objective):
    """`cost` and `gradient` take a flat array that they may change. Where they raise, the cost is not defined.

    Without `gradient`, slopes are measured by central differences. `precision` is that of the function's own floats.
    """

    calls = 8

    def __init__(
        self,
        cost: Callable[[Array], float],
        gradient: Callable[[Array], Any] | None,
        start: Array,
        precision: float = EPS,
    ) -> None:
        self.dimension, self.start, self.precision = len(start), start, precision
        self.has_gradient = gradient is not None
        self.cost_seconds = _seconds(cost, start)
        seconds = _seconds(gradient, start) if gradient else 2 * self.dimension * self.cost_seconds
        # To a power of four, so that the same call mostly does the same work from one time to the next.
        self.size = 4 ** round(math.log(max(seconds, self.cost_seconds) / _OPERATION_SECONDS + 1, 4))
        self._costs = _Calls(cost, (), self.cost_seconds, self.dimension)
        self._gradients = _Calls(gradient or self._measured, start.shape, seconds, self.dimension)

    @cached_property
    def without_gradient(self) -> "Function":
        return type(self)(self._costs.call, None, self.start, self.precision)

    @contextmanager
    def remembering(self) -> Iterator[None]:
        """Meanwhile, the points that the loop met are not evaluated again. Later, the function may have changed."""
        self._costs.known, self._gradients.known = {}, {}
        try:
            yield
        finally:
            self._costs.known = self._gradients.known = None

    def cost(self, theta: Array) -> Array:
        return self._costs.at_each(theta).reshape(theta.shape[:-1])

    def gradient(self, theta: Array) -> Array:
        return self._gradients.at(theta) if theta.ndim == 1 else self._gradients.at_each(theta).reshape(theta.shape)

    def shape_at(self, centre: Array) -> Quadratic | None:
        if not np.isfinite(centre).all():
            return None
        values, vectors = self.curvatures(centre)
        # A smaller curvature is lost in the error of its measurement.
        is_round = values[-1] > self.precision ** (3 / 4) * values[0] > 0
        return Quadratic(values, vectors, centre, float(self.cost(centre))) if is_round else None

    def error_at(self, theta: Array) -> Exception | None:
        """What the functions raise at this point."""
        try:
            self._costs.call(theta.copy())
            self._gradients.call(theta.copy())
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
        share, here = self.precision ** (1 / 3), float(self.cost(self.start))
        # Unequal signs and sizes, so that the changes do not cancel.
        direction = np.cos(np.arange(self.dimension)) * (np.abs(self.start) + self._typical)
        while 10 * share <= _WIDEST:
            change = self.cost(self.start + share * np.array([direction, -direction])) - here
            if not np.abs(change).max() < math.sqrt(self.precision) * abs(here):
                break
            share *= 10
        return float(share)

    def _measured(self, theta: Array) -> Array:
        """A difference that is all rounding counts as zero, so that a run can come to rest."""
        slopes, cost, share, noise = [], self._costs.call, self._share, _ROUNDINGS * self.precision
        for index, (value, typical) in enumerate(zip(theta.tolist(), self._typical.tolist(), strict=True)):
            up, down, width = theta.copy(), theta.copy(), share * (abs(value) + typical)
            up[index], down[index] = value + width, value - width
            above, below = cost(up), cost(down)
            slopes.append(0.0 if abs(above - below) < noise * abs(above) else (above - below) / (2 * width))
        return np.array(slopes)


def _seconds(call: Callable[[Array], Any], start: Array) -> float:
    """The quickest of a few calls, as the first may warm something up."""
    times: list[float] = []
    while len(times) < 2 or (len(times) < _MOST_TIMINGS and min(times) < _STEADY_SECONDS):
        began = perf_counter()
        call(start.copy())
        times.append(perf_counter() - began)
    return max(min(times), _OPERATION_SECONDS)
