"""The fields that a descent and each run of a sweep share."""

import math

import numpy as np

from descent_explorer.analysis.trial import Ensemble
from descent_explorer.analysis.wording import describe, shown_count
from descent_explorer.api.schema.descent import RunAnalysis, RunFinal, Verdict
from descent_explorer.engine.arrays import Array
from descent_explorer.engine.forecast.fates import Outcome

_WHOLE_NUMBERS = 2**53
"""Past it, JSON's readers lose a count's last digits, or refuse it."""


def whole(counts: Array) -> list[int | None]:
    return [int(count) if math.isfinite(count) else None for count in counts.tolist()]


def finals_of(ensemble: Ensemble) -> list[RunFinal]:
    runs, ends = ensemble.runs, ensemble.runs.ends_points
    columns = (column.tolist() for column in (runs.ends, ends.cost[1], runs.reached, ends.cost[1] / ends.cost[0]))
    return [
        RunFinal(step=step, theta=theta, cost=cost, stopped_by=rule, reached=reached, cost_ratio=ratio)
        for theta, rule, step, cost, reached, ratio in zip(ends.theta[1], runs.stopped_by, *columns, strict=True)
    ]


def analyses_of(ensemble: Ensemble) -> list[RunAnalysis]:
    theory = ensemble.theory
    rows = np.array([ensemble.plan.rates, theory.gap, theory.limit, theory.best_rate, theory.best_gap]).T.tolist()
    return [
        {
            "learning_rate": rate,
            "rho": 1 - gap,
            "one_minus_rho": gap,
            "max_learning_rate": limit,
            "best_learning_rate": best_rate,
            "best_rho": 1 - best_gap,
            "steps_needed": needed,
        }
        for (rate, gap, limit, best_rate, best_gap), needed in zip(rows, whole(theory.steps_needed), strict=True)
    ]


def verdicts_of(ensemble: Ensemble, lang: str) -> list[Verdict]:
    return [
        {
            "outcome": fate.outcome,
            "pattern": fate.pattern,
            "basis": fate.basis,
            "steps": int(shown_count(fate))
            if fate.outcome is Outcome.CONVERGE and fate.steps < _WHOLE_NUMBERS
            else None,
            **words,
        }
        for fate, words in zip(ensemble.fates, describe(ensemble, lang), strict=True)
    ]
