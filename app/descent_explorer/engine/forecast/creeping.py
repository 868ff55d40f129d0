"""The fate of a run whose steps are too short to follow."""

import numpy as np

from descent_explorer.engine.arrays import Mask, length
from descent_explorer.engine.forecast.fates import Reason
from descent_explorer.engine.forecast.flow import follow
from descent_explorer.engine.forecast.ground import has_kink, slope_never_ends
from descent_explorer.engine.forecast.look import COUNTED, PATIENCE, Look
from descent_explorer.engine.forecast.seen import rests_at
from descent_explorer.engine.forecast.theorems import flat_beta
from descent_explorer.engine.stationary import MAXIMUM, SADDLE

_MEMORIES = 10
"""Momentum remembers about 1/(1 − β) steps. After so many of those, its first push has faded to nothing."""


def _may_creep(look: Look) -> Mask:
    plan, method, stretch = look.plan, look.plan.method, look.stretch
    is_time = look.horizon.may_follow_flow and (look.is_final or stretch.last >= PATIENCE)
    # A rule that is not linear takes another way down, except on a line.
    is_on_a_line = look.is_final and plan.start.shape[1] == 1 and not (method.is_scale_free or plan.schedule.dies_out)
    if not is_time or plan.is_noisy or plan.clip_norm or not (method.theory or is_on_a_line):
        return np.zeros(len(look.rates), dtype=bool)
    has_lost_its_swing = len(stretch.thetas) * (1 - np.ravel(method.beta)) > _MEMORIES
    may_creep: Mask = stretch.is_descending & has_lost_its_swing
    return may_creep


def creeps(whole: Look) -> None:
    """A run that goes straight down in short steps ends where the flow from it does."""
    if not (look := whole.only(_may_creep(whole))):
        return
    stretch, plan, objective, method = look.stretch, look.plan, look.stretch.objective, look.plan.method
    # The flow's time that a step covers; unknown for a rule that is not linear.
    pace = plan.rates / (1 - flat_beta(method)) if method.theory else np.full(len(plan.rates), np.nan)
    duration = pace * plan.schedule.length_from(stretch.last) if method.theory else np.inf
    known = length(objective.nearest_centre(plan.start) - plan.start)
    flow = follow(objective, stretch.end, np.where(known > 0, known, stretch.scale), duration)
    end, minima = flow.thetas[-1], look.minima_near(flow.thetas[-1])
    # A step that is too long for the curvature further on will leave this path there.
    stays_on = ~(look.rates * flow.steepest >= np.ravel(method.resting_limit)) | (method.theory is None)
    remoteness = look.remoteness(flow.thetas, minima.goal)
    has_arrived = remoteness[-1] <= 1
    time = np.where(has_arrived, flow.time_to(remoteness), flow.times[-1] + np.log(remoteness[-1]) / minima.flattest)
    is_there = stays_on & minima.found & (has_arrived | flow.is_at_rest | (look.is_convex & ~(time > duration)))
    is_kink = has_kink(look, minima.goal.theta) & (not look.is_convex)
    steps = stretch.last + plan.schedule.steps_to_cover(time / pace, stretch.last)
    look.settles(is_there & ~is_kink & (minima.is_stable | look.is_decaying), minima, steps)
    if look.is_decaying and not plan.schedule.dies_out:
        look.decide(is_there & is_kink, Reason.DAMPED, minima.goal)
    if not look.open.any():
        return
    # A flat saddle, such as that of x³, holds a run for ever although the slope goes on beyond it.
    is_held = has_arrived & np.isin(minima.goal.kind, (SADDLE, MAXIMUM))
    is_unbounded = ~is_held & ((flow.is_gone & ~minima.found) | slope_never_ends(look, flow.thetas, -1))
    look.decide(stays_on & is_unbounded & (not plan.schedule.dies_out), Reason.FALLING)
    # A schedule that is nearly spent is quicker to follow to its end, where the run's own point is known exactly.
    if look.is_final or plan.schedule.length_from(COUNTED) > 1:
        has_stopped = is_held | (flow.is_at_rest & ~minima.found) | (flow.times[-1] >= duration)
        rests_at(look, stays_on & has_stopped & ~is_there, end, minima)
