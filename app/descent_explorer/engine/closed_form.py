"""Plain descent on a quadratic cost, where step 10¹² costs what step 10 does."""

from collections.abc import Callable
from functools import cached_property

import numpy as np

from descent_explorer.engine.arrays import UNDERFLOWING_LOG, Array, Ints, Mask, first_true, length
from descent_explorer.engine.objectives.quadratic import Quadratic
from descent_explorer.engine.runs import Plan, Points, Runs, StoppedBy, stalls
from descent_explorer.engine.theory import snap
from descent_explorer.progress import checkpoint

_BLOCK_NUMBERS = 2**15  # few enough to stay in the processor's cache
_BISECTED_NUMBERS = 2**9  # so few cost little more than NumPy's calls do
_NEVER = 2**62  # a step that no run gets to, and that an integer can still hold
_COUNTABLE = 2.0**53
"""Past it, a float cannot tell one step from the next."""
# Every early step, then one every 6%: a stopping rule holds, once met, for longer than that.
_SEARCH_GRID = np.unique(np.concatenate([np.arange(64), np.geomspace(64, 1e12, 400)]).astype(np.int64))
_SLACK = 1e-9
"""Of a bound on a count: far more than its logarithms lose, so that rounding cannot put the count outside it."""
_FEWEST_AT_ONCE, _MOST_PARTS = 16, 256
"""Steps that a search tries in one go. With fewer, NumPy's calls take all the time; with more, the arithmetic does."""


class ClosedForm(Runs):
    """Along each eigenvector the error is (1 − ηλ)ᵏ times the first."""

    def __init__(self, plan: Plan, objective: Quadratic) -> None:
        self.plan = plan
        self._objective = objective
        s = snap(plan.rates[:, None] * objective.eigenvalues, objective.tolerance)
        self._flips = s > 1
        self._first = objective.modes(plan.start)
        # A mode that starts at zero stays there, whatever its factor.
        log_factor = np.log1p(np.maximum(s - 2.0, -s))
        self._log_factor: Array = np.minimum(np.maximum(log_factor, -UNDERFLOWING_LOG), UNDERFLOWING_LOG) * (
            self._first != 0
        )
        self.goal = objective.nearest_stationary(plan.start, plan.rates)
        self.ends = np.full(len(plan.rates), plan.steps, dtype=np.int64)
        self.stopped_by = [StoppedBy.STEPS] * len(plan.rates)
        self._apply_stops()
        self._name_underflows()

    def _growth(self, steps: Ints) -> tuple[Array, Mask]:
        """ln|1 − ηλ|ᵏ, and where the power is negative."""
        return self._log_factor * steps[..., None], (steps & 1 == 1)[..., None] & self._flips

    def _sizes(self, steps: Ints) -> Array:
        """The modes, up to their signs."""
        return np.exp(self._log_factor * steps[..., None]) * self._first

    def at(self, steps: Ints) -> Points:
        objective, start = self._objective, self.plan.start
        growth, negative = self._growth(steps)
        power, change = np.exp(growth), np.expm1(growth)
        np.negative(power, out=power, where=negative)
        np.subtract(power, 1, out=change, where=negative)
        modes, moved = power * self._first, change * self._first
        # Each coordinate is measured from the start or from the goal, whichever cancels less.
        basis = objective.vectors.T
        theta = start + _times(moved, basis)
        if objective.slope is None:
            from_goal = _times(np.abs(modes) - np.abs(moved), np.abs(basis)) < np.abs(start) - np.abs(self.goal.theta)
            theta = np.where(from_goal & (steps > 0)[..., None], self.goal.theta + _times(modes, basis), theta)
        else:
            theta -= (steps * self.plan.rates)[..., None] * objective.slope
        excess = objective.excess(modes)
        cost, distance = objective.cost_from(theta, excess), length(modes)
        if objective.slope is not None:
            excess = distance = np.full_like(cost, np.nan)
        return Points(theta, cost, objective.gradient_norm(modes), excess, distance, modes)

    def moves(self, steps: Ints) -> Array:
        growth, negative = self._growth(steps)
        modes = np.where(negative, -1, 1) * np.exp(growth) * self._first
        return -self.plan.rates[:, None] * self._objective.gradient_of(modes)

    def _remoteness(self, modes: Array) -> Array:
        return self.target.remoteness(modes, self._objective.vectors.T)

    @cached_property
    def stationary(self) -> Mask:
        return self._has_arrived(self.ends) & (self._objective.slope is None)

    @cached_property
    def arrivals(self) -> Ints:
        return np.where(self.needed <= self.ends, self.needed, -1).astype(np.int64)

    @cached_property
    def needed(self) -> Array:
        """The step at which each run would arrive if nothing stopped it; infinity for never."""
        if not self._objective.has_minimum:
            return np.full(len(self.ends), np.inf)
        # No sooner than its slowest mode would alone, and no later than when each is within its share of the room.
        dimension = self._objective.dimension
        alone = np.log(self._remoteness(self._first * np.eye(dimension)[:, None])).T
        shrinking = np.abs(np.minimum(self._log_factor, 0))
        # `fmax` passes over the 0/0 of a mode that does not move and need not.
        soonest: Array = np.ceil(np.fmax.reduce(alone / shrinking, axis=-1, initial=0) * (1 - _SLACK))
        has_arrived = self._has_arrived(np.minimum(soonest, _COUNTABLE).astype(np.int64)) | (soonest > _COUNTABLE)
        if has_arrived.all():
            return soonest
        latest = np.fmax.reduce((alone + np.log(dimension)) / shrinking, axis=-1, initial=0) * (1 + _SLACK) + 2
        is_sought = ~has_arrived & (latest < _COUNTABLE)
        low, high = np.where(is_sought, [soonest, latest], 0).astype(np.int64)
        unsought = np.where(has_arrived | (latest < np.inf), soonest, np.inf)
        return np.where(is_sought, self._bisect(self._has_arrived, low, high), unsought)

    def _has_arrived(self, steps: Ints) -> Mask:
        return self._remoteness(self._sizes(steps)) <= 1

    def _apply_stops(self) -> None:
        plan = self.plan
        if plan.until_reached is not None:
            self._stop(
                StoppedBy.REACHED, np.maximum(np.minimum(self.needed, _NEVER).astype(np.int64), plan.until_reached)
            )
        if plan.relative_decrease is not None:
            self._stop(StoppedBy.RELATIVE_DECREASE, self._first_step(self._stalls, plan.steps))
        if (small := plan.gradient_norm) is not None:
            gradient_norm = self._objective.gradient_norm
            self._stop(
                StoppedBy.GRADIENT_NORM, self._first_step(lambda k: gradient_norm(self._sizes(k)) < small, plan.steps)
            )
        may_overflow = self._objective.slope is not None or self._log_factor.max() > 0
        if may_overflow and not self.ends_points.finite.all():
            del self.ends_points
            broken = self._first_step(lambda steps: ~self.at(steps).finite, plan.steps)
            self._stop(StoppedBy.OVERFLOW, np.where(broken <= self.ends, np.maximum(broken - 1, 0), _NEVER))

    def _stalls(self, steps: Ints) -> Mask:
        before = self.at(np.maximum(steps - 1, 0))
        if self._objective.slope is None and before.modes is not None:
            shrink = np.expm1(2 * self._log_factor)
            change = (0.5 * self._objective.eigenvalues * shrink * before.modes**2).sum(axis=-1)
        else:
            change = self.at(steps).cost - before.cost
        return (steps > 0) & before.finite & stalls(change, before.cost, self.plan.relative_decrease or 0)

    def _stop(self, reason: StoppedBy, steps: Ints) -> None:
        for run in np.flatnonzero(steps <= self.ends):
            self.stopped_by[run] = reason
        self.ends = np.minimum(self.ends, steps)

    def _first_step(self, holds: Callable[[Ints], Mask], limit: int) -> Ints:
        """For each run the first step up to `limit` at which a condition holds, or _NEVER."""
        grid = np.append(_SEARCH_GRID[limit > _SEARCH_GRID], limit)
        # A stretch at a time, which bounds the memory of a wide sweep and ends early when every run has met it.
        stretch, results = max(_BLOCK_NUMBERS // self._first.size, _FEWEST_AT_ONCE), []
        for first in range(0, len(grid), stretch):
            checkpoint()
            results.append(holds(grid[first : first + stretch, None]))
            if results[-1].any(axis=0).all():
                break
        index = first_true(np.vstack(results))
        missed = index == len(grid)
        high = grid[np.minimum(index, len(grid) - 1)]
        low = np.where(missed | (index == 0), high - 1, grid[index - 1])
        return np.where(missed, _NEVER, self._bisect(holds, low, high))

    def _bisect(self, holds: Callable[[Ints], Mask], low: Ints, high: Ints) -> Ints:
        """The first step after `low` at which a condition holds, given that it does at `high`."""
        runs, most_parts = (
            np.arange(len(high)),
            min(max(_BISECTED_NUMBERS // self._first.size, _FEWEST_AT_ONCE), _MOST_PARTS),
        )
        while (widest := int((high - low).max())) > 1:
            parts = min(most_parts, widest)
            inner = np.vstack([low, low - (low - high) * np.arange(1, parts + 1)[:, None] // parts])
            index = np.minimum(first_true(holds(inner[1:])), parts - 1)
            low, high = inner[index, runs], inner[index + 1, runs]
        return high


def _times(points: Array, matrix: Array) -> Array:
    """One matrix product in place of a stack of tiny ones."""
    product: Array = points.reshape(-1, len(matrix)).dot(matrix)
    return product.reshape(points.shape)
