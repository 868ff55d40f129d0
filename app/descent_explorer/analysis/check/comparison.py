"""Her figures beside the right ones, and both paths in the plane where the request's problem is drawn."""

from dataclasses import replace

import numpy as np
from typing_extensions import TypedDict

from descent_explorer.analysis.check.departure import FirstWrongMove
from descent_explorer.analysis.check.fit import Fit
from descent_explorer.analysis.check.fitting import LOG_RATE
from descent_explorer.analysis.check.guessing import printed_thetas
from descent_explorer.analysis.check.judgement import Judgement
from descent_explorer.analysis.check.series import Series
from descent_explorer.analysis.check.settings import meant_rate
from descent_explorer.analysis.check.setups import Setup
from descent_explorer.analysis.check.wording import step_of
from descent_explorer.engine.arrays import Array, Ints
from descent_explorer.models import Figure, Figures, Numbers

_QUICK_STEPS = 2000
"""A loop makes them in about a tenth of a second."""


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


def _placed(setup: Setup, thetas: Array) -> list[Place]:
    positions, costs = (
        setup.problem.plane(setup.experiment.plane).position(thetas),
        setup.problem.objective.cost(thetas),
    )
    return [{"position": position, "cost": cost} for position, cost in zip(positions, costs, strict=True)]


def origin_of(fit: Fit) -> Place | None:
    return None if fit.is_loose else _placed(fit.setup, fit.setup.as_requested(fit.start[None], fit.scaling))[0]


def _spread(count: int, most: int) -> Ints:
    """The first rows, where slips show best, then an even sample to the last."""
    head = np.arange(min(count, (most + 1) // 2))
    return np.union1d(head, np.linspace(head[-1], count - 1, most - len(head) + 1).round().astype(np.int64))


def compared(judgement: Judgement, most: int) -> list[CheckedPoint]:
    if not (series := judgement.series):
        return []
    setup, fit = series.setup, judgement.reference
    rows = _spread((fit and fit.checked) or _affordable(series, judgement.departure), most)
    printed, precision = (each[rows] for each in series.table(fit.guess.view[0] if fit else 0))
    right = np.full((len(rows), setup.dimension), np.nan)
    hers = printed if series.kind == "theta" else right
    expected, agrees = np.full_like(printed, np.nan), np.zeros(len(rows), dtype=bool)
    if fit:
        fitter, guess, ticks = fit.fitter, fit.guess, fit.fitter.ticks(fit.guess, rows)
        meant = guess.fixing(LOG_RATE, np.log(meant_rate(fit)), 0)
        right = replace(fitter, program=fit.program.corrected()).thetas(meant, ticks)
        expected = series.shown(right, guess.scaling, guess.view)[:, 0]
        if setup.units and not fit.view.is_sound:
            expected = setup.units.take(guess.scaling).to_data(right)[:, 0]
        agrees |= (np.abs(expected - printed) <= 2 * fitter.tolerance(guess, rows)[:, 0]).all(axis=1)
        agrees |= fit is judgement.fit and fit.is_sound
        if series.kind == "theta" and fit.view.is_sound:
            hers = setup.as_requested(printed_thetas(fitter, guess, rows)[:, 0], fit.scaling)
        elif judgement.fit and not fit.is_loose:
            hers = setup.as_requested((right if fit.is_sound else fitter.thetas(guess, ticks))[:, 0], fit.scaling)
        right = setup.as_requested(right[:, 0], fit.scaling) * (np.nan if fit.is_loose else 1)
    return [
        {
            "step": step_of(series, rows[index], fit),
            "observed": printed[index],
            "last_digits": 2 * precision[index],
            "expected": expected[index],
            "agrees": bool(agrees[index]),
            **place,
            "expected_position": right_place["position"],
            "expected_cost": right_place["cost"],
        }
        for index, (place, right_place) in enumerate(zip(_placed(setup, hers), _placed(setup, right), strict=True))
    ]


def _affordable(series: Series, departure: FirstWrongMove | None) -> int:
    """How many rows the run that hers departs from can be followed for."""
    if departure is None or departure.reference.program.is_affine:
        return len(series.rows)
    is_quick = series.offsets * departure.reference.program.steps_per_tick <= _QUICK_STEPS
    return max(int(is_quick.sum()), departure.row + 1)
