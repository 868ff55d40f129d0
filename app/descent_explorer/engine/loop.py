"""The one loop: every optimiser, schedule and batch, for one run or thousands at once."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from descent_explorer.engine.arrays import Array, Ints, Mask, first_true, length
from descent_explorer.engine.runs import Plan, Points, Runs, StoppedBy, arrival_radius, stalls
from descent_explorer.engine.stationary import MINIMUM, NONE, Stationary
from descent_explorer.progress import checkpoint

_BLOCK_NUMBERS = 2**18
_OPERATIONS_BETWEEN_CHECKPOINTS = 2**20
"""A few milliseconds, so that a run stops promptly when it is asked to."""
_STEP_OVERHEAD = 2**12
"""What NumPy's calls cost in any step, however small, counted in operations."""


def advance(plan: Plan, steps: int) -> Iterator[Array]:
    """The iterates from step 1 on, in blocks of shape (steps, runs, dimension).

    Nothing is tested inside a block. The caller tests a whole block at once, which costs far less a step.
    """
    method, objective = plan.method, plan.method.objective
    single = len(plan.rates) == 1
    theta = plan.start[0] if single else plan.start
    state, update, gradient_at = method.init(), method.update, objective.gradient
    if plan.batches and objective.rows:
        batches, estimate = iter(plan.batches), objective.rows.batch_gradient

        def gradient_at(theta: Array) -> Array:
            return estimate(theta, next(batches))

    done, first_block = 0, 64 if plan.may_end_early else 1024
    operations = (_STEP_OVERHEAD + objective.size * len(plan.rates)) * (1 + method.extra_evaluations)
    between_checkpoints = 1 + _OPERATIONS_BETWEEN_CHECKPOINTS // operations
    while done < steps:
        count = min(steps - done, max(first_block, done), 1 + _BLOCK_NUMBERS // theta.size)
        rates = plan.schedule.shares(np.arange(done, done + count))[:, None] * plan.rates
        block = []
        for first in range(0, count, between_checkpoints):
            checkpoint(done + first, steps)
            part = rates[first : first + between_checkpoints]
            for rate in part[:, 0].tolist() if single else part[..., None]:
                state, theta = update(state, theta, gradient_at(theta), rate)
                block.append(theta)
        done += count
        yield np.concatenate(block).reshape(count, *plan.start.shape)


class Loop(Runs):
    """Runs that keep every iterate. Each ends by its own rule, and the loop when all have.

    `history` goes one step past each run's end, which tells a run that has arrived from one that is flying through.
    """

    def __init__(self, plan: Plan) -> None:
        self.plan = plan
        self._objective = plan.method.objective
        runs = len(plan.rates)
        self._each = np.arange(runs)
        self.ends = np.full(runs, plan.steps)
        self.stopped_by = [StoppedBy.STEPS] * runs
        self._running = np.ones(runs, dtype=bool)
        self.goal = Stationary(np.full_like(plan.start, np.nan), np.full(runs, NONE))
        self._lowest_held_out, self._lowest_step = np.full(runs, np.inf), np.zeros(runs, dtype=np.int64)
        blocks, done = [plan.start[None]], 0
        for block in advance(plan, plan.steps + 1):
            self._test(np.concatenate([blocks[-1][-1:], block]), done)
            blocks.append(block)
            done += len(block)
            if not self._running.any():
                break
        self.history = np.concatenate(blocks)
        # On a curve of minima a second search would find another point than the one that a run stopped for.
        if (unknown := self.goal.kind == NONE).any():
            self._take_goal(self._goal_near(self.history[self.ends, self._each]), unknown)

    def _take_goal(self, found: Stationary, runs: Mask) -> None:
        self.goal.theta[runs], self.goal.kind[runs] = found.theta[runs], found.kind[runs]

    def _goal_near(self, theta: Array) -> Stationary:
        return self._objective.nearest_stationary(theta, length(theta - self.plan.start))

    def _test(self, thetas: Array, first: int) -> None:
        """End the runs that meet a rule among these points, which start at step `first`. The last only looks ahead."""
        plan, count = self.plan, len(thetas)
        broken, undefined = self._first_broken(thetas)
        events: dict[StoppedBy, Ints] = {}
        if plan.gradient_norm is not None:
            events[StoppedBy.GRADIENT_NORM] = first_true(length(self._objective.gradient(thetas)) < plan.gradient_norm)
        if plan.relative_decrease is not None:
            costs = self._objective.cost(thetas)
            events[StoppedBy.RELATIVE_DECREASE] = 1 + first_true(
                stalls(np.diff(costs, axis=0), costs[:-1], plan.relative_decrease)
            )
        if plan.patience is not None and plan.held_out_cost is not None:
            events[StoppedBy.PATIENCE] = first_true(
                self._steps_without_gain(plan.held_out_cost(thetas), first) >= plan.patience
            )
        if plan.until_reached is not None:
            goal = self._goal_near(thetas[np.maximum(broken - 1, 0), self._each])
            late_enough = (first + np.arange(count - 1) >= plan.until_reached)[:, None]
            events[StoppedBy.REACHED] = first_true(self._settles(thetas, goal) & late_enough & (goal.kind == MINIMUM))
        overflows = (broken < count) & (first + broken <= plan.steps)
        events[StoppedBy.OVERFLOW] = np.where(overflows, np.maximum(broken - 1, 0), count)
        indices = np.array(list(events.values()))
        earliest, reasons = indices.min(axis=0), list(events)
        ending = self._running & (earliest < count - 1)
        if plan.until_reached is not None:
            self._take_goal(goal, ending & (events[StoppedBy.REACHED] == earliest))
        for run in np.flatnonzero(ending):
            reason = reasons[indices[:, run].argmin()]
            self.stopped_by[run] = StoppedBy.UNDEFINED if reason is StoppedBy.OVERFLOW and undefined[run] else reason
            self.ends[run], self._running[run] = first + earliest[run], False

    def _first_broken(self, thetas: Array) -> tuple[Ints, Mask]:
        """The first point that is not finite, and whether the run left the domain there rather than overflowed."""
        objective = self._objective

        def evaluate(points: Array) -> tuple[Array, Mask]:
            cost = objective.cost(points)
            return cost, ~(
                np.isfinite(cost) & np.isfinite(length(objective.gradient(points))) & np.isfinite(length(points))
            )

        # Other costs can be undefined at one step and defined again at the next.
        total = objective.is_defined_everywhere
        if total and not (evaluate(thetas[-1])[1] & self._running).any():
            return np.full(len(self._each), len(thetas)), np.zeros(len(self._each), dtype=bool)
        cost, bad = evaluate(thetas)
        index = first_true(bad)
        at = np.minimum(index, len(thetas) - 1), self._each
        size = length(thetas[at])
        return index, (not total) & (size < 1e30) & (~np.isinf(cost[at]) | (size < 1))

    def _steps_without_gain(self, costs: Array, first: int) -> Ints:
        steps = first + np.arange(len(costs))[:, None]
        lowest = np.fmin.accumulate(np.vstack([self._lowest_held_out, costs]))
        gained = np.maximum.accumulate(np.where(costs < lowest[:-1], steps, self._lowest_step))
        self._lowest_held_out, self._lowest_step = lowest[-1], gained[-1]
        return steps - gained

    def _settles(self, thetas: Array, goal: Stationary) -> Mask:
        """For all but the last of these points: it is at the goal, and the next is not far."""
        distances, radius = (
            length(thetas - goal.theta),
            arrival_radius(length(self.plan.start - goal.theta), goal.theta),
        )
        return (distances[:-1] <= radius) & (distances[1:] <= 100 * radius)

    @cached_property
    def stationary(self) -> Mask:
        last_and_next = self.history[np.stack([self.ends, self.ends + 1]), self._each]
        return np.array(self._settles(last_and_next, self.goal)[0])

    @cached_property
    def arrivals(self) -> Ints:
        first = first_true(self._settles(self.history, self.goal) & (self.goal.kind == MINIMUM))
        return np.where(first <= self.ends, first, -1)

    def noise_radius(self, run: int) -> float:
        if self.plan.batches is None:
            return np.nan
        tail = self.history[3 * self.ends[run] // 4 : self.ends[run] + 1, run]
        return float(np.sqrt(np.mean(length(tail - self.goal.theta[run]) ** 2)))

    def moves(self, steps: Ints) -> Array:
        return self.history[steps + 1, self._each] - self.history[steps, self._each]

    @cached_property
    def _goal_cost(self) -> Array:
        return self._objective.cost(self.goal.theta)

    def at(self, steps: Ints) -> Points:
        objective, theta = self._objective, self.history[steps, self._each]
        distance = length(theta - self.goal.theta)
        if quadratic := objective.quadratic:
            modes = quadratic.modes(theta)
            excess = quadratic.excess(modes)
            cost, excess = quadratic.cost_from(theta, excess), np.where(np.isnan(distance), np.nan, excess)
            return Points(theta, cost, quadratic.gradient_norm(modes), excess, distance, modes)
        cost = objective.cost(theta)
        return Points(theta, cost, length(objective.gradient(theta)), cost - self._goal_cost, distance)
