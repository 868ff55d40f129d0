"""The step with which a method arrives soonest, so that a race is fair."""

from dataclasses import replace

import numpy as np

from descent_explorer import work
from descent_explorer.analysis.planning import plan_for
from descent_explorer.analysis.theory import Theory
from descent_explorer.analysis.trial import patched
from descent_explorer.api.encoding import rounded
from descent_explorer.api.schema.answers import Tuning
from descent_explorer.api.schema.requests import Experiment
from descent_explorer.engine.arrays import Array
from descent_explorer.engine.loop import Loop, kept_step_work
from descent_explorer.problems.base import Prepared, prepare

_MOMENTA = np.array([0.3, 0.6, 0.8, 0.9, 0.95, 0.98])
_HORIZON = 1000


def tune(experiment: Experiment, lang: str) -> Tuning:
    problem = prepare(experiment)
    experiment = patched(experiment, {"optimizer": {"learning_rate": None, "headroom": None}, "stop": None, "at": None})
    plan = plan_for(experiment, problem)
    theory, rate = Theory(plan), float(plan.rates[0])
    if plan.has_theorem:
        pair = theory.best_pair
        best = (
            {"learning_rate": pair["learning_rate"], "momentum": pair["momentum"]} if pair else {"learning_rate": rate}
        )
        return {"fix": {"optimizer": best}, "basis": "theorem"}
    has_momentum = "momentum" in plan.method.settings
    momenta = _MOMENTA if has_momentum else np.array([experiment.optimizer.momentum])
    rate, momentum = _fastest(experiment, problem, rate * np.logspace(-2, 2, 17), momenta)
    rate, momentum = _fastest(experiment, problem, rate * np.logspace(-0.24, 0.24, 17), np.array([momentum]))
    best = {"learning_rate": rate, "momentum": momentum} if has_momentum else {"learning_rate": rate}
    return {"fix": {"optimizer": best}, "basis": "observed"}


def _fastest(experiment: Experiment, problem: Prepared, rates: Array, momenta: Array) -> tuple[float, float]:
    """The pair that arrives first; if none does, the one that ends lowest."""
    rates, momenta = (grid.ravel() for grid in np.meshgrid(rounded(rates, 3), momenta))
    plan = plan_for(experiment, problem, rates, momenta)
    if plan.batches is None and plan.schedule.kind != "cosine":
        plan = replace(plan, steps=_HORIZON if experiment.is_open_ended else max(plan.steps, _HORIZON), until_reached=0)
    each = kept_step_work(plan) + plan.method.extra_work() * len(rates)
    runs = Loop(replace(plan, steps=min(plan.steps, max(work.fitting(0.2, each), 1))))
    broken = np.isin(runs.stopped_by, ["overflow", "undefined"])
    best = np.lexsort([runs.ends_points.cost[1], np.where(runs.reached, runs.arrivals, np.inf), broken])[0]
    return float(rates[best]), float(momenta[best])
