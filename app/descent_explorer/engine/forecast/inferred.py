"""The fates that follow from where a run is and how it moves, long before it gets there."""

import numpy as np

from descent_explorer.engine.arrays import Array, Mask, first_true, length
from descent_explorer.engine.forecast.flow import follow
from descent_explorer.engine.forecast.look import Look, Minima
from descent_explorer.engine.forecast.seen import rests_at, swings
from descent_explorer.engine.forecast.theorems import flat_beta
from descent_explorer.engine.stationary import MAXIMUM, SADDLE
from descent_explorer.engine.survey import grid_points

PATIENCE = 512
"""Steps. Most runs have arrived by then, which costs less to see than to infer."""
_COUNTED = 2048
"""A run that is expected within this many steps is followed to its end, so that its count is exact."""
_ROUND = 1e-8
"""A minimum is flat if its least curvature is smaller than this, beside the cost's others."""
_CAPTURED = 1e-2
"""Of its starting distance: this near a minimum, the cost is as good as its quadratic."""


def _settles(look: Look, holds: Mask, minima: Minima, steps: Array, reason: str = "settled") -> None:
    is_worth_waiting = (steps <= _COUNTED) & look.horizon.wants_counts & (not look.is_final)
    look.decide(holds & ~is_worth_waiting, reason, minima.goal, steps=steps)


def _steps_at_its_pace(look: Look, minima: Minima) -> Array:
    """When it arrives, if its error goes on shrinking at this pace. NaN if its pace will change."""
    stretch, plan, method = look.stretch, look.plan, look.plan.method
    remaining = np.log(look.remoteness(stretch.thetas[-8:], minima.goal).max(axis=0)).clip(0)
    earlier, later = stretch.farthest(minima.goal.theta)
    seen = np.log(earlier / later).clip(0) / (len(stretch.thetas) // 2)
    if method.theory:
        gap = method.theory.gap(look.rates * np.array([minima.steepest, minima.flattest]), flat_beta(method))
        pace = -np.log1p(-(gap[1] if look.is_decaying else gap.min(axis=0)).clip(0, 1))
        # Off a quadratic, theory holds only once the run keeps to it.
        is_steady = (stretch.objective.quadratic is not None) | (np.abs(np.log(seen / pace)) < 0.4)
    else:
        pace, is_steady = (
            seen,
            (later < 0.9 * earlier) & (method.chooses_rate or method.is_scale_free) & (not look.is_decaying),
        )
    steps = stretch.last + plan.schedule.steps_to_cover(remaining / pace * look.rates / plan.rates, stretch.last)
    return np.where(is_steady, steps, np.nan)


def _is_funnelled(look: Look, minima: Minima) -> Mask:
    """All over the box between a run and a minimum, downhill leads towards that minimum."""
    goal, shares = minima.goal.theta, np.linspace(0.02, 1, 12)
    if goal.shape[1] > 2:
        return np.zeros(len(goal), dtype=bool)
    offsets = grid_points([shares] * goal.shape[1]).reshape(-1, 1, goal.shape[1]) * (look.stretch.end - goal)
    is_funnelled: Mask = ((look.stretch.objective.gradient(goal + offsets) * offsets).sum(axis=-1) > 0).all(axis=0)
    return is_funnelled


def _closes_in(look: Look, minima: Minima) -> Mask:
    earlier, later = look.stretch.farthest(minima.goal.theta)
    is_near = later <= _CAPTURED * length(look.plan.start - minima.goal.theta)
    return minima.found & minima.is_stable & is_near & (later < earlier) & look.can_settle


def is_captured(whole: Look) -> None:
    """Where no count is wanted, a run is left once it is closing in on a minimum at which it can rest."""
    if (
        not whole.horizon.wants_counts
        and not whole.plan.schedule.dies_out
        and (look := whole.only(whole.stretch.is_slowing))
    ):
        look.decide(_closes_in(look, look.minima), "settled", look.minima.goal)


def _may_creep(look: Look) -> Mask:
    plan, method, stretch = look.plan, look.plan.method, look.stretch
    is_time = look.horizon.may_follow_flow and (look.is_final or stretch.last >= PATIENCE)
    # A rule that is not linear takes another way down, except on a line.
    is_on_a_line = look.is_final and plan.start.shape[1] == 1 and not (method.is_scale_free or plan.schedule.dies_out)
    if not is_time or plan.is_noisy or plan.clip_norm or not (method.theory or is_on_a_line):
        return np.zeros(len(look.rates), dtype=bool)
    has_lost_its_swing = len(stretch.thetas) * (1 - np.ravel(method.beta)) > 10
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
    is_kink = _is_kink(look, minima.goal.theta) & (not look.is_convex)
    steps = stretch.last + plan.schedule.steps_to_cover(time / pace, stretch.last)
    _settles(look, is_there & ~is_kink & (minima.is_stable | look.is_decaying), minima, steps)
    if look.is_decaying and not plan.schedule.dies_out:
        look.decide(is_there & is_kink, "damped", minima.goal)
    # A flat saddle, such as that of x³, holds a run for ever although the slope goes on beyond it.
    is_held = has_arrived & np.isin(minima.goal.kind, (SADDLE, MAXIMUM))
    is_unbounded = ~is_held & ((flow.is_gone & ~minima.found) | _slope_never_ends(look, flow.thetas, -1))
    look.decide(stays_on & is_unbounded & (not plan.schedule.dies_out), "falling")
    # A schedule that is nearly spent is quicker to follow to its end, where the run's own point is known exactly.
    if look.is_final or plan.schedule.length_from(_COUNTED) > 1:
        has_stopped = is_held | (flow.is_at_rest & ~minima.found) | (flow.times[-1] >= duration)
        rests_at(look, stays_on & has_stopped & ~is_there, end, minima)


def _is_kink(look: Look, minimum: Array) -> Mask:
    """The slope does not fade towards this minimum: right beside it, it is hardly less steep."""
    offset, gradient = look.plan.start - minimum, look.stretch.objective.gradient
    near, nearer, across = (length(gradient(minimum + share * offset)) for share in (1e-2, 1e-6, -1e-6))
    return np.minimum(nearer, across) > 0.03 * near


def _slope_never_ends(look: Look, path: Array, sign: int) -> Mask:
    """Straight on from a path's end the slope keeps this sign, at every distance up to 10¹² times the scale."""
    heading = path[-1] - path[len(path) // 2]
    heading = heading / length(heading)[:, None]
    heading = np.where(np.abs(heading) > 1e-4, heading, 0)
    distances = np.geomspace(1e-3, 1e12, 160)[:, None, None] * look.stretch.scale[:, None]
    slopes = (look.stretch.objective.gradient(path[-1] + distances * heading) * heading).sum(axis=-1)
    last = first_true(~(sign * slopes > 0)) - 1
    # A slope that ends by underflowing or overflowing has not ended.
    size = np.abs(slopes[last.clip(0), np.arange(len(last))])
    falls: Mask = (last == len(slopes) - 1) | ((last >= 0) & ((size < 1e-100) | (size > 1e100)))
    return falls


def is_held_back(look: Look) -> None:
    if (reach := look.plan.method.reach) < np.inf and (look.is_convex or look.is_final):
        minima = look.minima
        is_beyond = np.abs(np.where(minima.found[:, None], minima.goal.theta, np.inf)).max(axis=-1) > reach
        look.decide(
            is_beyond & (minima.found | look.is_convex | (np.abs(look.stretch.end).max(axis=-1) > reach / 2)),
            "held_back",
            minima.goal.where(minima.found),
        )


def nears_the_only_minimum(look: Look) -> None:
    """A convex cost has one place to go to, so only whether the run can rest there is in question."""
    plan, stretch = look.plan, look.stretch
    if not look.is_convex or plan.schedule.dies_out or stretch.last < PATIENCE // 2:
        return
    minima, is_known = look.minima, not np.isnan(plan.method.resting_limit).any()
    earlier, later = stretch.farthest(np.nan_to_num(minima.goal.theta))
    look.decide(~minima.found & is_known, "separable")
    if look.is_decaying and plan.is_noisy:
        look.decide(
            (later < 3 * earlier) & is_known & (stretch.last >= PATIENCE or look.is_final), "decayed", minima.goal
        )
    elif not look.is_decaying:
        # On a quadratic cost a linear rule has its theorem; any other that cannot rest is held by the bounded slope.
        swings(look, minima.is_unstable & stretch.is_restless & (later < 1.5 * earlier), "bouncing")


def in_the_end(look: Look) -> None:
    """What the trend says at the horizon."""
    if not look.is_final:
        return
    stretch = look.stretch
    if not look.plan.schedule.dies_out:
        look.decide(~stretch.is_restless & _slope_never_ends(look, stretch.thetas, -1), "falling")
        is_drawn_uphill = look.plan.method.is_scale_free & stretch.is_above_start & ~stretch.is_restless
        look.decide(is_drawn_uphill & _slope_never_ends(look, stretch.thetas, 1), "climbing")
        _heads_for_a_minimum(look, look.minima)
    if not look.is_decaying:
        drift = length(stretch.thetas[len(stretch.thetas) // 2 :].mean(axis=0) - stretch.thetas.mean(axis=0))
        stays = stretch.is_restless & ~stretch.widens & (look.minima.is_unstable | (drift < 0.1 * stretch.swings[1]))
        swings(look, stays, "noise" if look.plan.is_noisy else "bouncing")
    look.decide(stretch.is_descending, "descending")
    look.decide(look.open, "moving")


def _heads_for_a_minimum(look: Look, minima: Minima) -> None:
    stretch, method = look.stretch, look.plan.method
    earlier, later = stretch.farthest(minima.goal.theta)
    is_known = minima.found & ~np.isnan(np.ravel(method.resting_limit)) & look.can_settle
    is_clear_ahead = look.is_convex | (stretch.is_descending & _is_funnelled(look, minima) & (not method.is_scale_free))
    is_closing = np.where(stretch.is_restless, later < 0.9 * earlier, (later <= earlier) & is_clear_ahead)
    is_bound_there = is_known & (is_closing | (_closes_in(look, minima) & ~stretch.is_restless))
    if look.is_convex:
        # It may still be working its way along a valley while it bounces across.
        is_bound_there |= is_known & (later < 0.98 * earlier)
    is_smooth = look.is_convex | ~_is_kink(look, minima.goal.theta)
    if method.bursts and not (look.is_decaying or look.is_convex):
        # On a flat minimum, the bursts begin before it has arrived.
        is_bound_there &= (
            minima.flattest
            > _ROUND * minima.steepest + _ROUND * length(stretch.objective.gradient(look.plan.start)) / stretch.scale
        )
    steps = np.where(is_smooth, _steps_at_its_pace(look, minima), np.nan)
    _settles(look, is_bound_there & minima.is_stable & (is_smooth | method.fades | method.chooses_rate), minima, steps)
    if look.is_decaying:
        is_round = is_known & (look.is_convex | (later <= 3 * stretch.swings[1])) & ~stretch.widens
        look.decide(is_round | is_bound_there, "decayed" if look.plan.is_noisy else "damped", minima.goal)
    elif method.theory:
        is_coming = is_known & ~is_smooth & (later <= earlier) & _is_funnelled(look, minima)
        look.decide(
            is_coming, "bouncing", minima.goal, spread=look.rates * length(stretch.objective.gradient(stretch.end))
        )
    elif not method.is_scale_free:
        look.decide(is_bound_there & minima.is_unstable & ~stretch.is_restless, "restless", minima.goal)


INFERENCES = (is_held_back, nears_the_only_minimum, creeps, in_the_end)
