"""One run of a network, read from its log and its last point."""

from functools import cached_property

import numpy as np

from descent_explorer.analysis.network.log import TrainingLog, is_scaled, log_of, sharpness
from descent_explorer.analysis.network.signs import leaves_pattern
from descent_explorer.engine.arrays import Array
from descent_explorer.engine.loop import Loop
from descent_explorer.engine.objectives.network.objective import Network
from descent_explorer.engine.runs import StoppedBy

_LATE = 0.9
"""From this share of the run on."""
_MIDDLE = (0.4, 0.6)
_OFTEN = 1 / 3  # of the late readings: more than the odd spike
# Costs are compared with that of the best constant, so that these shares hold for any data.
_GOOD_FIT = 0.1  # an R² of 0.9
_NOTHING_LEARNT = 0.95  # a random start can do this well
_LARGE_SWING = 0.1  # enough to undo a good fit
_CLEAR_RISE = 0.05  # more than mini-batches shake a sound run
# These are ratios of two costs.
_FALLING = 0.95  # a smaller fall does not show on the chart
_FALLING_FAST = 0.7  # too quick to be crossing a plateau
_SWOLLEN = 1.25  # more than a few held-out rows vary by chance
_BLOWN_UP = 1e4  # a run that is thrown less far often comes back
# These are curvatures over their limit.
_ON_THE_EDGE = (0.85, 1.5)  # the curvature hovers there: below it after each jolt, above it before
_TOUCHING = 0.99  # on the limit, within the error of the estimate


class Training:
    def __init__(self, network: Network, runs: Loop, run: int, earlier: TrainingLog | None) -> None:
        """`earlier` is the log of the pieces before this one."""
        self.network, self.plan, self.end = network, runs.plan, int(runs.ends[run])
        self.rate, self.start = float(self.plan.rates[run]), self.plan.start[run]
        self.theta = runs.thetas(runs.ends)[run]
        self.cost = float(runs.ends_points.cost[1, run])
        self.is_paused = runs.bookmark() is not None
        self._has_overflowed = runs.stopped_by[run] is StoppedBy.OVERFLOW
        log = log_of(network, runs, run)
        self.log = earlier.then(log, runs.first) if earlier else log

    @cached_property
    def sharpness(self) -> float:
        """λmax at the last point of the whole run."""
        if self.is_paused:
            return np.nan
        curvatures = self.log.curvatures
        if not is_scaled(self.plan) and self.end in curvatures.step:
            return float(curvatures.value[-1])
        return float(sharpness(self.network, self.theta[None])[0])

    def _typical(self, costs: Array, since: float, until: float = 1) -> float:
        """The median between two shares of the run, which ignores spikes."""
        steps = self.log.costs.step
        last = int(np.searchsorted(steps, until * self.end, "right"))
        return float(np.median(costs[min(int(np.searchsorted(steps, since * self.end)), last - 1) : last]))

    @cached_property
    def late_cost(self) -> float:
        return self._typical(self.log.costs.training, _LATE)

    def share_of(self, cost: float) -> float:
        """Over the cost of a model that ignores the inputs; for a constant target, over the first cost."""
        return float(np.float64(cost) / self._scale)

    @property
    def unexplained(self) -> float:
        return self.share_of(self.late_cost)

    @property
    def _scale(self) -> float:
        return self.network.constant_cost or float(self.log.costs.training[0])

    @property
    def fits(self) -> bool:
        return self.late_cost <= _GOOD_FIT * self._scale

    @property
    def has_learnt(self) -> bool:
        return self.unexplained < _NOTHING_LEARNT

    @property
    def is_poor(self) -> bool:
        return not self.fits and (not self.has_learnt or self.misses_pattern)

    @cached_property
    def misses_pattern(self) -> bool:
        """What is left of the cost is more than noise."""
        return not self.fits and leaves_pattern(self.network, self.theta)

    @cached_property
    def fall(self) -> float:
        """The late cost over that of the middle of the run."""
        return float(np.float64(self.late_cost) / self._typical(self.log.costs.training, *_MIDDLE))

    @property
    def is_falling(self) -> bool:
        return self.fall < _FALLING

    @property
    def is_falling_fast(self) -> bool:
        return self.fall < _FALLING_FAST

    @property
    def needs_more_steps(self) -> bool:
        """They would teach it more than its rows by heart."""
        is_still_gaining = self.plan.held_out_cost and self.log.costs.step[self.best_reading] >= _LATE * self.end
        return not self.fits and self.is_falling and (self.is_poor or bool(is_still_gaining))

    @cached_property
    def _late_loads(self) -> Array:
        """The curvature over its limit, in the second half."""
        curvatures = self.log.curvatures
        loads = (curvatures.value / curvatures.limit)[2 * curvatures.step >= self.end]
        return np.array(loads[np.isfinite(loads)])

    @cached_property
    def load(self) -> float:
        return float(np.median(self._late_loads)) if len(self._late_loads) else np.nan

    @property
    def is_at_edge(self) -> bool:
        return _ON_THE_EDGE[0] <= self.load <= _ON_THE_EDGE[1] and bool(self._late_loads.max() >= _TOUCHING)

    @cached_property
    def has_blown_up(self) -> bool:
        """Or is bound to: past its limit, the cost climbs at every reading."""
        costs = self.log.costs.training
        late = costs[2 * self.log.costs.step >= self.end]
        climbs = self.load > 1 and len(late) > 2 and bool((np.diff(late) > 0).all()) and self.cost > costs[0]
        return self._has_overflowed or climbs or self.cost > _BLOWN_UP * max(costs[0], self._scale)

    @cached_property
    def is_unsettled(self) -> bool:
        """It keeps being thrown well above the cost that it had reached, or bounces on the spot at a poor fit."""
        costs = self.log.costs.training
        is_late, lowest = 2 * self.log.costs.step >= self.end, np.minimum.accumulate(costs)
        is_thrown = (costs > _SWOLLEN * lowest) & (costs - lowest > _LARGE_SWING * self._scale)
        is_restless = bool((np.diff(costs[is_late]) > _CLEAR_RISE * self._scale).any())
        bounces = self.load >= _TOUCHING and not self.is_falling and self.misses_pattern and not self.has_learnt
        return (is_restless and bool(is_thrown[is_late].mean() > _OFTEN)) or bounces

    @property
    def peak(self) -> float:
        """The highest cost, over the first."""
        return float(self.log.costs.training.max() / self.log.costs.training[0])

    @cached_property
    def best_reading(self) -> int:
        """The one with the lowest validation cost."""
        return int(np.nan_to_num(self.log.costs.validation, nan=np.inf).argmin())

    @cached_property
    def over_fits(self) -> bool:
        """The held-out rows have got clearly worse while the training rows got better."""
        costs, best = self.log.costs, self.best_reading
        lowest, late = costs.validation[best], self._typical(costs.validation, _LATE)
        is_worse = late > _SWOLLEN * lowest and late - lowest > _CLEAR_RISE * self._scale
        return bool(is_worse and self.late_cost < _FALLING * costs.training[best])
