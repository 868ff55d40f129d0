"""A table reduced, once, to a small triangle from which every scaling and convention follows.

XᵀX is never formed. Each feature is standardised *before* its powers are taken, which keeps years and timestamps well
conditioned, and the binomial theorem then maps that basis to the raw powers.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import product
from math import comb, prod

import numpy as np

from descent_explorer.engine.arrays import EPS, Array, length
from descent_explorer.engine.objectives.quadratic import check_representable
from descent_explorer.engine.objectives.scaling import Statistics
from descent_explorer.engine.objectives.terms import Terms
from descent_explorer.engine.spectrum import upper_triangle
from descent_explorer.progress import checkpoint

_BLOCK_ROWS = 2048  # few enough to stay in the processor's cache
_MOST_NOISE = 0.01
"""Of a column's range. Without this cap, one that does vary could count as noise on its own."""


def triangle_of(blocks: Iterable[Array], width: int) -> Array:
    """R of the QR factorisation of the blocks stacked, in the memory of one block."""
    triangle: Array = np.zeros((width, width))
    for block in blocks:
        checkpoint()
        triangle = upper_triangle(np.vstack([block, triangle]))
    return triangle


def row_blocks(rows: int) -> list[slice]:
    return [slice(first, first + _BLOCK_ROWS) for first in range(0, rows, _BLOCK_ROWS)]


@dataclass(frozen=True)
class Factorisation:
    """For raw coefficients w, the variance of the residuals is ‖basis·to_raw·w − target‖² + unexplained²."""

    features: Array
    targets: Array
    terms: Terms
    columns: Statistics
    target_column: Statistics
    basis: Array
    to_raw: Array
    target: Array
    unexplained: float
    noise: Array
    """The rounding error of each column of `basis`, relative to its spread."""

    @classmethod
    def of(cls, features: Array, targets: Array, terms: Terms) -> "Factorisation":
        rows, factors = len(features), terms.factor_values(features)
        low, high, mean, above_low = _summary(terms.multiply(factors))
        target_low, target_high, target_mean, target_above_low = _summary(targets[:, None])
        check_representable(mean, high - low, target_mean, target_high - target_low)
        alone = terms.exponents.sum(axis=1) == 1  # the terms that are the factors themselves
        centre, reach = mean[alone], (high - low)[alone] / 2
        reach = np.where(reach > 0, reach, 1)
        target_reach = float(target_high[0] - target_low[0]) or 1.0

        def block(part: slice) -> Array:
            standard = terms.multiply((factors[part] - centre) / reach)
            return np.column_stack([np.ones(len(standard)), standard, (targets[part] - target_mean) / target_reach])

        # The column of ones centres the others; its row and column are then dropped.
        triangle = triangle_of(map(block, row_blocks(rows)), len(terms) + 2)[1:, 1:] / np.sqrt(rows)
        basis, residuals = triangle[:-1, :-1], triangle[:, -1] * target_reach
        to_raw = _binomial_map(centre, reach, terms)
        deviation = np.where(high > low, length((basis @ to_raw).T), 0)
        check_representable(deviation)
        magnitude = np.maximum(np.abs(low), np.abs(high))[alone]
        noise = EPS * np.where((high > low)[alone], magnitude / reach, 0)
        return cls(
            features,
            targets,
            terms,
            Statistics(rows, mean, deviation, low, high, above_low),
            Statistics(rows, target_mean, length(residuals[None]), target_low, target_high, target_above_low),
            basis,
            to_raw,
            residuals[:-1],
            abs(float(residuals[-1])),
            ((terms.exponents > 0) * np.minimum(noise, _MOST_NOISE)).max(axis=1),
        )


def _summary(columns: Array) -> tuple[Array, Array, Array, Array]:
    by_column = np.ascontiguousarray(columns.T)  # NumPy sums pairwise only along the contiguous axis
    low, high = by_column.min(axis=1), by_column.max(axis=1)
    # A column at a time, so as not to copy a large table.
    above_low = [(column - least).mean() for column, least in zip(by_column, low, strict=True)]
    return low, high, np.where(low == high, low, by_column.mean(axis=1)), np.array(above_low)


def _binomial_map(centre: Array, reach: Array, terms: Terms) -> Array:
    """Each raw term, a product of xᵖ = (centre + reach·z)ᵖ, in the same terms of z. The constant is left out."""
    places = {factors: place for place, factors in enumerate(terms.products)}
    matrix = np.zeros((len(terms), len(terms)))
    for raw, factors in enumerate(terms.products):
        powers = {i: factors.count(i) for i in factors}
        for kept in product(*(range(power + 1) for power in powers.values())):
            parts = list(zip(powers.items(), kept, strict=True))
            if standard := tuple(i for (i, _), j in parts for _ in range(j)):
                matrix[places[standard], raw] = prod(
                    comb(p, j) * centre[i] ** (p - j) * reach[i] ** j for (i, p), j in parts
                )
    return matrix
