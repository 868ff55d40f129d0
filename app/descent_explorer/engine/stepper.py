"""The one loop: every update rule, schedule and batch, for one run or thousands at once."""

from collections.abc import Callable, Iterator
from copy import copy
from itertools import islice, pairwise, tee
from typing import Any

import numpy as np

from descent_explorer.engine.arrays import Array, Ints, length
from descent_explorer.engine.gradients import clipped
from descent_explorer.engine.runs import Plan
from descent_explorer.progress import checkpoint

_BLOCK_NUMBERS = 2**18
"""2 MB, which bounds the memory that testing a block takes."""
_OPERATIONS_BETWEEN_CHECKPOINTS = 2**20
"""A few milliseconds, so that a run stops promptly when it is asked to."""
_STEP_OVERHEAD = 2**12
"""What NumPy's calls cost in any step, however small, counted in operations."""
_FIRST_BLOCK, _FIRST_FIXED_BLOCK = 64, 1024
"""Steps made before the first test. A run of fixed length can only overflow, which is rare, so it is tested less."""


class Stepper:
    """A plan's runs, under way. Nothing is tested here: callers test a whole block at once, which costs far less."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.step = plan, 0
        # A single run has no leading axis, on which NumPy is quicker.
        self._theta = plan.start[0] if len(plan.rates) == 1 else plan.start
        self._state = plan.method.init()
        if plan.resumes:
            self.step, self._theta, self._state = plan.resumes.step, plan.resumes.theta, plan.resumes.state
        self._batches: Iterator[Ints] = islice(plan.batches or (), self.step, None)
        self._noise: Iterator[Array] = islice(plan.noise or (), self.step, None)
        self.states: dict[int, Any] = {self.step: self._state}
        """At the first step, and at those that the plan watches or pauses at."""
        self.slopes: list[Array] = []
        """If it watches any and takes every row: ‖∇J‖ at each step, in blocks, which spares working it out again."""

    def advance(self, count: int) -> Array:
        """The next iterates, of shape (count, runs, dimension)."""
        plan, state, theta, update = self.plan, self._state, self._theta, self.plan.method.update
        gradients: list[Array] = []
        gradient_at = self._gradient_function(gradients)
        operations = (_STEP_OVERHEAD + plan.method.objective.size * len(plan.rates)) * (
            1 + plan.method.extra_evaluations
        )
        watched = {
            step - self.step for step in (*plan.watched, plan.pause or 0) if self.step < step <= self.step + count
        }
        cuts = sorted({*range(0, count, 1 + _OPERATIONS_BETWEEN_CHECKPOINTS // operations), *watched, count})
        rates = plan.schedule.shares(np.arange(self.step, self.step + count))[:, None] * plan.rates
        block = []
        for first, last in pairwise(cuts):
            checkpoint(self.step + first, plan.steps)
            for rate in rates[first:last, 0].tolist() if theta.ndim == 1 else rates[first:last, :, None]:
                state, theta = update(state, theta, gradient_at(theta), rate)
                block.append(theta)
            if last in watched:
                self.states[self.step + last] = state
        self.step, self._state, self._theta = self.step + count, state, theta
        if gradients:
            self.slopes.append(length(np.concatenate(gradients).reshape(count, *plan.start.shape)))
        return np.concatenate(block).reshape(count, *plan.start.shape)

    def _gradient_function(self, seen: list[Array]) -> Callable[[Array], Array]:
        """What the rule is given at each step. A plain run pays for no wrapper."""
        plan, objective, batches, noise = self.plan, self.plan.method.objective, self._batches, self._noise
        estimate = objective.gradient
        if plan.batches and (rows := objective.rows):

            def estimate(theta: Array) -> Array:
                return rows.batch_gradient(theta, next(batches))

        elif plan.watched:

            def estimate(theta: Array) -> Array:
                seen.append(objective.gradient(theta))
                return seen[-1]

        def altered(theta: Array) -> Array:
            gradient = estimate(theta) + next(noise) if plan.noise else estimate(theta)
            return clipped(gradient, plan.clip_norm) if plan.clip_norm else gradient

        return altered if plan.noise or plan.clip_norm else estimate

    def blocks(self, steps: int) -> Iterator[Array]:
        """The iterates up to this step, in blocks that double, so that a run which ends early wastes little."""
        first_block = _FIRST_BLOCK if self.plan.may_end_early else _FIRST_FIXED_BLOCK
        while self.step < steps:
            yield self.advance(
                min(steps - self.step, max(first_block, self.step), 1 + _BLOCK_NUMBERS // self._theta.size)
            )

    def only(self, runs: Ints) -> "Stepper":
        """Some of the runs, which go on from here by themselves."""
        if len(runs) == len(self.plan.rates):
            return self

        def chosen(value: Any) -> Any:
            return value[runs if len(runs) > 1 else runs[0]] if np.ndim(value) == 2 else value

        some = copy(self)
        some.states, some.slopes = {}, []
        some.plan, some._theta = self.plan.only(runs), chosen(self._theta)
        some._state = self._state and self._state._make(map(chosen, self._state))
        self._batches, some._batches = tee(self._batches)
        self._noise, some._noise = tee(self._noise)
        return some
