"""The fates that follow from where a run is and how it moves, long before it gets there."""

import numpy as np

from descent_explorer.engine.arrays import Array, Mask, length
from descent_explorer.engine.forecast.creeping import creeps
from descent_explorer.engine.forecast.fates import Reason
from descent_explorer.engine.forecast.ground import has_kink, is_funnelled, slope_never_ends
from descent_explorer.engine.forecast.look import PATIENCE, Look, Minima
from descent_explorer.engine.forecast.seen import swings
from descent_explorer.engine.forecast.theorems import flat_beta

# These compare a run's greatest distance from a minimum in the second half of a stretch with that in the first.
_CLOSING = 0.9
"""Less of a fall could be the luck of a swing."""
_INCHING = 0.98
"""Enough on a convex cost, where there is nowhere else to go."""
_HOLDING = 1.5
"""A steady bounce varies by about this much."""
_NOISY_HOLDING = 3
"""And noise by this much."""

_KEEPS_TO_THEORY = 0.4
"""In the logarithm of the pace seen over the pace foretold: the count is then right to about a half."""
_IN_PLACE = 0.1
"""Of its swing: a run whose middle moves less is going nowhere."""
_NEARBY = 0.1
"""Of its starting distance: a run that keeps this near a minimum looks as if it had reached it."""
_WITHIN_SWINGS = 3
"""A minimum that is fewer swings than this from a run is the one that it swings round."""
_ROUND = 1e-8
"""A minimum is flat if its least curvature is smaller than this, beside the cost's others."""
_CAPTURED = 1e-2
"""Of its starting distance: this near a minimum, the cost is as good as its quadratic."""
_LAST_SWING = 8
"""Steps. The farthest of so many is not just a swing that is passing by the minimum."""


def _steps_at_its_pace(look: Look, minima: Minima) -> Array:
    """When it arrives, if its error goes on shrinking at this pace. NaN if its pace will change."""
    stretch, plan, method = look.stretch, look.plan, look.plan.method
    remaining = np.log(look.remoteness(stretch.thetas[-_LAST_SWING:], minima.goal).max(axis=0)).clip(0)
    earlier, later = stretch.farthest(minima.goal.theta)
    seen = np.log(earlier / later).clip(0) / (len(stretch.thetas) // 2)
    if method.theory:
        gap = method.theory.gap(look.rates * np.array([minima.steepest, minima.flattest]), flat_beta(method))
        pace = -np.log1p(-(gap[1] if look.is_decaying else gap.min(axis=0)).clip(0, 1))
        # Off a quadratic, theory holds only once the run keeps to it.
        is_steady = (stretch.objective.quadratic is not None) | (np.abs(np.log(seen / pace)) < _KEEPS_TO_THEORY)
    else:
        keeps_its_pace = (method.chooses_rate or method.is_scale_free) and not look.is_decaying
        pace, is_steady = seen, (later < _CLOSING * earlier) & keeps_its_pace
    steps = stretch.last + plan.schedule.steps_to_cover(remaining / pace * look.rates / plan.rates, stretch.last)
    return np.where(is_steady, steps, np.nan)


def _closes_in(look: Look, minima: Minima) -> Mask:
    earlier, later = look.stretch.farthest(minima.goal.theta)
    is_near = later <= _CAPTURED * length(look.plan.start - minima.goal.theta)
    # No constant step rests on a kink, though its Hessian sets no limit.
    is_smooth = look.is_convex or look.is_decaying or ~has_kink(look, minima.goal.theta)
    return minima.found & minima.is_stable & is_near & (later < earlier) & look.can_settle & is_smooth


def is_captured(whole: Look) -> None:
    """Where no count is wanted, a run is left once it is closing in on a minimum at which it can rest."""
    may_leave = not whole.horizon.wants_counts and not whole.plan.schedule.dies_out
    if may_leave and (look := whole.only(whole.stretch.is_slowing)):
        look.decide(_closes_in(look, look.minima), Reason.SETTLED, look.minima.goal)


def is_held_back(look: Look) -> None:
    """By weight decay, from a minimum that lies beyond its rule's reach or does not exist."""
    if (reach := look.plan.method.reach) < np.inf and (look.is_convex or look.is_final):
        minima = look.minima
        is_beyond = look.plan.method.cannot_reach(minima.goal.theta)
        is_straining = look.is_convex | (np.abs(look.stretch.end).max(axis=-1) > reach / 2)
        # Past η·ω = 2 the decay itself overshoots, and holds nothing.
        is_held = np.where(minima.found, is_beyond, is_straining) & (look.rates < 2 * reach)
        look.decide(is_held, Reason.HELD_BACK, minima.goal.where(minima.found))


def nears_the_only_minimum(look: Look) -> None:
    """A convex cost has one place to go to, so only whether the run can rest there is in question."""
    plan, stretch = look.plan, look.stretch
    if not look.is_convex or plan.schedule.dies_out or stretch.last < PATIENCE // 2:
        return
    minima, is_known = look.minima, plan.method.has_known_limit
    earlier, later = stretch.farthest(np.nan_to_num(minima.goal.theta))
    look.decide(~minima.found & is_known, Reason.SEPARABLE)
    if look.is_decaying and plan.is_noisy:
        is_past_its_worst = (later < _NOISY_HOLDING * earlier) & (stretch.last >= PATIENCE or look.is_final)
        look.decide(is_past_its_worst & is_known, Reason.DECAYED, minima.goal)
    elif not look.is_decaying:
        # On a quadratic cost a linear rule has its theorem; any other that cannot rest is held by the bounded slope.
        swings(look, minima.is_unstable & stretch.is_restless & (later < _HOLDING * earlier), Reason.BOUNCING)


def in_the_end(look: Look) -> None:
    """What the trend says at the horizon."""
    if not look.is_final:
        return
    stretch = look.stretch
    if not look.plan.schedule.dies_out:
        look.decide(~stretch.is_restless & slope_never_ends(look, stretch.thetas, -1), Reason.FALLING)
        is_drawn_uphill = look.plan.method.is_scale_free & stretch.is_above_start & ~stretch.is_restless
        look.decide(is_drawn_uphill & slope_never_ends(look, stretch.thetas, 1), Reason.CLIMBING)
        _heads_for_a_minimum(look, look.minima)
    if not look.is_decaying:
        drift = length(stretch.thetas[len(stretch.thetas) // 2 :].mean(axis=0) - stretch.thetas.mean(axis=0))
        stays = (
            stretch.is_restless & ~stretch.widens & (look.minima.is_unstable | (drift < _IN_PLACE * stretch.swings[1]))
        )
        swings(look, stays, Reason.NOISE if look.plan.is_noisy else Reason.BOUNCING)
    look.decide(stretch.is_descending, Reason.DESCENDING)
    look.decide(look.open, Reason.MOVING)


def _heads_for_a_minimum(look: Look, minima: Minima) -> None:
    stretch, method = look.stretch, look.plan.method
    earlier, later = stretch.farthest(minima.goal.theta)
    is_known = minima.found & method.has_known_limit & look.can_settle
    is_clear_ahead = look.is_convex | (stretch.is_descending & is_funnelled(look, minima) & (not method.is_scale_free))
    is_closing = np.where(stretch.is_restless, later < _CLOSING * earlier, (later <= earlier) & is_clear_ahead)
    is_bound_there = is_known & (is_closing | (_closes_in(look, minima) & ~stretch.is_restless))
    if look.is_convex:
        # It may still be working its way along a valley while it bounces across.
        is_bound_there |= is_known & (later < _INCHING * earlier)
    if method.bursts and not look.is_decaying:
        # One half of a stretch of bursts is calmer than the other by chance.
        is_bound_there &= ~stretch.is_restless | stretch.keeps_nearing(minima.goal.theta)
    is_smooth = look.is_convex | ~has_kink(look, minima.goal.theta)
    if method.bursts and not (look.is_decaying or look.is_convex):
        # On a flat minimum, the bursts begin before it has arrived.
        usual = minima.steepest + length(stretch.objective.gradient(look.plan.start)) / stretch.scale
        is_bound_there &= minima.flattest > _ROUND * usual
    steps = np.where(is_smooth, _steps_at_its_pace(look, minima), np.nan)
    look.settles(is_bound_there & minima.is_stable & (is_smooth | method.fades | method.chooses_rate), minima, steps)
    if look.is_decaying:
        is_across = (later <= _WITHIN_SWINGS * stretch.swings[1]) & ~look.is_thrown_to(stretch.end)
        is_round = is_known & (look.is_convex | is_across) & ~stretch.widens
        look.decide(is_round | is_bound_there, Reason.DECAYED if look.plan.is_noisy else Reason.DAMPED, minima.goal)
    elif method.theory:
        is_coming = is_known & ~is_smooth & (later <= earlier) & is_funnelled(look, minima)
        stride = look.rates * length(stretch.objective.gradient(stretch.end))
        look.decide(is_coming, Reason.BOUNCING, minima.goal, spread=stride)
    elif not method.is_scale_free:
        is_nearby = is_known & (later <= _NEARBY * length(look.plan.start - minima.goal.theta))
        look.decide(
            ((is_bound_there & ~stretch.is_restless) | is_nearby) & minima.is_unstable, Reason.RESTLESS, minima.goal
        )


INFERENCES = (is_held_back, nears_the_only_minimum, creeps, in_the_end)
