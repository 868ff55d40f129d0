"""What a log holds beyond the rows that were fitted: a result printed after the loop, and rows of NaN."""

import numpy as np

from descent_explorer.analysis.check.fit import Fit
from descent_explorer.analysis.check.fitting import EXACT_SLACK, SIDE_EFFORT
from descent_explorer.analysis.check.series import CONVERSIONS, SOUND_CONVERSIONS, conversions_on, orders_of
from descent_explorer.analysis.check.tokens import THETA_ROLES

UNEXPLAINED = "unexplained"

_OVERFLOWING = 1e18
"""The square of this is about the largest 32-bit float."""
_SHARP = 1e-2
"""A result must be known to this share of itself before it can show a slip."""
_SINGLE_DOUBT, _DOUBLE_DOUBT = 1e-4, 1e-8
"""The share of θ that a long loop may lose to rounding, in 32 and in 64 bits."""


def closing_conversion(fit: Fit) -> str:
    """The one of `CONVERSIONS` that gives the θ that she printed after the loop, or `UNEXPLAINED`.

    Empty too if she printed none, or if the fit cannot say what it should be.
    """
    fitter, guess, series, setup, closing = fit.fitter, fit.guess, fit.series, fit.setup, fit.series.log.closing
    figures = [index for index, each in enumerate(closing) if each.label.role in THETA_ROLES]
    views = orders_of(closing, figures, setup.dimension, setup.has_intercept)
    last_row = np.array([len(series.rows) - 1])
    last, gap = int(fitter.ticks(guess, last_row)[0, 0]), int(np.diff(series.offsets, prepend=-1)[-1])
    total = series.log.total or setup.experiment.steps or last
    # The loop ended at the last row, at the next that it would have printed, or after its stated length.
    ticks = np.array([[last], [last + 1], [last + gap - 1], [last + gap], [total], [total + 1]])
    if not views or fit.is_loose or fit.program.effort(1, int(ticks.max()), len(ticks)) > SIDE_EFFORT:
        return ""
    thetas = fitter.thetas(guess, ticks)
    doubt = (_SINGLE_DOUBT if guess.is_single[0] else _DOUBLE_DOUBT) * np.abs(thetas).max(axis=-1, keepdims=True)
    if fit.has_fitted_number:
        doubt += 4 * fitter.tolerance(guess, last_row).max()
    nudged = thetas + np.eye(setup.dimension + 1, setup.dimension, -1)[:, None, None] * doubt
    units, explained = setup.units.take(guess.scaling) if setup.units else None, set[int]()
    for name in conversions_on(setup):
        shown, *others = CONVERSIONS[name](units, nudged) if units else nudged
        for view in views:
            values, precision = np.array([(closing[i].values[0], closing[i].precision[0]) for i in view.columns]).T
            slack = precision * EXACT_SLACK + np.abs(np.array(others) - shown).sum(axis=0)
            agrees = (np.abs(shown - values) <= slack).all(axis=-1)[:, 0]
            if not agrees.any() or explained.intersection(view.columns):
                continue
            if name in SOUND_CONVERSIONS:
                explained.update(view.columns)
            elif (slack[agrees.argmax()] < _SHARP * np.abs(values)).all():
                return name
    is_finite = all(np.isfinite(closing[index].values[0]) for index in figures)
    return UNEXPLAINED if is_finite and not explained else ""


def unexplained_nan(fit: Fit) -> int | None:
    """The log's first row of NaN, if the fitted run is nowhere near overflow by then."""
    fitter, series, log = fit.fitter, fit.series, fit.series.log
    broken = np.flatnonzero(np.any([np.isinf(log.columns[index].values) for index in fit.view.columns], axis=0))
    if not len(broken):
        return None
    row, first = int(broken[0]), series.rows[0]
    offset = (row - first) * series.gap if log.steps is None else log.steps[row] - log.steps[first]
    tick = max(int(fit.first_tick + offset), 0)
    if fitter.program.effort(1, tick, 1) > SIDE_EFFORT:
        return row
    return row if (np.abs(fitter.thetas(fit.guess, np.array([[tick + 1]]))) < _OVERFLOWING).all() else None
