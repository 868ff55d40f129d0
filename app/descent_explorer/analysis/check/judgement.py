"""Right, wrong or unclear. A program is neither passed nor accused while a program of the other kind fits as well."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from descent_explorer.analysis.check.departure import (
    GROSS,
    FirstWrongMove,
    departure_of,
    is_far_from_minimum,
    may_have_arrived,
    prints_our_cost,
)
from descent_explorer.analysis.check.ending import UNEXPLAINED, closing_conversion, unexplained_nan
from descent_explorer.analysis.check.fit import CONVINCING, Fit
from descent_explorer.analysis.check.log import Log
from descent_explorer.analysis.check.search import Search
from descent_explorer.analysis.check.series import FEWEST_ROWS, Series
from descent_explorer.analysis.check.slips import Cause
from descent_explorer.analysis.check.tokens import THETA_ROLES
from descent_explorer.analysis.experiment import Experiment
from descent_explorer.problems.base import Problem

Status = Literal["right", "wrong", "unclear"]

_MARGIN = 5.0
"""Bits by which a sound fit must beat a slip. More than a slip takes, so that equal digits decide nothing."""
_TIE = 1.5
"""Bits within which two slips are both named: one is then at most three times as likely as the other."""
_STILL = 1e-3
"""A figure must be printed to this share of its size before it can be said not to move. A slow run moves more."""
_SIZE_OF_ZERO = 0.1
"""The size that stands in for a figure of 0: about that of a first step."""
_SAME_DECADE = 1e-3
"""How near a whole number a fitted factor's logarithm must be, for the factor to be a power of ten."""


@dataclass(frozen=True)
class Judgement:
    status: Status
    reason: str
    """What there is to tell her: a cause, a conversion, or why the numbers cannot tell."""
    series: Series | None = None
    fit: Fit | None = None
    rivals: list[Fit] = field(default_factory=list)
    """The best fit of each other cause that does about as well."""
    departure: FirstWrongMove | None = None
    has_other_result: bool = False
    """The θ that she printed after the loop does not follow from it."""
    broken_row: int | None = None

    @property
    def reference(self) -> Fit | None:
        """What her numbers are compared with."""
        return self.fit or (self.departure.reference if self.departure else None)


def cause_of(fit: Fit) -> Cause:
    return fit.program.cause if fit.view.is_sound else "other_scaling"


def reason_of(fit: Fit) -> str:
    return cause_of(fit) if fit.view.is_sound else fit.view.conversion


def judge(experiment: Experiment, problem: Problem, log: Log) -> Judgement:
    search = Search(experiment, problem, log)
    if not search.series:
        has_nan = any(np.isinf(column.values).any() for column in log.columns)
        return Judgement("unclear", "only_nan" if has_nan else "no_theta" if log.columns else "no_numbers")
    search.run()
    fits = [fit for fit in search.fits if fit.is_sound or not _is_stray(fit.series)]
    fits.sort(key=lambda fit: -fit.evidence)
    series = search.series[0]
    # Many slips fit figures that never change, so these are judged below, unless a sound run arrives in one step.
    if fits and fits[0].evidence >= CONVINCING and (fits[0].is_sound or not _stands_still(series)):
        return _weighed(fits, search.near_misses)
    if _stands_still(series):
        return Judgement("wrong", _why_still(series), series)
    if _is_constant(series) and len(series.rows) >= FEWEST_ROWS:
        # Under a scale that we do not know, any θ may be the minimum. Her cost shows that she has one of ours.
        is_stuck = is_far_from_minimum(series, 0) and prints_our_cost(series) and not may_have_arrived(series)
        if is_stuck or not (fits and fits[0].is_sound and not fits[0].has_fitted_number):
            return Judgement("wrong" if is_stuck else "unclear", "stuck" if is_stuck else "at_rest", series)
    if fits and (fits[0].evidence > 0 or not fits[0].has_fitted_number):
        return Judgement("unclear", "too_few_digits", fits[0].series, fits[0], _rivals(fits, _MARGIN))
    departure = departure_of(series, search.near_misses)
    may_be_sound = any(fit.is_sound for fit in fits)
    if departure and departure.proves_a_bug and not may_be_sound and search.has_tried_all_methods(departure.reference):
        return Judgement("wrong", "departs", series, departure=departure)
    if len(series.rows) < FEWEST_ROWS:
        return Judgement("unclear", "too_few_rows", series, departure=departure)
    is_near = any(fit.error < GROSS for fit in search.near_misses)
    reason = "costs_unmatched" if series.kind == "cost" else "nearly" if is_near else "unmatched"
    return Judgement("unclear", "too_long" if not search.near_misses else reason, series, departure=departure)


def _rivals(fits: list[Fit], margin: float) -> list[Fit]:
    best = {reason_of(fit): fit for fit in reversed(fits) if fit.evidence > fits[0].evidence - margin}
    return sorted((fit for key, fit in best.items() if key != reason_of(fits[0])), key=lambda fit: -fit.evidence)


def _weighed(fits: list[Fit], near_misses: list[Fit]) -> Judgement:
    best = fits[0]
    # To accuse her, a slip must be as convincing beside any sound program as it is beside luck.
    rivals = _rivals(fits, _MARGIN if best.is_sound else CONVINCING)
    series, alike = best.series, [best, *rivals]
    if set(map(cause_of, alike)) == {"correct", "update_per_row"} and all(fit.program.batches for fit in alike):
        meant, slip = sorted(alike, key=lambda fit: not fit.is_sound)
        return Judgement("unclear", "by_row", meant.series, meant, [slip])
    if best.is_sound:
        if rivals:
            return Judgement("unclear", "slips_fit_too", series, best, rivals)
        if (row := unexplained_nan(best)) is not None:
            return Judgement("unclear", "unexplained_nan", series, best, broken_row=row)
        if (conversion := closing_conversion(best)) not in ("", UNEXPLAINED):
            return Judgement("wrong", conversion, series, best)
        return Judgement("right", "correct", series, best, has_other_result=conversion == UNEXPLAINED)
    # Tuned numbers never outweigh a sound program that prints the same with ordinary ones.
    simpler = [fit for fit in fits if not best.is_ordinary and fit.is_ordinary and fit.is_established]
    if sound := next((fit for fit in rivals + simpler if fit.is_sound), None):
        return Judgement("unclear", "slips_fit_too", sound.series, sound, [fit for fit in alike if fit is not sound])
    is_close = any(fit.evidence > best.path_evidence - CONVINCING for fit in near_misses if fit.series is series)
    # Where a parameter is missing, and no label says which, the one that is there may be a right intercept.
    is_partial = series.kind == "slopes" and not set(best.view.columns) <= set(series.log.having("slope"))
    # A single cost, or the start alone, shows no move.
    shows_no_move = len(series.rows) == 1 and (series.kind == "cost" or not best.first_tick)
    # Nor does a θ at rest from a start of our choosing, which may be the minimum under a scale that we do not know.
    shows_no_move |= _is_constant(series) and best.has_fitted_start and not best.cost_column
    if not best.is_established or is_close or is_partial or shows_no_move or _only_falls(best):
        return Judgement("unclear", "may_be_slip", series, best, rivals)
    if cause_of(best) == "unknown" and _looks_chosen(best.knob, series.setup.rows):
        return Judgement("unclear", "own_rates", series, best)
    return Judgement("wrong", reason_of(best), series, best, _rivals(fits, _TIE))


def _looks_chosen(factor: float, rows: int) -> bool:
    """A power of ten on one parameter may be its own rate, unless it is the number of rows."""
    decades = abs(np.log10(factor))
    return bool(abs(decades - round(decades)) < _SAME_DECADE and not np.isclose(decades, np.log10(rows or 1)))


def _only_falls(fit: Fit) -> bool:
    """Costs that fall steadily accuse nobody, unless the fit has no tuned number."""
    costs = fit.series.table(fit.guess.view[0])[0]
    return fit.series.kind == "cost" and not fit.is_ordinary and bool((np.diff(costs, axis=0) <= 0).all())


def _is_stray(series: Series) -> bool:
    """Whether figures that never change come from some other print, such as "gpu 0 0", and not from her θ.

    They do if their columns move on other lines, or if they have no name and other columns move. If her cost moves,
    they may be her θ, but with too few digits to show it.
    """
    log, watched = series.log, set(series.views[0].columns)
    if watched.intersection(log.having("unnamed")):
        watched.update(log.having("unnamed", *THETA_ROLES))
    watched.update(log.having("cost"))
    columns = (log.columns[index].values for index in watched)
    is_fixed = len(series.rows) > 1 and not np.ptp(series.table()[0], axis=0).any()
    return is_fixed and any(len(np.unique(column[np.isfinite(column)])) > 1 for column in columns)


def _is_constant(series: Series) -> bool:
    values, precision = series.table()
    is_fine = precision.max() <= _STILL * (np.abs(values).max() or _SIZE_OF_ZERO)
    return is_fine and not np.ptp(values, axis=0).any() and not _is_stray(series)


def _stands_still(series: Series) -> bool:
    """θ or the cost never changes, and not because the run had arrived before its first line."""
    setup, first, count = series.setup, series.usual_first_tick, len(series.rows)
    if not _is_constant(series):
        return False
    if series.kind == "theta" and not series.table()[0].any():
        at_zero = setup.under(np.array([0])).gradient(np.zeros((1, setup.dimension)))
        return bool(at_zero.any()) and (count > 1 or first > 1)
    shows_first_steps = count >= FEWEST_ROWS and series.log.steps is not None and first <= 1 and series.offsets[1] == 1
    return shows_first_steps and not may_have_arrived(series)


def _why_still(series: Series) -> str:
    """An integer array cuts small steps to nothing. A format such as %.4f hides whether θ is one."""
    values, precision = (each[0] for each in series.table())
    if series.kind != "theta" or (values != np.round(values)).any():
        return "never_updated"
    if all(series.log.columns[index].is_whole for index in series.views[0].columns):
        return "integer_truncation"
    return "still_or_truncated" if precision.any() else "never_updated"
