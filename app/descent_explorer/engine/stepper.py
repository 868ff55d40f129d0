"""The one loop: every update rule, schedule and batch, for one run or thousands at once."""

from collections.abc import Iterator
from copy import copy
from itertools import tee
from typing import Any

import numpy as np

from descent_explorer.engine.arrays import Array, Ints
from descent_explorer.engine.runs import Plan
from descent_explorer.progress import checkpoint

_BLOCK_NUMBERS = 2**18
_OPERATIONS_BETWEEN_CHECKPOINTS = 2**20
"""A few milliseconds, so that a run stops promptly when it is asked to."""
_STEP_OVERHEAD = 2**12
"""What NumPy's calls cost in any step, however small, counted in operations."""


class Stepper:
    """A plan's runs, under way. Nothing is tested here: callers test a whole block at once, which costs far less."""

    def __init__(self, plan: Plan) -> None:
        self.plan, self.step = plan, 0
        # A single run has no leading axis, on which NumPy is quicker.
        self._theta = plan.start[0] if len(plan.rates) == 1 else plan.start
        self._state = plan.method.init()
        self._batches: Iterator[Ints] = iter(plan.batches or ())

    def advance(self, count: int) -> Array:
        """The next iterates, of shape (count, runs, dimension)."""
        plan, state, theta = self.plan, self._state, self._theta
        objective, update = plan.method.objective, plan.method.update
        gradient_at = objective.gradient
        if plan.batches and objective.rows:
            batches, estimate = self._batches, objective.rows.batch_gradient

            def gradient_at(theta: Array) -> Array:
                return estimate(theta, next(batches))

        operations = (_STEP_OVERHEAD + objective.size * len(plan.rates)) * (1 + plan.method.extra_evaluations)
        between_checkpoints = 1 + _OPERATIONS_BETWEEN_CHECKPOINTS // operations
        rates = plan.schedule.shares(np.arange(self.step, self.step + count))[:, None] * plan.rates
        block = []
        for first in range(0, count, between_checkpoints):
            checkpoint(self.step + first, plan.steps)
            part = rates[first : first + between_checkpoints]
            for rate in part[:, 0].tolist() if theta.ndim == 1 else part[..., None]:
                state, theta = update(state, theta, gradient_at(theta), rate)
                block.append(theta)
        self.step, self._state, self._theta = self.step + count, state, theta
        return np.concatenate(block).reshape(count, *plan.start.shape)

    def blocks(self, steps: int) -> Iterator[Array]:
        """The iterates up to this step, in blocks that double, so that a run which ends early wastes little."""
        first_block = 64 if self.plan.may_end_early else 1024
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
        some.plan, some._theta = self.plan.only(runs), chosen(self._theta)
        some._state = self._state and self._state._make(map(chosen, self._state))
        self._batches, some._batches = tee(self._batches)
        return some
