"""The step with which a network ends lowest. There is no minimum to arrive at."""

import numpy as np

from descent_explorer.analysis.effort import SECOND
from descent_explorer.analysis.network.log import steps_within
from descent_explorer.engine.arrays import rounded
from descent_explorer.engine.runs import Plan
from descent_explorer.engine.stepper import Stepper

_FACTORS = 2.0 ** np.arange(-4, 5)
"""A network's cost hardly changes within a factor of two in η."""
_LAST_POINTS = 8
"""The worst of them counts, so that a step which swings cannot win by where it happened to stop."""


def lowest_ending_rate(plan: Plan) -> float:
    """Among some multiples of the plan's own η."""
    plan = plan.at_rates(rounded(plan.rates[0] * _FACTORS, 2))
    steps = max(min(plan.steps, steps_within(plan, 2 * SECOND)), 1)
    late = Stepper(plan).advance(steps)[-_LAST_POINTS:]
    return float(plan.rates[np.nan_to_num(plan.method.objective.cost(late), nan=np.inf).max(axis=0).argmin()])
