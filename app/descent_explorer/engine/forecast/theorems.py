"""The fates that are proved, for the rules that are linear in the gradient."""

import numpy as np

from descent_explorer.engine.arrays import Array, Mask
from descent_explorer.engine.forecast.fates import Reason
from descent_explorer.engine.objectives.quadratic import Quadratic
from descent_explorer.engine.optimizers.base import Method
from descent_explorer.engine.runs import Plan
from descent_explorer.engine.theory import PlainTheory, Scalars, snap


def mode_gaps(objective: Quadratic, theory: PlainTheory, rates: Array, beta: Scalars) -> Array:
    """1 − ρ along the steepest and the flattest curved direction, which bound the others: shape (2, ...)."""
    return theory.gap(_extreme_steps(objective, theory, rates, beta), beta)


def _extreme_steps(objective: Quadratic, theory: PlainTheory, rates: Array, beta: Scalars) -> Array:
    steep, flat = objective.extremes
    return snap(np.array([rates * steep, rates * flat]), objective.tolerance, theory.limit(beta))


def flat_beta(method: Method) -> Scalars:
    """β in the shape of a plan's rates."""
    beta = method.beta
    return beta if isinstance(beta, float) else np.ravel(beta)


def quadratic_reasons(plan: Plan, objective: Quadratic, theory: PlainTheory) -> list[Reason]:
    """From ηλmax against the limit, never from ρ against 1, which rounding can make equal."""
    if not objective.has_minimum:
        return [Reason.CONCAVE if (objective.eigenvalues < 0).any() else Reason.TILTED] * len(plan.rates)
    if not objective.rank:
        return [Reason.LEVEL] * len(plan.rates)
    beta = flat_beta(plan.method)
    steep, flat = _extreme_steps(objective, theory, plan.rates, beta)
    limit = theory.limit(beta)
    conditions = {
        Reason.PAST_LIMIT: steep > limit,
        Reason.AT_LIMIT: steep == limit,
        Reason.ONE_STEP: (steep == 1.0) & (flat == 1.0) & (beta == 0),
        Reason.ZIGZAG: theory.overshoots(steep, beta),
        Reason.DIRECT: steep < limit,
    }
    reasons = list(conditions)
    return [reasons[index] for index in np.array(list(conditions.values())).argmax(axis=0).tolist()]


def safe_rates(plan: Plan) -> Array:
    """On a convex cost of bounded curvature, the constant η under which each run converges from any start; else NaN."""
    envelope, theory = plan.method.objective.envelope, plan.method.theory
    if not (envelope and envelope.has_minimum and theory) or plan.is_noisy:
        return np.full(len(plan.rates), np.nan)
    return theory.convex_limit(flat_beta(plan.method)) / envelope.extremes[0] * np.ones(len(plan.rates))


def is_sure_to_descend(plan: Plan) -> Mask:
    """To the minimum if there is one, and for ever if not: its steps are safe, and add up to an infinite length."""
    is_steady = plan.schedule.is_constant or (plan.method.is_plain and not plan.schedule.dies_out)
    return (plan.rates < safe_rates(plan)) & is_steady
