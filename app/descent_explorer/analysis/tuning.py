"""The step with which a method arrives soonest, so that a race is fair."""

from dataclasses import replace

import numpy as np
from typing_extensions import TypedDict

from descent_explorer.analysis.effort import SECOND, kept_step_effort
from descent_explorer.analysis.experiment import Experiment
from descent_explorer.analysis.planning import plan_for
from descent_explorer.analysis.theory import Theory
from descent_explorer.engine.arrays import Array, rounded
from descent_explorer.engine.loop import Loop
from descent_explorer.engine.verdict import Basis
from descent_explorer.models import Patch, merge_patch
from descent_explorer.problems.base import Problem

_MOMENTA = np.array([0.3, 0.6, 0.8, 0.9, 0.95, 0.98])
_HORIZON = 1000


class Tuning(TypedDict):
    """The settings with which this method arrives soonest."""

    fix: Patch
    """A JSON merge patch on the request."""
    basis: Basis


def tune(experiment: Experiment) -> Tuning:
    problem = experiment.build()
    experiment = merge_patch(
        experiment, {"optimizer": {"learning_rate": None, "headroom": None}, "stop": None, "at": None}
    )
    plan = plan_for(experiment, problem)
    theory, rate = Theory(plan), float(plan.rates[0])
    if plan.has_theorem:
        pair = theory.best_pair
        best = (
            {"learning_rate": pair["learning_rate"], "momentum": pair["momentum"]} if pair else {"learning_rate": rate}
        )
        return {"fix": {"optimizer": best}, "basis": Basis.THEOREM}
    has_momentum = "momentum" in plan.method.settings
    momenta = _MOMENTA if has_momentum else np.array([experiment.optimizer.momentum])
    rate, momentum = _fastest(experiment, problem, rate * np.logspace(-2, 2, 17), momenta)
    rate, momentum = _fastest(experiment, problem, rate * np.logspace(-0.24, 0.24, 17), np.array([momentum]))
    best = {"learning_rate": rate, "momentum": momentum} if has_momentum else {"learning_rate": rate}
    return {"fix": {"optimizer": best}, "basis": Basis.OBSERVED}


def _fastest(experiment: Experiment, problem: Problem, rates: Array, momenta: Array) -> tuple[float, float]:
    """The pair that arrives first; if none does, the one that ends lowest."""
    rates, momenta = (grid.ravel() for grid in np.meshgrid(rounded(rates, 3), momenta))
    plan = plan_for(experiment, problem, rates, momenta)
    if plan.batches is None and plan.schedule.kind != "cosine":
        plan = replace(plan, steps=_HORIZON if experiment.is_open_ended else max(plan.steps, _HORIZON), until_reached=0)
    runs = Loop(replace(plan, steps=min(plan.steps, max(int(1.5 * SECOND / kept_step_effort(plan)), 1))))
    broken = np.isin(runs.stopped_by, ["overflow", "undefined"])
    best = np.lexsort([runs.ends_points.cost[1], np.where(runs.reached, runs.arrivals, np.inf), broken])[0]
    return float(rates[best]), float(momenta[best])
