"""When no known program fits: where hers leaves a sound descent, and whether that proves a bug.

To fit nothing proves nothing: she may shuffle her batches, hold rows out or use a method of her own.
"""

from dataclasses import dataclass
from itertools import product

import numpy as np

from descent_explorer.analysis.check.fit import Fit
from descent_explorer.analysis.check.fitting import LOG_RATE, SIDE_EFFORT, START, Effort, Fitter
from descent_explorer.analysis.check.guessing import first_guesses
from descent_explorer.analysis.check.program import Program
from descent_explorer.analysis.check.series import COST_ROUNDING, FEWEST_ROWS, Series, cost_forms
from descent_explorer.analysis.check.variants import PLAIN
from descent_explorer.engine.arrays import Array, Ints, Mask, length

GROSS = 0.1
"""A share of the way travelled by which neither the order of the rows nor a few missing ones would move a run."""
_ROWS = 7
"""Rows to compare. A bug shows in the first moves, and later ones mostly repeat it."""
_FARTHEST_ROW = 1000
"""The last tick to compare, so that the loop stays quick."""
_VISIBLE = 0.02
"""A move that is off by this share is worth naming, even if a later one is far worse."""
_SHARP = 0.01
"""A cost that is known less closely than this share could agree with ours by luck."""
_ALIGNED = 0.999
"""The cosine of an angle of 2.5°, which the rounding of a short move can give."""
_TYPED = np.array([1, 1.5, 2, 2.5, 3, 4, 5, 6, 8])
"""The digits of the rates that people type."""
_DECADES = np.arange(-3, 2)
"""Around 1/curvature: from a run that crawls to one that explodes."""
_CLEAR = GROSS / 4
"""A share of the way travelled that is far above the error of a gradient by finite differences."""
_RESTING_COST = 4
"""Times the lowest cost: about the highest at which batches with a large step come to rest."""
_BELOW_LOWEST, _ABOVE_LOWEST = 0.8, 2
"""The same for a printed cost, which may be on fewer rows. Narrower, or one of its many forms would always fit."""
_CHANCE_BITS = 16
"""About what the best of all scalings, views and rates earns by luck."""


@dataclass(frozen=True)
class FirstWrongMove:
    reference: Fit
    """The sound run that hers is compared with."""
    row: int
    figure: int
    factor: float
    """Her move over the right one."""
    proves_a_bug: bool


def departure_of(series: Series, near_misses: list[Fit]) -> FirstWrongMove | None:
    nearest = max((fit for fit in near_misses if fit.series is series), key=lambda f: f.evidence, default=None)
    followed, has_faithful_parameter = _followed_in_part(series) if series.kind == "theta" else (None, False)
    if not (reference := followed or nearest):
        return None
    rows = np.arange(min(len(series.rows), _ROWS))
    rows = rows[(rows < 2) | (series.offsets[rows] <= _FARTHEST_ROW)]
    fitter, guess = reference.fitter, reference.guess
    hers, right = series.printed(rows, guess.view)[0][:, 0], fitter.shown(guess, rows)[:, 0]
    origin = fitter.shown_at_start(guess)[0]
    moves, right_moves = np.diff(hers, axis=0, prepend=origin), np.diff(right, axis=0, prepend=origin)
    apart = np.abs(moves - right_moves)
    shares = np.nan_to_num(apart / (np.abs(moves) + np.abs(right_moves)), nan=1)
    shares[apart <= 4 * fitter.tolerance(guess, rows)[:, 0]] = 0  # each move has two ends, in each run
    if reference.has_fitted_start or not reference.first_tick:
        shares[0] = 0  # nothing is known of what came before
    if not shares.any():
        return None
    row = int(np.argmax(shares.max(axis=1) >= min(shares.max() / 2, _VISIBLE)))
    figure = int(shares[row].argmax())
    is_gross = min(fit.error for fit in [*near_misses, reference]) > GROSS
    is_plain = has_faithful_parameter and (np.abs(hers - right) > _CLEAR * np.abs(right - origin).max(axis=0)).any()
    proves = series.kind == "theta" and _is_proof(series, reference, bool(is_plain), is_gross)
    return FirstWrongMove(reference, row, figure, float(moves[row, figure] / right_moves[row, figure]), proves)


def _is_proof(series: Series, reference: Fit, has_faithful_parameter: bool, is_gross: bool) -> bool:
    """Whether she is known to have our data and our cost, and to move as no sound method would."""
    setup, same_cost = series.setup, prints_our_cost(series)
    if len(series.rows) < FEWEST_ROWS or (series.log.having("cost") and not same_cost):
        return False
    if has_faithful_parameter:
        # On centred features, the intercept moves in the same way whatever their scale, and so confirms none.
        return same_cost or not setup.is_centred(reference.scaling)
    rows = np.arange(min(len(series.rows), 2 * setup.dimension + 6))
    thetas, precision = (each[rows] for each in series.table(reference.guess.view[0]))
    if not setup.rows:
        # Later in a run, a velocity that the log does not show may carry θ anywhere.
        shows_start = series.log.steps is not None and series.usual_first_tick <= 1
        return is_gross and shows_start and not _only_varies_its_rate(series, thetas)
    # Batches in a fixed order follow a linear rule too. They near the minimum, or else overshoot more and more.
    moves = length(np.diff(thetas, axis=0))
    settles_far_away = moves[-1] <= moves[0] and is_far_from_minimum(series, rows[-1])
    is_linear = _follows_a_linear_rule(thetas, precision, series.offsets[rows])
    return is_gross and same_cost and settles_far_away and is_linear


def is_far_from_minimum(series: Series, row: int) -> bool:
    """In every scaling and order, her θ costs more than a flat line at the mean, which no fit ends above."""
    setup = series.setup
    if series.kind != "theta" or not (setup.units and setup.has_intercept and setup.objective.quadratic):
        return False
    flat = setup.objective.cost(setup.objective.quadratic.centre * (np.arange(setup.dimension) == 0))
    scalings, printed = setup.usual_scalings, series.printed(np.array([row]), np.arange(len(series.views)))[0][0]
    costs = setup.under(scalings).cost(printed[:, None])
    return bool((costs * setup.units.target_scale[scalings, 0] ** 2 > flat).all())


def may_have_arrived(series: Series) -> bool:
    """Whether her first row is about as good as the best fit, in some scaling. One epoch of batches can get there."""
    setup = series.setup
    if series.kind == "slopes" or not (setup.units and setup.objective.quadratic):
        return False
    scalings = setup.usual_scalings
    first, precision = (each[0] for each in series.printed(np.array([0]), series.unconverted_views))
    cost, lowest = setup.under(scalings), setup.objective.quadratic.floor / setup.units.target_scale[scalings, 0] ** 2
    if series.kind == "theta":
        return bool((cost.cost(first[:, None]) < _RESTING_COST * lowest).any())
    forms, at_zero = cost_forms(setup).values(), cost.cost(np.zeros((1, setup.dimension)))
    starts, ends = (np.array([form(costs) for form in forms]) for costs in (at_zero, lowest))
    is_at_start = np.isclose(starts, first[0], rtol=COST_ROUNDING, atol=precision[0, 0]).any()
    return not is_at_start and bool(((_BELOW_LOWEST * ends < first[0]) & (first[0] < _ABOVE_LOWEST * ends)).any())


def _followed_in_part(series: Series) -> tuple[Fit | None, bool]:
    """The plain descent at a round rate that gets the most figures right, each from the row before it.

    Also tells whether it gets one parameter right at every row, which confirms her data and her rate, and another
    wrong in a way that no penalty explains.
    """
    setup, fitter = series.setup, Fitter(Program(series.setup, PLAIN), series, Effort(0))
    scalings = np.array(sorted(series.likely[0])) if series.likely else setup.usual_scalings
    views = series.unconverted_views
    guesses = first_guesses(fitter, scalings, views, False) + first_guesses(fitter, scalings, views, True)
    decades = 10 ** (np.floor(-np.log10(setup.curvatures[guesses.scaling, None])) + _DECADES)
    rates = (decades[..., None] * _TYPED).reshape(len(guesses), -1)
    guesses = guesses.repeated(rates.shape[1]).fixing(LOG_RATE, np.log(rates).ravel(), 0)
    rows = np.arange(min(len(series.rows), _ROWS))
    gaps = np.diff(series.offsets[rows])
    if len(rows) * fitter.program.effort(len(guesses), int(max([*gaps, guesses.first_tick.max()])), 1) > SIDE_EFFORT:
        return None, False
    values, tolerance = series.printed(rows, guesses.view)[0], fitter.tolerance(guesses, rows)
    starts = [guesses.unknowns[:, START], *values[:-1]]
    ticks = [guesses.first_tick, *(np.full(len(guesses), gap) for gap in gaps)]
    pairs = zip(starts, ticks, strict=True)
    landings = np.array([fitter.thetas(guesses.fixing(START, start, 0), count[None])[0] for start, count in pairs])
    # A landing inherits the rounding of the row that it left.
    slack = 3 * np.maximum(tolerance, np.vstack([tolerance[:1], tolerance[:-1]]))
    agrees = np.abs(landings - values) <= slack
    earned = np.log2(1 + np.abs(values - np.array(starts)) / (6 * tolerance)) * agrees
    # A start that explains nothing of the first row is a worse reference than that row itself.
    scores = earned.sum(axis=(0, 2)) - np.where(agrees[0].any(axis=-1), guesses.bits, np.inf)
    best = int(np.nan_to_num(scores, nan=-np.inf, neginf=-np.inf).argmax())
    if not scores[best] > _CHANCE_BITS:
        return None, False
    is_faithful = agrees[:, best].all(axis=0) & (earned[1:, best].sum(axis=0) > _CHANCE_BITS)
    is_sound, moved = agrees[:, best].all(axis=0), np.array(ticks)[:, best] > 0
    for thetas in (np.array(starts), values) if setup.rows else ():  # a penalty acts before the step, or after it
        is_sound |= _may_be_penalty(thetas[moved, best], (landings - values)[moved, best], slack[moved, best])
    return Fit(fitter, guesses[[best]], float(scores[best])), bool(is_faithful.any() and not is_sound.all())


def _may_be_penalty(thetas: Array, pulls: Array, slack: Array) -> Mask:
    """For each parameter, whether it is pulled towards zero, and the harder the larger it is."""
    by_size = np.argsort(np.abs(thetas), axis=0)
    inwards = np.take_along_axis(np.where(thetas == 0, -np.abs(pulls), pulls * np.sign(thetas)), by_size, axis=0)
    return np.asarray((np.diff(inwards, axis=0, prepend=0) >= -2 * slack.max(axis=0, initial=0)).all(axis=0))


def prints_our_cost(series: Series) -> bool:
    """Whether a column holds the cost at her own θ, on its line or on the line before: then she has our data."""
    setup, rows = series.setup, np.arange(min(len(series.rows), _ROWS))
    scaling, view = np.array(list(product(range(len(setup.scalings)), series.unconverted_views))).T
    (thetas, precision), cost = series.printed(rows, view), setup.under(scaling)
    costs = cost.cost(thetas)
    doubt = 2 * np.vecdot(np.abs(cost.gradient(thetas)), precision) + COST_ROUNDING * np.abs(costs)
    columns = [series.log.columns[index] for index in series.log.having("cost", "unnamed")]
    for column, form in product(columns, cost_forms(setup).values()):
        printed, slack = column.values[series.rows[rows], None], column.precision[series.rows[rows], None]
        reach = np.abs(form(costs + doubt) - form(costs))
        for ours, hers in ((slice(None), slice(None)), (slice(-1), slice(1, None))):
            is_sharp = reach[ours] + slack[hers] < _SHARP * np.abs(printed[hers])
            agrees = np.abs(form(costs)[ours] - printed[hers]) <= reach[ours] + slack[hers]
            if (agrees.all(axis=0) & (is_sharp.sum(axis=0) > 1)).any():
                return True
    return False


def _follows_a_linear_rule(thetas: Array, precision: Array, offsets: Ints) -> bool:
    """Whether each row is the same affine function of the row before. Shuffled batches are not."""
    if len(thetas) < thetas.shape[1] + 4 or np.ptp(np.diff(offsets)):  # two more moves than the rule has unknowns
        return False
    scale = np.abs(thetas).max(axis=1, keepdims=True)[1:] + precision.max()
    before = np.column_stack([thetas[:-1], np.ones(len(thetas) - 1)]) / scale
    if not np.isfinite(before).all():
        return False
    rule = np.linalg.lstsq(before, thetas[1:] / scale)[0]
    return bool((np.abs(before @ rule - thetas[1:] / scale) <= 4 * precision[1:] / scale + 1e-6).all())


def _only_varies_its_rate(series: Series, thetas: Array) -> bool:
    """Whether each move may follow the gradient, as with a line search or a schedule that we do not know."""
    slopes, moves = series.setup.objective.gradient(thetas[:-1]), np.diff(thetas, axis=0)
    is_aligned = -np.vecdot(slopes, moves) >= _ALIGNED * length(slopes) * length(moves)
    return bool((np.diff(series.offsets) > 1).any() or is_aligned.all())
