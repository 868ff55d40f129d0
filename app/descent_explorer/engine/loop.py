"""The one loop: every optimiser, schedule and batch, for one run or thousands at once."""

from collections.abc import Iterator
from functools import cached_property
from typing import cast

import numpy as np

from descent_explorer import work
from descent_explorer.engine.arrays import Array, Ints, Mask, first_true, length
from descent_explorer.engine.objectives.base import RowObjective, evaluation_work
from descent_explorer.engine.objectives.logistic import Logistic
from descent_explorer.engine.objectives.quadratic import Quadratic
from descent_explorer.engine.runs import Plan, Points, Runs, StoppedBy, arrival_radius, stalls
from descent_explorer.engine.stationary import MINIMUM, NONE, Stationary, nearest_stationary

_BLOCK_NUMBERS = 2**18
_KEPT_NUMBER_WORK = 1.0
"""Charged for each number of the history, which bounds its memory too."""


def step_work(plan: Plan) -> float:
    objective, runs = plan.method.objective, len(plan.rates)
    if plan.batches is None:
        gradient = evaluation_work(objective, runs)
    else:
        gradient = 8 + plan.batches.size * (0.03 + objective.dimension * (0.006 + 0.002 * runs))
    return 7 + gradient + 0.015 * plan.start.size


def kept_step_work(plan: Plan) -> float:
    """The work of a step whose point is kept, and tested against the stopping rules."""
    tests = (2 if plan.gradient_norm or plan.relative_decrease else 0) + (1 if plan.patience else 0)
    testing = tests * 0.003 * plan.method.objective.size * len(plan.rates)
    return step_work(plan) + testing + _KEPT_NUMBER_WORK * plan.start.size


def advance(plan: Plan, steps: int) -> Iterator[Array]:
    """The iterates from step 1 on, in blocks of shape (steps, runs, dimension).

    Nothing is tested inside a block. The caller tests a whole block at once, which costs far less a step.
    """
    method, objective = plan.method, plan.method.objective
    single = len(plan.rates) == 1
    theta = plan.start[0] if single else plan.start
    state, update, gradient_at = method.init(), method.update, objective.gradient
    if plan.batches is not None:
        batches, estimate = iter(plan.batches), cast(RowObjective, objective).batch_gradient

        def gradient_at(theta: Array) -> Array:
            return estimate(theta, next(batches))

    done, each, first_block = 0, step_work(plan), 64 if plan.may_end_early else 1024
    while done < steps:
        count = min(steps - done, max(first_block, done), 1 + _BLOCK_NUMBERS // theta.size, 1 + int(50_000 / each))
        work.spend(count * each)
        rates = plan.schedule.shares(np.arange(done, done + count), plan.steps)[:, None] * plan.rates
        block = []
        for rate in rates[:, 0].tolist() if single else rates[..., None]:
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
        self.stopped_by = ["steps"] * runs
        self._running = np.ones(runs, dtype=bool)
        self.goal = Stationary(np.full_like(plan.start, np.nan), np.full(runs, NONE))
        self._lowest_held_out, self._lowest_step = np.full(runs, np.inf), np.zeros(runs, dtype=np.int64)
        if not plan.may_end_early:
            work.expect(plan.steps * kept_step_work(plan))
        blocks, done = [plan.start[None]], 0
        for block in advance(plan, plan.steps + 1):
            work.spend(150 + len(block) * (kept_step_work(plan) - step_work(plan)))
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
        return nearest_stationary(self._objective, theta, length(theta - self.plan.start))

    def _test(self, thetas: Array, first: int) -> None:
        """End the runs that meet a rule among these points, which start at step `first`. The last only looks ahead."""
        plan, count = self.plan, len(thetas)
        broken, undefined = self._first_broken(thetas)
        events: dict[StoppedBy, Ints] = {}
        if plan.gradient_norm is not None:
            events["gradient_norm"] = first_true(length(self._objective.gradient(thetas)) < plan.gradient_norm)
        if plan.relative_decrease is not None:
            costs = self._objective.cost(thetas)
            events["relative_decrease"] = 1 + first_true(
                stalls(np.diff(costs, axis=0), costs[:-1], plan.relative_decrease)
            )
        if plan.patience is not None and plan.held_out_cost is not None:
            events["patience"] = first_true(
                self._steps_without_gain(plan.held_out_cost(thetas), first) >= plan.patience
            )
        if plan.until_reached is not None:
            goal = self._goal_near(thetas[np.maximum(broken - 1, 0), self._each])
            late_enough = (first + np.arange(count - 1) >= plan.until_reached)[:, None]
            events["reached"] = first_true(self._settles(thetas, goal) & late_enough & (goal.kind == MINIMUM))
        overflows = (broken < count) & (first + broken <= plan.steps)
        events["overflow"] = np.where(overflows, np.maximum(broken - 1, 0), count)
        indices = np.array(list(events.values()))
        earliest, reasons = indices.min(axis=0), list(events)
        ending = self._running & (earliest < count - 1)
        if plan.until_reached is not None:
            self._take_goal(goal, ending & (events["reached"] == earliest))
        for run in np.flatnonzero(ending):
            reason = reasons[indices[:, run].argmin()]
            self.stopped_by[run] = "undefined" if reason == "overflow" and undefined[run] else reason
            self.ends[run], self._running[run] = first + earliest[run], False

    def _first_broken(self, thetas: Array) -> tuple[Ints, Mask]:
        """The first point that is not finite, and whether the run left the domain there rather than overflowed."""
        objective = self._objective

        def evaluate(points: Array) -> tuple[Array, Mask]:
            work.spend(2 * evaluation_work(objective, points.size // objective.dimension))
            cost = objective.cost(points)
            return cost, ~np.isfinite(cost + 0 * length(objective.gradient(points)) + 0 * length(points))

        # Only a formula can be undefined at one step and defined again at the next.
        total = isinstance(objective, Quadratic | Logistic)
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

    @cached_property
    def _goal_cost(self) -> Array:
        return self._objective.cost(self.goal.theta)

    def at(self, steps: Ints) -> Points:
        objective, theta = self._objective, self.history[steps, self._each]
        work.spend(2 * evaluation_work(objective, len(steps) * len(self._each)))
        distance = length(theta - self.goal.theta)
        if isinstance(objective, Quadratic):
            modes = objective.modes(theta)
            excess = objective.excess(modes)
            cost = objective.cost_from(theta, excess)
            return Points(theta, cost, objective.gradient_norm(modes), excess + 0 * distance, distance, modes)
        cost = objective.cost(theta)
        return Points(theta, cost, length(objective.gradient(theta)), cost - self._goal_cost, distance)
