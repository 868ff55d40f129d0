"""One look at a stretch of some runs, at which the fate of each may be settled."""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from descent_explorer.engine.arrays import Array, Ints, Mask, length
from descent_explorer.engine.arrival import ARRIVAL, Target
from descent_explorer.engine.forecast.fates import Fates, Reason
from descent_explorer.engine.forecast.stretch import Stretch
from descent_explorer.engine.forecast.traps import Traps
from descent_explorer.engine.stationary import MINIMUM, Stationary

PATIENCE = 512
"""Steps. Most runs have arrived by then, which costs less to see than to infer."""
FAR = 1e3
"""Times the run's scale."""
_NEVER = 1e15
"""Steps: more than any machine will take."""
COUNTED = 2048
"""A run that is expected within this many steps is followed to its end, so that its count is exact."""


class Horizon(NamedTuple):
    """How far to look ahead."""

    steps: int
    run_steps: float
    """Over all runs together; those whose fate is known take no more."""
    may_follow_flow: bool
    """Which takes a hundred Hessians a run."""
    wants_counts: bool = True
    """If not, a run is left as soon as it is certain to arrive."""
    traps: Traps | None = None


@dataclass(frozen=True)
class Minima:
    """The stationary point near each run, and how the run's rule fares there at its present step."""

    goal: Stationary
    flattest: Array
    steepest: Array
    is_stable: Mask
    is_unstable: Mask
    """Neither holds for a rule that declares no limit."""

    @property
    def found(self) -> Mask:
        found: Mask = self.goal.kind == MINIMUM
        return found


class Look:
    def __init__(self, stretch: Stretch, runs: Ints, fates: Fates, horizon: Horizon, is_final: bool) -> None:
        self.stretch, self.plan, self.horizon, self.is_final = stretch, stretch.plan, horizon, is_final
        self._runs, self._fates = runs, fates
        self.rates = self.plan.rates * self.plan.schedule.shares(np.array(stretch.last))
        self.is_decaying = not self.plan.schedule.is_constant or self.plan.method.fades
        envelope = stretch.objective.envelope
        # Convexity promises nothing to a rule that divides by the curvature, where that can vanish.
        self.is_convex = bool(
            envelope and envelope.has_minimum and (stretch.objective.quadratic or not self.plan.method.is_scale_free)
        )

    @property
    def can_settle(self) -> bool:
        """Noise forbids it at a constant step. A convex cost is followed this far only if its noise fades."""
        return not self.plan.is_noisy or self.is_decaying or self.is_convex

    @property
    def open(self) -> Mask:
        return self._fates.is_open[self._runs]

    def only(self, wanted: Mask) -> "Look | None":
        """At the open runs among these, if there are any."""
        runs = np.flatnonzero(wanted & self.open)
        if len(runs) == len(wanted):
            return self
        return (
            Look(self.stretch.only(runs), self._runs[runs], self._fates, self.horizon, self.is_final)
            if len(runs)
            else None
        )

    def decide(self, holds: Mask, reason: Reason, goal: Stationary | None = None, **figures: Array | bool) -> None:
        if (holds := holds & self.open).any():
            chosen = {name: np.broadcast_to(values, holds.shape)[holds] for name, values in figures.items()}
            self._fates.looked[self._runs[holds]] = self.stretch.last
            self._fates.settle(self._runs[holds], reason, goal and goal.only(holds), **chosen)

    def is_thrown_to(self, points: Array) -> Mask:
        """They are far beyond the start and the minimum, and the run's cost has risen."""
        start, stretch = self.plan.start, self.stretch
        usual = np.fmax(stretch.scale, length(start - stretch.objective.nearest_centre(start)))
        is_thrown: Mask = (length(points - start) > FAR * usual) & stretch.is_above_start
        return is_thrown

    def settles(self, holds: Mask, minima: Minima, steps: Array) -> None:
        """These runs will arrive, at about these steps."""
        if self.is_decaying and (is_endless := holds & ~(steps < _NEVER)).any():
            self.decide(is_endless & self.is_thrown_to(self.stretch.end), Reason.THROWN)
        is_worth_waiting = (steps <= COUNTED) & self.horizon.wants_counts & (not self.is_final)
        self.decide(holds & ~is_worth_waiting, Reason.SETTLED, minima.goal, steps=steps)

    @cached_property
    def minima(self) -> Minima:
        return self.minima_near(self.stretch.centre)

    def minima_near(self, points: Array) -> Minima:
        objective, method = self.stretch.objective, self.plan.method
        goal = objective.nearest_stationary(points, np.linalg.norm(points - self.plan.start, axis=-1))
        values = objective.eigenvalues_at(goal.theta)
        flattest = np.where(values > 0, values, np.inf).min(axis=-1)
        load = self.rates * (1 if method.is_scale_free else np.nan_to_num(values[:, 0]))
        limit = np.ravel(method.resting_limit)
        if method.reach < np.inf:
            # Weight decay pulls θ off any minimum but zero, and the steps that hold it there never calm down.
            limit = np.where(length(goal.theta) > ARRIVAL * length(self.plan.start), 0, limit)
        return Minima(goal, np.where(flattest < np.inf, flattest, 0), values[:, 0], load < limit, load >= limit)

    def remoteness(self, points: Array, goal: Stationary) -> Array:
        return Target(self.plan.start, goal.theta, self.plan.readout).remoteness(points - goal.theta)
