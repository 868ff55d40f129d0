"""The step that is used when the request gives none."""

from dataclasses import replace

import numpy as np

from descent_explorer.analysis.effort import horizon_for
from descent_explorer.engine.arrays import HUGE, TINY, Array, rounded
from descent_explorer.engine.forecast.ahead import forecast
from descent_explorer.engine.forecast.fates import Outcome, Reason
from descent_explorer.engine.forecast.theorems import flat_beta
from descent_explorer.engine.objectives.quadratic import Quadratic
from descent_explorer.engine.runs import Plan
from descent_explorer.engine.theory import PlainTheory, Scalars
from descent_explorer.problems.base import Problem

_STEP_IS_TO_BLAME = (
    Reason.BLOWN_UP,
    Reason.THROWN,
    Reason.CYCLE,
    Reason.BOUNCING,
    Reason.UNDEFINED,
    Reason.FROZEN,
    Reason.MOVING,
)
_DETOUR = 4
"""Times the distance to the minimum: most steps are shorter than η, and none goes straight there."""
_OTHER_GUESSES = np.array([0.5, 2, 0.25, 4, 0.1, 10, 0.03, 30, 0.01, 100, 1e-3])


def highest_rate(objective: Quadratic, theory: PlainTheory, beta: Scalars) -> Array:
    """Just clear of the limit, with which the best step merges in floating point when κ is huge."""
    return theory.limit(beta) / objective.extremes[0] * (1 - 4 * objective.tolerance)


def best_rate(objective: Quadratic, theory: PlainTheory, beta: Scalars) -> Array:
    return np.minimum(theory.best_rate(*objective.extremes, beta), highest_rate(objective, theory, beta))


def default_rate(problem: Problem, plan: Plan, headroom: float) -> Scalars:
    """The best fixed step where theory gives one. Else a guess from the problem's scales, which is tried."""
    objective, method = problem.objective, plan.method
    if (
        (quadratic := objective.quadratic)
        and quadratic.has_minimum
        and quadratic.rank
        and method.theory
        and not plan.is_noisy
    ):
        beta = flat_beta(method)
        highest = (1 - headroom) * highest_rate(quadratic, method.theory, beta)
        return np.minimum(best_rate(quadratic, method.theory, beta), highest)
    curvature, distance = problem.scales()
    distance = min(distance, method.reach)
    if plan.batches and objective.rows:
        # The expected curvature of a batch lies between the whole table's and the worst row's.
        curvature = 2 * (curvature + (objective.rows.row_curvature() - curvature) / plan.batches.size)
    rate = method.safe_rate(curvature or 10.0, distance or 1.0)
    if objective.envelope and not (method.theory or method.is_scale_free or method.chooses_rate):
        # Such a rule moves about η a step, so all the steps of its schedule must add up to the way ahead.
        rate = max(rate, _DETOUR * distance / max(plan.schedule.length_from(0), _DETOUR))
    guess = float(f"{np.clip(rate, TINY, HUGE):.2g}")
    is_safe = (objective.envelope and not plan.schedule.dies_out) or method.is_scale_free
    return (
        guess
        if is_safe or not objective.is_searchable
        else _tried(replace(plan, method=method.only(np.arange(1))), guess)
    )


def _tried(plan: Plan, guess: float) -> float:
    """The nearest step to the guess that converges; the guess itself if none does, or if η is not to blame."""
    alone = plan.at_rates(np.array([guess]))
    if forecast(alone, horizon_for(alone, wants_counts=False)).reasons[0] not in _STEP_IS_TO_BLAME:
        return guess
    others = plan.at_rates(rounded(guess * _OTHER_GUESSES, 2))
    converges = forecast(others, horizon_for(others, wants_counts=False)).have(Outcome.CONVERGE)
    return float(others.rates[converges.argmax()]) if converges.any() else guess
