"""When no known program fits: where hers leaves a sound descent, and whether that proves a bug.

To fit nothing proves nothing: she may shuffle her batches, hold rows out or use a method of her own.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from descent_explorer.analysis.check.explaining import Fit
from descent_explorer.analysis.check.fitting import LOG_RATE, START, Effort, Fitter
from descent_explorer.analysis.check.guessing import first_guesses
from descent_explorer.analysis.check.program import Program
from descent_explorer.analysis.check.series import Series, cost_forms
from descent_explorer.analysis.check.variants import PLAIN
from descent_explorer.analysis.effort import SECOND
from descent_explorer.engine.arrays import Array, Ints, length

GROSS = 0.1
"""A share of the way travelled by which neither the order of the rows nor a few missing ones would move a run."""
_ROWS = 7
_TYPED = np.array([1, 1.5, 2, 2.5, 3, 4, 5, 6, 8])
_CHANCE_BITS = 16
"""About what the best of all frames, views and rates earns by luck."""


@dataclass(frozen=True)
class Departure:
    reference: Fit
    """The sound run that hers is compared with."""
    row: int
    figure: int
    factor: float
    """Her move over the right one."""
    proves_a_bug: bool


def departure_of(series: Series, near_misses: list[Fit]) -> Departure | None:
    nearest = max((fit for fit in near_misses if fit.fitter.series is series), key=lambda f: f.evidence, default=None)
    followed, has_faithful_parameter = _followed_in_part(series) if series.kind == "theta" else (None, False)
    if not (reference := followed or nearest):
        return None
    rows = np.arange(min(len(series.rows), _ROWS))
    rows = rows[(rows < 2) | (series.offsets[rows] <= 1000)]
    fitter, guess = reference.fitter, reference.guess
    hers, right = series.printed(rows, guess.view)[0][:, 0], fitter.shown(guess, rows)[:, 0]
    origin = series.shown(guess.unknowns[None, :, START], guess.frame, guess.view)[0]
    moves, right_moves = np.diff(hers, axis=0, prepend=origin), np.diff(right, axis=0, prepend=origin)
    apart = np.abs(moves - right_moves)
    shares = np.nan_to_num(apart / (np.abs(moves) + np.abs(right_moves)), nan=1) * ~(
        apart <= 4 * fitter.tolerance(guess, rows)[:, 0]
    )
    if guess.free[0, START].any() or not guess.lead[0]:
        shares[0] = 0  # nothing is known of what came before
    if not shares.any():
        return None
    row = int(np.argmax(shares.max(axis=1) >= min(shares.max() / 2, 0.02)))
    figure = int(shares[row].argmax())
    is_gross = min(fit.error for fit in [*near_misses, reference]) > GROSS
    # A gradient by finite differences is faithful in one parameter and a hair off in another.
    is_plain = has_faithful_parameter and (np.abs(hers - right) > GROSS / 4 * np.abs(right - origin).max(axis=0)).any()
    proves = series.kind == "theta" and _is_proof(series, reference, bool(is_plain), is_gross)
    return Departure(reference, row, figure, float(moves[row, figure] / right_moves[row, figure]), proves)


def _is_proof(series: Series, reference: Fit, has_faithful_parameter: bool, is_gross: bool) -> bool:
    ground = series.ground
    prints_cost = any(column.label.role == "cost" for column in series.log.columns)
    same_cost = _prints_our_cost(series)
    if len(series.rows) < 3 or (prints_cost and not same_cost):
        return False
    if has_faithful_parameter:
        return True
    rows = np.arange(min(len(series.rows), 2 * ground.dimension + 6))
    thetas, precision = (each[:, 0] for each in series.printed(rows, reference.guess.view))
    if not ground.rows:
        return is_gross and not _only_varies_its_rate(series, thetas)
    return is_gross and same_cost and _follows_a_linear_rule(thetas, precision, series.offsets[rows])


def _followed_in_part(series: Series) -> tuple[Fit | None, bool]:
    """The plain descent at a round rate that gets the most figures right, each from the row before it.

    Also tells whether it gets one parameter right at every row, which confirms her data, scaling and rate.
    """
    ground, fitter = series.ground, Fitter(Program(series.ground, PLAIN), series, Effort(0))
    frames = np.flatnonzero([not frame.is_rare for frame in ground.frames])
    views = np.flatnonzero([not view.conversion for view in series.views])
    guesses = first_guesses(fitter, frames, views, False) + first_guesses(fitter, frames, views, True)
    decades = 10 ** (np.floor(-np.log10(ground.curvatures[guesses.frame, None])) + np.arange(-3, 2))
    rates = (decades[..., None] * _TYPED).reshape(len(guesses), -1)
    guesses = guesses[np.repeat(np.arange(len(guesses)), rates.shape[1])].fixing(LOG_RATE, np.log(rates).ravel(), 0)
    rows = np.arange(min(len(series.rows), _ROWS))
    gaps = np.diff(series.offsets[rows])
    if len(rows) * fitter.program.effort(len(guesses), int(max([*gaps, guesses.lead.max()])), 1) > SECOND / 3:
        return None, False
    values, tolerance = series.printed(rows, guesses.view)[0], fitter.tolerance(guesses, rows)
    starts = [guesses.unknowns[:, START], *values[:-1]]
    ticks = [guesses.lead, *(np.full(len(guesses), gap) for gap in gaps)]
    pairs = zip(starts, ticks, strict=True)
    landings = np.array([fitter.thetas(guesses.fixing(START, start, 0), count[None])[0] for start, count in pairs])
    agrees = np.abs(landings - values) <= 3 * np.maximum(
        tolerance, np.roll(tolerance, 1, axis=0) * (rows > 0)[:, None, None]
    )
    earned = np.log2(1 + np.abs(values - np.array(starts)) / (6 * tolerance)) * agrees
    # A start that explains nothing of the first row is a worse reference than that row itself.
    scores = earned.sum(axis=(0, 2)) - np.where(agrees[0].any(axis=-1), guesses.bits, np.inf)
    best = int(np.nan_to_num(scores, nan=-np.inf, neginf=-np.inf).argmax())
    if not scores[best] > _CHANCE_BITS:
        return None, False
    is_faithful = agrees[:, best].all(axis=0) & (earned[1:, best].sum(axis=0) > _CHANCE_BITS)
    return Fit(fitter, guesses[np.array([best])], float(scores[best])), bool(
        is_faithful.any() and not agrees[:, best].all()
    )


def _prints_our_cost(series: Series) -> bool:
    """Whether a column holds the cost at her own θ, on its line or on the line before: then she has our data."""
    ground, rows = series.ground, np.arange(min(len(series.rows), _ROWS))
    views = [index for index, view in enumerate(series.views) if not view.conversion]
    frame, view = np.array(list(product(range(len(ground.frames)), views))).T
    (thetas, precision), cost = series.printed(rows, view), ground.under(frame)
    costs = cost.cost(thetas)
    doubt = 2 * np.vecdot(np.abs(cost.gradient(thetas)), precision) + 1e-5 * np.abs(costs)
    for column, form in product(series.log.columns, cost_forms(ground).values()):
        printed, slack = column.values[series.rows[rows], None], column.precision[series.rows[rows], None]
        reach = np.abs(form(costs + doubt) - form(costs))
        for ours, hers in ((slice(None), slice(None)), (slice(-1), slice(1, None))):
            is_sharp = reach[ours] + slack[hers] < 0.01 * np.abs(printed[hers])
            agrees = np.abs(form(costs)[ours] - printed[hers]) <= reach[ours] + slack[hers]
            if column.label.role in ("cost", "unnamed") and (agrees.all(axis=0) & (is_sharp.sum(axis=0) > 1)).any():
                return True
    return False


def _follows_a_linear_rule(thetas: Array, precision: Array, offsets: Ints) -> bool:
    """Whether each row is the same affine function of the row before. Shuffled batches are not."""
    if len(thetas) < thetas.shape[1] + 4 or np.ptp(np.diff(offsets)):
        return False
    scale = np.abs(thetas).max(axis=1, keepdims=True)[1:] + precision.max()
    before = np.column_stack([thetas[:-1], np.ones(len(thetas) - 1)]) / scale
    if not np.isfinite(before).all():
        return False
    rule = np.linalg.lstsq(before, thetas[1:] / scale)[0]
    return bool((np.abs(before @ rule - thetas[1:] / scale) <= 4 * precision[1:] / scale + 1e-6).all())


def _only_varies_its_rate(series: Series, thetas: Array) -> bool:
    """Whether each move may follow the gradient, as with a line search or a schedule that we do not know."""
    slopes, moves = series.ground.objective.gradient(thetas[:-1]), np.diff(thetas, axis=0)
    is_aligned = -np.vecdot(slopes, moves) >= 0.999 * length(slopes) * length(moves)
    return bool((np.diff(series.offsets) > 1).any() or is_aligned.all())
