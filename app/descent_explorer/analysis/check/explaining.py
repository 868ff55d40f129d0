"""Whether one program explains a log, and how well."""

from dataclasses import replace
from functools import reduce
from operator import add

import numpy as np

from descent_explorer.analysis.check.fit import Fit
from descent_explorer.analysis.check.fitting import (
    EXACT_SLACK,
    KNOB,
    LOG_RATE,
    START,
    Fitter,
    Guesses,
    fitted_bits,
    misfit_of,
)
from descent_explorer.analysis.check.guessing import FREE_BITS, first_guesses, rewound, roundings
from descent_explorer.analysis.check.screening import promising
from descent_explorer.analysis.check.series import COST_ROUNDING, cost_forms
from descent_explorer.analysis.effort import SECOND
from descent_explorer.engine.arrays import Array, Ints, Mask

_FITTED_SLACK = 1.8
"""Least squares may leave one figure this many tolerances out where the true values would leave none."""
_NEAR = 5.0
"""In tolerances: a misfit on the first rows that is worth pursuing on the others."""
_THETA_ROWS, _COST_ROWS = 4, 8
"""The rows of the first fit: about twice as many figures as there are unknowns."""
_ROUNDS, _ROUNDS_IF_UNSEEN, _ROUNDS_TO_REFIT = 7, 25, 5
"""Of least squares. A start that is neither usual nor printed lies along a curved valley, which takes more."""
_MISFIT_BITS = 10
"""What each tolerance of misfit counts for in choosing whom to pursue: more than any usual choice."""
_PROBE_RATE, _PROBE_TICKS = 0.3, 3
"""A rate, over the curvature, that moves θ well, and enough steps for any slip to show."""
_FINALISTS = 8
"""Guesses that are followed to the last row. They run as one batch, so a few cost little more than one."""
_DEVIATIONS = 6
"""Standard deviations from a fitted value within which a round one is tried. Generous, as each is then checked."""
_SPREAD_ROWS = 8
"""Rows from all along the log, which sharpen a fit: about two for each tenfold of its length."""
_LONGEST_LOOP = 20_000
"""In ticks: about a second, however cheap a step is."""
_LAST_SOUND_EFFORT, _LAST_SLIP_EFFORT = 1.2 * SECOND, 0.2 * SECOND
"""What following a fit to the last row may take even when the search has none left: more if it would pass her."""
_MOST_COST_COLUMNS = 4
"""Columns that are tried as her cost. A line with more is rarely a step's."""
_WHOLE_BITS = 3
"""Earned by an array of integers for each new figure: about one in ten would be whole by chance."""
_CHOICES_IF_MOVING, _CHOICES_AT_REST = 1.7, 1.2
"""Even the likeliest figure could have been another, by its rounding: it counts as one of so many."""
_UNKNOWN_CONVENTION_BITS = 6
"""What a near miss pays for the convention that we do not know: as much as an unusual method takes."""


def explain(fitter: Fitter, scalings: Ints, views: Ints, is_start_free: bool) -> tuple[list[Fit], Fit | None]:
    """The fits. If there are none and the program is sound, the guess that comes nearest."""
    program, rows = fitter.program, fitter.first_rows(_THETA_ROWS if fitter.series.kind == "theta" else _COST_ROWS)
    if not len(guesses := promising(fitter, first_guesses(fitter, scalings, views, is_start_free), rows)):
        return [], None
    rounds = _ROUNDS_IF_UNSEEN if guesses.is_start_unseen(fitter.series).any() else _ROUNDS
    # Only the best guesses go on to each next round, and fewer where each takes a loop.
    widths = [150, 60, 30, *[16] * rounds] if program.is_affine else [16, *[8] * (rounds // 2)]
    guesses, misses, slopes = fitter.improved(guesses, rows, fitter.tolerance(guesses, rows), [len(guesses), *widths])
    misfit = misfit_of(misses)
    near = np.flatnonzero(misfit < _NEAR)
    if len(near) and len(near := near[_is_telling(fitter, guesses[near])]):
        bits = _spent(fitter, guesses[near], slopes[near]) + _MISFIT_BITS * np.maximum(misfit[near] - 1, 0)
        if fits := _pursued(fitter, _distinct(guesses[near[np.argsort(bits)]], 3 * _FINALISTS)):
            return fits, None
    return [], _near_miss(fitter, guesses[[int(misfit.argmin())]], rows) if program.is_sound else None


def _distinct(guesses: Guesses, most: int) -> Guesses:
    """The first of those that differ in more than their last digits."""
    figures = np.round(guesses.unknowns[:, :2], 2)
    choices = (guesses.scaling, guesses.view, guesses.first_tick, guesses.free, guesses.is_single)
    keys = np.column_stack([*choices, figures])
    return guesses[np.sort(np.unique(keys, axis=0, return_index=True)[1])[:most]]


def _is_telling(fitter: Fitter, guesses: Guesses) -> Mask:
    """False where a slip changes nothing, as the order of the updates does not on centred columns."""
    program, series = fitter.program, fitter.series
    is_sound = np.array([view.is_sound for view in series.views])[guesses.view]
    telling = np.ones(len(guesses), dtype=bool)
    if not (program.slip and not program.is_sound) and is_sound.all():
        return telling
    probes = guesses.fixing(LOG_RATE, np.log(_PROBE_RATE / series.setup.curvatures[guesses.scaling]), 0)
    ticks = np.full((1, len(guesses)), _PROBE_TICKS)
    hers = series.shown(fitter.thetas(probes, ticks), guesses.scaling, guesses.view)[0]
    right = replace(fitter, program=program.corrected()).thetas(probes, ticks)
    sound = [index for index, view in enumerate(series.views) if view.is_sound and view.conversion]
    for views in (np.where(is_sound, guesses.view, 0), np.where(is_sound, guesses.view, sound[0] if sound else 0)):
        telling &= ~np.isclose(hers, series.shown(right, guesses.scaling, views)[0], rtol=1e-11, atol=1e-13).all(axis=1)
    return telling


def _spent(fitter: Fitter, guesses: Guesses, slopes: Array) -> Array:
    """The bits that it takes to describe each guess."""
    program = fitter.program
    of_program = program.bits + program.variant.bits + (program.slip.bits if program.slip else 0)
    return np.asarray(of_program + guesses.bits + FREE_BITS * guesses.free[:, :2].sum(axis=1) + fitted_bits(slopes))


def _predicted(fitter: Fitter, guesses: Guesses, rows: Ints, tolerance: Array) -> Array:
    """The bits of these rows that one could not have guessed from the rows before them, knowing no program."""
    values = fitter.series.printed(rows, guesses.view)[0]
    moves = np.diff(values, axis=0, prepend=0 * values[:1])
    surprise = np.abs(moves)
    least = np.where(surprise > 2 * tolerance, _CHOICES_IF_MOVING, _CHOICES_AT_REST)
    # Any descent goes on in a line, in a gentle curve, or with moves that shrink by a steady ratio.
    for misses in (np.diff(moves, axis=0), np.diff(moves, 2, axis=0), moves[2:] - moves[1:-1] ** 2 / moves[:-2]):
        later = surprise[len(surprise) - len(misses) :]
        np.fmin(later, np.abs(misses), out=later)
    bits = np.log2(least + surprise / (2 * tolerance))
    if fitter.program.cause == "integer_truncation":
        bits += _WHOLE_BITS * (moves != 0)
    return np.asarray(bits.sum(axis=(0, 2)))


def _refitted(fitter: Fitter, guesses: Guesses, rows: Ints) -> tuple[Guesses, Array, Array]:
    """Those that fit these rows, the bits that each takes, and the doubt on each of its unknowns."""
    noise = fitter.shown_with_noise(guesses, rows)[1] if not fitter.program.is_affine else 0
    tolerance = fitter.tolerance(guesses, rows) + noise
    guesses, misses, slopes = fitter.improved(guesses, rows, tolerance, [len(guesses)] * _ROUNDS_TO_REFIT)
    fits = _is_within(guesses, misses)
    blur = np.log2(fitter.tolerance(guesses, rows)).sum(axis=(0, 2))[fits]
    guesses, slopes = guesses[fits], slopes[fits]
    # The identity keeps an unknown within its range where the log says nothing of it.
    identity = np.tile(np.eye(slopes.shape[1]), (len(slopes), 1, 1))
    vectors, values, _ = np.linalg.svd(np.concatenate([slopes, identity], axis=2), full_matrices=False)
    doubts = _DEVIATIONS * np.sqrt(((vectors / values[:, None]) ** 2).sum(axis=2)) * fitter.ranges(guesses)
    return guesses, _spent(fitter, guesses, slopes) + blur, doubts


def _is_within(guesses: Guesses, misses: Array) -> Mask:
    slack = np.where(guesses.free.any(axis=1), _FITTED_SLACK, EXACT_SLACK)
    return np.asarray((np.abs(misses).max(axis=1) <= slack) & (np.mean(misses**2, axis=1) <= 1))


def _pursued(fitter: Fitter, guesses: Guesses) -> list[Fit]:
    """From guesses that fit the first rows to fits of the whole log, with round numbers where those do as well."""
    program, series = fitter.program, fitter.series
    rows = fitter.first_rows(len(series.rows))
    spread = np.unique(np.geomspace(1, len(series.rows), _SPREAD_ROWS).round().astype(np.int64) - 1)
    rows = np.union1d(rows, spread) if program.is_affine else rows
    guesses = _refitted(fitter, guesses, rows)[0]
    if not len(guesses):
        return []
    guesses += rewound(fitter, guesses)
    guesses, bits, doubts = _refitted(fitter, guesses + replace(guesses, is_single=~guesses.is_single), rows)
    for place in (KNOB, LOG_RATE, START) if len(guesses) else ():
        best = np.argsort(bits)[: 2 * _FINALISTS]
        guesses, bits, doubts = guesses[best], bits[best], doubts[best]
        if rounded := list(roundings(program, guesses, place, doubts)):
            more, more_bits, more_doubts = _refitted(fitter, reduce(add, rounded), rows)
            guesses, bits, doubts = guesses + more, np.append(bits, more_bits), np.vstack([doubts, more_doubts])
    guesses = _distinct(guesses[np.argsort(bits)], _FINALISTS)
    return _confirmed(fitter, guesses, spread) if len(guesses) else []


def _confirmed(fitter: Fitter, guesses: Guesses, spread: Ints) -> list[Fit]:
    """Every row is compared, as far as a loop can be followed."""
    program, series = fitter.program, fitter.series
    effort = max(fitter.effort.left, _LAST_SOUND_EFFORT if program.is_sound else _LAST_SLIP_EFFORT)
    tick_effort = program.effort(3 * _FINALISTS, 100, 1) / 100  # `shown_with_noise` makes three runs of each
    reach = np.inf if program.is_affine else min(_LONGEST_LOOP, effort / tick_effort)
    rows = np.arange(max(int((series.offsets <= reach).sum()), int(fitter.first_rows(_THETA_ROWS)[-1]) + 1))
    for is_last_try in (False, True):
        shown, noise = fitter.shown_with_noise(guesses, rows)
        tolerance = fitter.tolerance(guesses, rows) + noise
        fits = _is_within(guesses, fitter.misses(guesses, rows, shown, tolerance))
        if fits.any() or is_last_try or not guesses.free.any():
            break
        # What was fitted on the first rows may not be precise enough for the last.
        sample = np.union1d(fitter.first_rows(len(series.rows)), spread[spread < len(rows)])
        if not len(guesses := _refitted(fitter, guesses[np.flatnonzero(guesses.free.any(axis=1))[:2]], sample)[0]):
            return []
    if not fits.any():
        return []
    guesses, tolerance = guesses[fits], tolerance[:, fits]
    telling = series.telling_rows[series.telling_rows < len(rows)]
    short = fitter.first_rows(len(telling))
    short = short[short < len(rows)]
    slopes = fitter.linearised(guesses, short, tolerance[short])[1]
    evidence = _predicted(fitter, guesses, telling, tolerance[telling]) - _spent(fitter, guesses, slopes)
    return [
        Fit(fitter, guesses[[index]], evidence[index], len(rows), column)
        for index, column in enumerate(_cost_columns(fitter, guesses, short))
    ]


def _cost_columns(fitter: Fitter, guesses: Guesses, rows: Ints) -> list[tuple[int, str] | None]:
    """For each guess, a column that holds the cost at the θ beside it or at the θ before, and in which form."""
    series, found = fitter.series, list[tuple[int, str] | None]([None] * len(guesses))
    others = series.log.having("cost", "unnamed")
    if series.kind == "cost" or not others:
        return found
    ticks, cost = fitter.ticks(guesses, rows), series.setup.under(guesses.scaling)
    thetas = np.array(np.split(fitter.thetas(guesses, np.vstack([ticks, np.maximum(ticks - 1, 0)])), 2))
    costs = cost.cost(thetas)
    doubt = fitter.tolerance(guesses, rows).max(axis=-1) * np.abs(cost.gradient(thetas)).sum(axis=-1)
    doubt = 2 * doubt + COST_ROUNDING * np.abs(costs)
    doubt[1, ticks == 0] = np.inf  # no θ came before the start
    for index in others[:_MOST_COST_COLUMNS]:
        column = series.log.columns[index]
        values, precision = column.values[series.rows[rows], None], column.precision[series.rows[rows], None]
        for name, form in cost_forms(series.setup).items() if np.isfinite(values).any() else ():
            agrees = np.abs(form(costs) - values) <= precision + np.abs(form(costs + doubt) - form(costs))
            for guess in np.flatnonzero((agrees | ~np.isfinite(values)).all(axis=1).any(axis=0)):
                if index not in series.views[guesses.view[guess]].columns:
                    found[guess] = found[guess] or (index, name)
    return found


def _near_miss(fitter: Fitter, guess: Guesses, rows: Ints) -> Fit:
    """A sound run that does not quite fit. Its evidence counts only the digits that it gets right."""
    rows = fitter.series.telling_rows if fitter.program.is_affine else rows
    tolerance = fitter.tolerance(guess, rows)
    guess, misses, slopes = fitter.improved(guess, rows, tolerance, [1] * 2 * fitter.program.is_affine)
    blur = np.maximum(2 * np.sqrt(np.mean(misses.reshape(len(rows), 1, -1) ** 2, axis=0)), 1)
    evidence = _predicted(fitter, guess, rows, tolerance * blur) - _spent(fitter, guess, slopes / blur.min())
    return Fit(fitter, guess, float(np.nan_to_num(evidence[0], nan=-np.inf)) - _UNKNOWN_CONVENTION_BITS)
