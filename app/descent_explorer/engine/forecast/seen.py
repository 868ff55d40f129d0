"""The fates that a run shows by itself: it breaks down, arrives, comes to rest, flies off or repeats."""

import numpy as np

from descent_explorer.engine.arrays import ROUNDING, TINY, Array, Mask, length
from descent_explorer.engine.forecast.fates import Reason
from descent_explorer.engine.forecast.ground import has_faded, has_kink, slope_never_ends
from descent_explorer.engine.forecast.look import FAR, Look, Minima
from descent_explorer.engine.stationary import FLAT, MAXIMUM, SADDLE, Stationary

_CLOSE_ENOUGH = 1e-4
"""Of its starting distance: a run that comes to rest this near a minimum has converged, though it has not arrived."""
_CLOSE_ENOUGH_WITH_NOISE = 1e-2
"""The last batches always leave a trace, however slowly the step shrinks."""
_LEVEL = 1e-10
"""Of the cost: ground that changes it by less over the run's whole scale is level but for rounding."""
_LEAVING = 3
"""Times as far in the second half of a stretch as in the first. A run at a steady speed is only a third farther."""
_JITTER = 0.1
"""Of the way that it has come: a narrower swing looks like an arrival, and has its own words."""
_DIED_OUT = 1e-7
"""Of a schedule's whole length: what is left cannot move the run by the distance at which it has arrived."""


def breaks_down(look: Look) -> None:
    stretch = look.stretch
    index, left_domain = stretch.broken
    if (is_broken := index < len(stretch.thetas)).any():
        when: dict[str, Array | bool] = {"steps": stretch.first + index.astype(float), "is_exact": True}
        look.decide(is_broken & left_domain, Reason.UNDEFINED, None, **when)
        look.decide(is_broken & ~stretch.is_above_start, Reason.FALLING, None, **when)
        look.decide(is_broken, Reason.CLIMBING if look.plan.method.is_scale_free else Reason.BLOWN_UP, None, **when)


def is_trapped(look: Look) -> None:
    if traps := look.horizon.traps:
        indices = traps.holding(look.stretch.end)
        look.decide(indices >= 0, Reason.SETTLED, traps.minima.only(indices))


def arrives(whole: Look) -> None:
    may_have_arrived = whole.stretch.is_slowing | whole.is_convex
    if whole.plan.method.bursts and not whole.plan.is_noisy:
        may_have_arrived |= whole.stretch.is_restless  # and been thrown out since
    if not (look := whole.only(may_have_arrived)):
        return
    minima, method = look.minima, look.plan.method
    steps = look.stretch.arrival(minima.goal)
    if not (has_arrived := minima.found & ~np.isnan(steps)).any():
        return
    if not look.is_decaying and (has_left := has_arrived & ~_ends_at(look, minima.goal)).any():
        # A run can pass close by, by chance: across a kink, in noise, or under a rule that is not known to rest.
        may_rest = ~has_kink(look, minima.goal.theta) & look.can_settle & method.has_known_limit
        has_arrived &= may_rest | ~has_left
    # A rule that lands on a minimum where it cannot rest is thrown out again by the first rounding.
    can_stay = ~minima.is_unstable | look.is_decaying | (look.stretch.travelled == 0)
    if method.theory or method.is_scale_free:
        can_stay |= look.stretch.swings[1] == 0
    else:
        if not look.is_decaying and np.isfinite(method.resting_limit):
            # A kink is curved without limit, though its Hessian is zero.
            can_stay &= ~has_kink(look, minima.goal.theta)
        look.decide(has_arrived & ~can_stay, Reason.RESTLESS, minima.goal, steps=steps, is_exact=True)
    look.decide(has_arrived & can_stay & (steps == 1), Reason.SETTLED_AT_ONCE, minima.goal, steps=steps, is_exact=True)
    look.decide(has_arrived & can_stay, Reason.SETTLED, minima.goal, steps=steps, is_exact=True)


def _ends_at(look: Look, goal: Stationary) -> Mask:
    """Its last two points are there, since one could be there in passing."""
    return np.asarray(look.remoteness(look.stretch.thetas[-2:], goal).max(axis=0) <= 1)


def comes_to_rest(whole: Look) -> None:
    schedule, stretch = whole.plan.schedule, whole.stretch
    has_died_out = schedule.dies_out and schedule.length_from(stretch.last) <= _DIED_OUT * schedule.length_from(0)
    # A convex cost has no plateau: there, a motionless run is only slow.
    if look := whole.only((stretch.is_motionless & (schedule.dies_out or not whole.is_convex)) | has_died_out):
        rests_at(look, np.ones(len(look.rates), dtype=bool), look.stretch.end, look.minima)


def rests_at(look: Look, holds: Mask, points: Array, minima: Minima) -> None:
    """The fate of runs that end at these points without having arrived."""
    goal, plan, objective = minima.goal, look.plan, look.stretch.objective
    left, slope = length(points - goal.theta), length(objective.gradient(points))
    close_enough = (_CLOSE_ENOUGH_WITH_NOISE if plan.is_noisy else _CLOSE_ENOUGH) * length(plan.start - goal.theta)
    is_there = holds & (left <= close_enough + ROUNDING * length(points))
    look.decide(is_there & minima.found, Reason.DECAYED if plan.is_noisy else Reason.RESTS_BESIDE, goal, spread=left)
    if plan.method.is_scale_free:
        # Newton's steps keep their length however faint the slope is. It stops only where floats lose the slope.
        has_outrun = holds & (slope < TINY) & (look.stretch.travelled > 0) & has_faded(objective, plan.start, points)
        look.decide(has_outrun & look.stretch.is_above_start, Reason.CLIMBING)
        look.decide(has_outrun, Reason.FALLING)
    for kind, reason in ((SADDLE, Reason.SADDLE), (MAXIMUM, Reason.MAXIMUM), (FLAT, Reason.PLATEAU)):
        look.decide(is_there & (goal.kind == kind), reason, goal)
    if plan.schedule.dies_out or plan.method.is_scale_free:
        look.decide(holds & look.is_thrown_to(points), Reason.CLIMBING if plan.method.is_scale_free else Reason.THROWN)
    if plan.schedule.dies_out:
        # A slope that steepens without end makes a runaway of it; down a steady one, the run only slides to a stop.
        if (has_run_away := holds & (slope > FAR * length(objective.gradient(plan.start)))).any():
            path = np.array([plan.start, plan.start, points])
            is_gone = length(points - plan.start) > FAR * look.stretch.scale
            look.decide(has_run_away & is_gone & slope_never_ends(look, path, -1), Reason.FALLING)
        look.decide(holds, Reason.FROZEN, goal.where(minima.found), spread=left)
    is_level = slope * look.stretch.scale <= _LEVEL * (1 + np.abs(objective.cost(points)))
    look.decide(holds & is_level, Reason.PLATEAU)
    look.decide(holds, Reason.STUCK)


def flies_off(whole: Look) -> None:
    """Uphill, at a step that stays as it is. One that shrinks may yet bring it back."""
    stretch = whole.stretch
    if not whole.is_decaying and (look := whole.only(stretch.travelled > FAR * stretch.scale)):
        earlier, later = look.stretch.farthest(look.plan.start)
        is_leaving = (later > _LEAVING * earlier) & look.stretch.is_above_start & ~look.stretch.is_returning
        look.decide(is_leaving, Reason.CLIMBING if look.plan.method.is_scale_free else Reason.BLOWN_UP)


def repeats(whole: Look) -> None:
    if not whole.is_decaying and not whole.plan.is_noisy and (look := whole.only(whole.stretch.period > 0)):
        swings(look, np.ones(len(look.rates), dtype=bool), Reason.CYCLE)


def swings(look: Look, holds: Mask, reason: Reason) -> None:
    """The fate of runs that go to and fro for ever, with the minimum that they do it round."""
    minima, stretch, method = look.minima, look.stretch, look.plan.method
    is_round = minima.found & (look.is_convex | (length(stretch.centre - minima.goal.theta) <= stretch.swings[1]))
    goal, spread = minima.goal.where(is_round), stretch.last_swing
    if not (method.theory or method.is_scale_free):
        is_narrow = spread < _JITTER * stretch.travelled
        look.decide(holds & is_round & minima.is_unstable & is_narrow, Reason.RESTLESS, goal)
    # With no minimum to hold it, Newton's method jumps about at random, and may go anywhere.
    look.decide(holds & (is_round | (reason is Reason.CYCLE) | (not method.is_scale_free)), reason, goal, spread=spread)


SIGNS = (breaks_down, is_trapped, arrives, comes_to_rest, flies_off, repeats)
