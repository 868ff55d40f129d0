"""Readings taken along a network's run. Their steps depend on the plan alone, so pieces add up to the whole run's."""

from dataclasses import dataclass, fields
from typing import Any

import numpy as np

from descent_explorer.analysis.effort import SECOND, affordable_points, step_effort
from descent_explorer.engine.arrays import Array, Ints, in_blocks
from descent_explorer.engine.lanczos import USUAL_PRODUCTS, largest_eigenvalues
from descent_explorer.engine.loop import Loop
from descent_explorer.engine.objectives.network.objective import Network
from descent_explorer.engine.optimizers.base import Edge
from descent_explorer.engine.runs import Plan

MOST_READINGS = 90
_FEWEST_READINGS = 12
"""Enough for a smooth curve; and for the early, middle and late parts of a run to have a few each."""
_SENT_NUMBERS = 80_000
"""The page is sent θ at each reading, so a large network has fewer."""
_PRODUCT_EFFORT = 2
"""Of a Hessian-vector product, in gradients."""
_CURVATURE_SHARE = 0.3
"""Of the run's own effort, what its curvatures may add; and at least `_CURVATURE_EFFORT`."""
_CURVATURE_EFFORT = SECOND / 100
_FEWEST_CURVATURES = 4
_KEPT_NUMBERS = 2**21
"""16 MB of θ."""


@dataclass(frozen=True)
class Costs:
    step: Ints
    training: Array
    validation: Array
    """NaN with no held-out rows."""


@dataclass(frozen=True)
class Curvatures:
    step: Ints
    value: Array
    """λmax; for a rule that gives each parameter its own step, that of the Hessian scaled likewise."""
    limit: Array
    """The most that the rule can bear with that step's η. NaN for a rule that has no limit."""


@dataclass(frozen=True)
class TrainingLog:
    costs: Costs
    curvatures: Curvatures

    def then(self, later: "TrainingLog", first: int) -> "TrainingLog":
        """With the readings of a piece that starts at step `first`."""

        def joined(before: Costs | Curvatures, after: Costs | Curvatures) -> list[Any]:
            names = [field.name for field in fields(before)]
            return [np.append(getattr(before, name)[before.step < first], getattr(after, name)) for name in names]

        return TrainingLog(
            Costs(*joined(self.costs, later.costs)), Curvatures(*joined(self.curvatures, later.curvatures))
        )


def spaced(last: int, most: int) -> Ints:
    """Ever wider apart, as learning slows. Gaps are odd, so that a zigzag shows both its sides."""
    if last < most:
        return np.arange(last + 1)
    steps = np.arange(most)
    steps += 2 * ((last - most + 1) / 2 * (steps / (most - 1)) ** 2).astype(np.int64)
    steps[-1] = last
    return steps


def cost_steps(plan: Plan) -> Ints:
    objective = plan.method.objective
    affordable = min(affordable_points(objective, SECOND / 10), _SENT_NUMBERS // objective.dimension)
    return spaced(plan.steps, min(max(affordable, _FEWEST_READINGS), MOST_READINGS))


def curvature_steps(plan: Plan) -> Ints:
    effort = max(_CURVATURE_SHARE * plan.steps * step_effort(plan, 1), _CURVATURE_EFFORT)
    affordable = affordable_points(plan.method.objective, effort / (USUAL_PRODUCTS * _PRODUCT_EFFORT))
    return spaced(plan.steps, min(max(affordable, _FEWEST_CURVATURES), MOST_READINGS))


def steps_within(plan: Plan, effort: float) -> int:
    """How many steps this effort buys, in little memory."""
    return int(min(effort / step_effort(plan), _KEPT_NUMBERS / plan.start.size))


def log_of(network: Network, runs: Loop, run: int) -> TrainingLog:
    """Of one of these runs, or of the piece of it that they hold."""
    plan, first, end, history = runs.plan, runs.first, int(runs.ends[run]), runs.history[:, run]
    steps = np.union1d(cost_steps(plan), end if runs.bookmark() is None else 0)
    steps = steps[(first <= steps) & (steps <= end)]
    thetas = history[steps - first]
    validation = plan.held_out_cost(thetas) if plan.held_out_cost else np.full(len(steps), np.nan)
    return TrainingLog(Costs(steps, network.cost(thetas), validation), _curvatures(network, runs, run))


def _curvatures(network: Network, runs: Loop, run: int) -> Curvatures:
    plan, end = runs.plan, runs.ends[run]
    steps = np.array([step for step in plan.watched if runs.first <= step <= end], dtype=np.int64)
    if not len(steps):
        return Curvatures(steps, np.zeros(0), np.zeros(0))
    rule, rates = plan.method.only(np.array([run])), plan.rates[run] * plan.schedule.shares(steps)
    edges = [rule.edge(runs.stepper.states[step]) or Edge(np.nan) for step in steps.tolist()]
    divisors = np.array(
        [np.broadcast_to(1 if edge.divisors is None else edge.divisors, plan.start.shape)[run] for edge in edges]
    )
    # Before its first gradient, such a rule has no scales.
    divisors = np.where((steps == 0)[:, None] & is_scaled(plan), np.nan, divisors)
    values = sharpness(network, runs.history[steps - runs.first, run], divisors)
    limits = np.array([edge.limit for edge in edges]) / rates
    return Curvatures(steps, values, np.where(limits > 0, limits, np.nan))


def is_scaled(plan: Plan) -> bool:
    """Whether its rule gives each parameter its own step."""
    edge = plan.method.only(np.array([0])).edge(plan.method.init())
    return edge is not None and edge.divisors is not None


def sharpness(network: Network, thetas: Array, divisors: Array | None = None) -> Array:
    """λmax at each point. With divisors D, that of D⁻¹H, by way of the symmetric D^-½·H·D^-½."""
    factors = np.ones_like(thetas) if divisors is None else divisors**-0.5

    def of_block(pairs: Array) -> Array:
        points, sides = np.split(pairs, 2, axis=-1)
        product = network.hessian_product(points)
        return largest_eigenvalues(lambda vectors: sides * product(sides * vectors), *points.shape)

    return in_blocks(of_block, np.hstack([thetas, factors]), network.numbers_held)
