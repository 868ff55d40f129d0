"""What mini-batches add to a run: a limit of their own on the step, and a distance at which the run wanders.

Both are measured with the run's own batches. The formulas for them assume that each batch is drawn afresh, and are far
out for epochs, in which every row comes exactly once.
"""

from dataclasses import replace
from functools import lru_cache

import numpy as np

from descent_explorer.engine.arrays import Array, Ints, Mask, first_true, length
from descent_explorer.engine.arrival import Target
from descent_explorer.engine.batches import Batches
from descent_explorer.engine.forecast.fates import Fates, Reason
from descent_explorer.engine.forecast.theorems import flat_beta
from descent_explorer.engine.objectives.quadratic import Quadratic
from descent_explorer.engine.optimizers.base import Hyperparameters, Method
from descent_explorer.engine.runs import Plan
from descent_explorer.engine.schedules import RateSchedule
from descent_explorer.engine.stationary import MINIMUM, Stationary
from descent_explorer.engine.stepper import Stepper

NOISE_STEPS = 768
"""Over which the error's growth is measured: enough to place the limit to a percent or two."""
_WANDERING_STEPS = 512
"""Enough to give the distance at which a run wanders to about a tenth."""
_MEASURABLE = (-30, 200)
"""The logarithms of an error between which neither rounding nor overflow has taken over."""
_NEAR_THE_LIMIT = 0.05
"""A smaller growth a step is within two standard errors of none."""
_WIDE = 0.3
"""Of the starting distance. Close to the limit, a run wanders more widely than this from its first steps."""
_LONGER = 16
"""Times as many steps are then measured, which cuts the error of chance to a quarter."""
_SURGE = np.log(100)
"""Momentum's own swings multiply an error by about ten at most."""
_ONE_SIDED = 5
"""Chance hardly ever makes the greatest rise this many times the greatest fall."""
_CLEAR_CHANGES = (-3, 9)
"""In the logarithm of the error. A smaller fall could be chance, and a smaller rise the first swings of momentum."""
_KEPT_LOGS = (-40, 700)
"""Wider than what is measurable, and finite, so that differences of them are too."""
_TRIED_RATES = 32
"""Two rounds of so many cut the range into about a thousand parts."""
_BLOWN_UP = 1e30
"""Times the starting distance: no run that wanders comes near it."""


def _log_errors(plan: Plan, quadratic: Quadratic, steps: int) -> tuple[Array, Ints]:
    """ln of the factor by which each step has multiplied an error, and the last step at which that can be trusted."""
    method = type(plan.method)(quadratic.centred(), plan.method.hyper)
    start = np.tile(quadratic.vectors @ quadratic.curved / np.sqrt(quadratic.rank), (len(plan.rates), 1))
    errors = Stepper(replace(plan, method=method, start=start, noise=None)).advance(steps)
    logs, (least, most) = np.log(length(errors @ quadratic.vectors * quadratic.curved)), _MEASURABLE
    last = np.minimum(first_true(~((logs > least) & (logs < most))), steps - 1)
    return np.nan_to_num(logs, nan=most).clip(*_KEPT_LOGS), last


def _growth(logs: Array, last: Ints) -> Array:
    """ln of the factor by which a step multiplies the error on average. 0 if too slow to show."""
    change = logs[last, np.arange(len(last))]
    return np.where((change < _CLEAR_CHANGES[0]) | (change > _CLEAR_CHANGES[1]), change / (last + 1), 0)


def _surges(logs: Array, last: Ints) -> Mask:
    """The error both soars and collapses. Which of the two wins can then take a million steps to show."""
    logs = np.take_along_axis(logs, np.minimum(np.arange(len(logs))[:, None], last), axis=0)
    # The peak of each few steps, since a swinging error passes close to zero.
    peaks = logs.reshape(-1, _LONGER, len(last)).max(axis=1)
    rise, fall = ((path - np.minimum.accumulate(path)).max(axis=0) for path in (peaks, -peaks))
    surges: Mask = (rise > _SURGE) & (rise < _ONE_SIDED * fall)
    return surges


@lru_cache(maxsize=32)
def batch_limit(quadratic: Quadratic, rule: type[Method], beta: float, batches: Batches, steps: int) -> float:
    """The η from which the error grows, to about half a percent."""
    method = rule(quadratic, Hyperparameters(beta))
    low = (1 - beta) / (quadratic.rows.row_curvature() if quadratic.rows else np.nan)
    high = 2 * float(method.resting_limit / quadratic.extremes[0])
    for _ in range(2):
        rates = np.geomspace(low, high, _TRIED_RATES)
        plan = Plan(method, rates, np.empty(0), steps, RateSchedule("constant", None, None, 1, steps), batches)
        first = min(max(int(first_true(_growth(*_log_errors(plan, quadratic, steps)) > 0)), 1), len(rates) - 1)
        low, high = rates[first - 1], rates[first]
    return float(np.sqrt(low * high))


def wandering_radius(plan: Plan, goal: Array, steps: int) -> Array:
    """The root-mean-square distance that runs keep from their goal, when they are started on it."""
    spread_out = steps // 4  # by then they have left it
    distances = length(Stepper(replace(plan, start=goal)).advance(steps)[spread_out:] - goal)
    radius: Array = length(distances.T) / np.sqrt(len(distances))
    return radius


def settle_wanderers(plan: Plan, most_steps: int, fates: Fates) -> None:
    """With a constant step and a known minimum, it is enough to see how a run fares once it is there."""
    objective, theory = plan.method.objective, plan.method.theory
    goal = objective.nearest_stationary(plan.start, plan.rates) if objective.envelope else Stationary.none(plan.start)
    if goal.kind[0] != MINIMUM or plan.method.cannot_reach(goal.theta).any():
        return
    radius = wandering_radius(plan, goal.theta, min(most_steps, _WANDERING_STEPS))
    distance, surges = length(plan.start - goal.theta), np.zeros(len(radius), dtype=bool)
    if objective.quadratic and theory and plan.batches:
        steps = min(most_steps, NOISE_STEPS)
        measured = _growth(*_log_errors(plan, objective.quadratic, steps))
        # Close to the limit, a short measure is as much chance as trend.
        if len(close := np.flatnonzero(~(radius < _WIDE * distance) & (np.abs(measured) < _NEAR_THE_LIMIT))):
            longer = _log_errors(plan.only(close), objective.quadratic, _LONGER * steps)
            surges[close] = _surges(*longer)
            measured[close] = np.where(surges[close], 0, _growth(*longer))
        fates.gap = np.where(measured == 0, np.nan, -np.expm1(measured))
    fits_exactly = Target(plan.start, goal.theta, None).remoteness(radius[:, None]) <= 1
    flattest = np.where((values := objective.eigenvalues_at(goal.theta[0])) > 0, values, np.inf).min()
    pace = plan.rates * flattest / (1 - flat_beta(plan.method)) if theory else np.nan
    for reason, holds in (
        (Reason.AT_BATCH_LIMIT, surges),
        (Reason.PAST_BATCH_LIMIT, fates.gap < 0),
        (Reason.BLOWN_UP, ~(radius < _BLOWN_UP * (1 + distance))),
        (Reason.NOISE, ~fits_exactly),
    ):
        runs = np.flatnonzero(holds & fates.is_open)
        steps_to_floor = np.log(distance / radius).clip(0) / pace if reason is Reason.NOISE else radius * np.nan
        fates.settle(runs, reason, goal.only(runs), spread=radius[runs], steps=steps_to_floor[runs])
