"""What a set of runs is asked to do, and what it gives back, however it is computed."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum, auto
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from descent_explorer.engine.arrays import UNDERFLOWING, Array, Ints, Mask
from descent_explorer.engine.arrival import Readout, Target
from descent_explorer.engine.batches import Batches
from descent_explorer.engine.gradients import GradientNoise
from descent_explorer.engine.optimizers.base import Method
from descent_explorer.engine.schedules import RateSchedule
from descent_explorer.engine.stationary import MINIMUM, Stationary


class StoppedBy(StrEnum):
    STEPS = auto()
    REACHED = auto()
    GRADIENT_NORM = auto()
    RELATIVE_DECREASE = auto()
    PATIENCE = auto()
    OVERFLOW = auto()
    UNDEFINED = auto()
    UNDERFLOW = auto()


@dataclass(frozen=True)
class Bookmark:
    """Where a single run paused: all that it needs to go on as if it had not."""

    step: int
    theta: Array
    state: Any
    lowest_held_out: float = np.inf
    lowest_step: int = 0
    """These two are what `patience` remembers."""


@dataclass(frozen=True)
class Plan:
    """Several runs at once: `rates` has shape (runs,) and `start` (runs, dimension)."""

    method: Method
    rates: Array
    start: Array
    steps: int
    schedule: RateSchedule
    batches: Batches | None = None
    asked_steps: int = 0
    """The steps that the request insists on. Where it leaves the length open, `steps` is larger, and only a bound."""
    until_reached: int | None = None
    """If set, a run ends once it has arrived, but not before this step."""
    gradient_norm: float | None = None
    relative_decrease: float | None = None
    patience: int | None = None
    held_out_cost: Callable[[Array], Array] | None = None
    readout: Readout | None = None
    noise: GradientNoise | None = None
    clip_norm: float | None = None
    watched: tuple[int, ...] = ()
    """Steps at which the rule's state is kept. With any, so is the gradient's length at every step."""
    resumes: Bookmark | None = None
    pause: int | None = None
    """With these, only the piece of a single run from that bookmark to this step is made."""

    @property
    def last(self) -> int:
        """The step at which the run, or its piece, ends unless a rule ends it sooner."""
        return self.steps if self.pause is None else self.pause

    def only(self, runs: Ints) -> "Plan":
        """The plan of some of its runs."""
        if len(runs) == len(self.rates):
            return self
        return replace(self, method=self.method.only(runs), rates=self.rates[runs], start=self.start[runs])

    def at_rates(self, rates: Array) -> "Plan":
        """A run for each of these, from its first start."""
        return replace(self, rates=rates, start=self.start[:1].repeat(len(rates), axis=0))

    @property
    def is_noisy(self) -> bool:
        """Its steps follow a random estimate of the gradient."""
        return self.batches is not None or self.noise is not None

    @property
    def is_steady(self) -> bool:
        """Its rule gets the same η and the true gradient at every step."""
        return self.schedule.is_constant and not self.is_noisy and self.clip_norm is None

    @cached_property
    def has_theorem(self) -> bool:
        """A fixed-step linear method on a quadratic cost."""
        return self.is_steady and self.method.theory is not None and self.method.objective.quadratic is not None

    @property
    def may_end_early(self) -> bool:
        """By a rule; any run may also overflow."""
        return self.until_reached is not None or any((self.gradient_norm, self.relative_decrease, self.patience))

    @property
    def has_closed_form(self) -> bool:
        return self.has_theorem and self.method.is_plain and self.patience is None


class Points(NamedTuple):
    """Some steps of each run, of shape (steps, runs)."""

    theta: Array
    cost: Array
    gradient_norm: Array
    excess: Array
    """The cost above that of the stationary point; NaN if there is none."""
    distance: Array
    """To the stationary point; NaN if there is none."""
    modes: Array | None = None
    """On a quadratic cost, the error along each eigenvector."""

    @property
    def finite(self) -> Mask:
        finite: Mask = np.isfinite(self.cost) & np.isfinite(self.gradient_norm) & np.isfinite(self.theta).all(axis=-1)
        return finite


def stalls(change: Array, previous_cost: Array, tolerance: float) -> Mask:
    """The rule `relative_decrease`. A cost that climbs has not stalled."""
    return np.abs(change) <= tolerance * np.abs(previous_cost)


class Runs(ABC):
    plan: Plan
    ends: Ints
    stopped_by: list[StoppedBy]
    goal: Stationary
    """The stationary point that each run ends nearest to."""

    @abstractmethod
    def at(self, steps: Ints) -> Points:
        """For steps of shape (count, runs) or (count, 1), none past its run's end."""

    @abstractmethod
    def moves(self, steps: Ints) -> Array:
        """θ at the next step minus θ at each of these."""

    @cached_property
    @abstractmethod
    def arrivals(self) -> Ints:
        """The first step at which each run is within the arrival radius; −1 for none."""

    def head_for(self, known: Stationary) -> None:  # noqa: B027 (a closed form knows its goal from the start)
        """Take these as the goals from which distances are measured."""

    def noise_radius(self, run: int) -> float:
        """With mini-batches, how far the run keeps from its goal at the end."""
        return np.nan

    @cached_property
    def ends_points(self) -> Points:
        """The first and the last point of each run."""
        return self.at(np.array([0 * self.ends, self.ends]))

    def along(self, steps: Ints) -> Points:
        """Of a single run. If these steps go from end to end, that spares working `ends_points` out."""
        points = self.at(steps[:, None])
        if len(steps) > 1 and steps[0] == 0 and steps[-1] == self.ends[0]:
            self.ends_points = Points._make(part if part is None else part[:: len(steps) - 1] for part in points)
        return points

    @cached_property
    def target(self) -> Target:
        return Target(self.plan.start, self.goal.theta, self.plan.readout)

    @cached_property
    @abstractmethod
    def stationary(self) -> Mask:
        """The run ends at its goal."""

    def _name_underflows(self) -> None:
        """A cost that falls to nothing by a steady share meets `relative_decrease` only when floats give out."""
        if self.plan.relative_decrease:
            before = np.abs(self.at(np.maximum(self.ends - 2, 0)[None]).cost[0])
            for run in np.flatnonzero((self.ends > 2) & (before < UNDERFLOWING)):
                if self.stopped_by[run] is StoppedBy.RELATIVE_DECREASE:
                    self.stopped_by[run] = StoppedBy.UNDERFLOW

    @cached_property
    def reached(self) -> Mask:
        reached: Mask = self.stationary & (self.goal.kind == MINIMUM)
        return reached

    @cached_property
    def has_minimizer(self) -> Mask:
        """The goal is a minimum; on a formula, one below the last point, as Newton can land on a higher one."""
        is_minimum: Mask = self.goal.kind == MINIMUM
        if self.plan.method.objective.envelope:
            return is_minimum
        excess, distance = self.ends_points.excess, self.ends_points.distance
        # Where a run blows up, rounding hides the slope of a valley, whose floor then passes for a minimum.
        is_sought = (excess[1] >= 0) & ((excess[0] >= 0) | (distance[1] <= distance[0]))
        known: Mask = is_minimum & (self.reached | is_sought)
        return known
