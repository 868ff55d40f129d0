"""A first look at a program: one batch of runs over a grid of rates, which most guesses do not survive."""

import numpy as np

from descent_explorer.analysis.check.fitting import FEWEST_COSTS, LOG_RATE, START, Fitter, Guesses
from descent_explorer.analysis.check.guessing import with_rates
from descent_explorer.analysis.check.series import FEWEST_ROWS
from descent_explorer.engine.arrays import Array, Ints

_PROMISING = 0.08
"""A share of the way travelled. Between two rates of the grid, a right guess misses by a few hundredths at most."""
_PROMISING_IF_VAGUE = 0.5
"""The same, while the knob or the start is still a guess."""
_PROMISING_IN_A_LOOP_IF_VAGUE = 0.24
"""Less, as each guess that goes on then takes a loop."""
_EQUALLY_NEAR, _PER_BIT = 1e-3, 1e-5
"""The grid cannot rank guesses that come nearer than this, so their bits do."""
_LARGEST_LOG = 600
"""The largest logarithm of a rate. The exponential of a little more overflows."""
_KEPT_ANYWAY = 4
"""Guesses at an affine program that are fitted however far they are, as it takes so little."""
_MOST_SOLVED = 5
"""Parameters up to which an unseen start is solved for. Each takes one more batch of runs."""
_KEPT, _KEPT_IN_A_LOOP = 60, 24
"""Guesses that go on to be fitted: about as many as one batch takes in the time of NumPy's overhead."""


def promising(fitter: Fitter, guesses: Guesses, rows: Ints) -> Guesses:
    """The guesses that some rate brings near these rows, at that rate. None if the effort left is too little."""
    program, series = fitter.program, fitter.series
    rows = rows[: FEWEST_ROWS if series.kind == "theta" else FEWEST_COSTS]
    is_unseen = bool(guesses.is_start_unseen(series).any())
    is_vague = is_unseen or program.knob is not None
    limit = _PROMISING_IF_VAGUE if is_vague else _PROMISING
    if not guesses.is_start_free.any() and guesses.first_tick.max() <= 2 and len(rows) > 1:
        # The first step costs next to nothing, and rules out most scalings and orders.
        distance = _nearest_rates(fitter, guesses, rows[:1])[1]
        guesses = guesses[distance.reshape(len(guesses), -1).min(axis=1) < limit]
    if not len(guesses) or not _is_affordable(fitter, guesses, rows):
        fitter.effort.fell_short |= program.is_sound and bool(len(guesses))
        return guesses[:0]
    best, distance = _nearest_rates(fitter, guesses, rows)
    is_usable = (np.abs(best.unknowns[:, LOG_RATE]) < _LARGEST_LOG) & np.isfinite(best.unknowns).all(axis=1)
    best, distance = best[is_usable], distance[is_usable]
    if program.is_affine:
        few = np.clip((distance < limit).sum(), _KEPT_ANYWAY, _KEPT)
        count = len(best) if is_unseen else _KEPT if is_vague else few
    else:
        # Plain descent is always pursued, as it is what an unknown program is compared with.
        is_plain = program.is_sound and program.variant.bits <= 1 and not program.bits
        limit = min(limit, _PROMISING_IN_A_LOOP_IF_VAGUE)
        count = np.clip((distance < limit).sum(), 2 * is_plain, _KEPT_IN_A_LOOP)
    return best[np.argsort(np.maximum(distance, _EQUALLY_NEAR) + _PER_BIT * best.bits)[:count]]


def _is_affordable(fitter: Fitter, guesses: Guesses, rows: Ints) -> bool:
    program, last = fitter.program, int(fitter.ticks(guesses, rows).max())
    rates = len(with_rates(fitter, guesses[:1])[0])
    runs = len(guesses.runs()[0])
    grid = program.effort(runs * rates, last, len(rows) * len(guesses) / runs)
    return bool(grid * (1 + 2 * guesses.is_start_unseen(fitter.series).any()) <= fitter.effort.left)


def _nearest_rates(fitter: Fitter, guesses: Guesses, rows: Ints) -> tuple[Guesses, Array]:
    """Each guess at the two rates that bring its figures nearest to hers, and how near.

    As the rate rises, a guess's figures trace a curve. The grid gives points on it, and chords stand for the rest.
    """
    series, (grid, width) = fitter.series, with_rates(fitter, guesses)
    if series.kind == "theta" and grid.is_start_unseen(series).any():
        grid.unknowns[:, START] = np.nan_to_num(_starts_behind(fitter, grid), posinf=0, neginf=0)
    curves = grid[::width]
    values, tolerance = series.printed(rows, curves.view)[0], fitter.tolerance(curves, rows)
    origin = values[:1] if curves.is_start_free.any() else fitter.shown_at_start(curves)
    # Distances are shares of the way that each figure has travelled, with a floor for one that has hardly moved.
    way = np.abs(values - origin).max(axis=0)
    way = np.minimum(way, np.abs(values) + np.abs(origin)) + 10 * tolerance
    way += 0.1 * way.max(axis=-1, keepdims=True)
    wandering = fitter.wandering(grid)
    misses = fitter.misses(grid, rows, fitter.shown(grid, rows), np.repeat(way, width, axis=1) + 1e3 * wandering)
    points = misses.reshape(len(curves), width, -1) / np.sqrt(misses.shape[1])
    first, chord = points[:, :-1], np.diff(points, axis=1)
    squares = np.vecdot(chord, chord)
    along = np.fmin(np.fmax(-np.vecdot(first, chord) / squares, 0), 1)
    # A long chord says little about the curve between its ends.
    gaps = first + along[..., None] * chord
    distances = np.sqrt(np.vecdot(gaps, gaps)) + 0.1 * along * (1 - along) * np.sqrt(squares)
    distances = np.fmin(distances, np.inf)  # in place of NaN
    nearest = distances.argmin(axis=1)
    is_beside = np.abs(np.arange(width - 1) - nearest[:, None]) <= 1
    curve = np.repeat(np.arange(len(curves)), 2)
    place = np.column_stack([nearest, np.where(is_beside, np.inf, distances).argmin(axis=1)]).ravel()
    share, low = along[curve, place], curve * width + place
    best = grid[low + (share > 0.5)]
    best.unknowns[:, LOG_RATE] = np.log((1 - share) * grid.rates[low] + share * grid.rates[low + 1])
    return best, distances[curve, place]


def _starts_behind(fitter: Fitter, grid: Guesses) -> Array:
    """About where each run must start to pass through her first row. The grid comes with that row as its start."""
    setup, first = fitter.series.setup, grid.unknowns[:, START]
    # A regression's random start is near zero, so its first steps are nearly those from zero.
    near = first * 0 if setup.units else first

    def landing(starts: Array) -> Array:
        return np.asarray(fitter.thetas(grid.fixing(START, starts, 0), grid.first_tick[None])[0])

    short = first - (landed := landing(near))
    if not fitter.program.is_affine or setup.dimension > _MOST_SOLVED:
        return near + short
    # The landing is affine in the start. The clip and the ridge keep the system finite and solvable.
    effects = np.nan_to_num(np.stack([landing(near + axis) - landed for axis in np.eye(setup.dimension)], axis=1))
    effects = np.clip(effects, -1e50, 1e50)
    normal = effects @ effects.swapaxes(1, 2)
    normal += (1e-6 + 1e-12 * np.trace(normal, axis1=1, axis2=2)[:, None, None]) * np.eye(setup.dimension)
    return np.asarray(near + np.linalg.solve(normal, effects @ short[..., None])[..., 0])
