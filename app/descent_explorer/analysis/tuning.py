"""The step with which a method arrives soonest, so that a race is fair."""

from dataclasses import dataclass, replace

import numpy as np
from typing_extensions import TypedDict

from descent_explorer.analysis.effort import SECOND, horizon_for, kept_step_effort
from descent_explorer.analysis.experiment import Experiment
from descent_explorer.analysis.network.tuning import lowest_ending_rate
from descent_explorer.analysis.planning import plan_for
from descent_explorer.analysis.theory import Theory
from descent_explorer.engine.arrays import Array, rounded
from descent_explorer.engine.forecast.ahead import forecast
from descent_explorer.engine.forecast.fates import Basis, Outcome, Reason
from descent_explorer.engine.loop import Loop
from descent_explorer.engine.runs import StoppedBy
from descent_explorer.engine.stationary import Stationary
from descent_explorer.models import Patch, merge_patch
from descent_explorer.problems.base import Problem

_MOMENTA = np.array([0, 0.3, 0.5, 0.6, 0.7, 0.8, 0.85, 0.9, 0.95, 0.98, 0.995])
_ROUND_RUNS = 600
"""Enough to try every η of three digits in the last rounds."""
_RATES_A_MOMENTUM = 125
"""Where β is tuned too. Every twelfth of their factors is also tried on 1 − β."""
_WIDTHS = (1.0, 0.3, *[0.06] * 6)
"""In the logarithm of η, and of 1 − β, for each round after the first."""
_EFFORT_A_ROUND = SECOND / 2  # of which there are usually four or five
_LEADERS = 8
"""The first to arrive may be thrown out again, so this many are followed to their fate."""


class Tuning(TypedDict):
    """The settings with which this method arrives soonest."""

    fix: Patch
    """A JSON merge patch on the request: η, and β for a method that has one."""
    basis: Basis
    """`theorem` if the search found nothing quicker than what theory advises."""


@dataclass(frozen=True)
class _Entry:
    steps: float
    """Infinity if it does not arrive."""
    cost: float
    """Where it ends, if it does not arrive; else 0."""
    rate: float
    momentum: float


def tune(experiment: Experiment, keep_momentum: bool = False) -> Tuning:
    """A wide search, a fine one round its winner, then every neighbour of three digits until none does better."""
    problem = experiment.build()
    defaults = {"learning_rate": None, "headroom": None}
    experiment = merge_patch(experiment, {"optimizer": defaults, "stop": None, "at": None})
    plan = plan_for(experiment, problem)
    if problem.network:
        return {"fix": {"optimizer": {"learning_rate": lowest_ending_rate(plan)}}, "basis": Basis.OBSERVED}
    tunes_beta = "momentum" in plan.method.settings and not keep_momentum
    rate, momentum = float(plan.rates[0]), experiment.optimizer.momentum
    if tunes_beta and (pair := Theory(plan, problem.objective.quadratic, np.full(1, np.nan)).best_pair):
        rate, momentum = pair["learning_rate"], pair["momentum"]

    def better(best: _Entry | None, rates: Array, momenta: Array) -> _Entry:
        return _winner(experiment, problem, np.tile(rates, len(momenta)), np.repeat(momenta, len(rates)), best)

    best = advised = better(None, np.array([rate]), np.array([momentum]))
    # Where the theorem holds and its step is too slow to be run, there is no count to beat.
    if not plan.has_theorem or advised.steps < np.inf:
        momenta = _MOMENTA if tunes_beta else np.array([momentum])
        best = better(best, rounded(rate * np.logspace(-2, 3, _ROUND_RUNS // len(momenta)), 3), momenta)
        for width in _WIDTHS:
            factors = np.exp(width * np.linspace(-1, 1, _RATES_A_MOMENTUM if tunes_beta else _ROUND_RUNS))
            if tunes_beta:
                momenta = np.unique((1 - rounded((1 - best.momentum) * factors[2::12], 3)).round(12).clip(0))
            before, best = best, better(best, np.unique(rounded(best.rate * factors, 3)), momenta)
            if best is before and width == _WIDTHS[-1]:
                break
    settings = {"learning_rate": best.rate} | ({"momentum": best.momentum} if tunes_beta else {})
    is_proved = plan.has_theorem and best is advised
    return {"fix": {"optimizer": settings}, "basis": Basis.THEOREM if is_proved else Basis.OBSERVED}


def _winner(experiment: Experiment, problem: Problem, rates: Array, momenta: Array, best: _Entry | None) -> _Entry:
    """The pair that arrives first and stays; if none does, the one that ends lowest. `best` wins a tie."""
    plan = plan_for(experiment, problem, rates, momenta)
    if plan.has_closed_form:
        fates = forecast(plan, horizon_for(plan))
        steps, costs = np.nan_to_num(fates.steps, nan=np.inf, posinf=np.inf), np.zeros(len(rates))
    else:
        one = plan.only(np.arange(1))
        keeps_length = plan.is_noisy or plan.schedule.kind == "cosine"
        longest = plan.steps if keeps_length else min(horizon_for(one).steps, best.steps if best else np.inf)
        # The same for every round, or their costs could not be compared; a count to beat only shortens it.
        affordable = _EFFORT_A_ROUND / (
            kept_step_effort(one.at_rates(np.ones(_ROUND_RUNS))) - (_ROUND_RUNS - 1) * len(problem.start)
        )
        runs = Loop(replace(plan, steps=int(max(min(longest, affordable), 1)), until_reached=0))
        runs.head_for(Stationary.none(plan.start))
        steps = np.where(runs.reached, runs.ends, np.inf)
        is_broken = np.isin(runs.stopped_by, [StoppedBy.OVERFLOW, StoppedBy.UNDEFINED])
        costs = np.where(runs.reached, 0, np.where(is_broken, np.inf, runs.ends_points.cost[1]))
    # Of equals, the shortest step, which is furthest from the limit.
    order = np.lexsort([rates, costs, steps])[:_LEADERS]
    if best:
        order = order[[(steps[index], costs[index]) < (best.steps, best.cost) for index in order]]
        if not len(order):
            return best
    leaders = plan_for(experiment, problem, rates[order], momenta[order])
    fates = forecast(leaders, horizon_for(leaders, wants_counts=False))
    is_sound = fates.have(Outcome.CONVERGE) | np.isin(fates.reasons, [Reason.NOISE, Reason.RESTLESS, Reason.DESCENDING])
    index = order[is_sound.argmax()]
    if not is_sound.any():
        return best or _Entry(np.inf, np.inf, float(rates[index]), float(momenta[index]))
    return _Entry(float(steps[index]), float(costs[index]), float(rates[index]), float(momenta[index]))
