"""Running on past the steps that are shown, as one batch, until the fate of each run is known."""

from dataclasses import dataclass, replace

import numpy as np

from descent_explorer.engine.arrays import Array, Ints, length
from descent_explorer.engine.arrival import Target
from descent_explorer.engine.closed_form import ClosedForm
from descent_explorer.engine.forecast.fates import Fates, Outcome
from descent_explorer.engine.forecast.inferred import INFERENCES, PATIENCE, is_captured
from descent_explorer.engine.forecast.look import Horizon, Look
from descent_explorer.engine.forecast.noise import growth, wandering_radius
from descent_explorer.engine.forecast.seen import SIGNS
from descent_explorer.engine.forecast.stretch import Stretch
from descent_explorer.engine.forecast.theorems import flat_beta, is_sure_to_descend, mode_gaps, quadratic_reasons
from descent_explorer.engine.loop import Loop
from descent_explorer.engine.runs import Plan, Runs
from descent_explorer.engine.stationary import MINIMUM, Stationary
from descent_explorer.engine.stepper import Stepper
from descent_explorer.engine.theory import steps_needed

FIRST_LOOK = 64
"""Looks come at this step and its doubles, whatever the run's length and however many runs share its batch."""
NOISE_STEPS = 768
_NEAR_THE_LIMIT = 0.05
_STRETCH_NUMBERS = 2**21


@dataclass(frozen=True)
class _Course:
    """Some runs' points: those already made from step `first` on, and the stepper that makes the next."""

    runs: Ints
    first: int
    made: Array
    stepper: Stepper

    def only(self, kept: Ints) -> "_Course":
        made = self.made if len(kept) == len(self.runs) else self.made[:, kept]
        return _Course(self.runs[kept], self.first, made, self.stepper.only(kept))

    def split_at(self, last: int) -> tuple[Stretch, "_Course"]:
        made, missing = self.made, last - self.stepper.step
        if missing > 0:
            made = np.concatenate([made, self.stepper.advance(missing)])
        stretch = Stretch(self.stepper.plan, made[: last - self.first + 1], self.first)
        return stretch, replace(self, first=last, made=made[last - self.first :])


def forecast(plan: Plan, horizon: Horizon, runs: Runs | None = None) -> Fates:
    """`runs`, if the plan has been run, spares making their steps again."""
    fates, objective, every = Fates(plan.start), plan.method.objective, np.arange(len(plan.rates))
    if plan.has_theorem and objective.quadratic and plan.method.theory:
        fates.reasons[:] = reasons = quadratic_reasons(plan, objective.quadratic, plan.method.theory)
        fates.is_proved[:], fates.is_open = True, fates.have(Outcome.CONVERGE) & horizon.wants_counts
        goal = runs.goal if isinstance(runs, ClosedForm) else objective.nearest_stationary(plan.start, plan.rates)
        if plan.method.is_plain and horizon.wants_counts:
            closed = runs if isinstance(runs, ClosedForm) else ClosedForm(replace(plan, steps=0), objective.quadratic)
            fates.steps, fates.is_exact = np.where(fates.is_open, closed.needed, np.nan), fates.is_open
        elif fates.is_open.any():
            converges = fates.is_open.copy()
            _run_on(plan, horizon, runs, fates)
            by_rho = steps_needed(
                mode_gaps(objective.quadratic, plan.method.theory, plan.rates, flat_beta(plan.method)).min(axis=0)
            )
            fates.steps = np.where(
                fates.have(Outcome.CONVERGE) & (fates.steps >= 0), fates.steps, np.where(converges, by_rho, np.nan)
            )
        fates.reasons[:], fates.goal = reasons, goal
        return fates
    if plan.is_noisy and plan.schedule.is_constant and not plan.method.fades:
        _wander(plan, min(horizon.steps, NOISE_STEPS), fates)
    _run_on(plan, horizon, runs, fates)
    is_sure = is_sure_to_descend(plan)
    if is_sure.any():
        # The look-ahead only supplies their count: rounding cannot overrule the theorem.
        goal = objective.nearest_stationary(plan.start, plan.rates)
        overruled = np.flatnonzero(is_sure & ~fates.have(Outcome.CONVERGE))
        reason = "settled" if goal.kind[0] == MINIMUM else "separable"
        fates.settle(overruled, reason, Stationary(goal.theta[overruled], goal.kind[overruled]), is_exact=False)
        fates.is_proved[every] = is_sure
    return fates


def count_as_shown(fates: Fates, runs: Runs) -> None:
    """A run that has arrived on screen did so at the step shown, even if by chance, as it can on a kink."""
    if (
        isinstance(runs, Loop)
        and (has_arrived := runs.reached & (runs.arrivals >= 0) & fates.have(Outcome.CONVERGE)).any()
    ):
        fates.steps[has_arrived], fates.is_exact[has_arrived] = runs.arrivals[has_arrived], True


def _wander(plan: Plan, steps: int, fates: Fates) -> None:
    """With a constant step and a known minimum, it is enough to see how a run fares once it is there."""
    objective, theory = plan.method.objective, plan.method.theory
    goal = objective.nearest_stationary(plan.start, plan.rates) if objective.envelope else Stationary.none(plan.start)
    if goal.kind[0] != MINIMUM:
        return
    radius = wandering_radius(plan, goal.theta, min(steps, PATIENCE))
    distance = length(plan.start - goal.theta)
    if objective.quadratic and theory and plan.batches:
        measured = growth(plan, objective.quadratic, steps)
        # Close to the limit, a short measure is as much chance as trend.
        if len(close := np.flatnonzero(~(radius < distance) & (np.abs(measured) < _NEAR_THE_LIMIT))):
            measured[close] = growth(plan.only(close), objective.quadratic, 16 * steps)
        fates.gap = np.where(measured == 0, np.nan, -np.expm1(measured))
    fits_exactly = Target(plan.start, goal.theta, None).remoteness(radius[:, None]) <= 1
    flattest = np.where((values := objective.curvatures(goal.theta[0])[0]) > 0, values, np.inf).min()
    pace = plan.rates * flattest / (1 - flat_beta(plan.method)) if theory else np.nan
    for reason, holds in (
        ("past_batch_limit", fates.gap < 0),
        ("blown_up", ~(radius < 1e30 * (1 + distance))),
        ("noise", ~fits_exactly),
    ):
        runs = np.flatnonzero(holds & fates.is_open)
        steps_to_floor = np.log(distance / radius).clip(0) / pace if reason == "noise" else radius * np.nan
        fates.settle(
            runs, reason, Stationary(goal.theta[runs], goal.kind[runs]), spread=radius[runs], steps=steps_to_floor[runs]
        )


def _run_on(plan: Plan, horizon: Horizon, runs: Runs | None, fates: Fates) -> None:
    every = np.arange(len(plan.rates))
    if isinstance(runs, Loop):
        course = _Course(every, 0, runs.history, runs.stepper)
    else:
        course = _Course(every, 0, plan.start[None], Stepper(plan))
    shown, zigzags = course.stepper.step, np.zeros(len(every), dtype=bool)
    courses = [course.only(np.flatnonzero(fates.is_open))] if fates.is_open.any() else []
    furthest, spent = max(horizon.steps, shown), 0.0
    while courses:
        first = courses[0].first
        last = min(max(2 * first, FIRST_LOOK), furthest)
        spent += int(fates.is_open.sum()) * max(last - max(first, shown), 0)
        # The next stretch would be as long as all so far.
        is_final = last == furthest or (last >= shown and spent + int(fates.is_open.sum()) * last > horizon.run_steps)
        going_on = []
        for piece in (piece for course in courses for piece in _pieces(course, last)):
            stretch, course = piece.split_at(last)
            if first == 0 and horizon.wants_counts:
                zigzags[course.runs] = stretch.zigzags
            look = Look(stretch, course.runs, fates, horizon, is_final)
            # Nothing is inferred while there are still steps on screen that could contradict it.
            for read in (*SIGNS, is_captured, *(INFERENCES if last >= shown or is_final else ())):
                if not (still_open := look.only(look.open)):
                    break
                read(look := still_open)
            if (kept := np.flatnonzero(fates.is_open[course.runs])).size:
                going_on.append(course.only(kept))
        courses = going_on
    fates.reasons[zigzags & (fates.reasons == "settled")] = "settled_zigzag"


def _pieces(course: _Course, last: int) -> list[_Course]:
    """Few enough runs at a time for their stretch to fit in memory."""
    count = -(-(last - course.first) * course.made[0].size // _STRETCH_NUMBERS)
    return [course.only(part) for part in np.array_split(np.arange(len(course.runs)), min(count, len(course.runs)))]
