"""The signs that a stretch of steps shows. Each is an array with an entry for each run."""

from functools import cached_property

import numpy as np

from descent_explorer.engine.arrays import LAST_DIGITS, ROUNDING, Array, Ints, Mask, first_true, length
from descent_explorer.engine.arrival import Target
from descent_explorer.engine.loop import first_broken
from descent_explorer.engine.runs import Plan
from descent_explorer.engine.stationary import NONE, Stationary

_LONGEST_PERIOD = 16
"""Longer cycles live in ranges of η too narrow to hit, and are reported as bouncing."""
_LAST_PART = 4
"""A quarter of a stretch holds enough bounces to show their width."""
_PARTS = 6
"""So many come in falling order by chance once in 720 times."""
_CLOSED_CYCLE = 1e-8
"""A swing that fades misses its earlier self by more than this share of a step, unless η is as close to the limit."""
_WIDENING = 1.5
"""A steady swing, measured twice, differs by less."""
_TO_AND_FRO = 3
"""Times its box. A path that only bends, even into a half circle, is shorter."""
_SLOWING = 1e-3
"""A run whose last moves are this small beside the way that it has come is worth a search for its goal."""
_LAST_POINTS = 4
"""Enough for a zigzag to show both its sides twice."""
_READINGS = 8
"""Of the cost along a stretch. A rise that falls between them shows in the path's length."""
_LAST_BITS = 4
"""A move of so few units in the last place is rounding."""
_TRUE_MOVE = 1e-10
"""Of the run's own size: a thousand times what rounding, which also repeats itself, can make it swing."""
_LEVEL = 1e-14
"""Of the cost: a smaller rise is rounding."""


class Stretch:
    """The points of a plan's runs from step `first` on, of shape (steps + 1, runs, dimension)."""

    def __init__(self, plan: Plan, thetas: Array, first: int) -> None:
        self.plan, self.thetas, self.first = plan, thetas, first
        self.objective, self.last, self.end = plan.method.objective, first + len(thetas) - 1, thetas[-1]
        self._middle = len(thetas) // 2

    def only(self, runs: Ints) -> "Stretch":
        return self if len(runs) == len(self.end) else Stretch(self.plan.only(runs), self.thetas[:, runs], self.first)

    @cached_property
    def broken(self) -> tuple[Ints, Mask]:
        return first_broken(self.objective, self.thetas)

    @cached_property
    def travelled(self) -> Array:
        return length(self.end - self.plan.start)

    @cached_property
    def scale(self) -> Array:
        """What "far" is measured against."""
        return 1 + length(self.plan.start)

    @cached_property
    def swings(self) -> tuple[Array, Array]:
        """The size of the box that holds the first half of the points, and of that which holds the second."""
        earlier, later = self.thetas[: self._middle + 1], self.thetas[self._middle :]
        return length(np.ptp(earlier, axis=0)), length(np.ptp(later, axis=0))

    @property
    def widens(self) -> Mask:
        return self.swings[1] > _WIDENING * self.swings[0]

    def farthest(self, point: Array) -> tuple[Array, Array]:
        """The greatest distance from a point in the first half, and in the second."""
        distances = length(self.thetas - point)
        return distances[: self._middle].max(axis=0), distances[self._middle :].max(axis=0)

    def keeps_nearing(self, point: Array) -> Mask:
        """Each part of the stretch stays nearer to the point than the part before."""
        distances = length(self.thetas[len(self.thetas) % _PARTS :] - point)
        farthest = distances.reshape(_PARTS, -1, len(point)).max(axis=1)
        nears: Mask = (np.diff(farthest, axis=0) < 0).all(axis=0)
        return nears

    @cached_property
    def centre(self) -> Array:
        """The last point of a run that is slowing; of one that swings, the middle of its last swings."""
        middle: Array = self.thetas[-2 * _LONGEST_PERIOD :].mean(axis=0)
        return np.where(self.is_slowing[:, None], self.end, middle)

    @cached_property
    def is_slowing(self) -> Mask:
        return length(np.ptp(self.thetas[-_LAST_POINTS:], axis=0)) <= _SLOWING * self.travelled

    @property
    def is_returning(self) -> Mask:
        """Each of its last steps brings it nearer to its start."""
        distances = length(self.thetas[-_LAST_POINTS:] - self.plan.start)
        return np.asarray((np.diff(distances, axis=0) < 0).all(axis=0))

    def arrival(self, goal: Stationary) -> Array:
        """The step at which it is at this goal; NaN if it is not, within the stretch."""
        index = first_true(Target(self.plan.start, goal.theta, self.plan.readout).settles(self.thetas))
        return np.where((index < len(self.thetas) - 1) & (goal.kind != NONE), self.first + index, np.nan)

    @cached_property
    def is_motionless(self) -> Mask:
        """And gathers speed in no coordinate, as a run that is only just leaving a saddle does."""
        earlier, now = (np.abs(self.thetas[index] - self.thetas[index - 1]) for index in (self._middle, -1))
        hardly = LAST_DIGITS * (length(self.end) + self.travelled)
        if not (length(now) <= hardly).any():  # the last move alone tells, and is far quicker to read
            return np.zeros(len(now), dtype=bool)
        is_rounding = now <= _LAST_BITS * np.spacing(np.abs(self.end))
        motionless: Mask = (self.swings[1] <= hardly) & ((now <= earlier) | is_rounding).all(axis=-1)
        return motionless

    @cached_property
    def period(self) -> Ints:
        """Of the cycle on which it ends; 0 if it is on none."""
        periods = np.arange(2, min(_LONGEST_PERIOD, len(self.thetas) - 2) + 1)
        earlier = self.thetas[np.array([-2, -1]) - periods[:, None]]
        miss, move = length(self.thetas[-2:] - earlier).max(axis=1), length(self.end - self.thetas[-2])
        closes = (move > _TRUE_MOVE * length(self.end)) & (miss <= _CLOSED_CYCLE * move)
        return np.where(closes.any(axis=0), periods[closes.argmax(axis=0)], 0)

    @property
    def last_swing(self) -> Array:
        """The size of the box that holds its cycle, or else its last points. Earlier ones may be on their way in."""
        count = np.where(self.period > 0, self.period, max(len(self.thetas) // _LAST_PART, _LONGEST_PERIOD))
        newest_first = self.thetas[::-1][: count.max()]
        is_held = (np.arange(len(newest_first))[:, None] < count)[..., None]
        return length(np.ptp(np.where(is_held, newest_first, self.end), axis=0))

    @cached_property
    def is_restless(self) -> Mask:
        """It goes to and fro: its path is several times longer than the box that holds it."""
        restless: Mask = length(np.diff(self.thetas[self._middle :], axis=0)).sum(axis=0) > _TO_AND_FRO * self.swings[1]
        return restless

    @cached_property
    def is_descending(self) -> Mask:
        """Its cost falls from step to step at the end, and all along the way."""
        spread = np.linspace(0, len(self.thetas) - _LAST_POINTS - 1, _READINGS).astype(np.int64)
        costs = self.objective.cost(self.thetas[np.concatenate([spread, np.arange(-_LAST_POINTS, 0)])])
        descending: Mask = (np.diff(costs, axis=0) <= _LEVEL * np.abs(costs[1:])).all(axis=0) & ~self.is_restless
        return descending

    @cached_property
    def is_above_start(self) -> Mask:
        """At its last finite point."""
        last = self.thetas[np.maximum(self.broken[0] - 1, 0), np.arange(len(self.end))]
        return self.objective.cost(last) >= self.objective.cost(self.plan.start)

    @cached_property
    def zigzags(self) -> Mask:
        moves = np.diff(self.thetas, axis=0)
        turns = np.einsum("kri,kri->kr", moves[1:], moves[:-1])
        # Rounding dust after arrival turns back too, and is no zigzag.
        zigzags: Mask = (turns < -ROUNDING * np.abs(turns).max(axis=0, initial=0)).sum(axis=0) >= 2
        return zigzags
