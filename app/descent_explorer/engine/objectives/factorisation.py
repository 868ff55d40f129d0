"""A table reduced, once, to a small triangle from which every scaling and convention follows.

XᵀX is never formed. Each feature is standardised *before* its powers are taken, which keeps years and timestamps well
conditioned, and the binomial theorem then maps that basis to the raw powers.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from math import comb

import numpy as np

from descent_explorer.engine.arrays import EPS, Array, length
from descent_explorer.engine.objectives.quadratic import check_representable
from descent_explorer.engine.objectives.scaling import Statistics
from descent_explorer.engine.spectrum import upper_triangle
from descent_explorer.progress import checkpoint

_BLOCK_ROWS = 2048


def powers(features: Array, degree: int) -> Array:
    """(..., features) to (..., features·degree): each feature's powers side by side."""
    if degree == 1:
        return features
    repeated = np.repeat(features[..., None], degree, axis=-1)
    return np.cumprod(repeated, axis=-1, dtype=np.float64).reshape(*features.shape[:-1], -1)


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
    degree: int
    columns: Statistics
    target_column: Statistics
    basis: Array
    to_raw: Array
    target: Array
    unexplained: float
    noise: Array
    """The rounding error of each column of `basis`, relative to its spread."""

    @classmethod
    def of(cls, features: Array, targets: Array, degree: int) -> "Factorisation":
        rows, count = features.shape
        width = count * degree
        low, high, mean, above_low = _summary(powers(features, degree))
        target_low, target_high, target_mean, target_above_low = _summary(targets[:, None])
        check_representable(mean, high - low, target_mean, target_high - target_low)
        centre, reach = mean[::degree], (high - low)[::degree] / 2
        reach = np.where(reach > 0, reach, 1)
        target_reach = float(target_high[0] - target_low[0]) or 1.0

        def block(part: slice) -> Array:
            standard = powers((features[part] - centre) / reach, degree)
            return np.column_stack([np.ones(len(standard)), standard, (targets[part] - target_mean) / target_reach])

        # The column of ones centres the others; its row and column are then dropped.
        triangle = triangle_of(map(block, row_blocks(rows)), width + 2)[1:, 1:] / np.sqrt(rows)
        basis, residuals = triangle[:-1, :-1], triangle[:, -1] * target_reach
        to_raw = _binomial_map(centre, reach, degree)
        deviation = np.where(high > low, length((basis @ to_raw).T), 0)
        check_representable(deviation)
        magnitude = np.maximum(np.abs(low), np.abs(high))[::degree]
        noise = EPS * np.where((high > low)[::degree], magnitude / reach, 0)
        return cls(
            features,
            targets,
            degree,
            Statistics(rows, mean, deviation, low, high, above_low),
            Statistics(rows, target_mean, length(residuals[None]), target_low, target_high, target_above_low),
            basis,
            to_raw,
            residuals[:-1],
            abs(float(residuals[-1])),
            # Capped, so that a column that does vary never counts as noise on its own.
            np.repeat(np.minimum(noise, 0.01), degree),
        )


def _summary(columns: Array) -> tuple[Array, Array, Array, Array]:
    by_column = np.ascontiguousarray(columns.T)  # NumPy sums pairwise only along the contiguous axis
    low, high = by_column.min(axis=1), by_column.max(axis=1)
    return low, high, np.where(low == high, low, by_column.mean(axis=1)), (by_column - low[:, None]).mean(axis=1)


def _binomial_map(centre: Array, reach: Array, degree: int) -> Array:
    """xᵖ = (centre + reach·z)ᵖ in powers of z, without the constant: one triangular block for each feature."""
    size = len(centre) * degree
    matrix = np.zeros((size, size))
    firsts = np.arange(0, size, degree)
    for p in range(1, degree + 1):
        for j in range(1, p + 1):
            matrix[firsts + j - 1, firsts + p - 1] = comb(p, j) * centre ** (p - j) * reach**j
    return matrix
