"""How long work takes, estimated from its sizes alone, in units of about a microsecond. No clock is involved.

Optional work, such as trying out a cure, is scaled by it, so a request gets the same answer on every machine.
"""

import numpy as np

from descent_explorer.engine.forecast.look import Horizon
from descent_explorer.engine.objectives.base import Objective
from descent_explorer.engine.runs import Plan
from descent_explorer.limits import LIMITS

SECOND = 1_000_000
_CALL = 0.5  # to NumPy, on a small array
_OPERATION = 0.003  # on one number of a large array
_LOOP_OVERHEAD = 4  # of a step, beside its gradient
_LOOK_AHEAD_STEPS = 4096
"""Enough to tell chaos from a slow fade, and quick enough to do at every move of a slider."""
_SHORTEST_LOOK_AHEAD = 16  # however costly a step is, since fewer show no trend
_KEPT_NUMBER = 1
"""Far more than copying a number takes, so that a limit on effort bounds a history's memory too."""
_MOST_SHARES = 8
"""A batch of runs gets at most so many times one run's effort: about two seconds."""
_FLOW_HESSIANS = 100
"""To follow the flow from one point."""


def evaluation_effort(objective: Objective, points: int) -> float:
    """The cost or the gradient at this many points, in one go."""
    return _CALL * objective.calls + points * _OPERATION * (objective.size + 10 * objective.dimension)


def affordable_points(objective: Objective, effort: float) -> int:
    """At how many points this much effort evaluates the cost."""
    return int(effort / (evaluation_effort(objective, 1) - evaluation_effort(objective, 0)))


def step_effort(plan: Plan, runs: int | None = None) -> float:
    """One step of so many of the plan's runs; by default, of all."""
    objective, runs = plan.method.objective, runs or len(plan.rates)
    whole, fixed = evaluation_effort(objective, runs), evaluation_effort(objective, 0)
    # Picking a batch's rows takes about as long again as using them.
    gradient = fixed + (whole - fixed) * 2 * plan.batches.size / plan.batches.rows if plan.batches else whole
    return _LOOP_OVERHEAD + gradient + plan.method.extra_evaluations * (_LOOP_OVERHEAD + whole)


def kept_step_effort(plan: Plan) -> float:
    """The same, when each point is kept and tested against the stopping rules."""
    objective, tests = (
        plan.method.objective,
        sum(map(bool, (plan.gradient_norm, plan.relative_decrease, plan.patience))),
    )
    testing = evaluation_effort(objective, tests * len(plan.rates)) - evaluation_effort(objective, 0)
    return step_effort(plan) + testing + _KEPT_NUMBER * plan.start.size


def horizon_for(plan: Plan, effort: float = SECOND / 4, wants_counts: bool = True) -> Horizon:
    """A costly step shortens the look-ahead; a batch of runs is given more in all, though less for each."""
    objective, runs, alone = plan.method.objective, len(plan.rates), step_effort(plan, 1)
    longest = LIMITS.open_loop_steps if plan.has_theorem else _LOOK_AHEAD_STEPS
    steps = int(min(max(effort / alone, _SHORTEST_LOOK_AHEAD), longest))
    if plan.schedule.kind == "cosine":
        steps = max(steps, plan.schedule.total + 2)
    shared = effort * min(runs, _MOST_SHARES)
    each = (step_effort(plan) - alone) / (runs - 1) if runs > 1 else 0
    hessians = (
        _FLOW_HESSIANS * runs * (_OPERATION * objective.size * (3 + objective.dimension) + 0.1 * objective.dimension**2)
    )
    # Reading a stretch costs about twice what making it does.
    return Horizon(steps, shared / (3 * each) if each > 0 else np.inf, hessians <= shared, wants_counts)
