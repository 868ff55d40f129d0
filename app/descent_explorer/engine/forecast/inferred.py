"""The fates that follow from where a run is and how it moves, long before it gets there."""

import numpy as np

from descent_explorer.engine.arrays import Array, Mask, first_true, length
from descent_explorer.engine.forecast.flow import follow
from descent_explorer.engine.forecast.look import Look, Minima
from descent_explorer.engine.forecast.seen import rests_at, swings
from descent_explorer.engine.forecast.theorems import flat_beta
from descent_explorer.engine.survey import grid_points

PATIENCE = 512
"""Steps. Most runs have arrived by then, which costs less to see than to infer."""
_COUNTED = 2048
"""A run that is expected within this many steps is followed to its end, so that its count is exact."""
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


def creeps(whole: Look) -> None:
    """A run that goes straight down in short steps ends where the flow from it does."""
    plan, method = whole.plan, whole.plan.method
    if not whole.horizon.may_follow_flow or plan.is_noisy or not (whole.is_final or whole.stretch.last >= PATIENCE):
        return
    # Another rule takes another way down, except on a line.
    on_a_line = whole.is_final and plan.start.shape[1] == 1 and not (method.is_scale_free or plan.schedule.dies_out)
    has_lost_its_swing = len(whole.stretch.thetas) * (1 - np.ravel(method.beta)) > 10
    if not (look := whole.only(whole.stretch.is_descending & has_lost_its_swing & bool(method.theory or on_a_line))):
        return
    stretch, plan, objective = look.stretch, look.plan, look.stretch.objective
    pace = plan.rates / (1 - flat_beta(plan.method)) if method.theory else np.full(len(plan.rates), np.nan)
    duration = pace * plan.schedule.length_from(stretch.last) if method.theory else np.inf
    known = length(objective.nearest_centre(plan.start) - plan.start)
    flow = follow(objective, stretch.end, np.where(known > 0, known, stretch.scale), duration)
    end, minima = flow.thetas[-1], look.minima_near(flow.thetas[-1])
    # A step that is too long for the curvature further on will leave this path there.
    stays_on = ~(look.rates * flow.steepest >= np.ravel(plan.method.resting_limit)) | (method.theory is None)
    remoteness = look.remoteness(flow.thetas, minima.goal)
    time = np.where(
        remoteness[-1] <= 1, flow.time_to(remoteness), flow.times[-1] + np.log(remoteness[-1]) / minima.flattest
    )
    steps = stretch.last + plan.schedule.steps_to_cover(time / pace, stretch.last)
    is_there = (
        stays_on & minima.found & ((remoteness[-1] <= 1) | flow.is_at_rest | (look.is_convex & ~(time > duration)))
    )
    is_kink = _is_kink(look, minima.goal.theta) & ~flow.is_at_rest
    if not look.is_convex and look.is_decaying:
        look.decide(is_there & is_kink & (not plan.schedule.dies_out), "damped", minima.goal)
    elif not look.is_convex and look.is_final:
        look.decide(is_there & is_kink, "bouncing", minima.goal, spread=look.rates * length(objective.gradient(end)))
    is_smooth = is_there & (look.is_convex | ~is_kink)
    _settles(
        look, is_smooth & (minima.is_stable | look.is_decaying), minima, np.where(method.theory is None, np.nan, steps)
    )
    if look.is_final or stretch.last >= _COUNTED or plan.schedule.length_from(_COUNTED) > 1:
        has_stopped = (flow.is_at_rest & ~minima.found) | (flow.times[-1] >= duration)
        rests_at(look, stays_on & has_stopped & ~is_there & ~_slope_never_ends(look, flow.thetas, -1), end, minima)
    is_unbounded = (flow.is_gone & ~minima.found) | _slope_never_ends(look, flow.thetas, -1)
    look.decide(stays_on & is_unbounded & (not plan.schedule.dies_out), "falling")


def _is_kink(look: Look, minimum: Array) -> Mask:
    """The slope does not fade towards this minimum: right beside it, it is hardly less steep."""
    offset, gradient = look.plan.start - minimum, look.stretch.objective.gradient
    near, nearer = (length(gradient(minimum + share * offset)) for share in (1e-2, 1e-6))
    return nearer > 0.03 * near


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
        look.decide(~stretch.is_restless & _slope_never_ends(look, stretch.thetas, 1), "climbing")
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
    steps = np.where(is_smooth, _steps_at_its_pace(look, minima), np.nan)
    _settles(look, is_bound_there & minima.is_stable & (is_smooth | method.fades | method.chooses_rate), minima, steps)
    if look.is_decaying:
        is_round = is_known & (look.is_convex | (later <= 3 * stretch.swings[1])) & ~stretch.widens
        look.decide(is_round | is_bound_there, "decayed" if look.plan.is_noisy else "damped", minima.goal)
    elif not (method.theory or method.is_scale_free):
        look.decide(is_bound_there & minima.is_unstable & ~stretch.is_restless, "restless", minima.goal)


INFERENCES = (is_held_back, nears_the_only_minimum, creeps, in_the_end)
