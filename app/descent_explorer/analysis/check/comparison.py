"""Her figures beside the right ones, and both paths in the plane where the request's problem is drawn."""

from dataclasses import replace
from typing import Any

import numpy as np
from typing_extensions import TypedDict

from descent_explorer.analysis.check.explaining import Fit
from descent_explorer.analysis.check.fitting import LOG_RATE, START
from descent_explorer.analysis.check.guessing import printed_thetas
from descent_explorer.analysis.check.judgement import Judgement
from descent_explorer.analysis.check.series import CONVERSIONS
from descent_explorer.analysis.check.settings import meant_rate
from descent_explorer.analysis.check.wording import step_of
from descent_explorer.engine.arrays import Array, Ints
from descent_explorer.models import Figure, Figures, Numbers


class Place(TypedDict):
    position: Figures
    """In the drawing plane."""
    cost: Figure
    """At that point."""


class CheckedPoint(Place):
    step: int
    """The step's number, as the log counts."""
    observed: Numbers
    """Her θ, in the explorer's order; or her cost, if she printed no θ."""
    last_digits: Numbers
    """What one unit of each figure's last digit is worth."""
    expected: Figures
    """What a sound program with her conventions prints."""
    agrees: bool
    """`observed` matches `expected`, to the digits that were printed."""
    expected_position: Figures
    """The sound program's point, in the drawing plane."""
    expected_cost: Figure
    """The cost there."""


def origin_of(fit: Fit) -> Place | None:
    ground = fit.fitter.series.ground
    start = ground.as_requested(fit.guess.unknowns[:, START], int(fit.guess.frame[0]))
    position, cost = ground.problem.plane(ground.experiment.plane).position(start), ground.problem.objective.cost(start)
    return None if fit.is_loose else {"position": position[0], "cost": cost[0]}


def _spread(count: int, most: int) -> Ints:
    """The first rows, where slips show best, then an even sample to the last."""
    head = np.arange(min(count, (most + 1) // 2))
    return np.union1d(head, np.linspace(head[-1], count - 1, most - len(head) + 1).round().astype(np.int64))


def compared(judgement: Judgement, most: int) -> list[CheckedPoint]:
    if not (series := judgement.series):
        return []
    ground, fit = series.ground, judgement.reference
    rows = _spread((fit and fit.checked) or _affordable(judgement), most)
    printed, precision = (each[:, 0] for each in series.printed(rows, fit.guess.view if fit else np.array([0])))
    right = np.full((len(rows), ground.dimension), np.nan)
    hers = printed if series.kind == "theta" else right
    expected = printed * np.nan
    agrees: Any = np.zeros(len(rows), dtype=bool)
    if fit:
        fitter, guess, frame = fit.fitter, fit.guess, int(fit.guess.frame[0])
        ticks = fitter.ticks(guess, rows)
        rate = np.log(meant_rate(fit))
        right = replace(fitter, program=fitter.program.corrected()).thetas(guess.fixing(LOG_RATE, rate, 0), ticks)
        expected = series.shown(right, guess.frame, guess.view)[:, 0]
        if ground.units and not fit.view.is_sound:
            expected = CONVERSIONS["converted"](ground.units.take(guess.frame), right)[:, 0]
        agrees = (np.abs(expected - printed) <= 2 * fitter.tolerance(guess, rows)[:, 0]).all(axis=1)
        agrees |= fit is judgement.fit and fit.is_sound
        if series.kind == "theta" and fit.view.is_sound:
            hers = ground.as_requested(printed_thetas(fitter, guess, rows)[:, 0], frame)
        elif judgement.fit and not fit.is_loose:
            hers = ground.as_requested(right[:, 0] if fit.is_sound else fitter.thetas(guess, ticks)[:, 0], frame)
        right = ground.as_requested(right[:, 0], frame) * (np.nan if fit.is_loose else 1)
    plane, cost = ground.problem.plane(ground.experiment.plane), ground.problem.objective.cost
    places: list[Array] = [plane.position(hers), cost(hers), plane.position(right), cost(right)]
    return [
        {
            "step": step_of(series, row, fit),
            "observed": printed[index],
            "last_digits": 2 * precision[index],
            "expected": expected[index],
            "agrees": bool(agrees[index]),
            "position": places[0][index],
            "cost": places[1][index],
            "expected_position": places[2][index],
            "expected_cost": places[3][index],
        }
        for index, row in enumerate(rows.tolist())
    ]


def _affordable(judgement: Judgement) -> int:
    """How many rows the run that hers departs from can be followed for."""
    assert judgement.series
    offsets, departure = judgement.series.offsets, judgement.departure
    if departure is None or departure.reference.fitter.program.is_affine:
        return len(offsets)
    return max(int((offsets * departure.reference.fitter.program.steps_per_tick <= 2000).sum()), departure.row + 1)
