"""What a log holds beyond the rows that were fitted: a result printed after the loop, and rows of NaN."""

from typing import NamedTuple

import numpy as np

from descent_explorer.analysis.check.explaining import Fit
from descent_explorer.analysis.check.series import CONVERSIONS, SOUND_CONVERSIONS, orders_of
from descent_explorer.analysis.effort import SECOND

_OVERFLOWING = 1e18
"""The square of this is about the largest 32-bit float."""
_SHARP = 1e-2
"""A result must be known to this share of itself before it can show a slip."""


class Result(NamedTuple):
    conversion: str | None
    """What gives the θ that she printed last; None if nothing does."""
    tick: int = 0


def result_of(fit: Fit) -> Result | None:
    """None if she printed no θ after the loop, or if the fit cannot say what it should be."""
    fitter, guess = fit.fitter, fit.guess
    series, ground = fitter.series, fitter.series.ground
    closing = series.log.closing
    figures = [index for index, each in enumerate(closing) if each.label.role in ("intercept", "slope", "parameter")]
    views = orders_of(closing, figures, ground.dimension, ground.has_intercept)
    last_row = np.array([len(series.rows) - 1])
    last, gap = int(fitter.ticks(guess, last_row)[0, 0]), int(np.diff(series.offsets, prepend=-1)[-1])
    total = series.log.total or ground.experiment.steps or last
    ticks = np.array([[last], [last + 1], [last + gap - 1], [last + gap], [total], [total + 1]])
    if not views or fit.is_loose or fitter.program.effort(1, int(ticks.max()), len(ticks)) > SECOND / 3:
        return None
    thetas = fitter.thetas(guess, ticks)
    doubt = (1e-4 if guess.is_single[0] else 1e-8) * np.abs(thetas).max(axis=-1, keepdims=True) + 0 * thetas
    if guess.free.any():
        doubt += 4 * fitter.tolerance(guess, last_row).max()
    units = ground.units.take(guess.frame) if ground.units else None
    found, explained = Result(None), set[int]()
    for name in CONVERSIONS if ground.has_intercept else SOUND_CONVERSIONS if units else [""]:
        nudged = thetas + np.vstack([np.zeros(ground.dimension), np.eye(ground.dimension)])[:, None, None] * doubt
        shown, *others = CONVERSIONS[name](units, nudged) if units else nudged
        for view in views:
            values, precision = np.array([(closing[i].values[0], closing[i].precision[0]) for i in view.columns]).T
            slack = precision * 1.001 + np.abs(np.array(others) - shown).sum(axis=0)
            agrees = (np.abs(shown - values) <= slack).all(axis=-1)[:, 0]
            if not agrees.any() or explained.intersection(view.columns):
                continue
            if name in SOUND_CONVERSIONS:
                explained.update(view.columns)
                found = Result(name, int(ticks[agrees.argmax(), 0]))
            elif (slack[agrees.argmax()] < _SHARP * np.abs(values)).all():
                return Result(name, int(ticks[agrees.argmax(), 0]))
    is_finite = all(np.isfinite(closing[index].values[0]) for index in figures)
    return found if found.conversion is not None or is_finite else None


def unexplained_nan(fit: Fit) -> int | None:
    """The log's first row of NaN, if the fitted run is nowhere near overflow by then."""
    fitter, series = fit.fitter, fit.fitter.series
    log = series.log
    broken = np.flatnonzero(np.any([np.isinf(log.columns[index].values) for index in fit.view.columns], axis=0))
    if not len(broken):
        return None
    row, first = int(broken[0]), series.rows[0]
    offset = (row - first) * series.gap if log.steps is None else log.steps[row] - log.steps[first]
    tick = max(int(fit.guess.lead[0] + offset), 0)
    if fitter.program.effort(1, tick, 1) > SECOND / 3:
        return row
    return row if (np.abs(fitter.thetas(fit.guess, np.array([[tick + 1]]))) < _OVERFLOWING).all() else None
