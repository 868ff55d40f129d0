"""The step with which a method arrives soonest, so that a race is fair."""

from dataclasses import dataclass, replace

import numpy as np
from typing_extensions import TypedDict

from descent_explorer.analysis.effort import SECOND, horizon_for, kept_step_effort
from descent_explorer.analysis.experiment import Experiment
from descent_explorer.analysis.planning import plan_for
from descent_explorer.analysis.theory import best_pair
from descent_explorer.engine.arrays import Array, rounded
from descent_explorer.engine.forecast.ahead import forecast
from descent_explorer.engine.forecast.fates import Basis, Outcome
from descent_explorer.engine.loop import Loop
from descent_explorer.engine.runs import StoppedBy
from descent_explorer.engine.stationary import Stationary
from descent_explorer.models import Patch, merge_patch
from descent_explorer.problems.base import Problem

_MOMENTA = np.array([0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.995])
_NEAR_ROUNDS = 8
_EFFORT_A_ROUND = SECOND / 2


class Tuning(TypedDict):
    """The settings with which this method arrives soonest."""

    fix: Patch
    """A JSON merge patch on the request: η, and β for a method that has one."""
    basis: Basis
    """`theorem` if the search found nothing quicker than what theory advises."""


@dataclass(frozen=True, order=True)
class _Entry:
    steps: float
    """Infinity if it does not arrive."""
    cost: float
    """Where it ends, if it does not arrive; else 0."""
    rate: float
    momentum: float


def tune(experiment: Experiment) -> Tuning:
    """A wide search, a fine one round its winner, then every neighbour of three digits until none does better."""
    problem = experiment.build()
    experiment = merge_patch(
        experiment, {"optimizer": {"learning_rate": None, "headroom": None}, "stop": None, "at": None}
    )
    plan = plan_for(experiment, problem)
    quadratic, theory, has_momentum = (
        problem.objective.quadratic,
        plan.method.theory,
        "momentum" in plan.method.settings,
    )
    rate, momentum = float(plan.rates[0]), experiment.optimizer.momentum
    if (
        plan.has_theorem
        and quadratic
        and quadratic.has_minimum
        and quadratic.curved.any()
        and theory
        and (pair := best_pair(quadratic, theory))
    ):
        rate, momentum = pair["learning_rate"], pair["momentum"]

    def better(best: _Entry | None, rates: Array, momenta: Array) -> _Entry:
        entry = _winner(experiment, problem, np.tile(rates, len(momenta)), np.repeat(momenta, len(rates)), best)
        return entry if best is None or (entry.steps, entry.cost) < (best.steps, best.cost) else best

    best = advised = better(None, np.array([rate]), np.array([momentum]))
    # Where the theorem holds and its step is too slow to be run, there is no count to beat.
    if not plan.has_theorem or advised.steps < np.inf:
        momenta = _MOMENTA if has_momentum else np.array([momentum])
        best = better(best, rounded(rate * np.logspace(-2, 3, 600 // len(momenta)), 3), momenta)
        for round_ in range(_NEAR_ROUNDS):
            spread = np.linspace(-1, 1, 41 if has_momentum else 401) * (
                0.5 if round_ == 0 else 0.05 if has_momentum else 0.1
            )
            momenta = 1 - (1 - best.momentum) * np.exp(spread[::2]) if has_momentum else momenta
            near = better(
                best,
                np.unique(rounded(best.rate * np.exp(spread), 3)),
                np.unique((1 - rounded(1 - momenta, 3)).round(12).clip(0)),
            )
            if near is best and round_ > 0:
                break
            best = near
    settings = {"learning_rate": best.rate} | ({"momentum": best.momentum} if has_momentum else {})
    return {
        "fix": {"optimizer": settings},
        "basis": Basis.THEOREM if plan.has_theorem and best is advised else Basis.OBSERVED,
    }


def _winner(experiment: Experiment, problem: Problem, rates: Array, momenta: Array, best: _Entry | None) -> _Entry:
    """The pair that arrives first and stays; if none does, the one that ends lowest."""
    plan = plan_for(experiment, problem, rates, momenta)
    if plan.has_closed_form:
        fates = forecast(plan, horizon_for(plan))
        steps, costs = np.nan_to_num(fates.steps, nan=np.inf, posinf=np.inf), np.zeros(len(rates))
    else:
        one = plan.only(np.arange(1))
        keeps_length = plan.is_noisy or plan.schedule.kind == "cosine"
        longest = plan.steps if keeps_length else min(horizon_for(one).steps, best.steps if best else np.inf)
        # The same for every round, or their costs could not be compared; a count to beat only shortens it.
        affordable = _EFFORT_A_ROUND / (kept_step_effort(one.at_rates(np.ones(600))) - 599.5 * len(problem.start))
        runs = Loop(replace(plan, steps=int(max(min(longest, affordable), 1)), until_reached=0))
        runs.head_for(Stationary.none(plan.start))
        steps = np.where(runs.reached, runs.arrivals, np.inf)
        is_broken = np.isin(runs.stopped_by, [StoppedBy.OVERFLOW, StoppedBy.UNDEFINED])
        costs = np.where(runs.reached, 0, np.where(is_broken, np.inf, runs.ends_points.cost[1]))
    # Of equals, the shortest step, which is furthest from the limit.
    order = np.lexsort([rates, costs, steps])[:8]
    leaders = plan.only(np.sort(order))
    fates = forecast(leaders, horizon_for(leaders, wants_counts=False))
    is_sound = (fates.have(Outcome.CONVERGE) | np.isin(fates.reasons, ["noise", "restless", "descending"]))[
        np.argsort(np.argsort(order))
    ]
    index = order[is_sound.argmax()]
    if not is_sound.any():
        return _Entry(np.inf, np.inf, float(rates[index]), float(momenta[index]))
    return _Entry(float(steps[index]), float(costs[index]), float(rates[index]), float(momenta[index]))
