"""Where the search for a program's numbers begins, and the round values in which it ends."""

import math
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import product
from typing import NamedTuple

import numpy as np

from descent_explorer.analysis.check.fitting import KNOB, LOG_RATE, START, Fitter, Guesses
from descent_explorer.analysis.check.program import Program
from descent_explorer.engine.arrays import Array, Ints

_ROUND = np.array([1, 1.25, 1.5, 2, 2.5, 3, 5, 7.5])
"""The digits of usual rates, and of their halves. A run that swings is found only from the very rate that she typed."""
_DECADES = np.arange(-2, 2)
"""Around 1/curvature: from a run that crawls to one that explodes."""
_EXTREMES = np.array([1e-7, 1e-5, 1e-4, 1e-3, 300, 1e4, 1e6, 1e9])
"""A few rates beyond those, in units of 1/curvature."""
_ADAPTIVE_RATES = np.append(np.outer([0.001, 0.01, 0.1, 1], _ROUND), [1e-5, 1e-4, 10, 100])
"""Those of Adam and its kin, which do not depend on the curvature."""
_FIRST_KNOBS = 3
"""Usual values of a knob to start from. Least squares reaches the others from these."""
_MOST_ROUNDINGS = 2
"""Round values to try for one unknown. A third would take too many bits to win."""
_SAME = 1e-11
"""The share by which a logarithm and its inverse may disturb a number."""
_FREE_START_BITS = 2
"""About one program in four starts elsewhere than at zero."""
FREE_BITS = 7
"""What a fitted rate or knob takes beside its digits: about one person in a hundred types one that is not round."""


class TypedRate(NamedTuple):
    """η as she would have typed it."""

    rate: float
    loss: str
    bits: float
    factor: float
    """It is the run's rate times this."""

    def gives(self, rate: float) -> bool:
        return math.isclose(self.rate, rate * self.factor, rel_tol=_SAME)


def first_guesses(fitter: Fitter, scalings: Ints, views: Ints, is_start_free: bool) -> Guesses:
    """Every scaling, view, first tick and start, with no rate yet. A start is one that people choose, or is fitted."""
    series, setup = fitter.series, fitter.series.setup
    ticks, starts = series.first_ticks, [(setup.problem.start, 0)]  # each with its bits
    if is_start_free and series.kind == "theta":
        # A program with no memory goes on from the first row as it would from any start.
        ticks = ticks[:2] if fitter.program.has_memory else ((0, 1),)
    elif setup.units:
        starts += [(np.zeros(setup.dimension), 1)] if setup.problem.start.any() else []
        starts += [(np.ones(setup.dimension), 3)] if series.kind == "cost" and not is_start_free else []
    choices = ((scaling, view, *tick, *start) for scaling, view, tick, start in product(scalings, views, ticks, starts))
    scaling, view, tick, tick_bits, start, start_bits = map(np.array, zip(*choices, strict=True))
    unknowns = np.hstack([np.zeros((len(start), 2)), start])
    free = np.zeros_like(unknowns, dtype=bool)
    free[:, LOG_RATE], free[:, KNOB], free[:, START] = True, fitter.program.knob is not None, is_start_free
    bits = np.array([setup.scalings[i].bits + series.views[j].bits for i, j in zip(scaling, view, strict=True)], float)
    bits += tick_bits + start_bits + _FREE_START_BITS * is_start_free
    guesses = Guesses(scaling, view, tick, unknowns, free, bits, np.ones(len(start), dtype=bool))
    if is_start_free and series.kind == "theta":
        unknowns[:, START] = printed_thetas(fitter, guesses, np.array([0]))[0]
    return guesses


def printed_thetas(fitter: Fitter, guesses: Guesses, rows: Ints) -> Array:
    """Her θ as the run holds it, even if she printed it in the data's units."""
    series = fitter.series
    values = series.printed(rows, guesses.view)[0]
    if series.setup.units is None:
        return values
    is_converted = np.array([view.conversion == "converted" for view in series.views])[guesses.view, None]
    return np.where(is_converted, series.setup.units.take(guesses.scaling).from_data(values), values)


def with_rates(fitter: Fitter, guesses: Guesses) -> tuple[Guesses, int]:
    """Each guess at the commonest values of the knob, and each of those at rising rates. Also gives how many rates."""
    program, setup = fitter.program, fitter.program.setup
    knobs = knob.usual[:_FIRST_KNOBS] if (knob := program.knob) else (0,)
    guesses = guesses.repeated(len(knobs))
    guesses.unknowns[:, KNOB] = np.resize(knobs, len(guesses))
    curvatures, factors = setup.curvatures[guesses.scaling, None], [factor for _, factor, _ in _factors(program)]
    if program.variant.is_adaptive:
        rates = np.tile(_ADAPTIVE_RATES, (len(guesses), 1))
    else:
        decades = 10 ** (np.floor(np.log10(factors[0] / curvatures)) + _DECADES) / factors[0]
        rates = np.hstack([(decades[..., None] * _ROUND).reshape(len(guesses), -1), _EXTREMES / curvatures])
    if given := setup.experiment.optimizer.learning_rate:
        rates = np.hstack([rates, np.tile(given / np.array(factors[:2]), (len(guesses), 1))])
    grid = guesses.repeated(rates.shape[1])
    grid.unknowns[:, LOG_RATE] = np.log(np.sort(rates)).ravel()
    return grid, rates.shape[1]


def _factors(program: Program) -> list[tuple[str, float, float]]:
    """The same run has another η under each convention for the cost. Gives (loss, factor on η, bits)."""
    losses = list(program.setup.losses.items())
    if program.variant.is_adaptive:
        losses = losses[:1]
    elif program.batches:  # a sum over a batch is no sum over the table
        losses = [(loss, weight) for loss, weight in losses if 0.5 <= weight <= 2]
    units = program.slip.rate_units if program.slip else (1,)
    return [
        (loss, unit / weight, (weight != 1) + 2 * (not 0.5 <= weight <= 2) + (unit != units[0]))
        for unit in units
        for loss, weight in losses
    ]


@lru_cache(1024)
def _roundness(value: float) -> tuple[tuple[float, float], ...]:
    """The nearest numbers of one, two and three digits, each with the bits that it takes to name it."""
    one, two, three = (f"{value:.{digits}e}" for digits in range(3))
    return (float(one), 5 if one[0] in "15" else 6), (float(two), 8 if two[2] == "5" else 13), (float(three), 16)


def typed_rates(program: Program, rate: float) -> list[TypedRate]:
    """What she may have typed to get about this rate, the likeliest first."""
    given, found = program.setup.experiment.optimizer.learning_rate, []
    for loss, factor, bits in _factors(program):
        near = [*([(given, 0.0)] if given else []), *_roundness(rate * factor)]
        found += [TypedRate(typed, loss, bits + more, factor) for typed, more in near if 0 < typed < np.inf]
    return sorted(found, key=lambda typed: typed.bits)


def roundings(program: Program, guesses: Guesses, place: int | slice, doubts: Array) -> Iterator[Guesses]:
    """The guesses with one unknown set to each round value that lies within its doubt."""
    for index in np.flatnonzero(guesses.free[:, place].reshape(len(guesses), -1).any(axis=1)).tolist():
        value, seen = guesses.unknowns[index, place], list[Array]()
        for rounded, bits in _round_values(program, place, value):
            is_near = len(seen) < _MOST_ROUNDINGS and (np.abs(rounded - value) <= doubts[index, place]).all()
            if is_near and not any((np.abs(rounded - other) <= _SAME * np.abs(other)).all() for other in seen):
                seen.append(rounded)
                yield guesses[[index]].fixing(place, rounded, bits)


def _round_values(program: Program, place: int | slice, value: Array) -> list[tuple[Array, float]]:
    if place == LOG_RATE:
        return [(np.log(typed.rate / typed.factor), typed.bits) for typed in typed_rates(program, float(np.exp(value)))]
    if place == KNOB and (knob := program.knob):
        usual = [(each, 1 + min(rank, 2)) for rank, each in enumerate(knob.usual)]
        rounded = [(each, bits + 3) for each, bits in _roundness(float(value)) if knob.low <= each <= knob.high]
        return [(np.array(each), bits) for each, bits in usual + rounded]
    # A start takes the bits of its digits, and one for each sign.
    return [
        (np.round(value, decimals) + 0.0, float(np.log2(2 + 2 * np.abs(value) * 10**decimals).sum() + 2 * decimals))
        for decimals in range(3)
    ]


def rewound(fitter: Fitter, guesses: Guesses) -> Guesses:
    """The guesses that take the first row for their start, changed to start where the log's count of steps does."""
    anchored = guesses[guesses.is_start_free & (guesses.first_tick == 0)]
    return replace(anchored, first_tick=anchored.first_tick + fitter.series.usual_first_tick, bits=anchored.bits - 1)
