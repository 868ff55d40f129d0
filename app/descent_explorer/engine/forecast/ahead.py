"""Running on past the steps that are shown, as one batch, until the fate of each run is known."""

from dataclasses import dataclass, replace

import numpy as np

from descent_explorer.engine.arrays import Array, Ints
from descent_explorer.engine.closed_form import ClosedForm
from descent_explorer.engine.forecast.fates import Fates, Outcome, Reason
from descent_explorer.engine.forecast.inferred import INFERENCES, is_captured
from descent_explorer.engine.forecast.look import Horizon, Look
from descent_explorer.engine.forecast.noise import settle_wanderers
from descent_explorer.engine.forecast.seen import SIGNS
from descent_explorer.engine.forecast.stretch import Stretch
from descent_explorer.engine.forecast.theorems import is_sure_to_descend, quadratic_reasons
from descent_explorer.engine.loop import Loop
from descent_explorer.engine.objectives.quadratic import Quadratic
from descent_explorer.engine.runs import Plan, Runs
from descent_explorer.engine.stationary import MINIMUM
from descent_explorer.engine.stepper import Stepper

FIRST_LOOK = 64
"""Looks come at this step and its doubles, whatever the run's length and however many runs share its batch."""
_LAST_STRETCH = 1.5
"""A look that would leave fewer steps than half of those made takes them in, as so few would show no trend."""
_STRETCH_NUMBERS = 2**21  # 16 MB, of which reading a stretch makes a few copies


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
    fates, quadratic, theory = Fates(plan.start), plan.method.objective.quadratic, plan.method.theory
    if plan.has_theorem and quadratic and theory:
        fates.reasons[:], fates.is_proved[:] = quadratic_reasons(plan, quadratic, theory), True
        if horizon.wants_counts:
            _count_on_a_quadratic(plan, quadratic, horizon, runs, fates)
        fates.goal = runs.goal if isinstance(runs, ClosedForm) else quadratic.nearest_stationary(plan.start, plan.rates)
        return fates
    if plan.is_noisy and plan.schedule.is_constant and not plan.method.fades:
        settle_wanderers(plan, horizon.steps, fates)
    _run_on(plan, horizon, runs, fates)
    if (is_sure := is_sure_to_descend(plan)).any():
        # The look-ahead only supplies their count: rounding cannot overrule the theorem.
        goal = plan.method.objective.nearest_stationary(plan.start, plan.rates)
        reason = Reason.SETTLED if goal.kind[0] == MINIMUM else Reason.SEPARABLE
        overruled = np.flatnonzero(is_sure & ~fates.have(Outcome.CONVERGE))
        fates.settle(overruled, reason, goal.only(overruled), is_exact=False)
        fates.is_proved = is_sure
    return fates


def _count_on_a_quadratic(plan: Plan, quadratic: Quadratic, horizon: Horizon, runs: Runs | None, fates: Fates) -> None:
    """Momentum's first swings change its count by far more than ρ says, so it is run to see."""
    converges = fates.have(Outcome.CONVERGE)
    if plan.method.is_plain:
        closed = runs if isinstance(runs, ClosedForm) else ClosedForm(replace(plan, steps=0), quadratic)
        fates.steps, fates.is_exact = np.where(converges, closed.needed, np.nan), converges
    else:
        proved, fates.is_open = fates.reasons.copy(), converges
        _run_on(plan, horizon, runs, fates)
        fates.steps, fates.reasons = np.where(fates.have(Outcome.CONVERGE), fates.steps, np.nan), proved


def count_as_shown(fates: Fates, runs: Runs) -> None:
    """A run that has arrived on screen did so at the step shown, even if by chance, as it can on a kink."""
    if (
        isinstance(runs, Loop)
        and (has_arrived := runs.reached & (runs.arrivals >= 0) & fates.have(Outcome.CONVERGE)).any()
    ):
        fates.steps[has_arrived], fates.is_exact[has_arrived] = runs.arrivals[has_arrived], True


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
        last = max(2 * first, FIRST_LOOK)
        if furthest < _LAST_STRETCH * last:
            last = furthest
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
    fates.reasons[zigzags & (fates.reasons == Reason.SETTLED)] = Reason.SETTLED_ZIGZAG


def _pieces(course: _Course, last: int) -> list[_Course]:
    """Few enough runs at a time for their stretch to fit in memory."""
    count = -(-(last - course.first) * course.made[0].size // _STRETCH_NUMBERS)
    return [course.only(part) for part in np.array_split(np.arange(len(course.runs)), min(count, len(course.runs)))]
