"""The runs that well-known mistakes in a student's code would give."""

from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import product
from typing import Literal

import numpy as np

from descent_explorer.analysis.effort import SECOND, kept_step_effort
from descent_explorer.analysis.experiment import Experiment
from descent_explorer.analysis.planning import execute, plan_for
from descent_explorer.engine.arrays import Array, Ints
from descent_explorer.engine.objectives.design import Design
from descent_explorer.engine.optimizers.base import Hyperparameters, Stateless
from descent_explorer.engine.optimizers.linear import Momentum
from descent_explorer.engine.runs import Plan
from descent_explorer.engine.theory import Scalars
from descent_explorer.errors import InputError
from descent_explorer.models import Patch, merge_patch
from descent_explorer.problems.base import Problem

_EFFORT_EACH = SECOND / 5
"""What one slip's run may take; a longer one is left untried."""

Cause = Literal[
    "correct",
    "other_loss",
    "sequential_update",
    "flipped_sign",
    "accumulator_not_reset",
    "other_scaling",
    "off_by_one",
    "swapped_parameters",
    "unknown",
]


@dataclass(frozen=True)
class Candidate:
    cause: Cause
    message: str
    thetas: Array | None
    """At the observed steps; None if the run was too long to try."""
    values: dict[str, str] = field(default_factory=dict)
    """Catalogue keys that fill the message."""


class Sequential(Stateless):
    """Each coordinate's gradient is taken after the earlier coordinates have already moved."""

    @property
    def extra_evaluations(self) -> int:
        return self.objective.dimension

    def update(self, state: None, theta: Array, gradient: Array, rate: Scalars) -> tuple[None, Array]:
        theta = theta.copy()
        for index in range(len(theta)):
            theta[index] -= rate * (self.objective.gradient(theta) if index else gradient)[index]
        return state, theta


def thetas_at(plan: Plan, steps: Ints) -> Array:
    """NaN for a step that the run does not live to see."""
    runs = execute(plan)
    inside = (steps >= 0) & (steps <= runs.ends[0])
    return np.where(inside[:, None], runs.at(np.where(inside, steps, 0)[:, None]).theta[:, 0], np.nan)


def _tried(plan: Plan, steps: Ints) -> Array | None:
    return (
        thetas_at(plan, steps) if plan.has_closed_form or plan.steps * kept_step_effort(plan) <= _EFFORT_EACH else None
    )


def candidates(experiment: Experiment, problem: Problem, plan: Plan, steps: Ints) -> Iterator[Candidate]:
    """The right run first."""
    early, right, late = np.split(thetas_at(plan, np.concatenate([steps - 1, steps, steps + 1])), 3)
    yield Candidate("correct", "correct", right)
    yield Candidate("off_by_one", "one_step_short", early)
    yield Candidate("off_by_one", "one_step_over", late)
    if right.shape[1] > 1:
        yield Candidate("swapped_parameters", "swapped", right[:, ::-1])
        yield Candidate("swapped_parameters", "swapped", np.roll(right, -1, axis=1))
    yield Candidate("flipped_sign", "flipped_sign", _tried(replace(plan, rates=-plan.rates), steps))
    objective, data = problem.objective, problem.data
    if plan.method.is_plain:
        if right.shape[1] > 1 and plan.batches is None:
            sequential = replace(plan, method=Sequential(objective, Hyperparameters()))
            yield Candidate("sequential_update", "sequential_update", _tried(sequential, steps))
        # The old sum is kept whole, or is divided by n again along with the new terms.
        for kept in (1.0, 1 / data.design.rows) if data else (1.0,):
            summing = replace(plan, method=Momentum(objective, Hyperparameters(kept)))
            yield Candidate("accumulator_not_reset", "accumulator_not_reset", _tried(summing, steps))
    if data:
        yield from _conversions(data.design, right)
        yield from _other_conventions(experiment, problem, plan, steps)


def _conversions(design: Design, right: Array) -> Iterator[Candidate]:
    first = int(design.intercept)
    converted = design.in_data_units(right)[:, 1 - first :]
    yield Candidate("correct", "correct_converted", converted)
    offset, weights = right[:, :first], right[:, first:]
    shift, scale = design.scaling.shift, design.scaling.scale
    moved = (weights / scale @ shift)[:, None]
    wrong = {
        "intercept_not_converted": [offset, converted[:, first:]],
        "slope_not_converted": [converted[:, :first], weights],
        "multiplied_by_scale": [offset, weights * scale],
        "shift_added": [offset + moved, weights / scale],
        "shift_not_scaled": [offset - (weights @ shift)[:, None], weights / scale],
        "target_not_converted": [offset - moved, weights / scale],
    }
    for message, parts in wrong.items():
        thetas = np.hstack(parts)
        if not any(np.allclose(thetas, good, rtol=1e-12, atol=0, equal_nan=True) for good in (right, converted)):
            yield Candidate("other_scaling", message, thetas)


def _other_conventions(experiment: Experiment, problem: Problem, plan: Plan, steps: Ints) -> Iterator[Candidate]:
    data = problem.data
    if data is None:
        return
    given, linear = data.spec, not data.has_classes
    changes: list[tuple[Cause, str, Patch, dict[str, str]]] = []
    if linear:
        losses = [loss for loss in ("mse", "half_mse", "sse", "half_sse") if loss != getattr(given, "loss", None)]
        changes += [("other_loss", "other_loss", {"loss": loss}, {"loss": f"loss.{loss}"}) for loss in losses]
    elif plan.method.theory:
        summed = replace(plan, rates=plan.rates * data.design.rows)
        yield Candidate("other_loss", "other_loss", _tried(summed, steps), {"loss": "loss.summed"})
    scalings: dict[str, Patch] = {name: {} for name in ("none", "center", "standard", "standard_sample", "minmax")}
    if len(data.terms) == 1 and (highest := float(data.design.table.columns.high[0])) > 0:
        scalings["divide"] = {"divisor": highest}
    for (scaling, extra), both in product(scalings.items(), (False, True) if linear else (False,)):
        target = scaling if both else "none"
        if (scaling, target) != (given.scaling, given.target_scaling) and not (both and scaling in ("none", "divide")):
            patch = {"scaling": scaling, "target_scaling": target} | extra
            message = "other_scaling_of_both" if both else "other_scaling"
            changes.append(("other_scaling", message, patch, {"scaling": f"scaling.{scaling}"}))
    for cause, message, patch, values in changes:
        # Under another scaling the numbers may overflow: then it is not what she ran.
        with suppress(InputError):
            changed = merge_patch(experiment, {"problem": patch})
            other = changed.build()
            thetas = _tried(plan_for(changed, other), steps)
            yield Candidate(cause, message, thetas, values)
            if thetas is not None and other.data:
                converted = other.data.design.in_data_units(thetas)[:, 1 - data.intercept :]
                yield Candidate(cause, message, converted, values)
