"""A program that she may have written, and what it computes for many rates and starts at once."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from descent_explorer.analysis.check.setups import Setup
from descent_explorer.analysis.check.slips import Cause, Slip, Slipping
from descent_explorer.analysis.check.variants import Knob, RuleVariant
from descent_explorer.engine.arrays import Array, Ints
from descent_explorer.engine.batches import Batches
from descent_explorer.engine.runs import Plan
from descent_explorer.engine.schedules import RateSchedule
from descent_explorer.engine.stepper import Stepper
from descent_explorer.progress import checkpoint

CONSTANT = RateSchedule("constant", 0, None, 1, 0)
_FAR = 2.0**40
"""An affine map is measured this far from the origin, where its constant term no longer blurs its matrix."""


@dataclass(frozen=True)
class Program:
    """It prints after some of its ticks. A tick is a step, or an epoch if it counts those."""

    setup: Setup
    variant: RuleVariant
    slip: Slip | None = None
    batches: Batches | None = None
    counts_epochs: bool = False
    schedule: RateSchedule = CONSTANT
    bits: float = 0
    """How unexpected its batches are."""

    @property
    def cause(self) -> Cause:
        return self.slip.cause if self.slip else self.variant.cause or "correct"

    @property
    def is_sound(self) -> bool:
        return self.cause == "correct"

    @property
    def knob(self) -> Knob | None:
        return self.slip.knob if self.slip and self.slip.knob else self.variant.knob

    @property
    def steps_per_tick(self) -> int:
        return self.batches.per_epoch if self.batches and self.counts_epochs else 1

    @property
    def _repeats(self) -> bool:
        """Each tick meets the same rows at the same rate."""
        same_rows = not self.batches or (self.counts_epochs and not self.batches.shuffle)
        return same_rows and self.schedule.kind == "constant"

    @property
    def has_memory(self) -> bool:
        """What a tick does depends on more than θ."""
        return self.variant.has_memory or bool(self.slip and self.slip.has_memory) or not self._repeats

    @cached_property
    def is_affine(self) -> bool:
        is_linear = self.variant.is_linear and (not self.slip or self.slip.is_linear)
        return is_linear and self._repeats and self.setup.objective.quadratic is not None

    def corrected(self) -> "Program":
        """Without its slip."""
        return replace(self, slip=None, batches=None if self.cause == "update_per_row" else self.batches)

    def _efforts(self, runs: int, ticks: int, rows: float) -> tuple[float, float]:
        """About how many microseconds `_loop` takes, and `_leap`. The constants are NumPy's times, as measured."""
        size, objective = self.setup.dimension, self.setup.objective
        operations = self.batches.size * size * 2 if self.batches else objective.size
        each_run, repeats = 0.04 * size + 0.03 + 0.004 * operations, 2 if self.slip else 1
        overhead = (35 + objective.calls + 10 * self.variant.is_adaptive) * repeats * self.steps_per_tick
        each_run *= repeats * self.steps_per_tick
        width = size * (1 + self.variant.has_memory + bool(self.slip and self.slip.has_memory)) + 1
        doubling = (30 + 0.0015 * runs * width**2 * (width + 2 * rows)) * max(ticks, 1).bit_length()
        leap = 2 * overhead + runs * each_run * (width + 1) + doubling if self.is_affine else np.inf
        return ticks * (overhead + runs * each_run), leap

    def effort(self, runs: int, ticks: int, rows: float) -> float:
        return 150 + min(self._efforts(runs, ticks, rows)) + 0.1 * runs * rows * self.setup.dimension

    def thetas(self, scalings: Ints, rates: Array, knobs: Array, starts: Array, ticks: Ints, runs: Ints) -> Array:
        """Each run has a scaling, a rate, a knob and a start. Gives θ at each column of `ticks`, in its `runs`."""
        checkpoint()
        cost, knobs = self.setup.under(scalings), knobs[:, None]
        method = self.variant.build(cost, knobs)
        if self.slip:
            method = Slipping(cost, method, self.slip, knobs)
        plan = Plan(method, rates, starts, 0, self.schedule, self.batches)
        looping, leaping = self._efforts(len(rates), int(ticks.max()), len(ticks))
        if leaping < looping:
            return _leap(plan, self.steps_per_tick, ticks, runs)
        return _loop(plan, ticks * self.steps_per_tick, runs)


def _loop(plan: Plan, steps: Ints, runs: Ints) -> Array:
    thetas, done = plan.start.take(runs, axis=0)[None].repeat(len(steps), axis=0), 0
    for block in Stepper(plan).blocks(int(steps.max())):
        rows, columns = np.nonzero((steps > done) & (steps <= done + len(block)))
        thetas[rows, columns] = block[steps[rows, columns] - done - 1, runs[columns]]
        done += len(block)
    return thetas


def _leap(plan: Plan, steps_per_tick: int, ticks: Ints, runs: Ints) -> Array:
    """A tick that is an affine map of θ and the rule's state is measured once, then squared as often as needed."""
    method, cost, size = plan.method, plan.method.objective, plan.start.shape[1]
    batches = list(islice(plan.batches, steps_per_tick)) if plan.batches else []

    def tick(state: Any, theta: Array) -> tuple[Any, Array]:
        if cost.rows and batches:
            for rows in batches:
                state, theta = method.update(state, theta, cost.rows.batch_gradient(theta, rows), plan.rates[:, None])
            return state, theta
        return method.update(state, theta, cost.gradient(theta), plan.rates[:, None])

    def as_vector(state: Any, theta: Array) -> Array:
        return np.concatenate([theta, *_arrays_in(state), np.ones((*theta.shape[:-1], 1))], axis=-1)

    state, theta = tick(method.init(), plan.start)
    after_one = as_vector(state, theta)
    width = after_one.shape[1]
    probes = (_FAR * np.eye(width, width - 1)[:, None]).repeat(len(theta), axis=1)
    theta, *parts = (probes[..., first : first + size] for first in range(0, width - 1, size))
    images = as_vector(*tick(_filled(state, iter(parts)), theta))
    images[:-1] = (images[:-1] - images[-1]) / _FAR
    # With the runs on the last axis, NumPy multiplies thousands of small matrices far faster.
    matrix, wanted = np.ascontiguousarray(images.transpose(2, 0, 1)), np.unique(ticks)
    vectors, left = after_one.T[None].repeat(len(wanted), axis=0), np.maximum(wanted - 1, 0)
    for bit in range(int(left[-1]).bit_length()):
        if bit:
            matrix = np.einsum("ijn,jkn->ikn", matrix, matrix)
        has_bit = (left >> bit & 1).nonzero()[0]
        vectors[has_bit] = np.einsum("ijn,tjn->tin", matrix, vectors[has_bit])
    vectors[wanted == 0, :size] = plan.start.T
    return vectors[np.searchsorted(wanted, ticks), :size, runs]


def _arrays_in(state: Any) -> list[Array]:
    if isinstance(state, tuple):
        return [array for part in state for array in _arrays_in(part)]
    return [] if state is None else [state]


def _filled(state: Any, arrays: Iterator[Array]) -> Any:
    """A state of the same form, which holds these arrays."""
    if isinstance(state, tuple):
        return type(state)(*(_filled(part, arrays) for part in state))
    return None if state is None else next(arrays)
